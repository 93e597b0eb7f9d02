"""Campaigns whose weeks differ only in what is booked. Import it inside `own_site`."""

from collections.abc import Iterable, Iterator

from campaigns.access import Seat
from campaigns.models import User
from campaigns.services.campaigns import create_campaign
from characters.models import Character
from characters.queries.rulebook import rulebook_of
from characters.services.creation import add_characters, newcomer
from characters.services.house_rules import save_house_rules
from rules.basics.calendar import WEEK, Calendar, Date
from rules.basics.money import SILVER
from rules.book.options import Options
from rules.downtime.particulars import Particulars
from tests.rules.sheets import opening_changes
from training.queries.drafts import Terms
from training.services.orders import book_orders
from training.services.tutors import save_tutor

DOCK_WORK = {
    "name": "Dock work",
    "roll": "2d6",
    "outcomes": [
        {"up_to": 5, "text": "Hurt", "hit_points": "-1d2"},
        {"up_to": 9, "text": "Steady work", "money": "1d6"},
        {"text": "A find", "item": "Brandy", "money": 10},
    ],
}
TRAINING = [Terms("skill:stealth", stop_attempts=1)]
MIXED = [
    *TRAINING,
    Terms("activity:research_a_spell", stop_attempts=1, particulars=Particulars(spells=("sleep",), days=WEEK)),
    *(Terms(f"activity:{key}", stop_attempts=1) for key in ("carouse", "work", "house_dock_work")),
]
TUTORS = ((2, 30), (3, 50), (4, 80))  # bonus, and fee in silver


def campaign_at(referee: User, orders: Iterator[Terms], characters: int) -> Seat:
    """Everybody has one attempt that falls due in the first week."""
    seat, party = _campaign(referee, characters)
    save_house_rules(seat=seat, layer={"activities": [DOCK_WORK]})
    for character, terms in zip(party, orders, strict=False):
        book_orders(seat=seat, character_ids=[character.pk], terms=terms)
    return seat


def pupil_of_three(referee: User, aims: Iterable[str]) -> tuple[Seat, Character]:
    """Each of three tutors teaches every aim."""
    seat, [pupil] = _campaign(referee, 1)
    teaches = [aim.rpartition(":")[0] for aim in aims]
    for bonus, fee in TUTORS:
        save_tutor(seat=seat, name=f"Tutor +{bonus}", teaches=teaches, bonus=bonus, fee=fee * SILVER)
    return seat, pupil


def _campaign(referee: User, characters: int) -> tuple[Seat, list[Character]]:
    calendar, options = Calendar(Date(1632, 4, 1)), Options(living_cost=SILVER)
    seat = create_campaign(user=referee, name="The Salt Marches", calendar=calendar, options=options)
    levels, skills = {"specialist": 1, "mage.wizard": 1}, {"stealth": 3, "climb": 2, "search": 2}
    opening = opening_changes(rulebook_of(seat.campaign), levels, skills=skills, silver=2000)
    party = [newcomer(f"Adventurer {number}", opening) for number in range(1, characters + 1)]
    return seat, add_characters(seat=seat, newcomers=party)
