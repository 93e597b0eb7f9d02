"""A character who already exists moves in with an opening balance: nothing is rolled, and nothing is owed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rules.basics.errors import RuleError
from rules.book.rulebook import Path, Rulebook
from rules.character.advancement import flat_hit_points, one_class_only, xp_in_step
from rules.character.facts import HIGHEST_SCORE, LOWEST_SCORE, MAX_LEVEL, THIRDS, Change, Kind, Tally
from rules.character.sheet import Sheet


@dataclass
class Opening:
    scores: Mapping[str, int]
    levels: Mapping[Path, int] = field(default_factory=dict)
    skills: Mapping[str, int] = field(default_factory=dict)  # thirds above level 1
    max_hit_points: int | None = None  # flat for every level, if not known
    hit_points: int | None = None
    xp: int = 0
    purse: int = 0
    spells: Sequence[str] = ()
    bonuses: Mapping[str, int] = field(default_factory=dict)  # to saves, combat figures and percentages, by key
    unspent: int = 0  # thirds


def check_score(label: str, score: int) -> None:
    if not LOWEST_SCORE <= score <= HIGHEST_SCORE:
        raise RuleError(f"{label} cannot be {score}: scores run from {LOWEST_SCORE} to {HIGHEST_SCORE}.")


def check_levels(book: Rulebook, levels: Mapping[Path, int]) -> None:
    if sum(levels.values()) > MAX_LEVEL:
        raise RuleError(f"That comes to level {sum(levels.values())}, and level {MAX_LEVEL} is the highest.")
    if len(levels) > book.class_rule.per_character:
        raise RuleError(one_class_only(book))
    for path, level in levels.items():
        if level > path.top_level:
            raise RuleError(
                f"The {path.class_name} class ends at level {path.top_level}, so there is no level {level}."
            )


def set_scores(book: Rulebook, scores: Mapping[str, int]) -> list[Change]:
    for key, label in book.ruleset.attributes.items():
        check_score(label, scores[key])
    return [Change(Kind.SCORE, key, scores[key]) for key in book.ruleset.attributes]


def opening_balance(book: Rulebook, opening: Opening) -> list[Change]:
    check_levels(book, opening.levels)
    changes = set_scores(book, opening.scores)
    most = opening.max_hit_points
    if most is None:
        most = flat_hit_points(Sheet(book, Tally().plus(changes)), opening.levels)
    if opening.hit_points is not None and opening.hit_points > most:
        raise RuleError(f"{opening.hit_points} hit points is more than the maximum, {most}.")
    for path, level in opening.levels.items():
        changes += [Change(Kind.LEVEL, path.key, level, f"{path.name} {level}"), Change(Kind.PEAK, path.key, level)]
    changes += [
        Change(Kind.PEAK, "", sum(opening.levels.values())),
        Change(Kind.HIT_POINTS, "", most, f"{most} hp"),
        Change(Kind.WOUNDS, "", 0 if opening.hit_points is None else most - opening.hit_points),
        Change(Kind.XP, "", opening.xp, f"{opening.xp:,} XP"),
        Change(Kind.COIN, "", opening.purse, book.money.show(opening.purse)),
        *(
            Change(Kind.SKILL, key, thirds, f"{book.skills[key].name} {1 + thirds // THIRDS}")
            for key, thirds in opening.skills.items()
        ),
        *(Change(Kind.SPELL, key, 1, book.spells[key].name) for key in dict.fromkeys(opening.spells)),
        *(
            Change(Kind.SAVE if key in book.ruleset.saves else Kind.ADJUST, key, bonus)
            for key, bonus in opening.bonuses.items()
        ),
        *_unspent_points(opening),
    ]
    unlevelled = Sheet(book, Tally().plus(change for change in changes if change.kind is Kind.XP))
    if book.options.by_experience:
        changes += xp_in_step(unlevelled, Sheet(book, Tally().plus(changes)))
    return [change for change in changes if change.amount]


def _unspent_points(opening: Opening) -> list[Change]:
    """They are taken to come from the latest levels, so that each level's caps still hold."""
    left, changes = opening.unspent, []
    for path, held in opening.levels.items():
        for level in range(held, 0, -1):
            thirds = min(left, path.points_at(level) * THIRDS)
            changes.append(Change(Kind.POINTS, str(level), thirds))
            left -= thirds
    if left:
        # Kept from a lost level, or given by the referee: numbered past the levels, with caps of their own.
        changes.append(Change(Kind.POINTS, str(MAX_LEVEL + 1), left))
    return changes
