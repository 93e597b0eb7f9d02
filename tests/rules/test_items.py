"""What is held, by the facts alone, and the spells that an item's name holds."""

import pytest

from rules.basics.errors import RuleError
from rules.book.rulebook import build_rulebook
from rules.character.facts import Change, Kind, Tally
from rules.character.items import gain_item, holding, lose_item, removal
from rules.character.magic_items import cast_from, potion_name, scroll_name, spells_in, wand_name
from rules.character.sheet import Sheet

BOOK = build_rulebook("lotfp")


def having(*gains):
    sheet = Sheet(BOOK, Tally())
    for gain in gains:
        sheet = sheet.after(gain_item(sheet, *gain))
    return sheet


def test_a_gain_joins_the_line_of_its_name_however_it_is_typed():
    sheet = having(("Iron spike", 2), ("  iron  SPIKE ", 3))
    assert sheet.tally.of(Kind.ITEM) == {"Iron spike": 5}
    assert holding(sheet, "IRON SPIKE") == 5
    assert gain_item(sheet, "iron spike", 2) == [Change(Kind.ITEM, "Iron spike", 2, "Gained Iron spike × 2")]


def test_each_wand_keeps_its_own_charges_and_takes_them_away_with_it():
    sheet = having(("Wand of Sleep", 1, 10), ("Wand of Sleep", 1, 4))
    assert sorted(sheet.tally.of(Kind.CHARGES).values()) == [4, 10]
    assert sheet.after(lose_item(sheet, "wand of sleep", 2)).tally.totals == {}
    with pytest.raises(RuleError, match="takes 3 of Wand of Sleep, and there are 2"):
        lose_item(sheet, "Wand of Sleep", 3)


def test_a_gain_does_not_revive_a_line_that_was_removed():
    sheet = having(("Sword",)).after(removal("Sword", 1, 0))
    [gained] = gain_item(sheet, "Sword")
    assert (gained.key != "Sword", gained.note, holding(sheet.after([gained]), "Sword")) == (True, "Gained Sword", 1)


@pytest.mark.parametrize("ruleset", ["empress", "lotfp", "bx"])
def test_every_name_that_is_made_reads_back_as_its_spells(ruleset):
    book = build_rulebook(ruleset)
    spells = list(book.spells.values())
    for at, spell in enumerate(spells):
        three = [spell, spells[at - 7], spells[at - 30]]
        for name, held in ((scroll_name(spell), [spell]), (potion_name(spell), [spell]), (wand_name(three), three)):
            assert [each.name for each in spells_in(book, name)] == [each.name for each in held]


@pytest.mark.parametrize(
    ("name", "spells"),
    [
        ("scroll of SLEEP (torn)", ["Sleep"]),
        ("Scrolls of magic missile", ["Magic Missile"]),
        ("Staff of Web & Continual Light +1", ["Web", "Light, Continual"]),
        ("Wand of Light, Sleep, and Web", ["Light", "Sleep", "Web"]),
        ("Potion of Purify Food and Drink", ["Purify Food & Drink"]),
        ("Wand of Sleep and Wonder", []),
        ("Ring of Invisibility", []),
        ("Scroll of ,", []),
    ],
)
def test_names_as_people_write_them(name, spells):
    assert [spell.name for spell in spells_in(BOOK, name)] == spells


def test_a_scroll_keeps_the_spells_that_were_not_read():
    sheet = having(("Scroll of Sleep, Web and Sleep",))
    after = sheet.after(cast_from(sheet, "Scroll of Sleep, Web and Sleep", "sleep"))
    assert after.tally.of(Kind.ITEM) == {"Scroll of Web and Sleep": 1}


def test_a_name_too_long_to_hold_its_spells_is_refused():
    with pytest.raises(RuleError, match="at most 100 characters"):
        wand_name(list(BOOK.spells.values())[:20])
