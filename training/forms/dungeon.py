"""Forms for an expedition's time underground, and for what its fights bring."""

from typing import Any

from django import forms

from bestiary.forms.encounters import LOOT_HINT
from campaigns.fields import DiceField, NoteField, set_choices
from characters.models import Item
from rules.book.options import Options
from rules.fights.dungeon import MAX_TURNS, burn_time


class SpoilsForm(forms.Form):
    loot = NoteField(rows=3, help_text=LOOT_HINT)
    other_xp = forms.IntegerField(label="Other XP", required=False, min_value=0, max_value=10**9)
    treasure_gives_xp = forms.BooleanField(label="Treasure gives XP", required=False, initial=True)

    def clean_other_xp(self) -> int:
        return self.cleaned_data["other_xp"] or 0


class LightForm(forms.Form):
    item = forms.TypedChoiceField(label="One of", coerce=int, widget=forms.RadioSelect)

    def __init__(self, data: Any, lights: list[Item], options: Options) -> None:
        super().__init__(data, initial={"item": lights[0].pk if lights else None})
        labels = (
            f"{each.character}: {each} × {each.quantity}, {burn_time(each.name, options)} turns" for each in lights
        )
        set_choices(self, "item", zip((each.pk for each in lights), labels, strict=True))


class TimerForm(forms.Form):
    name = forms.CharField(label="Spell or effect", max_length=100, widget=forms.TextInput({"autofocus": True}))
    turns = DiceField(help_text=f"A number or dice, up to {MAX_TURNS:,}.")
    light = forms.BooleanField(label="It gives light", required=False)
    secret = forms.BooleanField(label="Keep it from the players", required=False)
