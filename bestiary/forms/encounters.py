"""Forms that set an encounter up."""

from collections.abc import Iterable
from typing import Any

from django import forms

from bestiary.forms.listings import WordsField, hd_field
from bestiary.models import Band, Encounter, Listing
from bestiary.queries.fights import Fight
from campaigns.fields import DiceField, NoteField, VersionField, set_choices
from characters.models import Character
from rules.book.rulebook import Rulebook
from rules.character.procedures import troops_led
from rules.monsters.in_play import has_figure
from rules.monsters.listing import MAX_NAME


class EncounterForm(forms.Form):
    version = VersionField(required=False)
    name = WordsField(max_length=100, required=True, help_text="Players never see the name or the notes.")
    initiative_die = forms.BooleanField(label="Add 1d6 to Initiative", required=False)
    notes = NoteField(rows=4)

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
    in_contact = forms.BooleanField(
        label="In direct contact with the commander", required=False, help_text="If not, Command is checked each round."
    )

    def __init__(self, data: Any, fight: Fight, band: Band) -> None:
        super().__init__(data, initial=vars(band))
        if not fight.has_command:
            del self.fields["commander"], self.fields["in_contact"]
            return
        leaders = [(each.number, f"{each} (up to {troops_led(each.sheet):,})") for each in fight.members if each.sheet]
        set_choices(self, "commander", [(0, "Nobody"), *leaders])
