"""The characters of the sample campaign, with as much of their classes, skills and spells as the rules have."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import cycle

from characters.rosters.gear import read_gear
from characters.rosters.names import Names, fold
from characters.services.creation import Newcomer, items_from, newcomer
from rules.basics.dice import Dice
from rules.book.rulebook import Path, Rulebook
from rules.character.creation import random_character, random_name
from rules.character.facts import THIRDS, Tally
from rules.character.opening import Opening, opening_balance
from rules.character.sheet import Sheet

GROUPS = ("The Lantern Company", "The Eel Pie Club", "Marsh wardens")
PACK = (
    "Rope, 50 feet; Waterskin; Bedroll; 5 Torches (bundle); 4 Rations (bundle); Tinderbox (tiny); Chalk (tiny); "
    "Whetstone (tiny); Candle (tiny); Sack (tiny)"
)
SPELLS = ("Detect Magic", "Magic Missile", "Sleep", "Knock", "Invisibility")


@dataclass(frozen=True)
class Member:
    name: str
    scores: tuple[int, ...]
    levels: Mapping[str, int]  # by any name that a roster may give a class
    purse: int  # in the main coin
    gear: str
    spells: tuple[str, ...] = ()
    skills: Mapping[str, int] = field(default_factory=dict)
    for_hire: bool = False


MEMBERS = (
    Member("Maud Harrow", (15, 11, 13, 9, 10, 14, 12), {"Warrior": 1}, 220, "Poleaxe (1d10); Chain armour"),
    Member(
        "Osric Vane",
        (10, 13, 15, 11, 12, 9, 13),
        {"Specialist": 1},
        460,
        "Rapier (1d6); Leather armour; Potion of Invisibility",
        skills={"stealth": 3, "tinker": 3},
    ),
    Member(
        "Ysolde Pärn",
        (8, 10, 11, 16, 13, 14, 9),
        {"Mage": 6},
        70,
        "Staff; Ring of the Tides (+1 AC and saves); Wand of Sleep and Web (9 charges); Scroll of Knock",
        SPELLS,
    ),
    Member(
        "Wren",
        (12, 14, 12, 11, 16, 10, 8),
        {"Warrior": 1, "Mage": 2, "Specialist": 2},
        20,
        "Hatchet; Leather armour",
        SPELLS[:2],
        {"bushcraft": 4, "animal_handling": 3, "climb": 3, "stealth": 2},
    ),
    Member(
        "Hob Tanner",
        (11, 12, 14, 13, 11, 10, 12),
        {"Specialist": 3},
        210,
        "Cudgel; Leather armour",
        skills={"medicine": 4, "climb": 2},
    ),
    Member("Piers the Linkboy", (13, 13, 10, 8, 12, 7, 11), {}, 12, "Knife", for_hire=True),
    Member(
        "Black Annis",
        (9, 16, 14, 12, 14, 13, 7),
        {"Specialist": 4},
        90,
        "Dirk (1d6); Leather armour",
        skills={"stealth": 5, "tinker": 5},
        for_hire=True,
    ),
)


def sample_characters(book: Rulebook, count: int, dice: Dice) -> list[Newcomer]:
    """The cast, and after them people made at random."""
    names = Names(book)
    extras = (_extra(names, dice, group) for _, group in zip(range(count - len(MEMBERS)), cycle(GROUPS)))
    return [*(_member(names, member) for member in MEMBERS[:count]), *extras]


def _member(names: Names, member: Member) -> Newcomer:
    book = names.rulebook
    scores = dict(zip(book.ruleset.attributes, cycle(member.scores)))
    opening = Opening(scores, _levels(names, member, scores), purse=member.purse * book.money.coin.worth)
    sheet = Sheet(book, Tally().plus(opening_balance(book, opening)))
    if any(path.first_points for path in sheet.levels):
        opening.skills = {key: (level - 1) * THIRDS for key, level in member.skills.items() if key in book.skills}
    opening.spells = [
        spell.key
        for spell in book.spells.values()
        if spell.name in member.spells and sheet.paths_that_cast(spell) and not sheet.knows(spell)
    ]
    if book.options.by_experience and not member.for_hire:
        # Enough for the next level and its fee, so that there is something to plan.
        opening.xp = sheet.next_level_xp or 0
        opening.purse += book.options.xp_level_fee * (sheet.level + 1)
    seating = {"npc": True, "share": Decimal("0.5"), "group": "For hire"} if member.for_hire else {"group": GROUPS[0]}
    gear = read_gear(f"{member.gear}; {PACK}", names)
    return newcomer(member.name, opening_balance(book, opening), items_from(gear), **seating)


def _levels(names: Names, member: Member, scores: Mapping[str, int]) -> dict[Path, int]:
    """Where the rules lack a class or cannot mix them, the levels go to the class that suits the scores."""
    book, known = names.rulebook, names.classes.entries
    wanted = {known[fold(name)]: level for name, level in member.levels.items() if fold(name) in known}
    offered = all(path in book.offered_paths for path in wanted)
    if not offered or len(wanted) < len(member.levels) or len(wanted) > book.class_rule.per_character:
        suited = sorted(book.offered_paths, key=lambda path: -scores[path.attribute])
        wanted = dict.fromkeys(suited[:1], max(member.levels.values()))
    return {path: min(level, path.top_level) for path, level in wanted.items()}


def _extra(names: Names, dice: Dice, group: str) -> Newcomer:
    changes, _ = random_character(names.rulebook, dice, level=dice.roll(1, 4)[0])
    gear = read_gear(f"Sword; Leather armour; {PACK}", names)
    return newcomer(random_name(dice), changes, items_from(gear), group=group)
