from campaigns.models import Secrecy
from rules.basics.dice import RandomDice
from tests.access.world import MARKER, Access
from training.queries.drafts import Terms
from training.services.absences import book_absence
from training.services.journal import save_entry
from training.services.orders import book_orders
from training.services.turns import advance_clock
from training.services.tutors import save_tutor

MEMBERS = "planner seen training order new_absence report log log_csv luck journal deadline tutors"
OWNERS = "pick_goal new_order stop_care edit_order act_on_order absence end_absence"
REFEREES = (
    "field_training start_care books investments book_many approve_requests decline_request homecoming roll_turn "
    "skip_ahead table_dice discard_dice undo_turn correct_roll pace new_entry edit_entry delete_entry new_tutor "
    "edit_tutor take_back_homecoming"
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
    return found | {"turn_id": turn.pk, "correct_roll.roll_id": turn.roll_set.filter(character=osric).first().pk}
