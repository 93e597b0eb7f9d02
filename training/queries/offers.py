"""What a character could train, for the list that books a week."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rules.character.sheet import Sheet
from rules.downtime.goals import Quote, quotes
from training.models import Tutor

FOLD_OVER = 8


class Offer(NamedTuple):
    attempt: Quote
    helped: list[tuple[Tutor, Quote]]


class GoalGroup(NamedTuple):
    name: str
    offers: list[Offer]
    closed: list[tuple[str, str]]  # names, and the reason that they share
    folded: bool


def offers(sheet: Sheet, tutors: Sequence[Tutor]) -> list[GoalGroup]:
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
    ordered = sorted(groups.items(), key=lambda group: (not group[1][0], GROUPS.index(group[0])))
    return [
        GoalGroup(
            name,
            open_goals,
            [(", ".join(names) if len(names) <= FOLD_OVER else name, reason) for reason, names in closed.items()],
            folded=name in ("Hobbies", "Spells") and len(open_goals) > FOLD_OVER,
        )
        for name, (open_goals, closed) in ordered
    ]


GROUPS = ("Classes", "Skills", "Spells", "New classes", "Hobbies")


def group_name(sheet: Sheet, attempt: Quote) -> str:
    if attempt.step == "skill":
        return "Hobbies" if sheet.rulebook.skills[attempt.goal.key].hobby else "Skills"
    return {"spell": "Spells", "new_class": "New classes"}.get(attempt.step, "Classes")
