import json
import re
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from rules.basics.errors import RuleError
from rules.basics.money import SILVER_STANDARD as MONEY
from rules.basics.odds import chance_at_most
from rules.character.facts import MAX_SKILL
from rules.downtime.forecast import weekly_skill_odds
from rules.downtime.goals import Aid
from rules.downtime.solver import Ladder, Solution, TooLarge

MAX_WEEKS = 10_000


class Command(BaseCommand):
    help = "Prints the exact chance of training a skill from one level to another, with one attempt a week."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("target", type=int, help="the attribute with its bonuses")
        parser.add_argument("--from", dest="start", type=int, required=True, metavar="LEVEL")
        parser.add_argument("--to", dest="goal", type=int, required=True, metavar="LEVEL")
        parser.add_argument("--weeks", type=int, default=12)
        parser.add_argument("--purse", metavar="SP", help="the most that the best plan may spend on tutors")
        parser.add_argument(
            "--tutor",
            dest="tutors",
            action="append",
            metavar="BONUS:FEE",
            help="one on offer, such as 2:30; repeatable",
        )
        parser.add_argument("--json", dest="as_json", action="store_true")

    def handle(self, *, target: int, start: int, goal: int, weeks: int, as_json: bool, **options: Any) -> str:
        tutors, purse = [_tutor(text) for text in options["tutors"] or ()], options["purse"]
        if not 1 <= start < goal <= MAX_SKILL:
            raise CommandError(f"Levels run from 1 to {MAX_SKILL}, and --to must be above --from.")
        if not 1 <= weeks <= MAX_WEEKS:
            raise CommandError(f"--weeks runs from 1 to {MAX_WEEKS:,}.")
        if purse is None and any(tutor.fee for tutor in tutors):
            raise CommandError("A tutor with a fee needs --purse: the most that may be spent.")
        if goal > (helped := target + max([0, *(tutor.bonus for tutor in tutors)])):
            raise CommandError(f"Level {goal} needs {goal}d6 to come to {helped} or less, so the chance is 0.")
        levels, by_week, mean = range(start + 1, goal + 1), [0.0] * weeks, None
        if goal <= target:
            by_week, mean = weekly_skill_odds([chance_at_most(level, target) for level in levels], weeks)
        found: dict[str, Any] = {"by_week": by_week, "mean_weeks": mean}
        if tutors or purse is not None:
            found |= _best_plan(target, levels, weeks, _copper("--purse", str(purse or 0)), tutors)
        return json.dumps(found) if as_json else _in_words(f"Level {start} to {goal}, against {target}", found)


def _tutor(text: str) -> Aid:
    if not (given := re.fullmatch(r"\s*([+-]?[0-9]{1,2})\s*:(.+)", text)):
        raise CommandError(f"--tutor takes a bonus and a fee, such as 2:30, and “{text[:40]}” is not that.")
    bonus, fee = int(given[1]), _copper("A tutor's fee", given[2])
    return Aid(f"with the {bonus:+} tutor at {MONEY.show(fee)}", bonus, fee)


def _copper(what: str, text: str) -> int:
    try:
        copper = MONEY.parse(text)
    except RuleError as error:
        raise CommandError(f"{what}: {error}") from None
    if copper < 0:
        raise CommandError(f"{what} cannot be negative.")
    return copper


def _best_plan(target: int, levels: range, weeks: int, purse: int, tutors: list[Aid]) -> dict[str, Any]:
    ways = [Aid("alone", 0), *tutors]
    rungs = [[(way.name, chance_at_most(level, target + way.bonus), way.fee) for way in ways] for level in levels]
    try:
        solution = Solution(Ladder(rungs, weeks, purse), 0, 0, 0)
    except TooLarge:
        raise CommandError("That is too much to work out exactly. Narrow --weeks, --purse or the tutors.") from None
    course, first = solution.course(0, 0, 0), solution.move(0, 0, 0)
    return {
        "best_chance": course.chance,
        "best_mean_cost": course.mean_cost / MONEY.coin.worth,
        "best_first": first.choice if first else None,
    }


def _in_words(title: str, found: dict[str, Any]) -> str:
    lines = [title, "Without a tutor, the chance is 0."]
    if found["mean_weeks"] is not None:
        weeks = (f"{week:>5}  {chance:>7.2%}" for week, chance in enumerate(found["by_week"], 1))
        lines = [title, " Week     Done", *weeks, f"Mean: {found['mean_weeks']:.2f} weeks"]
    if found.get("best_first"):
        cost = f"{found['best_mean_cost']:,.1f} {MONEY.main}"
        lines.append(f"Best plan: {found['best_chance']:.2%}, for {cost} on average. Begin {found['best_first']}.")
    elif "best_chance" in found:
        lines.append("Best plan: 0.00%. The weeks or the purse are not enough.")
    return "\n".join(lines)
