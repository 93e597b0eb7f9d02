"""Forms for the rolls of a fight. Each works out its own odds, to be shown before the roll."""

from typing import Any, NamedTuple

from django import forms

from bestiary.forms.listings import figure_field
from bestiary.models import Band
from bestiary.queries.fights import Fight, Member
from campaigns.fields import DiceField, set_choices
from rules.basics.combat import grapple_chance
from rules.basics.dice import Expression
from rules.basics.odds import percent
from rules.character.checks import MAX_MODIFIER, Observer, chance_unnoticed, skill_check
from rules.character.gear import sneak_attacks_of
from rules.fights.fight import morale_check, routine_odds
from rules.fights.fighters import Manner
from rules.monsters.in_play import has_figure


class Chance(NamedTuple):
    label: str
    chance: float
    detail: str = ""
    target: int = 0  # a combatant's number, where the row is the button that rolls against them


class ActionForm(forms.Form):
    modifier = figure_field("Modifier", -MAX_MODIFIER, MAX_MODIFIER)

    def clean_modifier(self) -> int:
        return self.cleaned_data["modifier"] or 0

    def odds(self) -> list[Chance]:
        raise NotImplementedError


class AttackForm(ActionForm):
    field_order = ["routine", "modifier"]

    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)
    target = forms.IntegerField(required=False)
    routine = forms.TypedChoiceField(label="Attack", coerce=int, initial=0)
    sneak = forms.ChoiceField(label="Sneak Attack", required=False)
    with_power = forms.BooleanField(required=False)
    surprised = forms.BooleanField(label="The target is surprised", required=False)
    then_pass = forms.BooleanField(label="Then pass the turn", required=False, initial=True)

    def __init__(self, data: Any, fight: Fight, attacker: Member, auto_id: str = "id_%s") -> None:
        acting = attacker is fight.acting
        super().__init__(data, initial={"seen": fight.encounter.version if acting else None}, auto_id=auto_id)
        self.fight, self.attacker = fight, attacker
        set_choices(self, "routine", enumerate(each.name for each in attacker.fighter.routines(Manner())))
        ways = sneak_attacks_of(attacker.sheet) if attacker.sheet else {}
        if "sneak_attack" not in fight.rulebook.skills:
            self.fields["sneak"].label = "Striking unseen"
        set_choices(self, "sneak", [("", "No"), *ways.items()])
        self.fields["with_power"].label = f"In melee, use Power ({attacker.fighter.power:+})"
        offered = {
            "sneak": ways,
            "with_power": attacker.band and has_figure(fight.rulebook, "power"),
            "surprised": fight.rulebook.ruleset.numbers.surprised,
            "then_pass": acting,
        }
        for name in (name for name, wanted in offered.items() if not wanted):
            del self.fields[name]

    @property
    def manner(self) -> Manner:
        given = self.cleaned_data
        return Manner(given["modifier"], given.get("sneak", ""), given.get("with_power", False))

    def odds(self) -> list[Chance]:
        routine = self.attacker.fighter.routine(self.cleaned_data["routine"], self.manner)
        rows = []
        for target in self.fight.targets_of(self.attacker):
            defence = target.fighter.defence(
                missile=routine.missile, surprised=self.cleaned_data.get("surprised", False)
            )
            odds = routine_odds(routine, defence)
            past_armour = f"{percent(odds.full)} past armour · " if odds.armour else ""
            detail = f"{past_armour}{odds.mean_damage:.1f} of {target.hit_points} hp on average"
            rows.append(Chance(str(target), odds.hit, detail, target.number))
        return rows


