import pytest
from hypothesis import given
from hypothesis import strategies as st

from characters.rosters.gear import read_belongings, read_gear, read_item, write_gear
from characters.rosters.names import Names
from rules.character.gear import Gear, armour_figures, load_of
from rules.character.sheet import Sheet
from tests.characters.rosters.test_cells import BOOKS, read

NAMES = {key: Names(book) for key, book in BOOKS.items()}
LOTFP = NAMES["lotfp"]


def equipped(cells, ruleset="lotfp"):
    [entry] = read(cells, ruleset).entries
    return Sheet(BOOKS[ruleset], entry.totals), entry.gear


def test_gear_as_people_list_it():
    text = "Sword +1 (1d8), short bow, Chainmail, large shield, 10 torches, Arrows x20, 50 ft rope, Map (torn, wet)"
    assert read_gear(text, NAMES["empress"]) == [
        Gear("Sword +1", kind="melee", damage="1d8", bonus=1),
        Gear("short bow", kind="missile", damage="1d6"),
        Gear("Chainmail", kind="armour", armour="chain"),
        Gear("large shield", kind="shield", shield_size="large"),
        Gear("torches", 10),
        Gear("Arrows", 20, bulk="bundle"),
        Gear("50 ft rope"),
        Gear("Map (torn, wet)"),
    ]


@pytest.mark.parametrize(
    ("cells", "armour_class"),
    [
        ({"Weapons": "Battle axe (1d8)", "Equipment": "Plate armour, shield, lantern"}, 19),
        ({"Gear": "Battle axe (1d8)\nPlate armour, shield, lantern"}, 19),
        ({"Gear": "Sword, shield; chain mail, rope"}, 17),
        ({"Armour": "Chain", "Shield": "yes"}, 17),
        ({"Armor": "Battered leather coat + shield", "Shield": "no"}, 15),
        ({"Armour": "none", "Weapon": "Sword and shield"}, 13),
        ({"Gear": "Chain mail (AC 16)"}, 16),
        ({"Gear": "Brigandine (AC 16), Shield (+1 AC)"}, 17),
        ({"Gear": "Plate (18)"}, 18),
        ({"Gear": "Elven chainmail +1, Ring (+1 AC and saves)"}, 18),
        ({"Gear": "10' chain, gold chain, chain (10 ft), silver plate, leather backpack, scroll of shield"}, 12),
        ({"Gear": "plate of food, Chain of Office, leather for repairs"}, 12),
        ({"Gear": "suit of plate, Chain mail of Kas (packed)"}, 18),
    ],
)
def test_armour_is_worn_and_nothing_else_is(cells, armour_class):
    assert armour_figures(*equipped(cells))["armour_class"].value == armour_class


@pytest.mark.parametrize(
    ("text", "kind", "damage", "bonus", "quantity"),
    [
        ("dagger", "melee", "1d4", 0, 1),
        ("two daggers", "melee", "1d4", 0, 2),
        ("Sword d10", "melee", "1d10", 0, 1),
        ("Sword + 1", "melee", "1d8", 1, 1),
        ("Polearm", "melee", "1d8", 0, 1),
        ("Whip", "melee", "1d3", 0, 1),
        ("Garrote", "melee", "1d6", 0, 1),
        ("2 handed sword", "melee", "1d10", 0, 1),
        ("Rusty short sword of Kas", "melee", "1d6", 0, 1),
        ("Dagger (silver, 1d6)", "melee", "1d6", 0, 1),
        ("Crossbow, heavy", "missile", "1d8", 0, 1),
        ("Potion of healing (1d6+1)", "gear", "", 0, 1),
        ("5 days of iron rations", "gear", "", 0, 5),
        ("10 foot pole", "gear", "", 0, 1),
    ],
)
def test_an_item_goes_by_the_price_list(text, kind, damage, bonus, quantity):
    [item] = read_gear(text, LOTFP)
    assert (item.kind, item.damage, item.bonus, item.quantity) == (kind, damage, bonus, quantity)
    assert read_item(text, LOTFP) == item


@pytest.mark.parametrize(
    "text", ["flint and steel", "Block and tackle", "black and gold shield", "Rope, 50'", "Letter, sealed;"]
)
def test_one_thing_is_not_cut_in_two(text):
    assert len(read_gear(text, LOTFP)) == 1


def test_small_things_and_arrows_are_not_an_item_each():
    assert load_of(*equipped({"Gear": "12 iron spikes, bow and 20 arrows"})).items.value == 2


def test_weight_goes_by_the_price_list():
    assert load_of(*equipped({"Gear": "3 daggers, chain mail"}, "bx")).items.value == 430


def test_a_column_of_weapons_holds_weapons():
    assert [item.kind for item in equipped({"Weapons": "Katana, 20 arrows"})[1]] == ["melee", "gear"]


@pytest.mark.parametrize(
    ("cells", "remark"),
    [
        ({"Armour": "Gambeson"}, "“Gambeson” adds nothing to AC"),
        ({"Gear": "Chain (AC 15)"}, "gives AC 16 in these rules"),
        ({"Gear": "Shield (+3 AC)"}, "adds 1 to AC in these rules"),
        ({"Gear": "Ring of protection +1"}, "adds to no figure"),
        ({"Gear": "Flail"}, "“Flail” does 1d6"),
        ({"Gear": "Leather", "AC": "16"}, "says AC 16, but the gear and scores give 14"),
        ({"Armour": "16"}, "says AC 16, but the gear and scores give 12"),
    ],
)
def test_what_may_not_count_as_meant_is_remarked_on(cells, remark):
    [made] = read({"Class": "Fighter", **cells}, "lotfp").remarks
    assert remark in made


def test_a_descending_armour_class_agrees_with_its_armour():
    assert read({"Class": "Fighter", "Armour": "Chainmail (AC 5 [14])", "AC": "5"}, "bx").remarks == []


WORDS = [
    *' ,;"()',
    "10",
    "x2",
    "sword",
    "shield",
    "chain",
    "arrows",
    "+1",
    "1d6",
    " and ",
    " sp",
    "none",
    "- ",
    "[",
    "]",
]
ITEMS = st.builds(
    lambda name, fields, **others: Gear(name, **fields, **others),
    st.lists(st.sampled_from(WORDS), max_size=8).map(lambda parts: "".join(parts).strip()).filter(bool),
    st.sampled_from(
        [
            {},
            {"kind": "melee"},
            {"kind": "melee", "damage": "2d4+1", "bonus": -1},
            {"kind": "missile", "damage": "3", "weight": 5},
            {"kind": "armour", "armour": "plate", "modifiers": {"armour_class": 1}},
            {"kind": "shield", "shield_size": "large"},
            {"modifiers": {"saves": -1, "movement": 30}},
        ]
    ),
    quantity=st.integers(0, 3),
    bulk=st.sampled_from(["normal", "bundle", "oversized", "none"]),
    carried=st.booleans(),
    in_use=st.booleans(),
)


@given(st.lists(ITEMS, max_size=4), st.sampled_from(list(NAMES)))
def test_written_gear_reads_back_the_same(gear, ruleset):
    assert read_belongings(write_gear(gear, NAMES[ruleset]), NAMES[ruleset])[:2] == (gear, 0)
