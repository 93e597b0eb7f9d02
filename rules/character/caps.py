"""The bounds within which a character's facts must add up."""

from collections.abc import Iterator

from rules.character.facts import HIGHEST_SCORE, ITEM_KINDS, LOWEST_SCORE, MAX_LEVEL, MAX_THIRDS, Kind, Totals

_RANGES = {
    Kind.SCORE: (LOWEST_SCORE, HIGHEST_SCORE),
    Kind.LEVEL: (0, MAX_LEVEL),
    Kind.SKILL: (0, MAX_THIRDS),
    Kind.SPELL: (0, 1),
    Kind.OWNED: (0, 1),
}
# A purse is not among them, as living costs can put it in debt.
_NEVER_NEGATIVE = (
    Kind.HIT_POINTS,
    Kind.WOUNDS,
    Kind.OWED_DIE,
    Kind.STEPS,
    Kind.BOOK,
    Kind.INVESTED,
    Kind.PROJECT,
    Kind.DAYS_LOST,
    Kind.QUESTION,
    Kind.OWED,
    *sorted(ITEM_KINDS),
)
_WORDS: dict[str, str] = {Kind.SKILL: "thirds of the skill", Kind.INVESTED: "copper in", Kind.XP: "XP"}


def broken_caps(summed: Totals) -> Iterator[str]:
    for kind in sorted(summed.keys() - set(Kind)):
        yield f"the history holds facts of an unknown kind, “{kind}”."
    for kind, (least, most) in _RANGES.items():
        for key, amount in summed.get(kind, {}).items():
            if not least <= amount <= most:
                yield f"the history comes to {amount:,} for {figure_name(kind, key)}, outside {least} to {most}."
    for kind in _NEVER_NEGATIVE:
        for key, amount in summed.get(kind, {}).items():
            if amount < 0:
                yield f"the history comes to {amount:,} for {figure_name(kind, key)}, which cannot be negative."
    if (level := sum(summed.get(Kind.LEVEL, {}).values())) > MAX_LEVEL:
        yield f"the levels come to {level:,}, and {MAX_LEVEL} is the highest."


def figure_name(kind: str, key: str) -> str:
    words = _WORDS.get(kind, kind.replace("_", " "))
    return f"{words} “{key}”" if key else words