class GrappleForm(ActionForm):
    target = forms.IntegerField(required=False)

    def __init__(self, data: Any, fight: Fight, attacker: Member) -> None:
        super().__init__(data)
        self.fight, self.attacker = fight, attacker

    def odds(self) -> list[Chance]:
        power = self.attacker.fighter.power + self.cleaned_data["modifier"]
        rows = []
        for target in self.fight.targets_of(self.attacker):
            aim = "to break free" if self.attacker.row.held_by == target.number else "to take hold"
            detail = f"{aim}: {power:+} against {target.fighter.power:+}"
            rows.append(Chance(str(target), grapple_chance(power, target.fighter.power), detail, target.number))
        return rows


class SaveForm(ActionForm):
    field_order = ["save", "modifier", "damage", "halves"]

    save = forms.ChoiceField()
    damage = DiceField(required=False, help_text="If any: 3d6.")
    halves = forms.BooleanField(label="A save halves the damage, and does not avoid it", required=False)
    numbers = forms.TypedMultipleChoiceField(
        label="Who saves",
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick who saves."},
    )

    def __init__(self, data: Any, fight: Fight, ticked: list[Member]) -> None:
        saves = fight.rulebook.ruleset.saves
        super().__init__(data, initial={"numbers": [each.number for each in ticked], "save": next(iter(saves))})
        self.fight = fight
        set_choices(self, "save", saves.items())
        set_choices(self, "numbers", ((each.number, str(each)) for each in fight.members if not each.row.gone))

    def odds(self) -> list[Chance]:
        given = self.cleaned_data
        members = map(self.fight.member, given["numbers"])
        checks = ((each, each.fighter.save(given["save"], given["modifier"])) for each in members)
        return [Chance(str(member), check.chance, check.needs) for member, check in checks]


class StealthForm(ActionForm):
    distraction = forms.TypedChoiceField(
        coerce=int, initial=0, choices=[(0, "None"), (-2, "-2"), (-3, "-3"), (-4, "-4")]
    )
    vigilant = forms.BooleanField(label="They are vigilant", required=False)
    far = forms.BooleanField(label="Beyond three yards", required=False, initial=True)
    numbers = forms.TypedMultipleChoiceField(
        label="Who may notice", coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, fight: Fight, sneaker: Member) -> None:
        watchers = [each for each in fight.targets_of(sneaker) if each.standing]
        super().__init__(data, initial={"numbers": [each.number for each in watchers]})
        self.fight, self.sneaker = fight, sneaker
        set_choices(self, "numbers", ((each.number, str(each)) for each in watchers))
        if "wits" not in fight.rulebook.ruleset.saves:
            self.fields = {"modifier": self.fields["modifier"]}

    @property
    def observers(self) -> dict[int, Observer]:
        given = self.cleaned_data
        return {
            number: Observer(
                self.fight.member(number).fighter.save("wits"), given["vigilant"], given["far"], given["distraction"]
            )
            for number in given.get("numbers", ())
        }

    def odds(self) -> list[Chance]:
        stealth = skill_check(self.sneaker.stealthy_sheet(), "stealth", self.cleaned_data["modifier"])
        rows = [Chance("Stealth succeeds", stealth.chance, stealth.needs)]
        if observers := self.observers:
            rows.insert(0, Chance("Nobody notices", chance_unnoticed(stealth, *observers.values())))
        saves = {self.fight.member(number).kind: each.save for number, each in observers.items()}
        return rows + [Chance(f"{name} makes a Wits save", save.chance, save.needs) for name, save in saves.items()]


class MoraleForm(ActionForm):
    field_order = ["morale"]

    morale = forms.IntegerField(min_value=0, max_value=MAX_MODIFIER)

    def __init__(self, data: Any, band: Band) -> None:
        super().__init__(data, initial={"morale": band.monster.morale})

    def odds(self) -> list[Chance]:
        check = morale_check(self.cleaned_data["morale"], self.cleaned_data["modifier"])
        return [Chance("Morale holds", check.chance, check.needs)]


class WoundsForm(forms.Form):
    """A box for each combatant: `5` or `1d6` wounds, and `+5` heals."""

    def __init__(self, data: Any, members: list[Member]) -> None:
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
