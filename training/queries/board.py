"""Who is free on a given day."""

from collections.abc import Sequence
from typing import NamedTuple

from characters.models import Character
from rules.character.facts import Kind
from rules.downtime.attempts import lost_if_interrupted
from rules.downtime.goals import ACTIVITY
from rules.downtime.outlook import Leave, Stint, outlook
from training.queries.plans import Schedule

# How far past the day to look for someone who is incapacitated to be up again.
LONGEST_RECOVERY = 60


class Availability(NamedTuple):
    character: Character
    line: str
    doing: str  # empty if nothing at all
    free_from: int | None


def availability(schedules: Sequence[Schedule], day: int) -> list[Availability]:
    """Who could join an adventure on `day`, soonest first. Training can be broken off, so it keeps nobody."""
    board = []
    for character, plan, _ in schedules:
        if plan.sheet.condition == "dead":
            continue
        ahead = day - plan.sheet.day + 1
        stretches = outlook(plan, ahead + (LONGEST_RECOVERY if plan.sheet.hit_points <= 0 else 0)).stretches
        now = next((each for each in stretches if each.first_day <= day < each.first_day + each.days), None)
        doing, start = "", max(day, plan.sheet.day + plan.sheet.tally.get(Kind.DAYS_LOST))
        if isinstance(now, Stint):
            doing = now.attempt.name if now.order.goal.kind == ACTIVITY else f"Training {now.attempt.name}"
            if lost_if_interrupted(plan.sheet.rulebook, now.order.goal):
                doing += ", which is lost if broken off"
        elif now:
            doing = now.absence.title if now.absence else "Incapacitated"
        laid_up = [each for each in stretches if isinstance(each, Leave) and each.absence is None]
        if laid_up:
            start = max(start, laid_up[-1].first_day + laid_up[-1].days)
        free_from = None if laid_up and laid_up[-1].hit_points[1] <= 0 else plan.free_from(start)
        board.append(Availability(character, plan.sheet.class_line, doing, free_from))
    return sorted(board, key=lambda each: (each.free_from is None, each.free_from or 0, bool(each.doing)))
