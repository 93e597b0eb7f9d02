"""Forms that set an encounter up."""

from collections.abc import Iterable
from typing import Any

from django import forms

from bestiary.forms.listings import RiderField, WordsField, hd_field
from bestiary.models import Band, Encounter, Listing
from bestiary.queries.fights import Fight
from campaigns.fields import DiceField, NoteField, VersionField, set_choices
from characters.models import Character
from rules.book.rulebook import Rulebook
from rules.character.procedures import troops_led
from rules.fights.effects import suggested_rider
from rules.fights.state import MAX_COMBATANTS
from rules.monsters.in_play import has_figure
from rules.monsters.listing import MAX_NAME, NO_RIDER, Monster

LOOT_HINT = "A find to a line: a sum of money, an item, or a valuable such as “Chalice, worth 50”."
SURPRISES = {
    "": "Nobody is surprised",
    "roll": "Roll both sides for surprise",
    "ambushed": "The foes lie in ambush",
    "ambush": "The party lies in ambush",
    "party": "The party is surprised",
    "foes": "The foes are surprised",
}
RISKS = (20, 10, 4, 2)


class EncounterForm(forms.Form):
    version = VersionField(required=False)
    name = WordsField(max_length=100, required=True, help_text="Players never see the name, the notes or the loot.")
    initiative_die = forms.BooleanField(label="Add 1d6 to Initiative", required=False)
    notes = NoteField(rows=4)
    loot = NoteField(rows=3, help_text=LOOT_HINT)

    def __init__(self, data: Any, book: Rulebook, encounter: Encounter | None) -> None:
        super().__init__(data, initial=vars(encounter) if encounter else None)
        self.fields["name"].widget.attrs["autofocus"] = True
        if not has_figure(book, "initiative"):
            del self.fields["initiative_die"]


class PartyForm(forms.Form):
    characters = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, offered: Iterable[Character], ticked: Iterable[int]) -> None:
        super().__init__(data, initial={"characters": list(ticked)})
        choices = [(each.pk, f"{each} (hidden)" if each.hidden else str(each)) for each in offered]
        set_choices(self, "characters", choices)


class CreaturesForm(forms.Form):
    encounter = forms.TypedChoiceField(coerce=int, required=False, empty_value=None)
    count = DiceField(label="How many", initial="1", help_text="A number, or dice such as 2d4.")
    hd = hd_field("Hit Dice", required=True)
    name = WordsField("Called", max_length=MAX_NAME, required=True, help_text="What players see once they meet it.")
    rolled_hit_points = forms.BooleanField(label="Roll hit points, instead of taking the listed ones", required=False)
    hidden = forms.BooleanField(label="Hidden from players when the fight starts", required=False)
    allied = forms.BooleanField(label="On the party's side", required=False)

    def __init__(self, data: Any, listing: Listing, encounters: Iterable[Encounter], initial: dict[str, Any]) -> None:
        super().__init__(data, initial={"name": listing.name, "hd": listing.hd_low} | initial)
        choices = [("", "A new one, with the party"), *((each.pk, each.name) for each in encounters)]
        set_choices(self, "encounter", choices)
        self.fields["count"].widget.attrs["autofocus"] = True
        self.fields["hd"].help_text = f"Listed for {listing.monster.hd_span}."
        if not listing.monster.generic:
            del self.fields["hd"]


class BandForm(forms.Form):
    name = WordsField("Called", max_length=MAX_NAME, required=True)
    commander = forms.TypedChoiceField(
        coerce=int, help_text="Troops use their commander's Warrior levels for Initiative."
    )
    allied = forms.BooleanField(label="On the party's side", required=False)
    undead = forms.BooleanField(label="They are undead, and can be turned", required=False)
    in_contact = forms.BooleanField(
        label="In direct contact with the commander", required=False, help_text="If not, Command is checked each round."
    )

    def __init__(self, data: Any, fight: Fight, band: Band) -> None:
        super().__init__(data, initial=vars(band))
        if not any(each.turning for each in fight.rulebook.ruleset.classes):
            del self.fields["undead"]
        if not fight.state.has_command:
            del self.fields["commander"], self.fields["in_contact"]
            return
        leaders = [(each.number, f"{each} (up to {troops_led(each.sheet):,})") for each in fight.members if each.sheet]
        set_choices(self, "commander", [(0, "Nobody"), *leaders])


class RidersForm(forms.Form):
    """It opens with what the block's words suggest. A suggestion that is cleared is not made again."""

    def __init__(self, data: Any, book: Rulebook, monster: Monster) -> None:
        super().__init__(data)
        save = next(iter(book.ruleset.saves.values()))
        self.intro = (
            f"What a hit brings besides, like “{save} save or death”, “{save} save or 2d6 damage, halved” "
            f"or “{save} save or stunned for 1d4 rounds”. Leave it blank for nothing."
        )
        self.attacks = {f"rider-{index}": attack for index, attack in enumerate(monster.attacks)}
        for name, attack in self.attacks.items():
            self.fields[name] = RiderField(
                attack.name, book, initial=attack.brings or suggested_rider(book, monster, attack)
            )

    def clean(self) -> dict[str, Any]:
        asked = {name for name, attack in self.attacks.items() if attack.rider or self[name].initial}
        return {name: text or (NO_RIDER if name in asked else "") for name, text in self.cleaned_data.items()}


class BalanceForm(forms.Form):
    """A number of creatures, or else the odds against a death that are to pick it."""

    heads = forms.IntegerField(min_value=1, max_value=MAX_COMBATANTS, required=False)
    one_in = forms.IntegerField(min_value=2, max_value=100, required=False)
