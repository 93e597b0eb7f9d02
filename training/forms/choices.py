"""Lists that several forms offer."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.parameters import number_in
from characters.models import Character
from characters.queries.sheets import with_sheets
from rules.basics.errors import RuleError
from rules.book.rulebook import Rulebook, ways_to_advance
from rules.character.sheet import Sheet
from rules.downtime.attempts import attempts_on_offer
from rules.downtime.booking import sheet_after_queue, trained_kinds
from rules.downtime.goals import ACTIVITY, goal_name, parse_goal
from rules.downtime.homecoming import field_quotes
from rules.downtime.plans import MAX_TURN_DAYS, Plan
from training.queries.offers import GROUPS, activity_group, group_name
from training.queries.plans import in_play

Choices = list[tuple[str, Any]]


def goal_choices(rulebook: Rulebook, *, retired: bool = False, also: Collection[str] = ()) -> Choices:
    """The goals that can be trained and those named in `also`, or with `retired` all that ever could be."""
    paths, skills = set(rulebook.offered_paths), {skill.key for skill in rulebook.offered_skills}
    lists = {path.spell_list for path in paths}
    rows = [("Classes", f"class:{path.key}", path.name, path in paths) for path in rulebook.paths.values()]
    trainable = rulebook.skills.values() if "training" in ways_to_advance(rulebook.ruleset) else ()
    for skill in sorted(trainable, key=lambda skill: (skill.hobby, skill.name)):
        rows.append(("Hobbies" if skill.hobby else "Skills", f"skill:{skill.key}", skill.name, skill.key in skills))
    for spell in sorted(rulebook.spells.values(), key=lambda spell: (spell.spell_list, spell.level, spell.name)):
        group, in_use = f"Spells: {spell.spell_list.replace('_', ' ')}", spell.spell_list in lists and not spell.retired
        rows.append((group, f"spell:{spell.key}", f"{spell.name} ({spell.level})", in_use))
    groups, kinds = defaultdict(list), trained_kinds(rulebook)
    for group, goal, name, in_use in rows:
        if (in_use and goal.partition(":")[0] in kinds) or retired or goal in also:
            groups[group].append((goal, name if in_use else f"{name} (retired)"))
    return list(groups.items())


def activity_choices(rulebook: Rulebook, *, retired: bool = False) -> Choices:
    groups = defaultdict(list)
    for activity in rulebook.activities.values():
        if retired or not activity.retired:
            name = f"{activity.name} (retired)" if activity.retired else activity.name
            groups[activity_group(activity)].append((f"{ACTIVITY}:{activity.key}", name))
    return list(groups.items())


def open_goal_choices(plan: Plan, chosen: str) -> Choices:
    """What one character can train, then what their queue will open, and then `chosen` if it is neither."""
    groups: dict[str, Choices] = {name: [] for name in (*GROUPS, "Once the orders ahead succeed", "Closed")}
    listed = set()
    for sheet in (plan.sheet, sheet_after_queue(plan)):
        for attempt in attempts_on_offer(sheet):
            if not attempt.barred and str(attempt.goal) not in listed:
                group = group_name(sheet, attempt) if sheet is plan.sheet else "Once the orders ahead succeed"
                groups[group].append((str(attempt.goal), attempt.name))
                listed.add(str(attempt.goal))
    if chosen not in listed:
        with suppress(RuleError):
            rulebook = plan.sheet.rulebook
            groups["Closed"].append((chosen, goal_name(rulebook, parse_goal(rulebook, chosen))))
    return [(name, goals) for name, goals in groups.items() if goals]


def field_goal_choices(sheet: Sheet) -> Choices:
    return [(str(each.goal), f"{each.title} · {each.odds}") for each in field_quotes(sheet)]


def living(seat: Seat) -> list[tuple[Character, Sheet]]:
    """Those whom the seat may plan for."""
    characters = in_play(seat) if seat.is_referee else in_play(seat).filter(owner=seat.user)
    return [pair for pair in with_sheets(seat.campaign, characters) if pair[1].condition != "dead"]


class CharactersField(forms.TypedMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, characters: Iterable[Character], **kwargs: Any) -> None:
        messages = {"required": "Tick at least one character."}
        choices = [(character.pk, character.name) for character in characters]
        super().__init__(coerce=int, choices=choices, label="Who", error_messages=messages, **kwargs)


class DayNumber(forms.IntegerField):
    """A day that a page passes on, and nobody types."""

    widget = forms.HiddenInput

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=-(10**9), max_value=10**9, **kwargs)


def day_in(query: Any, campaign: Campaign) -> int:
    """The day that a link names; today if it names none, or one that has since passed."""
    return max(campaign.day, number_in(query, "day", campaign.day, 0, campaign.day + MAX_TURN_DAYS))
