"""Giving, buying and selling. Each is one deal, which the referee can take back whole."""

from collections.abc import Collection, Mapping
from itertools import chain, count, islice

from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.models import Secrecy
from characters.models import Character, Fact, Item
from characters.queries.gear import as_gear
from characters.queries.history import GEAR, failed_markets
from characters.queries.holders import bargain_struck, belongings, is_there
from characters.rosters.items import read_item
from characters.rosters.names import Names
from characters.services.handing import Lot, gain, hand_over, new_holder, part_with, transfer
from characters.services.recorder import Recorder, open_recorder
from characters.services.stock import bring_forward
from rules.basics.dice import Dice
from rules.basics.errors import Conflict, RuleError
from rules.basics.words import listed
from rules.character.checks import skill_check
from rules.character.facts import Change, Kind
from rules.character.health import require_living
from rules.character.items import counted
from rules.character.procedures import bargain_trial
from rules.character.purse import pay, receive
from rules.character.trade import CITY, MARKETS, Bill, bill_for, check_market, sale_price


def give(
    *,
    seat: Seat,
    giver: int | str,
    taker: int | str,
    copper: int = 0,
    items: Mapping[int, int] | None = None,
    holders: Collection[int] = (),
    reason: str = "",
    secrecy: int = Secrecy.PUBLIC,
) -> None:
    """Each side is an id or `party`. `items` are quantities by line, and `holders` the giver's mules and the like."""
    with open_recorder(seat) as recorder:
        source, target = _trader(recorder, giver), recorder.holder(taker)
        _check_there(target)
        if not (source.keeper or source).approved:
            raise RuleError(f"{source} can hand things over once the referee has approved the character.")
        if not (copper or items or holders):
            raise RuleError("Name a sum, or something to give.")
        lots = _lots(source, items or {})
        transfer(recorder, source, target, copper=copper, lots=lots, reason=reason, secrecy=secrecy)
        kept = {each.pk: each for each in belongings(seat, source)} if holders else {}
        for key in set(holders):
            if key not in kept:
                raise Conflict(f"One of these is no longer {source}’s to give.")
            hand_over(recorder, kept[key], target)


def buy(*, seat: Seat, character_id: int, basket: Mapping[str, int], market: str = CITY) -> Bill:
    """Any bargain that the buyer has struck there today is used."""
    with open_recorder(seat) as recorder:
        buyer, money = _shopper(recorder, character_id, market), recorder.rulebook.money
        bill = bill_for(recorder.rulebook, basket, market, bargain_struck(recorder.campaign, buyer, market) or 0)
        if not bill.wares:
            raise RuleError("The basket is empty.")
        off = f", {bill.percent_off}% off in {MARKETS[market]}" if bill.percent_off else ""
        reason = f"Bought {bill.in_words}{off}"
        recorder.record(buyer, [pay(recorder.sheet(buyer), buyer.name, bill.total)], reason, deal=Fact.Deal.PURCHASE)
        for gear in bill.gear:
            changes = gain(buyer, gear, verb="Bought")
            recorder.record(buyer, changes, f"For {money.show(bill.total)}", deal=Fact.Deal.PURCHASE)
        taken = {each.name for each in belongings(seat, buyer)} if bill.holders else set()
        for ware in bill.holders:
            numbered = chain([ware.listed.name], (f"{ware.listed.name} {number}" for number in count(2)))
            for name in islice((name for name in numbered if name not in taken), ware.quantity):
                _gain_holder(recorder, name, ware.listed.kind, buyer)
    return bill


def bargain(*, seat: Seat, character_id: int, market: str, dice: Dice) -> None:
    """A success holds for the next purchase there today."""
    with open_recorder(seat) as recorder:
        buyer = _shopper(recorder, character_id, market)
        if "business" not in recorder.rulebook.procedures:
            raise RuleError("This game has no skill for bargaining.")
        if bargain_struck(recorder.campaign, buyer, market):
            raise Conflict("A bargain has been struck already. It holds for the next purchase.")
        check, failed = skill_check(recorder.sheet(buyer), "business"), failed_markets(recorder.campaign, buyer)
        for rolled in bargain_trial(check, MARKETS[market], None, failed, recorder.rulebook.money).roll(dice)[0]:
            recorder.log(buyer, rolled)


def sell(
    *, seat: Seat, seller: int | str, items: Mapping[int, int], market: str = CITY, copper: int | None = None
) -> int:
    """Returns what it fetched. A referee may name that as `copper`."""
    if copper is not None:
        seat.require_referee()
    with open_recorder(seat) as recorder:
        holder, book = _trader(recorder, seller), recorder.rulebook
        check_market(book, market, referee=seat.is_referee)
        sold = []
        for lot in _lots(holder, items):
            if not seat.is_referee:
                _check_not_typed_in(seat, lot.line)
            gear, changes = part_with(holder, lot, "Sold")
            if copper is None and sale_price(book, gear, market) is None:
                raise RuleError(f"{gear.name} has no price on the list, so the referee must name one.")
            sold.append((gear, changes))
        if not sold:
            raise RuleError("Say what is to be sold.")
        if copper is None:
            copper = sum(sale_price(book, gear, market) or 0 for gear, _ in sold)
        reason = f"Sold {listed([counted(gear.name, gear.quantity) for gear, _ in sold])}"
        recorder.record(holder, [receive(copper, book.money)], reason, deal=Fact.Deal.SALE)
        for _, changes in sold:
            recorder.record(holder, changes, f"For {book.money.show(copper)}", deal=Fact.Deal.SALE)
    return copper


