"""What a character could train or do, for the list that books a week."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.book.activities import Activity
from rules.character.sheet import Sheet
from rules.downtime.activities import Undertaking, undertakings
from rules.downtime.attempts import Attempt
from rules.downtime.goals import Quote, quotes
from rules.downtime.particulars import casting_paths, choices_asked, why_no_spell
from training.models import Tutor

FOLD_OVER = 8


class Offer(NamedTuple):
    attempt: Quote
    helped: list[tuple[Tutor, Quote]]


class ActivityOffer(NamedTuple):
    attempt: Undertaking
    asks: bool  # it takes a form, not one press
    look: str


class GoalGroup(NamedTuple):
    name: str
    offers: list[Offer]
    closed: list[tuple[str, str]]  # names, and the reason that they share
    folded: bool
    activities: Sequence[ActivityOffer] = ()


def offers(sheet: Sheet, tutors: Sequence[Tutor]) -> list[GoalGroup]:
    """Groups with nothing open come last."""
    groups = [*_training(sheet, tutors), *_activities(sheet)]
    return sorted(groups, key=lambda group: (not (group.offers or group.activities), GROUPS.index(group.name)))


def _activities(sheet: Sheet) -> Iterator[GoalGroup]:
    """Magic that is for another kind of caster, or for any, is left out."""
    groups: dict[str, tuple[list[ActivityOffer], defaultdict[str, list[str]]]] = {}
    for attempt in undertakings(sheet):
        activity = attempt.activity
        if activity.is_magic and not casting_paths(sheet, activity):
            continue
        open_ones, closed = groups.setdefault(activity_group(activity), ([], defaultdict(list)))
        if reason := attempt.barred or why_no_spell(sheet, activity):
            closed[reason].append(attempt.name)
        else:
            open_ones.append(ActivityOffer(attempt, bool(choices_asked(activity)), look_of(attempt)))
    for name, (open_ones, closed) in groups.items():
        reasons = [(", ".join(names), reason) for reason, names in closed.items()]
        yield GoalGroup(name, [], reasons, len(open_ones) > 2 * FOLD_OVER, open_ones)


def _training(sheet: Sheet, tutors: Sequence[Tutor]) -> list[GoalGroup]:
    """A goal that is out of reach alone is still offered if a tutor brings it within reach."""
    groups: dict[str, tuple[list[Offer], defaultdict[str, list[str]]]] = {}
    for attempt in quotes(sheet):
        open_goals, closed = groups.setdefault(group_name(sheet, attempt), ([], defaultdict(list)))
        helping = (tutor for tutor in tutors if not tutor.teacher.why_not(sheet, attempt))
        helped = [(tutor, attempt._replace(aids=(tutor.aid,))) for tutor in helping]
        # A new class needs its tutor whatever the odds, and so does a goal that is closed without one.
        worth = 0 if attempt.step == "new_class" or attempt.closed else attempt.chance
        helped = [(tutor, aided) for tutor, aided in helped if aided.chance > worth and not aided.closed]
        if attempt.closed and not helped:
            closed[attempt.closed].append(attempt.name)
        else:
            open_goals.append(Offer(attempt, helped))
    return [
        GoalGroup(
            name,
            open_goals,
            [(", ".join(names) if len(names) <= FOLD_OVER else name, reason) for reason, names in closed.items()],
            folded=name in ("Hobbies", "Spells") and len(open_goals) > FOLD_OVER,
        )
        for name, (open_goals, closed) in groups.items()
    ]


GROUPS = ("Classes", "Skills", "Spells", "Magic", "Activities", "New classes", "Hobbies")


def activity_group(activity: Activity) -> str:
    return "Magic" if activity.is_magic else "Activities"


def look_of(attempt: Attempt) -> str:
    """The CSS class that colours it."""
    return "spell" if isinstance(attempt, Undertaking) and attempt.activity.is_magic else attempt.step


def group_name(sheet: Sheet, attempt: Attempt) -> str:
    if isinstance(attempt, Undertaking):
        return activity_group(attempt.activity)
    if attempt.step == "skill":
        return "Hobbies" if sheet.rulebook.skills[attempt.goal.key].hobby else "Skills"
    return {"spell": "Spells", "new_class": "New classes"}.get(attempt.step, "Classes")
