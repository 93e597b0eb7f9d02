"""Checks that an import's values, each of the right type, also make a game that can be played."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from django.db.models import F, Model, Q, QuerySet
from django.forms import BaseForm

from bestiary.models import Act, Band, Combatant, Encounter
from bestiary.queries.stored import Before, columns
from bestiary.services.acts import CHANGING
from campaigns.access import Seat
from campaigns.forms.calendars import CalendarForm
from campaigns.forms.settings import RulesForm
from campaigns.models import Campaign
from characters.models import Character, Fact
from characters.queries.gear import gear_by_character, prepared_by
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import with_sheets
from rules.basics.calendar import LAST_DAY, WEEK
from rules.basics.errors import RuleError
from rules.basics.money import MAX_SUM
from rules.book.entries import MAX_SPELL_LEVEL
from rules.book.rulebook import Rulebook
from rules.book.rulesets import DEFAULT, RULESETS
from rules.character.advancement import award_hit_die
from rules.character.facts import MAX_LEVEL, Kind
from rules.character.gear import armour_figures, load_of
from rules.character.spells import slots_of
from rules.downtime.booking import check_aims
from rules.downtime.goals import parse_goal
from rules.downtime.particulars import MAX_STEPS, NO_PARTICULARS
from rules.downtime.plans import MAX_TURN_DAYS, parse_aim
from rules.downtime.summary import sheet_summary
from training.models import Loot, Order, OrderBefore
from training.queries.expeditions import loot_name
from training.queries.plans import in_play, load_schedules
from training.queries.turns import preview
from whetstone.archive.columns import read_rows

LAST_REVISION = 2**53
_MOST = {"days": MAX_TURN_DAYS, "steps": MAX_STEPS, "spell_level": MAX_SPELL_LEVEL}


def checked_day(day: int) -> int:
    if abs(day) > LAST_DAY:
        raise RuleError(f"Day {day:,} is further off than any calendar goes.")
    return day


def check_campaign(campaign: Campaign) -> None:
    """The options and the calendar must be ones that the settings pages would accept."""
    checked_day(campaign.day)
    if not 0 <= campaign.revision <= LAST_REVISION:
        raise RuleError(f"The campaign's revision is outside 0 to {LAST_REVISION:,}.")
    # The default game has every way to advance, and house rules may give any of them to another.
    ruleset = replace(RULESETS[campaign.ruleset], behaviours=RULESETS[DEFAULT].behaviours)
    forms: dict[str, Callable[..., BaseForm]] = {
        "options": partial(RulesForm, ruleset=ruleset),
        "calendar": CalendarForm,
    }
    for part, form_class in forms.items():
        with reading(f"the campaign's {part}"):
            shown = form_class(None, campaign)
            form = form_class({field.name: field.value() for field in shown}, campaign)
            for name, errors in form.errors.items():
                raise RuleError(f"{name}: {' '.join(map(str, errors))}")
    defaults = vars(Campaign().options)
    for name, value in vars(campaign.options).items():
        if type(value) is not type(defaults[name]):
            raise RuleError(f"The campaign's option {name} must be of the same kind as {defaults[name]!r}.")


def check_amounts(character_ids: Sequence[int]) -> None:
    """Before they are summed, which could overflow."""
    huge = Q(amount__gt=1000 * MAX_SUM) | Q(amount__lt=-1000 * MAX_SUM)
    if fact := Fact.objects.filter(huge, character__in=character_ids).first():
        raise RuleError(f"{fact.character}'s history holds an amount of {fact.amount:,}, which is past any limit.")


def check_characters(campaign: Campaign, characters: Sequence[Character]) -> None:
    gear = gear_by_character(character.pk for character in characters)
    for character, sheet in with_sheets(campaign, characters):
        with reading(f"the sheet of {character}"):
            for kind, word in ((Kind.LEVEL, "class"), (Kind.SKILL, "skill"), (Kind.SPELL, "spell")):
                for key in sheet.tally.of(kind):
                    parse_goal(sheet.rulebook, f"{word}:{key}")
            if sheet.level > MAX_LEVEL:
                raise RuleError(f"Level {MAX_LEVEL} is the highest.")
            for attribute in (*sheet.tally.of(Kind.SCORE), *(boost.attribute for boost in sheet.boosts)):
                _check_attribute(sheet.rulebook, attribute)
            if sheet.owed_hit_dice:
                award_hit_die(sheet, None)
            sheet_summary(character.name, sheet)
            load_of(sheet, gear[character.pk])
            armour_figures(sheet, gear[character.pk])
            slots_of(sheet, prepared_by(character))


def check_play(seat: Seat) -> None:
    book = rulebook_of(seat.campaign)
    with reading("the orders"):
        orders = Order.objects.filter(character__campaign=seat.campaign)
        for goal, attribute in orders.values_list("goal", "attribute").distinct():
            parse_goal(book, goal)
            if attribute:
                _check_attribute(book, attribute)
        for values in orders.exclude(particular_values={}).values_list("particular_values", flat=True).iterator():
            _check_particulars(values)
        _check_best_plans(book, orders)
        preview(load_schedules(seat, in_play(seat), whole=True), WEEK)
    with reading("the loot"):
        for loot in Loot.objects.filter(expedition__campaign=seat.campaign).iterator():
            loot_name(book, loot)
    with reading("the encounters"):
        _check_combatants(seat.campaign)
        check_acts(seat.campaign)


def _check_best_plans(book: Rulebook, orders: QuerySet[Order]) -> None:
    for order in orders.exclude(aim_names=[]):
        check_aims(book, [parse_aim(book, name) for name in order.aim_names])
    for rows in (orders, OrderBefore.objects.filter(order__in=orders)):
        for choice in rows.exclude(choice_values={}).values_list("choice_values", flat=True):
            check_aims(book, [parse_aim(book, choice["goal"])])


def _check_attribute(book: Rulebook, attribute: str) -> None:
    if attribute not in book.ruleset.attributes:
        raise RuleError(f"“{attribute}” is none of {book.ruleset.name}'s attributes.")


def _check_particulars(values: dict[str, Any]) -> None:
    blank: dict[str, Any] = NO_PARTICULARS._asdict() | {"spells": []}
    for name, value in values.items():
        fits = name in blank and type(value) is type(blank[name])
        if not fits or (isinstance(value, int) and not 0 <= value <= _MOST.get(name, MAX_SUM)):
            raise RuleError(f"“{name}” cannot be {value!r}.")
    if not all(isinstance(key, str) for key in values.get("spells", ())):
        raise RuleError("Spells are named by their keys.")


def _check_combatants(campaign: Campaign) -> None:
    of_a_band = Q(character=None, band__encounter=F("encounter"))
    sound = of_a_band | Q(character__isnull=False, band=None)
    combatants = Combatant.objects.filter(encounter__campaign=campaign)
    if combatants.filter(sound).count() != combatants.count():
        raise RuleError("A combatant is either a character, or one of a band in the same encounter.")
    for band in Band.objects.filter(encounter__campaign=campaign).iterator():
        if band.monster.generic:
            raise RuleError(f"{band} has no hit points.")


def check_acts(campaign: Campaign) -> None:
    """Taking an act back writes its `before` into rows, so that must hold what their columns would take."""
    rows: defaultdict[type[Model], list[list[Any]]] = defaultdict(list)
    for stored in Act.objects.filter(encounter__campaign=campaign).values_list("before", flat=True).iterator():
        before = Before.from_json(stored)
        parts: dict[type[Model], Iterable[Any]] = {
            Encounter: [before.clock],
            Band: before.bands.values(),
            Combatant: before.places.values(),
        }
        for model, states in parts.items():
            rows[model] += ([*columns(state).values()] for state in states if state)
    for model, states in rows.items():
        fields = [field for field in model._meta.concrete_fields if field.name in CHANGING[model]]
        read_rows("acts", fields, list(CHANGING[model]), states, validate=True)


@contextmanager
def reading(what: str) -> Iterator[None]:
    """The rules trust what services wrote, so an edited file can trip them in any of these ways."""
    try:
        yield
    except (RuleError, LookupError, ValueError, TypeError, AttributeError, ArithmeticError) as error:
        raise RuleError(f"In this file, {what} cannot be read: {str(error)[:300]}") from error
