"""A homecoming as it would be. The form shows this, and the service stores it."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from campaigns.access import Seat
from characters.access import visible_holder
from characters.models import Character
from characters.queries.holders import PARTY
from characters.queries.retainers import shares_of
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from rules.basics.errors import Conflict, RuleError
from rules.basics.money import MAX_SUM
from rules.basics.words import counted
from rules.book.rulebook import Rulebook
from rules.character.trade import sale_price
from rules.downtime.haul import Haul
from rules.downtime.homecoming import Homecoming, Returner
from training.models import Absence, Expedition, Foe, Loot, Notice
from training.queries.expeditions import foes_of, gear_in, haul_of, loot_name, loot_of, members_of

SELL = "sell"


class Spoils(NamedTuple):
    """What the referee has decided about the loot and the foes. Whatever is not named goes the usual way."""

    fates: Mapping[int, str] = {}  # by the loot's id: `sell`, `party`, or a character's id
    beaten: Mapping[str, tuple[int, int]] = {}  # by a foe's `ref`: how many, and their special abilities
    treasure_gives_xp: bool = True


class Reckoning(NamedTuple):
    """Its rows have their new values, and are not saved."""

    expedition: Expedition
    homecoming: Homecoming  # with all the coin and XP, and with those who are dead marked so
    haul: Haul
    loot: list[Loot]
    foes: list[Foe]
    absences: list[Absence]  # one for each returner
    stayed: list[Absence]  # of those who were booked, and did not go
    late: list[tuple[int, str]]  # what days that are already rolled have got wrong, each with the first of those days
    freed: set[int]  # the characters who get days back


def usual_fate(loot: Loot) -> str:
    """As it was before the return was taken back. Otherwise valuables are sold, and the rest is stashed."""
    if loot.taker:
        return loot.taker.ref
    return SELL if loot.sold_for is not None or (loot.worth and not loot.magic) else PARTY


def reckon(seat: Seat, expedition: Expedition, entered: Homecoming, spoils: Spoils) -> Reckoning:
    """In what was `entered`, the treasure and XP are those besides the loot and the foes."""
    campaign, book = seat.campaign, rulebook_of(seat.campaign)
    if expedition.settled:
        raise Conflict(f"They have come back from {expedition} already, so nothing was given twice.")
    if not entered.returners:
        raise RuleError("Tick who went.")
    party = campaign.characters.in_bulk([each.character_id for each in entered.returners])
    if len(party) < len(entered.returners):
        raise Conflict("One of them has been removed, or is named twice. Check who went.")
    shares, returners = shares_of(book, {each.character_id: each.share for each in entered.returners}), []
    for each in entered.returners:
        _, xp_share, xp_kept = shares[each.character_id]
        judged = each.judged_by(sheet_of(campaign, party[each.character_id]))
        returners.append(judged._replace(xp_share=xp_share, xp_kept=xp_kept))
    home = entered._replace(returners=returners)

    expedition = copy(expedition)
    expedition.title, expedition.other_coin, expedition.other_xp = home.title, home.treasure, home.xp
    expedition.fund_percent, expedition.treasure_gives_xp = home.fund_percent, spoils.treasure_gives_xp
    loot, foes = loot_of(seat, expedition), foes_of(campaign, expedition)
    for find in (find for find in loot if not find.is_coin):
        _decide(seat, book, find, spoils.fates.get(find.pk) or usual_fate(find), home)
    for foe in foes:
        foe.beaten, foe.specials = spoils.beaten.get(foe.ref, (foe.beaten, foe.specials))
    haul = haul_of(book, expedition, loot, foes)
    if haul.copper > MAX_SUM:
        raise RuleError(f"A sum of money is at most {book.money.show(MAX_SUM)}.")
    home = home._replace(treasure=haul.copper, xp=haul.xp(book.money))

    booked = {each.character_id: each for each in members_of(seat, expedition)}
    absences = [_absence(campaign.day, booked, party[each.character_id], home) for each in returners]
    stayed = [each for pk, each in booked.items() if pk not in party]
    late = [
        *(wrong for pair in zip(returners, absences, strict=True) for wrong in _wrongs(seat, *pair, booked, home)),
        *(_days_lost(seat, each, each.first_day) for each in stayed if each.first_day < campaign.day),
    ]
    early = (each for each in booked.values() if each.last_day is None or each.last_day >= home.back_on)
    freed = {each.character_id for each in (*early, *stayed)}
    return Reckoning(expedition, home, haul, loot, foes, absences, stayed, late, freed)


def _decide(seat: Seat, book: Rulebook, loot: Loot, fate: str, home: Homecoming) -> None:
    loot.sold_for, loot.taker = None, None
    if home.all_lost:
        return
    if fate == SELL:
        if (price := sale_price(book, gear_in(book, loot))) is None:
            raise RuleError(f"{loot_name(book, loot)} has no price. Give it a worth on the expedition’s page.")
        loot.sold_for = price
        return
    taker = visible_holder(seat, fate)
    if not taker.holder and not any(each.character_id == taker.pk and not each.died for each in home.returners):
        raise RuleError(f"{loot_name(book, loot)} cannot go to {taker}, who is not among those who come back.")
    loot.taker = taker


def _absence(today: int, booked: Mapping[int, Absence], character: Character, home: Homecoming) -> Absence:
    """Someone whose absence was ended early stays home from then."""
    absence = copy(booked.get(character.pk)) or Absence(kind=Absence.Kind.ADVENTURE, first_day=home.first_day)
    planned = absence.as_planned()
    early = any(planned.ended_before(today, other.last_day) for other in booked.values())
    absence.last_day = min(absence.last_day or 0, home.back_on - 1) if early else home.back_on - 1
    absence.character, absence.title, absence.version = character, home.title, absence.version + 1
    return absence


def _wrongs(
    seat: Seat, returner: Returner, absence: Absence, booked: Mapping[int, Absence], home: Homecoming
) -> Iterator[tuple[int, str]]:
    character, today, before = absence.character, seat.campaign.day, booked.get(absence.character_id)
    sheet, back = sheet_of(seat.campaign, character), (absence.last_day or 0) + 1
    was_back = absence.first_day if before is None else None if before.last_day is None else before.last_day + 1
    if sheet.condition == "dead":
        return
    if was_back is not None and was_back < min(back, today):
        yield was_back, f"{character} has spent {counted(min(back, today) - was_back, 'day')} of it at home."
    elif before and back < min(today, today if was_back is None else was_back):
        yield _days_lost(seat, before, back)
    if home.back_on >= today:
        return
    since = f"the {counted(today - home.back_on, 'day')} since"
    notices = Notice.objects.filter(character=character, day__gte=home.back_on, kind__in=("halted", "debt", "care"))
    if returner.died:
        yield home.back_on, f"{character} has lived through {since}."
    elif returner.hit_points not in (None, sheet.hit_points):
        yield home.back_on, f"{character}’s wounds have not counted, or healed, in {since}."
    elif returner.field_goal and character.rolls.filter(kind="training", day__gte=home.back_on, voided=False).exists():
        yield home.back_on, f"{character} has trained without the field roll in {since}."
    elif home.treasure and notices.exists():
        yield home.back_on, f"{character} has been short of money in {since}."


def _days_lost(seat: Seat, absence: Absence, free_from: int) -> tuple[int, str]:
    end = seat.campaign.day if absence.last_day is None else min(seat.campaign.day, absence.last_day + 1)
    days = counted(end - free_from, "day")
    return free_from, f"{absence.character} was counted as away, and has lost {days} of healing and training."


def first_wrong_day(late: Sequence[tuple[int, str]]) -> int | None:
    return min((day for day, _ in late), default=None)
