import re
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.html import format_html

from campaigns.fields import VersionField, validated
from campaigns.forms.settings import WAYS_TO_ADVANCE
from campaigns.models import Campaign
from rules.basics.calendar import Calendar, Date
from rules.basics.errors import RuleError
from rules.book.options import Options
from rules.book.rulebook import ways_to_advance
from rules.book.ruleset import Ruleset
from rules.book.rulesets import DEFAULT, RULESETS

MAX_MONTHS = MAX_WEEKDAYS = 40
MAX_MONTH_DAYS = 400
LONGEST_NAME = 30


def _whole_date(calendar: Calendar, text: str) -> Date:
    """Refuses a date without a year, which would quietly take the example's."""
    date = calendar.date(validated(lambda: calendar.parse(text)))
    if date != calendar.date(validated(lambda: calendar.parse(text, 4 * calendar.year_days + 1))):
        raise forms.ValidationError(f"Give the year too, like {calendar.full(0)}.")
    return date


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
        return Calendar(_whole_date(Calendar(Date(1632, 4, 1)), self.cleaned_data["start"]))

    def options(self) -> Options:
        ruleset = RULESETS[self.cleaned_data["ruleset"]]
        way = self.cleaned_data["advancement"] or ruleset.options.advancement
        if way not in ways_to_advance(ruleset):
            raise RuleError(f"“{WAYS_TO_ADVANCE[way]}” is no way to advance in {ruleset.name}. Choose another.")
        return replace(ruleset.options, advancement=way)


class CalendarForm(forms.Form):
    """Asks for today's date, which a referee knows, and works the first day's out from it."""

    version = VersionField()
    today = forms.CharField(label="Today's date", help_text="In the months below, with its year.")
    weekday = forms.CharField(label="Today's weekday", required=False, help_text="Only with weekdays of your own.")
    months = forms.CharField(
        label="Your own months",
        required=False,
        widget=forms.Textarea({"rows": 6, "placeholder": "Frostmoon 30\nThaw 28"}),
        help_text="One a line, with its days. Leave empty for the Gregorian calendar.",
    )
    weekdays = forms.CharField(
        label="Your own weekdays",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="In order, with commas between. A week of training stays seven days.",
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        self.day, calendar = campaign.day, campaign.calendar
        initial = {
            "version": campaign.version,
            "today": calendar.full(self.day),
            "weekday": calendar.weekday(self.day) if calendar.weekdays else "",
            "months": "\n".join(f"{name} {days}" for name, days in calendar.months),
            "weekdays": ", ".join(calendar.weekdays),
        }
        super().__init__(data, initial=initial)

    def clean_months(self) -> tuple[tuple[str, int], ...]:
        lines = [" ".join(line.split()) for line in self.cleaned_data["months"].splitlines() if line.strip()]
        months = []
        for line in lines[: MAX_MONTHS + 1]:
            found = re.fullmatch(r"(.*?[^\W\d].*?)[ ,;:=(–-]+([0-9]+)(?: days?)?\)?[,;.]?", line[:200], re.IGNORECASE)
            if not found or not 1 <= int(found[2]) <= MAX_MONTH_DAYS:
                raise forms.ValidationError(
                    f"“{line[:40]}” needs a name and then its days, from 1 to {MAX_MONTH_DAYS}, like Frostmoon 30."
                )
            if len(re.findall(r"[0-9]+ *[,;]", line[:200])) > line.endswith((",", ";")):
                raise forms.ValidationError(f"“{line[:40]}” looks like several months. Give each its own line.")
            months.append((found[1], int(found[2])))
        _check_names([name for name, _ in months], "months", MAX_MONTHS)
        return tuple(months)

    def clean_weekdays(self) -> tuple[str, ...]:
        names = [name.strip() for name in re.split(r"[,;\t\n]", self.cleaned_data["weekdays"]) if name.strip()]
        _check_names(names, "weekdays", MAX_WEEKDAYS)
        return tuple(names)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        months, weekdays = data["months"], data["weekdays"]
        try:
            today = _whole_date(Calendar(Date(1632, 1, 1), months), data["today"])
        except forms.ValidationError as error:
            raise forms.ValidationError({"today": error}) from None
        if weekdays:
            names = [name.casefold() for name in weekdays]
            weekday = data["weekday"].casefold() or names[0]
            if weekday not in names:
                raise forms.ValidationError({"weekday": f"This is none of your weekdays: {', '.join(weekdays)}."})
            first = (names.index(weekday) - self.day) % len(names)
            weekdays = weekdays[first:] + weekdays[:first]
        calendar = Calendar(Calendar(today, months).date(-self.day), months, weekdays)
        validated(lambda: calendar.full(self.day))
        return {**data, "calendar": calendar}


def _check_names(names: list[str], kind: str, most: int) -> None:
    if len(names) > most:
        raise forms.ValidationError(f"A calendar has at most {most} {kind}.")
    seen = set()
    for name in names:
        if len(name) > LONGEST_NAME:
            raise forms.ValidationError(f"“{name[:40]}” is longer than {LONGEST_NAME} characters.")
        if name.casefold() in seen:
            raise forms.ValidationError(f"Two {kind} are named {name}.")
        seen.add(name.casefold())


class ConfirmNameForm(forms.Form):
    name = forms.CharField(
        label="Type the campaign's name", widget=forms.TextInput({"autofocus": True, "autocomplete": "off"})
    )
