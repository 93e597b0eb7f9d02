"""Forms for what only the referee does in a fight."""

from typing import Any

from django import forms

from bestiary.forms.listings import figure_field
from bestiary.forms.odds import ActionForm, Chance, EffectFields, TypedField, condition_choices
from campaigns.fields import DiceField, set_choices
from rules.basics.dice import Expression
from rules.basics.errors import RuleError
from rules.character.checks import MAX_MODIFIER, Observer, chance_unnoticed, skill_check
from rules.character.health import LOWEST_HIT_POINTS
from rules.fights.bout import Action
from rules.fights.deeds import Sneak, require_stealth
from rules.fights.effects import Effect
from rules.fights.fight import morale_check
from rules.fights.joining import Adjust
from rules.fights.magic import Afflict
from rules.fights.nerve import CheckMorale, React, reaction_bonus, reaction_odds
from rules.fights.rounds import SIDES, SetInitiative
from rules.fights.state import MAX_ROUNDS, Band, Combatant, State
from rules.monsters.listing import MAX_HIT_POINTS


class RefereesForm(ActionForm):
    def action(self) -> Action:
        raise NotImplementedError


class SaveForm(RefereesForm, EffectFields):
    field_order = ["numbers", "save", "modifier"]

    numbers = forms.TypedMultipleChoiceField(
        label="Who", coerce=int, widget=forms.CheckboxSelectMultiple, error_messages={"required": "Tick who saves."}
    )

    def __init__(self, data: Any, state: State, ticked: list[Combatant]) -> None:
        first = next(iter(state.rulebook.ruleset.saves))
        super().__init__(data, initial={"numbers": [each.number for each in ticked], "save": first})
        self.state = state
        self.offer_effects(state.rulebook)
        set_choices(self, "numbers", ((each.number, str(each)) for each in state.in_order if not each.place.gone))

    def odds(self) -> list[Chance]:
        given = self.cleaned_data
        saving = map(self.state.combatant, given["numbers"] if given["save"] else ())
        checks = ((each, each.fighter.save(given["save"], given["modifier"])) for each in saving)
        return [Chance(str(each), check.chance, check.needs) for each, check in checks]

    def action(self) -> Action:
        if self.effect == Effect():
            raise RuleError("Choose a save, or give damage, healing or a condition.")
        return Afflict(list(dict.fromkeys(self.cleaned_data["numbers"])), self.effect, self.cleaned_data["modifier"])


class StealthForm(RefereesForm):
    distraction = forms.TypedChoiceField(
        coerce=int, initial=0, choices=[(0, "None"), (-2, "-2"), (-3, "-3"), (-4, "-4")]
    )
    vigilant = forms.BooleanField(label="They are vigilant", required=False)
    far = forms.BooleanField(label="Beyond three yards", required=False, initial=True)
    numbers = forms.TypedMultipleChoiceField(
        label="Who may notice", coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, state: State, sneaker: Combatant) -> None:
        watchers = [each for each in state.targets_of(sneaker) if each.standing]
        super().__init__(data, initial={"numbers": [each.number for each in watchers]})
        self.state, self.sneaker = state, sneaker
        set_choices(self, "numbers", ((each.number, str(each)) for each in watchers))
        if "wits" not in state.rulebook.ruleset.saves:
            self.fields = {"modifier": self.fields["modifier"]}

    @property
    def observers(self) -> dict[int, Observer]:
        given = self.cleaned_data
        wits = {number: self.state.combatant(number).fighter.save("wits") for number in given.get("numbers", ())}
        return {n: Observer(save, given["vigilant"], given["far"], given["distraction"]) for n, save in wits.items()}

    def odds(self) -> list[Chance]:
        stealth = skill_check(require_stealth(self.sneaker), "stealth", self.cleaned_data["modifier"])
        rows = [Chance("Stealth succeeds", stealth.chance, stealth.needs)]
        if observers := self.observers:
            rows.insert(0, Chance("Nobody notices", chance_unnoticed(stealth, *observers.values())))
        saves = {self.state.combatant(number).kind: each.save for number, each in observers.items()}
        return rows + [Chance(f"{name} makes a Wits save", save.chance, save.needs) for name, save in saves.items()]

    def action(self) -> Action:
        return Sneak(self.sneaker.number, self.observers, self.cleaned_data["modifier"])


class MoraleForm(RefereesForm):
    field_order = ["morale"]

    morale = forms.IntegerField(min_value=0, max_value=MAX_MODIFIER)
    typed = TypedField("Your 2d6")

    def __init__(self, data: Any, band: Band) -> None:
        super().__init__(data, initial={"morale": band.place.figures.morale})
        self.band = band

    def odds(self) -> list[Chance]:
        check = morale_check(self.cleaned_data["morale"], self.cleaned_data["modifier"])
        return [Chance("Morale holds", check.chance, check.needs)]

    def action(self) -> Action:
        given = self.cleaned_data
        return CheckMorale(
            self.band.number, None if "waive" in self.data else given["morale"], given["modifier"], given["typed"]
        )


