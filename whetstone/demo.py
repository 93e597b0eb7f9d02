"""The sample campaign. It is played through the real services, on seeded dice."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import transaction

from bestiary.services.sample import prepare_sample_encounter
from campaigns.access import Seat
from campaigns.models import Campaign, Secrecy, User
from campaigns.services.campaigns import create_campaign
from characters.models import Character
from characters.queries.rulebook import rulebook_of, site_lists
from characters.queries.sheets import with_sheets
from characters.services.creation import add_characters, check_room
from characters.services.house_rules import save_house_rules
from characters.services.spells import prepare_spells
from characters.services.tables import save_table
from rules.basics.calendar import WEEK, Calendar, Date, Moon
from rules.basics.dice import Dice, RandomDice
from rules.basics.errors import RuleError
from rules.book.options import Options
from rules.book.rulebook import laid_ruleset
from rules.book.rulesets import DEFAULT
from rules.character.creation import pick
from rules.character.spells import may_prepare, slots_of
from rules.downtime.attempts import activity_of
from rules.downtime.goals import quotes
from rules.downtime.particulars import Particulars
from rules.downtime.plans import Aim
from rules.tables.reader import read_table
from training.models import Absence, Tutor
from training.queries.advice import best_plan_terms
from training.queries.drafts import Terms
from training.queries.plans import in_play, load_schedules
from training.services.absences import book_absence
from training.services.journal import save_entry
from training.services.orders import book_orders
from training.services.turns import advance_clock
from training.services.tutors import save_tutor
from whetstone.demo_cast import MEMBERS, sample_characters
from whetstone.demo_money import first_expedition, fit_out
from whetstone.demo_notebook import write_notebook

CAST = len(MEMBERS)
NEXT_LEVEL = "class:"  # in whichever class the character has
RUMOURS = """
The abbey's bell rings under water at the spring tide. // True. Something is pulling the rope.
The wreckers buried 2d6 casks below the gibbet. // False, and they spread it themselves.
The last abbot was laid to rest with his sword. // True.
The excise men are paid to look inland.
A light walks the causeway on moonless nights.
The ferryman will not cross for any fee in Lent.
"""
WANDERERS = """
1d4 goblins, quarrelling over a boot
2d4 wolves
1d6 brigands with a stolen boat
A draugr, dripping
A will-o'-the-wisp
Only the tide, coming in
"""


@transaction.atomic
def create_sample_campaign(
    user: User, characters: int = CAST, ruleset: str = DEFAULT, house_rules: Mapping[str, Any] | None = None
) -> Campaign:
    check_room(0, characters)
    dice, calendar = RandomDice(seed=1632), Calendar(Date(1632, 2, 26), moons=(Moon("The moon", 29.53, 63),))
    options = _options(ruleset, house_rules or {})
    seat = create_campaign(user=user, name="The Salt Marches", calendar=calendar, ruleset=ruleset, options=options)
    if house_rules:
        save_house_rules(seat=seat, layer=house_rules)
    newcomers = sample_characters(rulebook_of(seat.campaign), characters, dice)
    stored = add_characters(seat=seat, newcomers=newcomers, reason="Moved in")
    cast = {character.name.split()[0]: character for character in stored[:CAST]}
    tutors = _tutors(seat)
    _spread_rumours(seat)
    save_table(seat=seat, name="Wandering monsters", reading=read_table(WANDERERS))
    _play_a_month(seat, cast, stored[CAST:], dice)
    _plan_ahead(seat, cast, tutors)
    fit_out(seat, cast, dice)
    _prepare_for_the_day(seat, cast)
    keep_busy(seat, stored[CAST:], dice)
    prepare_sample_encounter(seat)
    write_notebook(seat, cast.values())
    return seat.campaign


def keep_busy(seat: Seat, characters: list[Character], dice: Dice) -> None:
    """Give each of them who has no order one that has a fair chance."""
    for character, plan, orders in load_schedules(seat, in_play(seat).filter(pk__in=[each.pk for each in characters])):
        fair = [each for each in quotes(plan.sheet) if each.chance > 0.1 and each.step != "new_class"]
        serious = [each for each in fair if each.step != "skill" or not plan.sheet.rulebook.skills[each.goal.key].hobby]
        if serious and not orders and plan.sheet.condition != "dead":
            terms = Terms(str(pick(serious, dice).goal), stop_on_success=True)
            book_orders(seat=seat, character_ids=[character.pk], terms=terms)


def _options(ruleset: str, house_rules: Mapping[str, Any]) -> Options:
    """The game's own, with a cost of living and something to train for, unless the house rules say otherwise."""
    game = laid_ruleset(ruleset, site_lists(), house_rules)
    lively: dict[str, Any] = {"living_cost": game.coinage.coin.worth}
    if game.options.by_experience:
        lively["advancement"] = "experience_and_training"
    return replace(game.options, **{name: lively[name] for name in lively.keys() - house_rules.get("options", {})})


