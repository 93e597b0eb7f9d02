"""Plans, and turns over them, without a database."""

from rules.basics.dice import RandomDice, ScriptedDice
from rules.downtime.asking import answer_from
from rules.downtime.events import Changed, Ended, Thrown
from rules.downtime.goals import Aid, Goal
from rules.downtime.plans import Absence, Order, Plan, Stops
from rules.downtime.turn import pass_time
from tests.rules.sheets import make_sheet

AGNES = Aid("Mother Agnes", 2, 500)


def order(goal="skill:stealth", id=1, *, aids=(), first_day=None, attribute="", **stops):
    return Order(id, Goal(*goal.split(":")), Stops(**stops), aids, attribute, first_day)


def away(first_day, last_day, kind="adventure", title="The Abbey"):
    return Absence(first_day, kind, title, first_day, last_day)


def plan(*orders, sheet=None, id=1, flat_hit_points=True, **fields):
    sheet = sheet or make_sheet(skills={"stealth": 3}, silver=120)
    return Plan(id, "Osric", sheet, orders, flat_hit_points=flat_hit_points, **fields)


def run(party, days, *faces, dice=None):
    party = [party] if isinstance(party, Plan) else party
    return pass_time(party, days, answer_from(dice or (ScriptedDice(faces) if faces else RandomDice(seed=0))))


def events(passage, kind):
    return [event for _, event in passage.events if isinstance(event, kind)]


def rolls(passage):
    return [(event.day, event.rolled.dice, event.rolled.success) for event in events(passage, Thrown)]


def after(before, passage, days):
    """The plan as a service would load it for the next turn."""
    own = [event for key, event in passage.events if key == before.id]
    sheet = before.sheet.after(change for event in own if isinstance(event, Changed) for change in event.changes)
    ended = {event.order.id for event in own if isinstance(event, Ended)}
    return before._replace(
        sheet=sheet.on(sheet.day + days),
        orders=tuple(
            each._replace(progress=passage.progress[each.id]) for each in before.orders if each.id not in ended
        ),
        care=before.care if before.id in passage.still_in_care else None,
    )