class ReactionForm(RefereesForm):
    field_order = ["speaker"]

    speaker = forms.TypedChoiceField(label="Who speaks", coerce=int, initial=0)
    typed = TypedField("Your 2d6")

    def __init__(self, data: Any, state: State, band: Band) -> None:
        super().__init__(data)
        self.state, self.band = state, band
        party = [each for each in state.in_order if each.character and each.standing]
        speakers = ((each.number, f"{each} ({reaction_bonus(each, 0).shown})") for each in party)
        set_choices(self, "speaker", [(0, "Nobody"), *speakers])

    def odds(self) -> list[Chance]:
        bonus = reaction_bonus(self.state.combatants.get(self.cleaned_data["speaker"]), self.cleaned_data["modifier"])
        return [Chance(text, chance) for text, chance in reaction_odds(self.state.rulebook, bonus.value).items()]

    def action(self) -> Action:
        given = self.cleaned_data
        return React(self.band.number, given["speaker"], given["modifier"], given["typed"])


class ChangesForm(forms.Form):
    """Each figure carries the value that it opened with, so that saving does not undo a blow struck meanwhile."""

    def add_figure(self, name: str, label: str, initial: int, least: int, most: int) -> None:
        field = self.fields[name] = figure_field(label, least, most)
        field.initial, field.show_hidden_initial = initial, True

    def changed(self, name: str) -> int | None:
        return self.cleaned_data.get(name) if name in self.changed_data else None


class AdjustForm(ChangesForm):
    lifted = forms.MultipleChoiceField(label="Lift", required=False, widget=forms.CheckboxSelectMultiple)
    condition = forms.ChoiceField(label="Add a condition", required=False)
    rounds = figure_field("For how many rounds", 1, MAX_ROUNDS, "Blank: until it is lifted.")

    def __init__(self, data: Any, combatant: Combatant) -> None:
        super().__init__(data)
        self.combatant, lowest = combatant, LOWEST_HIT_POINTS if combatant.character else 0
        self.add_figure("hit_points", "Hit points", combatant.hit_points, lowest, MAX_HIT_POINTS)
        if combatant.band:
            self.add_figure("most", "At most", combatant.max_hit_points, 1, MAX_HIT_POINTS)
        set_choices(self, "condition", condition_choices(combatant.rulebook))
        set_choices(self, "lifted", [(each.key, each.name) for each, _ in combatant.conditions])
        if not combatant.conditions:
            del self.fields["lifted"]
        self.order_fields(["hit_points", "most", "condition", "rounds"])

    def action(self) -> Action:
        given = self.cleaned_data
        imposed = {given["condition"]: given["rounds"] or 0} if given["condition"] else {}
        figures = self.changed("hit_points"), self.changed("most")
        return Adjust(self.combatant.number, *figures, given.get("lifted", ()), imposed)


class OrderForm(ChangesForm):
    def __init__(self, data: Any, state: State) -> None:
        super().__init__(data)
        self.standing = [each for each in state.in_order if each.standing]
        for side, die in (
            {each.place.allied: each.place.die for each in self.standing} if state.by_side else {}
        ).items():
            self.add_figure(f"side-{side}", SIDES[side], die, 1, MAX_MODIFIER)
        for each in self.standing:
            self.add_figure(f"own-{each.number}", str(each), each.place.initiative, -9999, 9999)

    def action(self) -> Action:
        own = {each.number: self.changed(f"own-{each.number}") for each in self.standing}
        sides = {side: self.changed(f"side-{side}") for side in SIDES}
        return SetInitiative(
            {number: value for number, value in own.items() if value is not None},
            {side: die for side, die in sides.items() if die is not None},
        )


class WoundsForm(forms.Form):
    """A box for each combatant: `5` or `1d6` wounds, and `+5` heals."""

    def __init__(self, data: Any, members: list[Combatant]) -> None:
        super().__init__(data)
        self.typed = [member for member in members if data.get(f"wound-{member.number}", "").strip()]
        for member in self.typed:
            self.fields[f"wound-{member.number}"] = forms.CharField(
                label=str(member), help_text="5, 1d6, or +5 to heal."
            )

    def clean(self) -> dict[str, Any]:
        if not self.typed:
            raise forms.ValidationError("Type the damage beside a combatant first: 5, 1d6, or +5 to heal.")
        amounts: dict[int, tuple[Expression | None, bool]] = {}
        for member in self.typed:
            text = self.cleaned_data.get(name := f"wound-{member.number}", "0")
            try:
                amounts[member.number] = DiceField().clean(text.lstrip("+-−") or text), text.startswith("+")
            except forms.ValidationError as error:
                self.add_error(name, error)
        return {"amounts": amounts}
