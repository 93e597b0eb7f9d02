"""What a referee does, in one line each."""

import pytest

from characters.models import Fact
from characters.services.recorder import open_recorder
from rules.basics.dice import RandomDice, ScriptedDice
from rules.basics.money import SILVER
from training.models import Care, Order
from training.queries.drafts import Terms
from training.queries.planner import Grid
from training.services.absences import book_absence
from training.services.orders import book_orders
from training.services.turns import advance_clock
from training.services.tutors import save_tutor

FAIL, PASS = (6, 6, 6, 6), (1, 1, 1, 1)
HTMX = {"HX-Request": "true"}
# For a test that names its classes, skills or figures.
empress_only = pytest.mark.parametrize("table", ["empress"], indirect=True)
# A referee's own activity.
DOCK_WORK = {
    "name": "Dock work",
    "roll": "2d6",
    "outcomes": [
        {"up_to": 5, "text": "Hurt", "hit_points": "-1d2", "days_lost": "1d6", "question": "Who dropped the crate?"},
        {"up_to": 9, "text": "Steady work", "money": "1d6"},
        {"text": "A find", "item": "Brandy", "money": 10},
    ],
}


def osric(table, name="Osric Vane", **fields):
    return table.add(name, **{"skills": {"stealth": 3}, "silver": 120, "owner": table.player, **fields})


def agnes(table, **values):
    values = {"name": "Mother Agnes", "teaches": ["skill:stealth"], "bonus": 2, "fee": 50 * SILVER, **values}
    return save_tutor(seat=table.seat(), **values)


def book(table, character, goal="skill:stealth", *, user=None, now=False, **terms):
    return book_orders(seat=table.seat(user), character_ids=[character.pk], terms=Terms(goal, **terms), now=now)[0]


def send_away(table, characters, first_day, last_day, kind="adventure", title="The Abbey", user=None):
    ids = [each.pk for each in characters]
    return book_absence(
        seat=table.seat(user), character_ids=ids, kind=kind, title=title, first_day=first_day, last_day=last_day
    )


def roll(table, days=7, *faces, **more):
    seat = table.seat()
    dice = ScriptedDice(faces) if faces else RandomDice(seed=seat.campaign.day)
    return advance_clock(seat=seat, from_day=seat.campaign.day, days=days, dice=dice, **more)


def change(table, character, rule, *args):
    """Apply a rule outside any turn."""
    with open_recorder(table.seat()) as recorder:
        fresh = recorder.character(character.pk)
        recorder.record(fresh, rule(recorder.sheet(fresh), *args), "By hand")


def stealth(table, character):
    return table.sheet(character).skill("stealth").level


def standing(table):
    """All that a turn changes, but for the record of it."""
    table.campaign.refresh_from_db()
    orders = Order.objects.order_by("pk").values_list("pk", "state", "reason", "attempts", "days_done", "paid")
    return (
        table.campaign.day,
        list(table.campaign.characters.order_by("pk").values_list("totals", flat=True)),
        list(orders),
        list(Care.objects.order_by("pk").values_list("ended", flat=True)),
        set(Fact.objects.filter(voided=False).values_list("pk", flat=True)),
    )


def come_back(table, members, absence=None, **fields):
    address = table.url("homecoming") + (f"?absence={absence.pk}" if absence else "")
    data = table.client().get(address).context["form"].initial | {"title": "The Abbey", **fields}
    for character, given in members.items():
        data |= {f"{character.pk}-{name}": value for name, value in {"went": "on", "share": 1, **given}.items()}
    return lambda **more: table.client().post(address, data | more)


def planner_rows(table, user=None, **query):
    """What the planner draws, before it becomes markup."""
    page = table.client(user).get(table.url("planner"), query).context["page"]
    seat = table.seat(user)
    return list(map(Grid(seat, seat.campaign.day + 7 * query.get("week", 0)).row, page))
