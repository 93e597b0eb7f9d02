from dataclasses import replace

from django import forms
from django.utils.html import format_html

from campaigns.forms.calendars import whole_date
from campaigns.forms.settings import WAYS_TO_ADVANCE
from rules.basics.calendar import Calendar, Date
from rules.basics.errors import RuleError
from rules.book.options import Options
from rules.book.rulebook import ways_to_advance
from rules.book.ruleset import Ruleset
from rules.book.rulesets import DEFAULT, RULESETS


def _described(game: Ruleset) -> str:
    usual_way = WAYS_TO_ADVANCE[game.options.advancement].lower()
    return format_html("{} <small>{} Usual way to advance: {}.</small>", game.name, game.summary, usual_way)


class NewCampaignForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"autofocus": True}))
    start = forms.CharField(
        label="Start date", initial="1 April 1632", help_text="Your own months can follow, in the settings."
    )
    ruleset = forms.ChoiceField(
        choices=[(game.key, _described(game)) for game in RULESETS.values()],
        initial=DEFAULT,
        widget=forms.RadioSelect,
        help_text="This choice is for good.",
    )
    advancement = forms.ChoiceField(
        label="Characters advance by",
        choices=[("", "The game's usual way"), *WAYS_TO_ADVANCE.items()],
        required=False,
        help_text="You can change this later, in the settings.",
    )

    def clean_start(self) -> Calendar:
        return Calendar(whole_date(Calendar(Date(1632, 4, 1)), self.cleaned_data["start"]))

    def options(self) -> Options:
        ruleset = RULESETS[self.cleaned_data["ruleset"]]
        way = self.cleaned_data["advancement"] or ruleset.options.advancement
        if way not in ways_to_advance(ruleset):
            raise RuleError(f"“{WAYS_TO_ADVANCE[way]}” is no way to advance in {ruleset.name}. Choose another.")
        return replace(ruleset.options, advancement=way)


class ConfirmNameForm(forms.Form):
    name = forms.CharField(
        label="Type the campaign's name", widget=forms.TextInput({"autofocus": True, "autocomplete": "off"})
    )
