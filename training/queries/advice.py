"""The adviser's question, and its answer."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from typing import NamedTuple

from campaigns.access import Seat
from campaigns.waiting import heavy_sum
from characters.models import Character
from characters.queries.sheets import with_sheets
from rules.basics.errors import RuleError
from rules.basics.money import Coinage
from rules.character.sheet import Sheet
from rules.downtime.advice import Advice, advise, tidy_aims
from rules.downtime.aims import unmet
from rules.downtime.booking import aims_in_words, check_aims, check_best_plan, highest_level
from rules.downtime.goals import Goal, quotes
from rules.downtime.plans import Aim
from training.models import Order
from training.queries.drafts import Terms, order_from
from training.queries.forecasts import POOR_CHANCE
from training.queries.offers import GROUPS, group_name
from training.queries.plans import Schedule, in_play

LEVELS_OFFERED = 6


class Answer(NamedTuple):
    advice: Advice
    what: str
    budget: int
    mean_cost: int  # to the nearest main coin
    what_ifs: list[tuple[str, float | None]]
    replaces: bool  # an order whose aims were others
    waits_for: int  # orders
    holds_up: int
    stand_ins: list[tuple[str, list[Character]]] | None  # NPCs by the aim that they meet; None unless it is unlikely


def aims_to_offer(sheet: Sheet) -> dict[str, dict[str, str]]:
    """Their names by their values, in groups. Spells out of reach are offered too, as casting can be trained."""
    book, groups = sheet.rulebook, defaultdict[str, dict[str, str]](dict)
    for attempt in quotes(sheet):
        if not attempt.barred and attempt.step != "spell":
            lowest = max(1, attempt.held + 1)
            levels = range(lowest, highest_level(book, attempt.goal) + 1)[: 1 if attempt.is_new else LEVELS_OFFERED]
            groups[group_name(sheet, attempt)] |= {str(Aim(attempt.goal, n)): f"{attempt.name} {n}" for n in levels}
    lists = {path.spell_list for path in sheet.levels if book.options.learn_spells and not path.knows_all_spells}
    listed = (spell for spell in book.spells.values() if spell.spell_list in lists and not spell.retired)
    for spell in sorted(listed, key=lambda spell: (spell.level, spell.name)):
        if not sheet.knows(spell):
            groups["Spells"][str(Aim(Goal("spell", spell.key)))] = f"{spell.name} (level {spell.level})"
    return {name: groups[name] for name in GROUPS if groups[name]}


def best_plan_terms(
    sheet: Sheet, aims: Iterable[Aim], last_day: int, budget: int | None, secrecy: int, old: Order | None = None
) -> Terms:
    """With no budget named, it may spend the whole purse."""
    asked = tuple(dict.fromkeys(aims))
    check_aims(sheet.rulebook, asked)
    tidied = tidy_aims(sheet, asked)
    if budget is None:
        budget = max(0, sheet.purse) + (old.spent if old and old.aims == tidied else 0)
    first_day = old.first_day if old else None
    return Terms(str(tidied[0].goal), first_day, last_day=last_day, secrecy=secrecy, aims=tidied, budget=budget)


def answer(seat: Seat, schedule: Schedule, terms: Terms, *, now: bool = False, old: Order | None = None) -> Answer:
    order = order_from(seat, schedule, terms, copy(old))
    if now:
        order.position, order.first_day = min([0, *(each.position for each in schedule.orders)]) - 1, None
    plan = schedule._replace(orders=[each for each in schedule.orders if each != old]).with_order(order)
    planned, sheet = order.as_planned(), plan.sheet
    check_best_plan(plan, planned, seat.campaign.calendar)
    what, lacking = aims_in_words(sheet.rulebook, terms.aims), unmet(sheet, terms.aims)
    if not lacking:
        raise RuleError(f"{plan.name} has {what} already.")
    with heavy_sum(seat.user):
        advice, place = advise(plan, planned), plan.orders.index(planned)
    stand_ins = _stand_ins(seat, sheet, lacking) if advice.chance < POOR_CHANCE else None
    money = sheet.rulebook.money
    return Answer(
        advice,
        what,
        terms.budget,
        mean_cost=round(advice.mean_cost / money.coin.worth) * money.coin.worth or round(advice.mean_cost),
        what_ifs=_what_ifs(advice, money, waits=place > 0),
        replaces=old is not None and order.pk is None,
        waits_for=place,
        holds_up=len(plan.orders) - place - 1,
        stand_ins=stand_ins,
    )


def _what_ifs(advice: Advice, money: Coinage, *, waits: bool) -> list[tuple[str, float | None]]:
    rows = [("With one more week", advice.a_week_later)]
    if advice.more_money:
        rows.append((f"With {money.show(advice.more_money)} more", advice.with_more_money))
        rows.append(("With money no object", advice.with_any_money))
    return [*rows, ("Ahead of the queue", advice.ahead_of_queue)] if waits else rows


def _stand_ins(seat: Seat, sheet: Sheet, aims: list[Aim]) -> list[tuple[str, list[Character]]]:
    npcs = [pair for pair in with_sheets(seat.campaign, in_play(seat).filter(npc=True)) if pair[1].condition != "dead"]
    return [
        (aims_in_words(sheet.rulebook, [aim]), [npc for npc, theirs in npcs if not unmet(theirs, [aim])])
        for aim in aims
    ]
