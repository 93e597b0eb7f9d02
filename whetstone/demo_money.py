"""The sample campaign's expedition, fund, mule and retainer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from campaigns.access import Seat
from characters.models import Character
from characters.queries.holders import PARTY
from characters.queries.rulebook import rulebook_of
from characters.services import trade
from characters.services.hiring import Proposal, hire
from characters.services.writing import version_of
from rules.basics.calendar import WEEK
from rules.basics.dice import Dice
from rules.basics.errors import RuleError
from rules.character.retainers import MONTH, usual_pay
from rules.character.trade import ware_named
from rules.downtime.homecoming import Homecoming, Returner
from rules.monsters.experience import Strength
from training.models import Absence
from training.queries.homecomings import Spoils
from training.services import loot
from training.services.absences import book_absence
from training.services.expeditions import bring_home

CAVE = "The Wreckers' Cave"
RECAP = "They went in at low water, and found the wreckers at supper. The sword was under the captain's bed."


def first_expedition(seat: Seat, party: Sequence[Character], dice: Dice) -> None:
    ids, money = [each.pk for each in party], rulebook_of(seat.campaign).money
    kind = Absence.Kind.ADVENTURE
    booked = book_absence(seat=seat, character_ids=ids, kind=kind, title=CAVE, first_day=0, last_day=WEEK - 1)
    cave = booked[0].expedition_id or 0
    loot.save_loot(seat=seat, expedition_id=cave, name=f"280 {money.main}")
    loot.save_loot(seat=seat, expedition_id=cave, name="Cask of brandy", quantity=3, worth=40 * money.coin.worth)
    loot.save_loot(seat=seat, expedition_id=cave, name="Salt-stained sword", true_nature="Sword +1")
    loot.add_foes(seat=seat, expedition_id=cave, name="Wrecker", beaten=6, strength=Strength(1))
    loot.save_recap(seat=seat, expedition_id=cave, text=RECAP, version=version_of(""))
    home = Homecoming(CAVE, 0, WEEK, [Returner(pk) for pk in ids], xp=440, fund_percent=25)
    bring_home(seat=seat, homecoming=home, spoils=Spoils(), seen_day=0, move_clock=True, dice=dice)


def fit_out(seat: Seat, cast: Mapping[str, Character], dice: Dice) -> None:
    """Whatever these rules do not sell, or the purses do not cover, is left out."""
    book = rulebook_of(seat.campaign)
    with suppress(RuleError):
        price = 30 * book.money.coin.worth
        trade.add_holder(seat=seat, name="Mule", kind=Character.Holder.BEAST, keeper=PARTY, copper=price)
    if maud := cast.get("Maud"):
        with suppress(RuleError):
            trade.buy(seat=seat, character_id=maud.pk, basket={ware_named(book, "Torch").key: 2})
        job = min(book.ruleset.hiring.jobs, key=lambda job: job.level)
        for npc in [each for each in cast.values() if each.npc and not each.hidden][:1]:
            with suppress(RuleError):
                proposal = Proposal(maud.pk, job.name, usual_pay(job, MONTH), npc.pk)
                hire(seat=seat, proposal=proposal, dice=dice, certain=True)