def _tutors(seat: Seat) -> dict[str, Tutor]:
    book = rulebook_of(seat.campaign)
    subtle = [f"skill:{key}" for key in ("stealth", "bushcraft", "sleight_of_hand") if key in book.skills]
    martial = [f"class:{path.key}" for path in book.offered_paths if path.role == "warrior"]
    martial += [f"skill:{key}" for key in ("command",) if key in book.skills]
    listed = [
        ("Mother Agnes", Tutor.Kind.TUTOR, subtle or ["class:*"], 2, 50, 0),
        ("Captain Roake", Tutor.Kind.TUTOR, martial or ["class:*"], 3, 120, 0),
        ("The chantry library", Tutor.Kind.LIBRARY, ["class:*", "spell:*"], 1, 10, 3000),
    ]
    if any(Tutor.Kind.LABORATORY in activity.workplaces for activity in book.activities.values()):
        listed.append(("The apothecary's cellar", Tutor.Kind.LABORATORY, [], 0, 5, 2000))
    coin = book.money.coin.worth
    return {
        name: save_tutor(
            seat=seat, name=name, kind=kind, teaches=teaches, bonus=bonus, fee=fee * coin, worth=worth * coin
        )
        for name, kind, teaches, bonus, fee, worth in listed
    }


def _spread_rumours(seat: Seat) -> None:
    table = rulebook_of(seat.campaign).random_tables.get("rumours")
    if table and not table.rows:
        save_table(seat=seat, key=table.key, name=table.name, reading=read_table(RUMOURS), strikes=True)


def _play_a_month(seat: Seat, cast: dict[str, Character], extras: list[Character], dice: Dice) -> None:
    if party := [cast[name] for name in ("Maud", "Ysolde", "Wren") if name in cast]:
        first_expedition(seat, party, dice)
    text = "Three casks of brandy, a chest of wet silver, and a map of [[The Drowned Abbey|the abbey]]."
    save_entry(seat=seat, day=WEEK - 1, title="Back from the Wreckers' Cave", text=text, secret=False)
    _book(seat, cast, "Maud", Terms(NEXT_LEVEL, stop_attempts=1))
    _book(seat, cast, "Osric", Terms("skill:climb", stop_level=3), Terms("skill:search", stop_attempts=2))
    _book(seat, cast, "Ysolde", Terms("spell:levitate", stop_on_success=True), Terms("spell:web", stop_on_success=True))
    _book(seat, cast, "Wren", Terms("skill:search", first_day=3 * WEEK, stop_attempts=2))
    _book(seat, cast, "Hob", Terms("skill:first_aid", stop_attempts=4))
    _book(seat, cast, "Piers", Terms("activity:work", stop_attempts=3), Terms("activity:gather_rumours"))
    mapping = Particulars("A map of the abbey", steps=5, cost=5 * rulebook_of(seat.campaign).money.coin.worth)
    wits = list(rulebook_of(seat.campaign).ruleset.attributes)[-1]
    _book(seat, cast, "Maud", Terms("activity:project", stop_attempts=3, attribute=wits, particulars=mapping))
    for _ in range(4):
        keep_busy(seat, extras, dice)
        advance_clock(seat=seat, from_day=seat.campaign.day, days=WEEK, dice=dice)


