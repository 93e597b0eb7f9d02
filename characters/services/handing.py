"""Moving coin and gear, as steps of an act. The caller has checked the right to, and loads each holder once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from campaigns.models import Secrecy
from characters.models import Character, Fact, Item
from characters.models.character import MAX_HOLDERS
from characters.queries.gear import as_gear
from characters.queries.holders import still_to_arrive
from characters.services.recorder import Recorder
from rules.basics.errors import RuleError
from rules.character.facts import Change, Kind, Tally
from rules.character.gear import Gear
from rules.character.items import MAX_ITEMS, MAX_QUANTITY, counted, free_key, line_changes, removal
from rules.character.purse import pay, receive
from rules.character.trade import alike


class Lot(NamedTuple):
    """Some of one line of gear."""

    line: Item
    quantity: int


def gain(holder: Character, gear: Gear, true_nature: str = "", verb: str = "Gained") -> list[Change]:
    """Store a line for the gear, unless the holder has one just like it, and return the changes to record."""
    gear = gear._replace(carried=True, in_use=gear.in_use and not holder.holder)
    lines, tally = list(Item.with_gone.filter(character=holder).order_by("pk")), Tally(holder.totals)
    listed = [line for line in lines if line.key and not line.gone]
    line = next((line for line in listed if line.true_nature == true_nature and alike(as_gear(line), gear)), None)
    if line is None:
        if len(listed) >= MAX_ITEMS:
            raise RuleError(f"{holder} has {MAX_ITEMS} lines of gear already, which is the most.")
        values: dict[str, Any] = gear._asdict() | {"id": None, "modifiers": dict(gear.modifiers)}
        key = free_key(gear.name, {line.key for line in lines})
        line = Item.objects.create(character=holder, key=key, true_nature=true_nature, **values)
    if tally.get(Kind.ITEM, line.key) + gear.quantity > MAX_QUANTITY:
        raise RuleError(f"{holder} can have at most {MAX_QUANTITY:,} of {gear.name}.")
    return line_changes(
        line.key, gear.quantity, gear.charges, f"{verb} {counted(gear.name, gear.quantity, gear.charges)}"
    )


def part_with(holder: Character, lot: Lot, verb: str) -> tuple[Gear, list[Change]]:
    """What leaves the line, with its share of the charges, and the changes to record."""
    line, count = lot
    tally = Tally(holder.totals)
    held = tally.get(Kind.ITEM, line.key)
    if count < 1:
        raise RuleError(f"Say how many of {line}.")
    if count > held:
        raise RuleError(f"{holder} has {held:,} of {line}, not {count:,}.")
    charges = tally.get(Kind.CHARGES, line.key) * count // held
    note = f"{verb} {counted(line.name, count, charges)}"
    changes = (
        removal(line.key, count, charges, note) if count == held else line_changes(line.key, -count, -charges, note)
    )
    return as_gear(line)._replace(quantity=count, charges=charges, in_use=True), changes


def transfer(
    recorder: Recorder,
    giver: Character,
    taker: Character,
    *,
    copper: int = 0,
    lots: Sequence[Lot] = (),
    reason: str = "",
    day: int | None = None,
    secrecy: int = Secrecy.PUBLIC,
) -> None:
    """One act with two sides."""
    if giver.pk == taker.pk:
        raise RuleError("That is the same purse.")
    if copper < 0:
        raise RuleError("Give a sum above 0.")
    why = f": {reason}" if reason else ""

    def record(given: list[Change], taken: list[Change]) -> None:
        entry: dict[str, Any] = {"day": day, "secrecy": secrecy, "deal": Fact.Deal.TRANSFER}
        recorder.record(giver, given, f"To {public_name(taker)}{why}", **entry)
        recorder.record(taker, taken, f"From {public_name(giver)}{why}", **entry)

    if copper:
        _check_arrived(recorder, giver, copper)
        record([pay(recorder.sheet(giver), giver.name, copper)], [receive(copper, recorder.rulebook.money)])
    for lot in lots:
        gear, given = part_with(giver, lot, "Gave")
        record(given, gain(taker, gear, lot.line.true_nature, "Received"))


def _check_arrived(recorder: Recorder, giver: Character, copper: int) -> None:
    purse, money = recorder.sheet(giver).purse, recorder.rulebook.money
    if copper <= purse and (ahead := still_to_arrive(giver, recorder.campaign.day)) > purse - copper:
        raise RuleError(
            f"Of the {money.show(purse)} that {public_name(giver)} has, {money.show(ahead)} is still on its way home. "
            "It can change hands once the clock has reached the return."
        )


def everything_of(holder: Character) -> list[Lot]:
    return [Lot(line, line.quantity) for line in holder.items.filter(quantity__gt=0).exclude(key="").order_by("pk")]


def hand_over(recorder: Recorder, held: Character, keeper: Character, day: int | None = None) -> None:
    """A mule or a house, with all that is in it. It goes on as a new row, so that this is history like the rest."""
    if keeper.holder not in ("", Character.Holder.PARTY):
        raise RuleError(f"{held} can go only to a character or to the party.")
    lots, successor = everything_of(held), new_holder(recorder, held.name, held.holder, keeper)
    entry: dict[str, Any] = {"day": day, "deal": Fact.Deal.TRANSFER}
    giver = public_name(held.keeper or recorder.party)
    recorder.record(successor, [Change(Kind.OWNED, held.holder, 1, f"Received {held}")], f"From {giver}", **entry)
    transfer(recorder, held, successor, copper=max(0, recorder.sheet(held).purse), lots=lots, day=day)
    recorder.record(held, [Change(Kind.OWNED, held.holder, -1, f"Gave {held}")], f"To {public_name(keeper)}", **entry)


def new_holder(recorder: Recorder, name: str, kind: str, keeper: Character) -> Character:
    if Character.with_holders.filter(campaign=recorder.campaign).exclude(holder="").count() > MAX_HOLDERS:
        raise RuleError(f"A campaign has at most {MAX_HOLDERS} beasts, vehicles and houses, with those that are gone.")
    holder = Character(campaign=recorder.campaign, holder=kind, keeper=None if keeper.holder else keeper)
    holder.rename(name)
    holder.save()
    return holder


def public_name(holder: Character) -> str:
    """As it stands in the middle of a line that anyone may read."""
    if holder.holder == Character.Holder.PARTY:
        return "the party"
    return "someone" if holder.unseen else holder.name
