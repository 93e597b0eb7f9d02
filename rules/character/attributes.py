"""Scores changed for a time or for good."""

from rules.basics.errors import RuleError
from rules.basics.words import counted
from rules.character.facts import Change, Kind
from rules.character.opening import check_score
from rules.character.sheet import Sheet


def change_for_good(sheet: Sheet, attribute: str, amount: int) -> list[Change]:
    return _changed(sheet, attribute, Change(Kind.SCORE, attribute, amount), "")


def change_for_a_time(sheet: Sheet, attribute: str, amount: int, days: int | None) -> list[Change]:
    """Today is the first of the days. Without a number of them, it lasts until it is ended."""
    last_day = "" if days is None else sheet.day + days - 1
    term = " until further notice" if days is None else f" for {counted(days, 'day')}"
    return _changed(sheet, attribute, Change(Kind.BOOST, f"{attribute}:{last_day}", amount), term)


def end_change(sheet: Sheet, key: str) -> list[Change]:
    for boost in sheet.boosts:
        if boost.key == key:
            return _changed(sheet, boost.attribute, Change(Kind.BOOST, key, -boost.amount), ", as a change ends")
    raise RuleError("That change has already ended.")


def _changed(sheet: Sheet, attribute: str, change: Change, term: str) -> list[Change]:
    label, after = sheet.rulebook.ruleset.attributes[attribute], sheet.after([change])
    if not change.amount:
        raise RuleError(f"Say by how much {label} changes.")
    # The score must stay within its limits in whatever order the temporary changes end.
    lasting = after.tally.get(Kind.SCORE, attribute)
    amounts = [boost.amount for boost in after.boosts if boost.attribute == attribute]
    for side in (min, max):
        check_score(label, lasting + sum(side(0, amount) for amount in amounts))
    return [change._replace(note=f"{label} {sheet.score(attribute)} → {after.score(attribute)}{term}")]
