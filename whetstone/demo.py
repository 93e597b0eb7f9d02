"""The sample campaign. It is played through the real services, on seeded dice."""

from decimal import Decimal
from itertools import cycle

from django.db import transaction

from bestiary.services.sample import prepare_sample_encounter
from campaigns.access import Seat
from campaigns.models import Campaign, User
from campaigns.services.campaigns import create_campaign
from characters.models import Character, Item
from characters.queries.rulebook import rulebook_of
from characters.services.creation import Newcomer, add_characters, check_room, newcomer
from rules.basics.calendar import WEEK, Calendar, Date
from rules.basics.dice import Dice, RandomDice
from rules.basics.money import SILVER
from rules.book.options import Options
from rules.book.rulebook import Rulebook
from rules.character.creation import pick, random_character, random_name
from rules.character.facts import THIRDS
from rules.character.opening import Opening, opening_balance
from rules.downtime.goals import quotes
from rules.downtime.homecoming import Homecoming, Returner
from training.models import Absence, Tutor
from training.queries.drafts import Terms
from training.queries.plans import in_play, load_schedules
from training.services.absences import book_absence
from training.services.expeditions import come_home
from training.services.journal import save_entry
from training.services.orders import book_orders
from training.services.turns import advance_clock
from training.services.tutors import save_tutor

CAST = 7
GROUPS = ("The Lantern Company", "The Eel Pie Club", "Marsh wardens")


@transaction.atomic
def create_sample_campaign(user: User, characters: int = CAST) -> Campaign:
    check_room(0, characters)
    dice, options = RandomDice(seed=1632), Options(living_cost=SILVER)
    seat = create_campaign(user=user, name="The Salt Marches", calendar=Calendar(Date(1632, 2, 26)), options=options)
    book = rulebook_of(seat.campaign)
    newcomers = [
        *_cast(book),
        *(_extra(book, dice, group) for _, group in zip(range(characters - CAST), cycle(GROUPS))),
    ]
    stored = add_characters(seat=seat, newcomers=newcomers[:characters], reason="Moved in")
    cast = {character.name.split()[0]: character for character in stored[:CAST]}
    tutors = _tutors(seat)
    _play_a_month(seat, cast, stored[CAST:], dice)
    _plan_ahead(seat, cast, tutors)
    keep_busy(seat, stored[CAST:], dice)
    prepare_sample_encounter(seat)
    return seat.campaign


def keep_busy(seat: Seat, characters: list[Character], dice: Dice) -> None:
    """Give each of them who has no order one that has a fair chance."""
    for character, plan, orders in load_schedules(seat, in_play(seat).filter(pk__in=[each.pk for each in characters])):
        fair = [each for each in quotes(plan.sheet) if each.chance > 0.1 and each.step != "new_class"]
        serious = [each for each in fair if each.step != "skill" or not plan.sheet.rulebook.skills[each.goal.key].hobby]
        if serious and not orders and plan.sheet.condition != "dead":
            terms = Terms(str(pick(serious, dice).goal), stop_on_success=True)
            book_orders(seat=seat, character_ids=[character.pk], terms=terms)


def _cast(book: Rulebook) -> list[Newcomer]:
    def member(
        name: str,
        scores: tuple[int, ...],
        levels: dict[str, int],
        silver: int,
        gear: list[Item],
        spells: tuple[str, ...] = (),
        **skills: int,
    ) -> Newcomer:
        opening = Opening(
            dict(zip(book.ruleset.attributes, scores, strict=True)),
            {book.paths[key]: level for key, level in levels.items()},
            {key: (level - 1) * THIRDS for key, level in skills.items()},
            purse=silver * SILVER,
            spells=spells,
        )
        return newcomer(name, opening_balance(book, opening), [*gear, *_pack()], group=GROUPS[0])

    spells = ("detect_magic", "magic_missile", "sleep", "knock", "invisibility")
    cast = [
        member("Maud Harrow", (15, 11, 13, 9, 10, 14, 12), {"warrior": 1}, 220, _arms("Poleaxe", "1d10", "chain")),
        member("Osric Vane", (10, 13, 15, 11, 12, 9, 13), {"specialist": 1}, 460, _arms("Rapier"), stealth=3, tinker=3),
        member("Ysolde Pärn", (8, 10, 11, 16, 13, 14, 9), {"mage.wizard": 6}, 70, _arms("Staff", "1d4", ""), spells),
        member(
            "Wren",
            (12, 14, 12, 11, 16, 10, 8),
            {"warrior": 1, "mage.wizard": 2, "specialist": 2},
            20,
            _arms("Hatchet"),
            spells[:2],
            bushcraft=4,
            animal_handling=3,
            climb=3,
            stealth=2,
        ),
        member(
            "Hob Tanner", (11, 12, 14, 13, 11, 10, 12), {"specialist": 3}, 210, _arms("Cudgel"), medicine=4, climb=2
        ),
        member("Piers the Linkboy", (13, 13, 10, 8, 12, 7, 11), {}, 12, _arms("Knife", "1d4", "")),
        member("Black Annis", (9, 16, 14, 12, 14, 13, 7), {"specialist": 4}, 90, _arms("Dirk"), stealth=5, tinker=5),
    ]
    for hireling in cast[-2:]:
        hireling.character.npc, hireling.character.share, hireling.character.group = True, Decimal("0.5"), "For hire"
    return cast


