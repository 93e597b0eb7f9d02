"""Afterwards: what the database holds, against what people were told."""

import re
import zlib
from collections import Counter
from itertools import accumulate

from django.db.models import Count, Sum

from benchmarks.stress.table import Table
from characters.models import Character, Fact, Portrait
from rules.basics.calendar import WEEK
from rules.character.facts import Kind, Tally


def audit(table: Table) -> None:
    _turns(table)
    _payments(table)
    _coins(table)
    _other_writes(table)
    _logs(table)
    verified = table.site.commands.run("verify")
    print(f"  whetstone verify: {(verified.stdout + verified.stderr).strip()[-1000:]}")
    if verified.returncode:
        table.fault("whetstone verify failed.")


def _turns(table: Table) -> None:
    turns, party = table.campaign.turns.in_bulk(), len(table.characters)
    for turn_id, faces in table.rolled.items():
        if turn_id not in turns:
            table.fault("An acknowledged turn is missing.")
        elif faces and faces != dict(turns[turn_id].roll_set.filter(kind="training").values_list("pk", "faces")):
            table.fault("A turn's dice are not those that its referee was shown.")
    unheard_of = len(turns.keys() - table.rolled.keys())
    if unheard_of > table.perhaps_rolled:
        table.fault("There are turns that were refused, or that nobody asked for.")
    voided = {turn.pk for turn in turns.values() if turn.voided}
    if table.undone - voided:
        table.fault("An acknowledged undo is missing.")
    if voided - table.undone - table.perhaps_undone:
        table.fault("A turn was undone that nobody asked to undo.")

    # Everyone pays their keep once a turn and trains every week, so a whole turn's size is known.
    keep = dict(Fact.objects.filter(reason__startswith="Living costs").values_list("turn").annotate(Count("pk")))
    attempts = dict(table.campaign.rolls.filter(kind="training").values_list("turn").annotate(Count("pk")))
    for turn in turns.values():
        found, due = (keep.get(turn.pk), attempts.get(turn.pk)), (party, party * turn.days // WEEK)
        if found != due:
            table.fault(f"The turn of {turn} is not whole: its payments and attempts are {found}, and not {due}.")
    print(
        f"  Audit: {len(table.rolled)} turns, {len(table.undone)} undos and {len(table.payments):,} payments were "
        f"acknowledged. Of {table.perhaps_rolled} turns that got no answer, {unheard_of} were stored."
    )


def _payments(table: Table) -> None:
    rows, balance = Counter[str](), Counter[str]()
    for reason, amount in Fact.objects.filter(reason__contains="receipt-", voided=False).values_list(
        "reason", "amount"
    ):
        receipt = reason.rpartition(" ")[2]
        rows[receipt] += amount < 0
        balance[receipt] += 0 if reason.startswith("only-for-") else amount
    if any(rows[receipt] != 1 for receipt in table.payments):
        table.fault("An acknowledged payment is missing, or was made twice.")
    if any(balance.values()):
        table.fault("Money that was handed over left one purse and did not reach the other.")


def _coins(table: Table) -> None:
    """Every coin in a purse or the fund came from outside, and none was made or lost on the way."""
    holders = Character.with_holders.filter(campaign=table.campaign)
    purses = {each.ref: Tally(each.totals).get(Kind.COIN) for each in holders}
    coins = Fact.objects.filter(character__in=holders, kind=Kind.COIN, voided=False)
    from_outside = coins.exclude(deal=Fact.Deal.TRANSFER).aggregate(copper=Sum("amount"))["copper"]
    fund = coins.filter(character__holder=Character.Holder.PARTY).order_by("pk").values_list("amount", flat=True)
    if sum(purses.values()) != from_outside:
        table.fault("The purses and the fund do not hold what came into them.")
    if min(accumulate(fund), default=0) < 0:
        table.fault("More was taken from the fund than it held.")
    print(f"  Coins: {sum(purses.values()):,} copper held, {from_outside:,} due. The fund moved {len(fund):,} times.")


def _other_writes(table: Table) -> None:
    table.page.refresh_from_db()
    written = Counter(table.page.text.split())
    if any(written[line] != 1 for line in table.lines):
        table.fault("An acknowledged line of the shared page is missing, or is there twice.")
    marks = dict(table.campaign.characters.values_list("pk", "portrait_mark"))
    stored = {each.character_id: f"{zlib.crc32(each.content):x}" for each in Portrait.objects.all()}
    if any(
        marks[key] not in possible or marks[key] != stored.get(key, "") for key, possible in table.portraits.items()
    ):
        table.fault("A portrait is not the one that was last acknowledged.")
    taken = table.fight.acts.count() - table.opening_acts
    if not table.fight_turns["acknowledged"] <= taken <= table.fight_turns["sent"]:
        table.fault("An acknowledged turn in the fight is missing, or was taken twice.")
    print(f"  Also: {len(table.lines):,} lines on one page, {len(stored)} portraits, {taken} turns in a fight.")


def _logs(table: Table) -> None:
    site = table.site
    if re.search("deadlock|database is locked", site.log + (site.cluster.log if site.cluster else "")):
        table.fault("A log tells of a deadlock.")
    if table.faults:
        for line, count in Counter(re.findall(r"^[\w.]+(?:Error|Exception)\b.{0,120}", site.log, re.M)).most_common(10):
            print(f"  In the server's log ({count}): {line}")