def add_holder(*, seat: Seat, name: str, kind: str, keeper: int | str, copper: int = 0) -> Character:
    """A beast, vehicle or house, which its keeper pays for."""
    with open_recorder(seat) as recorder:
        payer = _trader(recorder, keeper)
        if payer.holder not in ("", Character.Holder.PARTY) or kind in ("", Character.Holder.PARTY):
            raise RuleError("A beast, vehicle or house belongs to a character or to the party.")
        if copper:
            paid = pay(recorder.sheet(payer), payer.name, copper)
            recorder.record(payer, [paid], f"Bought {name}", deal=Fact.Deal.PURCHASE)
        return _gain_holder(recorder, name, kind, payer)


def part_with_holder(*, seat: Seat, holder_id: int | str, copper: int = 0) -> None:
    """It is sold for `copper`, or lost. It must be empty."""
    if copper:
        seat.require_referee()
    with open_recorder(seat) as recorder:
        holder, deal = _trader(recorder, holder_id), Fact.Deal.SALE
        if holder.holder in ("", Character.Holder.PARTY):
            raise RuleError("Only a beast, vehicle or house can be parted with.")
        if recorder.sheet(holder).purse or holder.items.filter(quantity__gt=0).exists():
            raise RuleError(f"{holder} still holds something. Give that to someone, or discard it, first.")
        told = f"{'Sold' if copper else 'Parted with'} {holder}"
        recorder.record(holder, [Change(Kind.OWNED, holder.holder, -1, told)], "Gone", deal=deal)
        if copper:
            recorder.record(
                holder.keeper or recorder.party, [receive(copper, recorder.rulebook.money)], told, deal=deal
            )


def enter_for_holder(*, seat: Seat, which: int | str, copper: int, items: Mapping[int, int], reason: str) -> None:
    """Coin that comes in or goes out, as `copper` is above or below 0, and things that are used up or lost."""
    if copper > 0:
        seat.require_referee()
    with open_recorder(seat) as recorder:
        holder = _trader(recorder, which)
        if not (copper or items):
            raise RuleError("Name a sum, or something that is gone.")
        sheet, money = recorder.sheet(holder), recorder.rulebook.money
        changes = [receive(copper, money) if copper > 0 else pay(sheet, holder.name, -copper)] if copper else []
        changes += [change for lot in _lots(holder, items) for change in part_with(holder, lot, "Lost")[1]]
        deal, usual = (Fact.Deal.SALE, "Received") if copper > 0 else (Fact.Deal.PURCHASE, "Spent")
        recorder.record(holder, changes, reason or usual, deal=deal)


def identify(*, seat: Seat, which: int | str, item_id: int) -> str:
    """The line gives way to what it truly is. Returns what the history says."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        holder = _trader(recorder, which)
        line = get_object_or_404(Item.with_gone, character=holder, pk=item_id)
        if line.gone or not line.quantity or not line.true_nature:
            raise Conflict(f"{line} has no secret left to tell.")
        seemed, known = as_gear(line), read_item(line.true_nature, Names(recorder.rulebook))
        if known.kind == "gear":
            # A name such as Frostbite says nothing of its being a sword.
            known = known._replace(
                **{
                    name: getattr(seemed, name)
                    for name in ("kind", "bulk", "damage", "armour", "shield_size", "weight")
                }
            )
        known = known._replace(quantity=line.quantity, in_use=line.in_use, charges=known.charges or line.charges)
        lost = part_with(holder, Lot(line, line.quantity), "")[1]
        recorder.record(holder, [change._replace(note="") for change in lost], GEAR)
        first, *rest = gain(holder, known)
        note = f"{line} is {counted(known.name, 1, known.charges)}"
        recorder.record(holder, [first._replace(note=note), *rest], GEAR)
    return note


def _gain_holder(recorder: Recorder, name: str, kind: str, keeper: Character) -> Character:
    holder = new_holder(recorder, name, kind, keeper)
    recorder.record(holder, [Change(Kind.OWNED, kind, 1, f"Gained {name}")], "New", deal=Fact.Deal.PURCHASE)
    return holder


def _trader(recorder: Recorder, which: int | str) -> Character:
    holder = recorder.holder(which, taking=True)
    _check_there(holder)
    bring_forward(Character.with_holders.filter(pk=holder.pk))
    holder.refresh_from_db(fields=["totals"])
    return holder


def _shopper(recorder: Recorder, character_id: int, market: str) -> Character:
    buyer = _trader(recorder, recorder.character(character_id).pk)
    check_market(recorder.rulebook, market, referee=recorder.seat.is_referee)
    require_living(buyer, recorder.sheet(buyer), "shop")
    return buyer


def _check_there(holder: Character) -> None:
    if not is_there(holder):
        raise Conflict(f"{holder} has changed hands, or is gone.")


def _lots(holder: Character, items: Mapping[int, int]) -> list[Lot]:
    lines = holder.items.in_bulk(items)
    if len(lines) < len(items):
        raise Conflict(f"{holder} no longer has all of that. Check the list again.")
    return [Lot(lines[key], quantity) for key, quantity in items.items()]


def _check_not_typed_in(seat: Seat, line: Item) -> None:
    """Or else a player could write anything on the sheet, and turn it into coin."""
    typed = Fact.objects.filter(character=line.character_id, kind=Kind.ITEM, key=line.key, reason=GEAR, by=seat.user)
    if typed.filter(amount__gt=0, voided=False).exists():
        raise RuleError(f"You wrote {line} on the sheet yourself, so it is for the referee to sell.")
