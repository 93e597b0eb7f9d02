from campaigns.models import Secrecy
from characters.services.recorder import open_recorder
from rules.basics.dice import RandomDice, Throw
from rules.basics.rolls import Rolled
from rules.character.facts import Change, Kind
from rules.downtime.activities import DAYS_NEEDED
from rules.downtime.events import Changed, Thrown
from rules.downtime.particulars import Particulars
from tests.access.world import MARKER, Access
from training.models import Order
from training.queries.drafts import Terms
from training.services.absences import book_absence
from training.services.journal import save_entry
from training.services.orders import book_orders
from training.services.recording import record_history
from training.services.turns import advance_clock
from training.services.tutors import save_tutor

MEMBERS = "planner seen training order new_absence report log log_csv luck journal deadline tutors"
OWNERS = "adviser pick_goal new_order stop_care edit_order act_on_order absence end_absence"
REFEREES = (
    "field_training start_care books investments book_many approve_requests decline_request homecoming roll_turn "
    "skip_ahead table_dice discard_dice undo_turn correct_roll pace new_entry edit_entry delete_entry new_tutor "
    "edit_tutor take_back_homecoming answer_question forgive_days"
)
ROUTES = {
    name: access
    for names, access in ((MEMBERS, Access.MEMBER), (OWNERS, Access.OWNER), (REFEREES, Access.REFEREE))
    for name in names.split()
}


def furnish(table, values):
    seat, osric, spy = table.seat(), table.osric.pk, table.spy.pk
    today = seat.campaign.day

    def book(character_id, goal, now=False, **terms):
        return book_orders(seat=seat, character_ids=[character_id], terms=Terms(goal, **terms), now=now)[0].pk

    def rest(character_id, title):
        booked = book_absence(
            seat=seat, character_ids=[character_id], kind="rest", title=title, first_day=today + 30, last_day=None
        )
        return booked[0].pk

    def mark(title, secret):
        return save_entry(seat=seat, day=today + 20, title=title, text=title, secret=secret, deadline=True).pk

    hidden = book(
        osric, table.short_goal, now=True, stop_attempts=2, secrecy=Secrecy.SECRET, bonus=1, bonus_reason=MARKER
    )
    found = {
        "order_id": book(osric, table.long_goal, stop_level=6),
        "secret order_id": [hidden, book(spy, table.long_goal, stop_level=6)],
        "absence_id": rest(osric, "A long rest"),
        "secret absence_id": [rest(spy, MARKER)],
        "entry_id": mark("The siege", secret=False),
        "secret entry_id": [mark(MARKER, secret=True)],
        "tutor_id": save_tutor(seat=seat, name="Mother Agnes", teaches=["skill:*"]).pk,
    }
    turn = advance_clock(seat=seat, from_day=today, days=7, dice=RandomDice(seed=1))
    found |= {"turn_id": turn.pk, "correct_roll.roll_id": turn.roll_set.filter(character=osric).first().pk}
    return found | _secrets_of_activities(table, turn)


def _secrets_of_activities(table, turn):
    """Rows as an activity leaves them, but with the marker where the days needed and the referee's question go."""
    day, goal, osric = turn.to_day - 1, "activity:research_a_spell", table.osric
    line = Rolled("training", "Research Sleep", "", Throw((), 0), goal, success=False, chance=0.5, outcome="It fails")
    needed = Rolled(DAYS_NEEDED, "Research Sleep: days needed", "3d6", Throw((6, 6, 6), 18), goal, outcome=MARKER)
    public = Order.objects.create(character=osric, goal=goal, state="done", attempts=1)
    secret = Order.objects.create(character=osric, goal="activity:project", state="done", secrecy=Secrecy.SECRET)
    secret.particulars = Particulars(MARKER, steps=3)
    secret.save()
    events = [
        Thrown(day, line, public.as_planned()),
        Thrown(day, needed, public.as_planned()),
        Changed(day, [Change(Kind.QUESTION, f"{day}:0", 1, MARKER)], "Research Sleep", public.as_planned()),
        Changed(day, [Change(Kind.PROJECT, MARKER.casefold(), 1, MARKER)], MARKER, secret.as_planned()),
    ]
    with open_recorder(table.seat()) as recorder:
        recorder.turn = turn
        orders, characters = {public.pk: public, secret.pk: secret}, {osric.pk: recorder.character(osric.pk)}
        record_history(recorder, characters, orders, [(osric.pk, event) for event in events])
    return {"question_id": osric.facts.get(kind=Kind.QUESTION).pk}
