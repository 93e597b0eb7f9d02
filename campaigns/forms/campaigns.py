import re
from typing import Any

from django import forms

from campaigns.fields import MoneyField, VersionField, validated
from campaigns.models import RULESET_CHOICES, Campaign
from rules.basics.calendar import Calendar, Date
from rules.book.rulesets import RULESETS
from rules.character.facts import MAX_LEVEL

MAX_MONTHS = MAX_WEEKDAYS = 40
MAX_MONTH_DAYS = 400
LONGEST_NAME = 30

ADVANCEMENT = [
    ("training", "Training, one ability at a time"),
    ("levels", "Training, a whole level at a time"),
    ("experience", "Experience points"),
]


def _tick(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def _days(label: str, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, min_value=1, max_value=365)


def _whole_date(calendar: Calendar, text: str) -> Date:
    """Refuses a date without a year, which would quietly take the example's."""
    date = calendar.date(validated(lambda: calendar.parse(text)))
    if date != calendar.date(validated(lambda: calendar.parse(text, 4 * calendar.year_days + 1))):
        raise forms.ValidationError(f"Give the year too, like {calendar.full(0)}.")
    return date


class NewCampaignForm(forms.Form):
    name = forms.CharField(max_length=100, widget=forms.TextInput({"autofocus": True}))
    start = forms.CharField(
        label="Start date", initial="1 April 1632", help_text="Your own months can follow, in the settings."
    )
    ruleset = forms.ChoiceField(
        choices=RULESET_CHOICES,
        initial="empress",
        widget=forms.RadioSelect,
        help_text="Empress has seven attributes and three classes that mix. This choice is for good.",
    )
    advancement = forms.ChoiceField(
        label="Characters advance by", choices=ADVANCEMENT, initial="training", widget=forms.RadioSelect
    )

    def clean_start(self) -> Calendar:
        return Calendar(_whole_date(Calendar(Date(1632, 4, 1)), self.cleaned_data["start"]))


class RulesForm(forms.Form):
    """The campaign's name, and one field for each of `rules.book.options.Options`."""

    version = VersionField()
    name = forms.CharField(max_length=100)
    starting_level = forms.IntegerField(min_value=0, max_value=MAX_LEVEL, help_text="For new characters.")

    advancement = forms.ChoiceField(
        label="Characters advance by", choices=ADVANCEMENT, help_text="A change affects future gains only."
    )
    hit_dice = forms.ChoiceField(
        label="Hit dice under training",
        choices=[("follow", "Come with each trained level"), ("by_hand", "Are awarded by the referee")],
    )
    saves = forms.ChoiceField(
        label="Saves under training",
        choices=[("follow", "Improve with level"), ("field", "Improve by field experience")],
        help_text="Field experience: better by 1 once both made and failed in real danger.",
    )

    learn_spells = _tick("Spells can be learnt by training")
    restart_interrupted = _tick("An interrupted attempt starts over, fee included", "Otherwise it keeps its days.")
    approve_requests = _tick("Players' requests go straight into the planner", "Otherwise they wait for a referee.")
    skills_open_to_all = _tick("Anyone may train skills", "Otherwise it takes a Specialist level.")

    skill_days = _days("A skill")
    spell_days = _days("Learning a spell")
    combat_days = _days("Combat")
    casting_days = _days("Casting")
    level_days = _days("A whole level")
    new_class_days = _days("A new class")

    d20_skills = _tick("Roll skills on a d20", "Three points make one d6 level, so switching loses nothing.")
    naturalism = forms.ChoiceField(
        choices=[("own", "Is a skill of its own"), ("off", "Is not used"), ("merged", "Is merged with Arcana")]
    )
    merged_name = forms.CharField(label="Name of the merged skill", max_length=80)
    book_topics = forms.IntegerField(label="Book skills at a time", min_value=0, max_value=100)

    living_cost = MoneyField(label="Living costs a day", help_text="For each character. In silver, or like 5 cp.")
    daily_healing = forms.IntegerField(
        label="Hit points healed a day", min_value=0, max_value=100, help_text="On days not spent adventuring."
    )
    field_training_days = _days("Field training from", "Days of adventure that earn a free roll.")

    SKILL_VARIANTS = ("d20_skills", "naturalism", "merged_name", "book_topics")
    SECTIONS = {
        "The campaign": ("name", "starting_level"),
        "Advancement": ("advancement", "hit_dice", "saves"),
        "Training": ("learn_spells", "skills_open_to_all", "restart_interrupted", "approve_requests"),
        "Days for one attempt": tuple(
            f"{step}_days" for step in ("skill", "spell", "combat", "casting", "level", "new_class")
        ),
        "Skills": SKILL_VARIANTS,
        "Between adventures": ("living_cost", "daily_healing", "field_training_days"),
    }

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data, initial={**vars(campaign.options), "name": campaign.name, "version": campaign.version})
        if not RULESETS[campaign.ruleset].skill_variants:
            for name in self.SKILL_VARIANTS:
                del self.fields[name]

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[n] for n in names] for title, names in self.SECTIONS.items() if names[0] in self.fields}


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
