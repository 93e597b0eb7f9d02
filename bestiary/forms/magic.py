"""Casting, using an item and turning undead, and the list of all deeds."""

from django import forms

from bestiary.forms import deeds
from bestiary.forms.odds import Chance, EffectFields, TypedField
from bestiary.queries.viewpoints import Viewpoint
from campaigns.fields import set_choices
from rules.basics.errors import RuleError
from rules.basics.odds import chance_up_to
from rules.character.drawbacks import describe_risk
from rules.character.facts import Kind
from rules.character.items import counted, held_lines, name_in
from rules.character.magic_items import spells_in
from rules.character.spells import Prepared, slot_holding, slots_of
from rules.fights.bout import Deed
from rules.fights.effects import Effect
from rules.fights.fight import TWO_DICE
from rules.fights.fighters import Adventurer
from rules.fights.magic import Cast, TurnUndead, UseItem, turning_cell, turning_row
from rules.fights.state import Combatant


class MagicForm(deeds.DeedForm, EffectFields):
    """It opens with what the spell or item did the last time."""

    targets = forms.MultipleChoiceField(label="On", required=False, widget=forms.CheckboxSelectMultiple)
    typed = TypedField("Your dice for it")

    @classmethod
    def offered(cls, view: Viewpoint, doer: Combatant) -> bool:
        return bool(cls.choices_for(doer))

    def prepare(self) -> None:
        self.offer_effects(self.rulebook)
        named = (self.row(each) for each in self.view.at_hand if each.condition != "dead")
        set_choices(self, "targets", [(row.target, row.label) for row in named])
        self.initial.update(vars(self.view.remembered(self.doer, self.made([], Effect(), "").remembered_as)))
        self.order_fields(["targets", "damage", "healing", "typed"])
        self.drop(modifier=True)

    def made(self, targets: list[int], effect: Effect, typed: str) -> Cast | UseItem:
        raise NotImplementedError

    @property
    def chosen(self) -> list[Combatant]:
        return [self.view.named(handle) for handle in dict.fromkeys(self.cleaned_data["targets"])]

    def odds(self) -> list[Chance]:
        known = [each for each in self.chosen if self.view.knows_all or (each.character and each.place.allied)]
        saves = ((each, each.fighter.save(self.effect.save)) for each in known if self.effect.save)
        return [Chance(f"{each} saves", save.chance, save.needs) for each, save in saves]

    def deed(self) -> Deed:
        if self.effect != Effect() and not self.chosen:
            raise RuleError("Tick whom it is for, or leave its damage, healing, save and condition blank.")
        return self.made([each.number for each in self.chosen], self.effect, self.cleaned_data["typed"])


class CastForm(MagicForm):
    label = submit = "Cast"

    @classmethod
    def choices_for(cls, doer: Combatant) -> dict[str, str]:
        slots = slots_of(doer.sheet, list(doer.prepared)) if doer.sheet else []
        return {f"{slot.key}={slot.spell.key}": slot.spell.name for slot in slots if slot.spell and not slot.spent}

    @property
    def spell(self) -> Prepared:
        slot, _, key = self.what.partition("=")
        return Prepared(slot, key)

    def made(self, targets: list[int], effect: Effect, typed: str) -> Cast:
        return Cast(self.doer.number, self.spell, targets, effect, typed)

    def notes(self) -> list[str]:
        sheet = self.doer.as_adventurer("cast").sheet
        risk = describe_risk(sheet, slot_holding(sheet, list(self.doer.prepared), self.spell).path)
        return [risk] if risk else []


class ItemForm(MagicForm):
    label, submit = "Item", "Use it"

    kept = forms.BooleanField(label="It is not used up", required=False)

    @classmethod
    def choices_for(cls, doer: Combatant) -> dict[str, str]:
        """Each as the key of a spell, if it holds any, and that of its line."""
        fighter, choices = doer.plain, dict[str, str]()
        if not isinstance(fighter, Adventurer):
            return choices
        names = dict.fromkeys(item.name for item in fighter.items if item.kind == "gear" and item.at_hand)
        for key, quantity in (line for name in names for line in held_lines(fighter.sheet, name).items()):
            title = counted(name_in(key), quantity, fighter.sheet.tally.get(Kind.CHARGES, key))
            spells = spells_in(doer.rulebook, name_in(key))
            held = {f"{each.key}={key}": f"{title}: {each.name}" if spells[1:] else title for each in spells}
            choices |= held or {f"={key}": title}
        return choices

    def prepare(self) -> None:
        super().prepare()
        spell, _, key = self.what.partition("=")
        self.drop(kept=spell or self.doer.as_adventurer("use an item").sheet.tally.get(Kind.CHARGES, key))

    def made(self, targets: list[int], effect: Effect, typed: str) -> UseItem:
        spell, _, key = self.what.partition("=")
        return UseItem(self.doer.number, key, spell, targets, effect, "kept" in self.data, typed)


class TurningForm(deeds.DeedForm):
    label = "Turn undead"

    target = forms.CharField(required=False)
    typed = TypedField("Your 2d6")

    @classmethod
    def offered(cls, view: Viewpoint, doer: Combatant) -> bool:
        return bool(turning_row(doer.sheet))

    def prepare(self) -> None:
        self.drop(modifier=True)

    def odds(self) -> list[Chance]:
        """One row for each band."""
        row, rows = turning_row(self.doer.sheet), []
        standing = [each for each in self.view.targets_of(self.doer) if each.band and each.standing]
        for target in {(each.band, each.hidden): each for each in reversed(standing)}.values() if row else ():
            band = self.view.state.bands[target.band].place
            cell = turning_cell(row, band.figures) if band.undead else "-"
            chance = 1 - chance_up_to(TWO_DICE, int(cell) - 1) if cell.isdigit() else float(cell != "-")
            detail = {"T": "turned", "D": "destroyed", "-": "too strong" if band.undead else "not undead"}
            known = chance, detail.get(cell, f"2d6 ≥ {cell}")
            rows.append(self.row(target, *known) if self.view.knows_all else self.row(target, None, "and its like"))
        return rows[::-1]

    def deed(self) -> Deed:
        return TurnUndead(self.doer.number, self.aimed_at, self.cleaned_data["typed"])


DEEDS: dict[str, type[deeds.DeedForm]] = {
    "attack": deeds.AttackForm,
    "stance": deeds.StanceForm,
    "cast": CastForm,
    "turn": TurningForm,
    "item": ItemForm,
    "aid": deeds.FirstAidForm,
    "skill": deeds.SkillForm,
    "grapple": deeds.GrappleForm,
    "wait": deeds.WaitForm,
}
