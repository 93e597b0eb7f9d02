"""What a combatant can do with a turn. A referee and a player get the same forms, each as far as they may know."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django import forms

from bestiary.forms.odds import ActionForm, Chance, TypedField
from bestiary.queries.viewpoints import Viewpoint
from campaigns.fields import set_choices
from rules.basics.combat import TypedDice, d20_plus, grapple_chance
from rules.basics.errors import RuleError
from rules.basics.odds import percent
from rules.character.checks import skill_check
from rules.character.gear import figures_to_hit, sneak_attacks_of, weapons_in
from rules.character.modifiers import show_modifiers
from rules.character.procedures import FIRST_AID_ROUNDS
from rules.character.trials import odds_by_armour
from rules.fights import deeds
from rules.fights.bout import Deed
from rules.fights.fight import routine_odds
from rules.fights.fighters import Adventurer, Manner, Routine
from rules.fights.state import Combatant
from rules.monsters.in_play import has_figure


class DeedForm(ActionForm):
    label = ""

    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)
    then_pass = forms.BooleanField(label="Then pass the turn", required=False, initial=True)

    def __init__(self, data: Any, view: Viewpoint, doer: Combatant, auto_id: str = "id_%s", what: str = "") -> None:
        self.view, self.doer, self.rulebook, self.what = view, doer, doer.rulebook, what
        own_turn = view.knows_all and doer is view.acting
        super().__init__(data, initial={"seen": view.fight.encounter.version if own_turn else None}, auto_id=auto_id)
        self.drop(seen=not view.knows_all, then_pass=not own_turn)
        self.order_fields([name for name in self.fields if name not in ("modifier", "typed", "then_pass")])
        self.prepare()

    @classmethod
    def offered(cls, view: Viewpoint, doer: Combatant) -> bool:
        return True

    @classmethod
    def choices_for(cls, doer: Combatant) -> dict[str, str] | None:
        """What is picked before the form opens, if anything is."""
        return None

    def prepare(self) -> None:
        """Fits the fields to the doer."""

    def drop(self, **unwanted: object) -> None:
        self.fields = {name: field for name, field in self.fields.items() if not unwanted.get(name)}

    def deed(self) -> Deed:
        raise NotImplementedError

    @property
    def aimed_at(self) -> int:
        if not self.cleaned_data["target"]:
            raise RuleError("Press a target to roll against it.")
        return self.view.named(self.cleaned_data["target"]).number

    def row(self, target: Combatant, chance: float | None = None, detail: str = "") -> Chance:
        """The button that rolls against them."""
        name = f"{target} (hidden)" if target.hidden else str(target)
        return Chance(name, chance, detail or target.hindrance or target.condition, self.view.handle(target))


def _by_name(amounts: Iterable[tuple[str, int]], blank: str) -> list[tuple[str, str]]:
    return [("", blank), *((name, f"{name} ({amount:+})") for name, amount in amounts if amount)]


class AttackForm(DeedForm):
    label = "Attack"
    folded = ("sneak", "using", "with_power", "cover", "range", "surprised", "typed", "typed_damage")

    target = forms.CharField(required=False)
    routine = forms.TypedChoiceField(label="Attack", coerce=int, initial=0)
    stance = forms.ChoiceField(required=False)
    using = forms.ChoiceField(label="In melee, use", required=False)
    sneak = forms.ChoiceField(label="Sneak Attack", required=False)
    cover = forms.ChoiceField(required=False)
    range = forms.ChoiceField(required=False)
    with_power = forms.BooleanField(required=False)
    surprised = forms.BooleanField(label="The target is surprised", required=False)
    typed = TypedField("Your d20")
    typed_damage = TypedField("Your damage dice")

    @classmethod
    def offered(cls, view: Viewpoint, doer: Combatant) -> bool:
        return bool(doer.fighter.usual.attacks)

    def prepare(self) -> None:
        doer, fighter, ruleset = self.doer, self.doer.fighter, self.rulebook.ruleset
        routines = fighter.routines(Manner())
        ways = sneak_attacks_of(doer.sheet) if doer.sheet else {}
        stances = [(each.key, each.name) for each in doer.stances if not each.no_attack]
        figures: dict[str, str] = {}
        for weapon in weapons_in(fighter.items) if isinstance(fighter, Adventurer) else ():
            choice = figures_to_hit(doer.as_adventurer("choose").sheet, weapon)
            figures |= {key: f"{each.name} {each.shown}" for key, each in choice.items()} if len(choice) > 1 else {}
        set_choices(self, "routine", enumerate(each.name for each in routines))
        set_choices(self, "stance", [("", "None"), *stances])
        set_choices(self, "using", [("", "The better"), *figures.items()])
        set_choices(self, "sneak", [("", "No"), *ways.items()])
        set_choices(self, "cover", _by_name(ruleset.fighting.cover.items(), "None"))
        set_choices(self, "range", _by_name(ruleset.fighting.ranges.items(), "Usual"))
        if "sneak_attack" not in self.rulebook.skills:
            self.fields["sneak"].label = "Striking unseen"
        if any(len(each.attacks) > 1 for each in routines):
            self.fields["typed"].help_text = "One for each attack: 14 9 17."
            self.fields["typed_damage"].help_text = "With a / between attacks: 2 / / 3 4."
        self.fields["with_power"].label = f"In melee, use Power ({fighter.power:+})"
        self.order_fields(
            ["routine", "stance", "modifier", "using", "sneak", "cover", "range", "typed", "typed_damage"]
        )
        self.drop(
            stance=not stances,
            using=not figures,
            sneak=not ways,
            cover=not ruleset.fighting.cover,
            range=not (ruleset.fighting.ranges and any(each.missile for each in routines)),
            with_power=not (doer.band and has_figure(self.rulebook, "power")),
            surprised=not (ruleset.numbers.surprised and self.view.knows_all),
        )

    @property
    def manner(self) -> Manner:
        given, rules = self.cleaned_data, self.rulebook.ruleset.fighting
        terms = [(rules.cover[given["cover"]], "for cover")] if given.get("cover") else []
        if given.get("range") and self.doer.fighter.routine(given["routine"], Manner()).missile:
            terms.append((rules.ranges[given["range"]], "for range"))
        ways = given.get("sneak", ""), given.get("with_power", False), given.get("using", "")
        return Manner(given["modifier"], *ways, tuple(terms))

    @property
    def chosen(self) -> Routine:
        return deeds.routine_of(
            self.doer, self.cleaned_data["routine"], self.manner, self.cleaned_data.get("stance", "")
        )

    def odds(self) -> list[Chance]:
        targets, routine, rows = self.view.targets_of(self.doer), self.chosen, []
        if not self.view.knows_all:
            return [self.row(target) for target in targets]
        for target in targets:
            defence = deeds.defence_against(routine, target, surprised=self.cleaned_data.get("surprised", False))
            odds = routine_odds(routine, defence)
            past_armour = f"{percent(odds.full)} past armour · " if odds.armour else ""
            rows.append(self.row(target, odds.hit, f"{past_armour}{odds.mean_damage:.1f} of {target.hit_points} hp"))
        return rows

    def notes(self) -> list[str]:
        blow = self.chosen.attacks[0]
        damage = f"{blow.damage} × {blow.multiplier}" if blow.multiplier > 1 else blow.damage
        notes = [f"{blow.working or f'Attack {blow.bonus:+}'}. Damage {damage}."]
        if not self.view.knows_all:
            chances = (f"{armour}: {percent(chance)}" for armour, chance in odds_by_armour(self.rulebook, blow))
            notes.append(" · ".join(chances))
        return notes

    def deed(self) -> Deed:
        given = self.cleaned_data
        ways = given.get("surprised", False), given.get("stance", ""), TypedDice(given["typed"], given["typed_damage"])
        return deeds.Strike(self.doer.number, self.aimed_at, given["routine"], self.manner, *ways)


class GrappleForm(DeedForm):
    label = "Grapple"

    target = forms.CharField(required=False)
    typed = TypedField("Your d20")

    def odds(self) -> list[Chance]:
        power, rows = self.doer.fighter.power + self.cleaned_data["modifier"], []
        for target in self.view.targets_of(self.doer):
            aim = "to break free" if self.doer.place.held_by == target.number else "to take hold"
            against = target.fighter.power
            known = grapple_chance(power, against), f"{aim}: {power:+} against {against:+}"
            rows.append(self.row(target, *known) if self.view.knows_all else self.row(target, None, aim))
        return rows

    def notes(self) -> list[str]:
        return [f"{d20_plus(self.doer.fighter.power + self.cleaned_data['modifier'])}, and the higher wins."]

    def deed(self) -> Deed:
        return deeds.Grapple(self.doer.number, self.aimed_at, self.cleaned_data["modifier"], self.cleaned_data["typed"])


class StanceForm(DeedForm):
    label, submit = "Stance", "Take it"

    stance = forms.ChoiceField(label="Instead of an attack", widget=forms.RadioSelect)

    @classmethod
    def offered(cls, view: Viewpoint, doer: Combatant) -> bool:
        return any(each.no_attack for each in doer.stances)

    def prepare(self) -> None:
        choices = []
        for each in (each for each in self.doer.stances if each.no_attack):
            modifiers = Counter(each.modifiers)
            modifiers.update(each.soldiers_add if self.doer.soldier else {})
            gives = show_modifiers(self.rulebook, modifiers), each.aim and f"{each.aim:+} with a missile next turn"
            choices.append((each.key, f"{each.name}: {', '.join(map(str, filter(None, gives)))}"))
        set_choices(self, "stance", choices)
        self.initial["stance"] = choices[0][0] if choices else ""
        self.drop(modifier=True)

    def deed(self) -> Deed:
        return deeds.TakeStance(self.doer.number, self.cleaned_data["stance"])


class SkillForm(DeedForm):
    label = "Skill"

    skill = forms.ChoiceField()
    typed = TypedField("Your dice")

    @classmethod
    def offered(cls, view: Viewpoint, doer: Combatant) -> bool:
        return bool(doer.sheet and doer.sheet.skills)

    def prepare(self) -> None:
        sheet = self.doer.as_adventurer("use a skill").sheet
        choices = [(held.skill.key, f"{held.skill.name} {sheet.shown_skill(held.skill.key)}") for held in sheet.skills]
        set_choices(self, "skill", choices)
        self.initial["skill"] = choices[0][0] if choices else ""

    def odds(self) -> list[Chance]:
        sheet = self.doer.as_adventurer("use a skill").sheet
        check = skill_check(sheet, self.cleaned_data["skill"], self.cleaned_data["modifier"])
        return [Chance(check.label, check.chance, check.needs)]

    def deed(self) -> Deed:
        given = self.cleaned_data
        return deeds.UseSkill(self.doer.number, given["skill"], given["modifier"], given["typed"])


class FirstAidForm(DeedForm):
    label = "First aid"
    nobody = "Nobody needs stabilising."

    target = forms.CharField(required=False)
    typed = TypedField("Your dice")

    @staticmethod
    def patients(view: Viewpoint) -> list[Combatant]:
        critical = (each for each in view.at_hand if each.condition == "critical")
        skilled = "first_aid" in view.state.rulebook.procedures
        return [each for each in critical if skilled and each.sheet and not each.sheet.stabilised]

    @classmethod
    def offered(cls, view: Viewpoint, doer: Combatant) -> bool:
        return bool(doer.sheet and cls.patients(view))

    def odds(self) -> list[Chance]:
        sheet, rows = self.doer.as_adventurer("give first aid").sheet, []
        for patient in self.patients(self.view):
            check = skill_check(sheet, "first_aid", self.cleaned_data["modifier"])
            rows.append(self.row(patient, check.chance, f"{check.needs}, and it takes {FIRST_AID_ROUNDS} rounds"))
        return rows

    def deed(self) -> Deed:
        given = self.cleaned_data
        return deeds.GiveFirstAid(self.doer.number, self.aimed_at, given["modifier"], given["typed"])


class WaitForm(DeedForm):
    label = submit = "End the turn"

    @classmethod
    def offered(cls, view: Viewpoint, doer: Combatant) -> bool:
        return False  # It has a button of its own.

    def prepare(self) -> None:
        self.drop(modifier=True)

    def deed(self) -> Deed:
        return deeds.Wait(self.doer.number)