def _extra(book: Rulebook, dice: Dice, group: str) -> Newcomer:
    changes, _ = random_character(book, dice, level=dice.roll(1, 4)[0])
    return newcomer(random_name(dice), changes, [*_arms("Sword", "1d8"), *_pack()], group=group)


def _arms(weapon: str, damage: str = "1d6", armour: str = "leather") -> list[Item]:
    worn = [Item(name=f"{armour.title()} armour", kind=Item.Kind.ARMOUR, armour=armour)] if armour else []
    return [Item(name=weapon, kind=Item.Kind.MELEE, damage=damage), *worn]


def _pack() -> list[Item]:
    return [
        *(Item(name=name) for name in ("Rope, 50 feet", "Waterskin", "Bedroll")),
        *(Item(name=name, quantity=count, bulk=Item.Bulk.BUNDLE) for name, count in (("Torches", 5), ("Rations", 4))),
        *(Item(name=name, bulk=Item.Bulk.NONE) for name in ("Tinderbox", "Chalk", "Whetstone", "Candle", "Sack")),
    ]


def _tutors(seat: Seat) -> dict[str, Tutor]:
    listed = (
        ("Mother Agnes", Tutor.Kind.TUTOR, ["skill:stealth", "skill:bushcraft", "skill:sleight_of_hand"], 2, 50),
        ("Captain Roake", Tutor.Kind.TUTOR, ["class:warrior", "skill:command"], 3, 120),
        ("The chantry library", Tutor.Kind.LIBRARY, ["class:*", "spell:*"], 1, 10),
    )
    return {
        name: save_tutor(seat=seat, name=name, kind=kind, teaches=teaches, bonus=bonus, fee=silver * SILVER)
        for name, kind, teaches, bonus, silver in listed
    }


def _play_a_month(seat: Seat, cast: dict[str, Character], extras: list[Character], dice: Dice) -> None:
    if party := [Returner(cast[name].pk) for name in ("Maud", "Ysolde", "Wren") if name in cast]:
        outing = Homecoming("The Wreckers' Cave", 0, WEEK, party, treasure=300 * SILVER, xp=900)
        come_home(seat=seat, homecoming=outing, seen_day=0, move_clock=True, dice=dice)
    text = "Three casks of brandy, a chest of wet silver, and a map of **the abbey**."
    save_entry(seat=seat, day=WEEK - 1, title="Back from the Wreckers' Cave", text=text, secret=False)
    _book(seat, cast, "Maud", Terms("class:warrior", stop_attempts=1))
    _book(seat, cast, "Osric", Terms("skill:climb", stop_level=3), Terms("skill:search", stop_attempts=2))
    _book(seat, cast, "Ysolde", Terms("spell:levitate", stop_on_success=True), Terms("spell:web", stop_on_success=True))
    _book(seat, cast, "Wren", Terms("skill:search", first_day=3 * WEEK, stop_attempts=2))
    _book(seat, cast, "Hob", Terms("skill:first_aid", stop_attempts=4))
    for _ in range(4):
        keep_busy(seat, extras, dice)
        advance_clock(seat=seat, from_day=seat.campaign.day, days=WEEK, dice=dice)


def _plan_ahead(seat: Seat, cast: dict[str, Character], tutors: dict[str, Tutor]) -> None:
    today, agnes = seat.campaign.day, tutors["Mother Agnes"]
    _book(seat, cast, "Maud", Terms("class:warrior", stop_attempts=1))
    _book(seat, cast, "Osric", Terms("skill:stealth", stop_level=5, tutor=agnes))
    casting = Terms("class:mage.wizard", stop_attempts=1, tome=tutors["The chantry library"])
    _book(seat, cast, "Ysolde", Terms("spell:fly", stop_attempts=1), casting)
    _book(seat, cast, "Wren", Terms("skill:bushcraft", stop_attempts=2, tutor=agnes))
    _book(seat, cast, "Hob", Terms("skill:climb", stop_attempts=2))
    book_absence(
        seat=seat,
        character_ids=[cast[name].pk for name in ("Maud", "Ysolde", "Wren", "Piers") if name in cast],
        kind=Absence.Kind.ADVENTURE,
        title="The Drowned Abbey",
        first_day=today + 4 * WEEK,
        last_day=today + 6 * WEEK - 1,
    )
    text = "The tide is low enough to reach the crypt for one night only."
    save_entry(seat=seat, day=today + 3 * WEEK, title="The spring tide", text=text, secret=False, deadline=True)


def _book(seat: Seat, cast: dict[str, Character], name: str, *queue: Terms) -> None:
    for terms in queue if name in cast else ():
        book_orders(seat=seat, character_ids=[cast[name].pk], terms=terms)
