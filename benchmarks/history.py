"""Campaigns with years behind them, played week by week through the real services."""

from bestiary.models import Encounter
from bestiary.services.preparing import add_creatures, prepare_encounter
from bestiary.services.rounds import start_fight
from campaigns.access import Seat, seat_of
from campaigns.models import Campaign, Membership, User
from campaigns.services.campaigns import change_rules
from rules.basics.calendar import WEEK
from rules.basics.dice import Dice, Expression, RandomDice
from rules.downtime.goals import Goal, quote
from rules.downtime.plans import MAX_TURN_DAYS
from training.queries.drafts import Terms
from training.queries.plans import in_play, load_schedules
from training.services.journal import save_entry
from training.services.orders import book_orders, cancel_order
from training.services.turns import advance_clock
from whetstone.demo import create_sample_campaign, keep_busy

YEAR, QUARTER = 52, 13  # weeks
PASTIME = Goal("skill", "cooking")


def played_campaign(referee: User, player: User, characters: int, years: int) -> Seat:
    """The sample campaign, in which everybody has trained all along. `player` plays its first character."""
    campaign = create_sample_campaign(referee, characters)
    seat, dice = seat_of(referee, campaign.pk), RandomDice(seed=1)
    Membership.objects.create(campaign=campaign, user=player)
    campaign.characters.filter(name="Osric Vane").update(owner=player)
    change_rules(seat=seat, name=campaign.name, options={"skills_open_to_all": True})
    _clear_queues(seat)
    for _ in range(max(0, years - 1) * YEAR // QUARTER):
        _book_long_shots(seat, QUARTER)
        _roll_weeks(seat, QUARTER, dice)
    _clear_queues(seat)  # a halted order would pass for being busy
    everybody = list(in_play(seat))
    for _ in range(YEAR if years else 0):
        keep_busy(seat, everybody, dice)
        _roll_weeks(seat, 1, dice)
    # Something is always left to do, however long the next turn.
    keep_busy(seat, everybody, dice)
    _book_long_shots(seat, MAX_TURN_DAYS // WEEK)
    save_entry(seat=seat, day=seat.campaign.day + 5 * WEEK, title="The siege", secret=False, deadline=True)
    start_fight(seat=seat, encounter_id=six_against_ten(referee, campaign).pk, dice=dice)
    return seat


def _clear_queues(seat: Seat) -> None:
    for schedule in load_schedules(seat, in_play(seat)):
        for order in schedule.orders:
            cancel_order(seat=seat, order_id=order.pk)


def _book_long_shots(seat: Seat, attempts: int) -> None:
    """These fill the history but hardly change the sheets, so that old and young campaigns show the same pages."""
    for character, plan, _ in load_schedules(seat, in_play(seat)):
        attempt = quote(plan.sheet, PASTIME)
        if not attempt.barred:
            terms = Terms(str(PASTIME), stop_attempts=attempts, bonus=attempt.dice - attempt.score, bonus_reason="mud")
            book_orders(seat=seat, character_ids=[character.pk], terms=terms)


def _roll_weeks(seat: Seat, weeks: int, dice: Dice) -> None:
    for _ in range(weeks):
        advance_clock(seat=seat, from_day=seat.campaign.day, days=WEEK, dice=dice)


def six_against_ten(referee: User, campaign: Campaign) -> Encounter:
    """In a sample campaign, against brigands of 2 HD."""
    seat, dice = seat_of(referee, campaign.pk), RandomDice(1)
    party = list(campaign.characters.order_by("pk").values_list("pk", flat=True)[:6])
    encounter = prepare_encounter(seat=seat, name="Six against ten", party=party, dice=dice)
    brigands = {"listing_id": campaign.listings.get(name="Brigand").pk, "count": Expression(bonus=10), "hd": 2}
    return add_creatures(seat=seat, encounter_id=encounter.pk, dice=dice, **brigands)
