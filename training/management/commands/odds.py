import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from rules.basics.odds import chance_at_most
from rules.character.facts import MAX_SKILL
from rules.downtime.forecast import weekly_skill_odds

MAX_WEEKS = 10_000


class Command(BaseCommand):
    help = "Prints the exact chance of training a skill from one level to another, with one attempt a week."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("target", type=int, help="the attribute with its bonuses")
        parser.add_argument("--from", dest="start", type=int, required=True, metavar="LEVEL")
        parser.add_argument("--to", dest="goal", type=int, required=True, metavar="LEVEL")
        parser.add_argument("--weeks", type=int, default=12)
        parser.add_argument("--json", dest="as_json", action="store_true")

    def handle(self, *, target: int, start: int, goal: int, weeks: int, as_json: bool, **options: Any) -> str:
        if not 1 <= start < goal <= MAX_SKILL:
            raise CommandError(f"Levels run from 1 to {MAX_SKILL}, and --to must be above --from.")
        if not 1 <= weeks <= MAX_WEEKS:
            raise CommandError(f"--weeks runs from 1 to {MAX_WEEKS:,}.")
        if goal > target:
            raise CommandError(f"Level {goal} needs {goal}d6 to come to {target} or less, so the chance is 0.")
        by_week, mean = weekly_skill_odds([chance_at_most(level + 1, target) for level in range(start, goal)], weeks)
        if as_json:
            return json.dumps({"by_week": by_week, "mean_weeks": mean})
        lines = [f"{week:>5}  {chance:>7.2%}" for week, chance in enumerate(by_week, 1)]
        return "\n".join(
            [f"Level {start} to {goal}, against {target}", " Week     Done", *lines, f"Mean: {mean:.2f} weeks"]
        )