def _plan_ahead(seat: Seat, cast: dict[str, Character], tutors: dict[str, Tutor]) -> None:
    today, agnes = seat.campaign.day, tutors["Mother Agnes"]
    _book(seat, cast, "Maud", Terms(NEXT_LEVEL, stop_attempts=1))
    _book(seat, cast, "Osric", Terms("skill:stealth", stop_level=5, tutor=agnes))
    casting = Terms(NEXT_LEVEL, stop_attempts=1, tome=tutors["The chantry library"])
    _book(seat, cast, "Ysolde", Terms("spell:fly", stop_attempts=1), casting)
    _book(seat, cast, "Wren", Terms("skill:bushcraft", stop_attempts=2, tutor=agnes))
    _book(seat, cast, "Hob", Terms("skill:climb", stop_attempts=2))
    _book(seat, cast, "Hob", Terms("activity:carouse", stop_attempts=1), Terms("activity:work", stop_attempts=2))
    scroll = Terms("activity:write_a_scroll", first_day=today + 6 * WEEK, stop_attempts=1)
    _book(seat, cast, "Ysolde", replace(scroll, particulars=Particulars(spells=("sleep",))))
    _ask_the_adviser(seat, cast, "Wren", last_day=today + 12 * WEEK - 1)
    keep_busy(seat, [each for each in cast.values() if not each.npc], RandomDice(seed=today))
    book_absence(
        seat=seat,
        character_ids=[cast[name].pk for name in ("Maud", "Ysolde", "Wren", "Piers") if name in cast],
        kind=Absence.Kind.ADVENTURE,
        title="The Drowned Abbey",
        first_day=today + 4 * WEEK,
        last_day=today + 6 * WEEK - 1,
    )
    text = "The tide is low enough to reach the crypt for one night only."
    save_entry(seat=seat, day=today + 4 * WEEK, title="The spring tide", text=text, secret=False, deadline=True)


def _prepare_for_the_day(seat: Seat, cast: dict[str, Character]) -> None:
    for character, sheet in with_sheets(seat.campaign, in_play(seat).filter(pk__in=[c.pk for c in cast.values()])):
        choices = {}
        for slot in slots_of(sheet, []):
            if fitting := [spell for spell in sheet.known_spells if may_prepare(sheet, slot.path, slot.level, spell)]:
                choices[slot.key] = fitting[-slot.number % len(fitting)].key
        if choices:
            prepare_spells(seat=seat, character_id=character.pk, choices=choices)


def _ask_the_adviser(seat: Seat, cast: dict[str, Character], name: str, last_day: int) -> None:
    """For the next level of whichever of two skills these rules let the character train."""
    for character, plan, _ in load_schedules(seat, in_play(seat).filter(pk=cast[name].pk)) if name in cast else ():
        skills = (each for each in quotes(plan.sheet) if each.goal.key in ("stealth", "climb") and not each.closed)
        if aims := [Aim(each.goal, max(1, each.held + 1)) for each in skills]:
            terms = best_plan_terms(plan.sheet, aims, last_day, None, Secrecy.PUBLIC)
            book_orders(seat=seat, character_ids=[character.pk], terms=terms)


def _book(seat: Seat, cast: dict[str, Character], name: str, *queue: Terms) -> None:
    """Whatever these rules lack, or close to the character, is left out."""
    for character, plan, _ in load_schedules(seat, in_play(seat).filter(pk=cast[name].pk)) if name in cast else ():
        open_goals = {str(each.goal) for each in quotes(plan.sheet) if not each.closed}
        for terms in queue:
            own = (f"class:{path.key}" for path in plan.sheet.levels)
            goal = next(own, "") if terms.goal == NEXT_LEVEL else terms.goal
            if activity_of(plan.sheet.rulebook, goal):
                with suppress(RuleError):
                    book_orders(seat=seat, character_ids=[character.pk], terms=terms)
            elif goal in open_goals:
                book_orders(seat=seat, character_ids=[character.pk], terms=replace(terms, goal=goal))
