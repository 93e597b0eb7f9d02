"""A campaign in which everyone trains every week for years, and pays living costs. Import it inside `own_site`."""

from campaigns.access import Seat
from campaigns.models import User
from campaigns.services.campaigns import create_campaign
from characters.models import Character
from characters.queries.rulebook import rulebook_of
from characters.services.creation import add_characters, newcomer
from rules.basics.calendar import Calendar, Date
from rules.basics.money import SILVER
from rules.book.options import Options
from tests.rules.sheets import opening_changes
from training.models import Order

GOALS = 30  # each takes some 40 weeks to master, and the last steps often fail


def busy_campaign(referee: User, owners: list[User | None]) -> tuple[Seat, list[Character]]:
    """A character for each owner."""
    calendar, options = Calendar(Date(1632, 4, 1)), Options(living_cost=SILVER)
    seat = create_campaign(user=referee, name="The Long Haul", calendar=calendar, options=options)
    book = rulebook_of(seat.campaign)
    opening = opening_changes(book, silver=1_000_000)
    party = [newcomer(f"Trainee {number}", opening, owner=owner) for number, owner in enumerate(owners, 1)]
    characters = add_characters(seat=seat, newcomers=party)
    Order.objects.bulk_create(
        Order(character=character, position=position, goal=f"skill:{skill.key}")
        for character in characters
        for position, skill in enumerate(book.offered_skills[:GOALS])
    )
    return seat, characters
