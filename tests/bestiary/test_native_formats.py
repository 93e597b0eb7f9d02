import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestiary.library import shipped_library
from bestiary.statblocks.writer import as_json, write_block
from rules.monsters.averages import QUALITIES
from rules.monsters.listing import SAVE_LABELS, ListedAttack, Monster
from tests.bestiary.cast import AVERAGES, ogre, read, sample

# Words that the reader might take for labels or markup.
TRAPS = [
    "HD 3",
    "AC: 5",
    "Morale",
    "Move:",
    "Notes:",
    "Damage",
    "*big*",
    "_x_",
    "#",
    "-",
    "|",
    "(",
    ")",
    "<b>",
    "&amp;",
]
TRAPS += ["[a](/b)", "\\", "Ogre", "Pärn", "50’", "2 ×", "or", "1d6", "of the fen", "hp", "3,", ".", ";", "İ", "½"]
phrases = st.lists(st.sampled_from(TRAPS), max_size=4).map(" ".join)
names = st.tuples(phrases, st.sampled_from(["Wight", "bog hag", "Ünd"]), phrases).map(
    lambda w: " ".join(filter(None, w))
)
figures = st.integers(-20, 40)
attacks = st.builds(
    ListedAttack,
    names.filter(lambda name: not name.startswith("Notes:")),
    st.sampled_from(["+1", "-2", "+0", "1", "2d6", "1d8+1", "1d4 + poison", "special"]),
    st.sampled_from(["", "10’ / 20’ / 30’"]),
    st.sampled_from(["", "none", "Fortitude save or 2d6 damage, halved and stunned for 1d4 rounds"]),
)


@st.composite
def monsters(draw):
    low, hc = draw(st.integers(-1, 90)), draw(st.integers(0, 20))
    generic = Monster(
        name=draw(names),
        hd_low=low,
        hd_high=low + draw(st.integers(0, 10)),
        morale=draw(st.none() | st.integers(0, 14)),
        move=draw(st.just("") | names),
        hc=hc,
        ac=hc + draw(st.integers(0, 12)),
        protection=draw(st.integers(0, 9)),
        shield=draw(st.just("") | names),
        initiative=draw(figures),
        attack=draw(figures),
        power=draw(figures),
        saves={key: draw(st.sampled_from(QUALITIES) | st.integers(2, 20)) for key in SAVE_LABELS},
        attacks=tuple(draw(st.lists(attacks, max_size=3))),
        notes=draw(phrases),
        hp_modifier=draw(st.integers(-2, 3)),
        armed=draw(st.none() | st.booleans()),
        reach=draw(st.just("") | names),
    )
    return draw(st.sampled_from([generic, generic.at(low, AVERAGES)]))


@settings(max_examples=100)
@given(st.lists(monsters(), min_size=1, max_size=2), st.sampled_from(["", "\n"]))
def test_native_text_survives_write_read_write(written, gap):
    readings = read(gap.join(map(write_block, written)))
    assert [reading.monster for reading in readings] == written
    assert [write_block(reading.monster) for reading in readings] == [write_block(monster) for monster in written]


@pytest.mark.parametrize("tags", [["giant"], ["hd 3", "move: fast", "fey"]])
def test_tags_come_back_with_their_block(tags):
    first, second = read(write_block(ogre(), tags=tags) + write_block(ogre()))
    assert (first.monster, first.tags, second.tags) == (ogre(), ", ".join(tags), "")


@pytest.mark.parametrize("name", ["ogre-generic.txt", "ogre-compact.txt"])
def test_both_formats_are_written_exactly_as_read(name):
    (reading,) = read(sample(name))
    assert write_block(reading.monster) == sample(name)
    assert not reading.warnings


def test_the_generic_ogre_at_4_hd_is_the_compact_one():
    scaled = replace(ogre().at(4, AVERAGES), name="Ogre (young adult)", notes="")
    assert write_block(scaled) == sample("ogre-compact.txt")
    assert [as_json(scaled, [])] == json.loads(sample("ogre-compact.json"))


def test_a_native_block_may_be_typed_loosely():
    loose = (
        sample("ogre-generic.txt").replace("-", "–").replace("AM:", "am:").replace("good", "Good").replace("\n", "\r\n")
    )
    assert read(loose)[0].monster == ogre()


def test_prose_right_under_a_native_block_is_no_part_of_its_attack():
    (reading,) = read(sample("ogre-compact.txt") + "and so the chapter goes on")
    assert write_block(reading.monster) == sample("ogre-compact.txt")


def test_the_library_holds_about_thirty_generic_listings_and_the_ogre():
    library = {monster.name: monster for monster, tags in shipped_library() if tags and monster.generic}
    assert len(library) >= 30
    assert replace(library["Ogre"], notes=ogre().notes) == ogre()
