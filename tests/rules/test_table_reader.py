"""Tables as they come from books, blogs and spreadsheets."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.basics.errors import RuleError
from rules.book.rulesets import RULESETS
from rules.book.tables import RandomTable
from rules.tables.reader import read_table, write_rows


def brief(text, **options):
    reading = read_table(text, **options)
    assert not reading.problems
    rows = " / ".join(f"{row.span} {row.text}" for row in reading.rows)
    return f"{reading.name}: {reading.dice}: {rows}".removeprefix(": ")


PLAIN = "1d6: 1–2 Rain / 3–5 Fog / 6 Sun"


@pytest.mark.parametrize(
    "text",
    [
        *(f"1{dash}2 Rain\n3{dash}5 Fog\n6 Sun" for dash in ("-", "–", "—", "‑", "−", " - ", "--", " to ", "..", "~")),
        *(
            f"1-2{mark}Rain\n3-5{mark}Fog\n6{mark}Sun"
            for mark in (". ", ") ", ": ", "\t", " - ", " — ", " | ", ".", ",", ";")
        ),
        "\ufeff01–02\xa0Rain\r\n\r\n03–05  Fog\r\n\r\n06 Sun\r\n",
        "1, 2 Rain\n3, 4, 5 Fog\n6 Sun",
        "| d6 | Result |\n|:-:|---|\n| **1-2** | *Rain* |\n| 3-5 | [Fog](fog.html) |\n| 6 | Sun |",
        "- **1-2:** Rain\n- **3-5:** Fog\n- **6:** Sun",
        "(1-2) Rain\n(3-5) Fog\n(6) Sun",
        "d6\nResult\n1-2\nRain\n3-5\nFog\n6\nSun",
        '"Roll","Result"\n"1-2","Rain"\n"3-5","Fog"\n"6","Sun"',
        "1\t2\tRain\n3\t5\tFog\n6\t6\tSun",
        "Result\td6\nRain\t1-2\nFog\t3-5\nSun\t6",
        "Result,Roll\nRain,1-2\nFog,3-5\nSun,6",
        "| Result | d6 |\n|---|---|\n| Rain | 1-2 |\n| Fog | 3-5 |\n| Sun | 6 |",
        "\x1b[1;32m1-2\x1b[0m Rain\n\u200d3-5\u200c Fog\n6 Sun",
        "6 Sun\n3-5 Fog\n1-2 Rain",
        "d6\n2 or less Rain\n3-5 Fog\n6+ Sun",
        "1d6: 1-2 Rain, 3-5 Fog, 6 Sun",
        "+-----+------+\n| 1-2 | Rain |\n+-----+------+\n| 3-5 | Fog |\n| 6 | Sun |\n+-----+------+",
        "Roll Result\n1-2 Rain\n3-5 Fog\nRoll Result\n6 Sun",
    ],
)
def test_one_table_however_it_is_written(text):
    assert brief(text) == PLAIN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("01-60 A\n61-99 B\n00 C", "1d100: 1–60 A / 61–99 B / 100 C"),
        ("Loot (d%)\n01-50 A\n51-00 B", "Loot: 1d100: 1–50 A / 51–100 B"),
        ("01-00 Always", "1d100: 1–100 Always"),
        ("00-49 A\n50-99 B", "1d100-1: 0–49 A / 50–99 B"),
        ("1-5 A\n6-9 B\n0 C", "1d10: 1–5 A / 6–9 B / 10 C"),
        ("2-6 A\n7 B\n8-12 C", "2d6: 2–6 A / 7 B / 8–12 C"),
        ("6- Miss\n7-9 Weak\n10+ Hit", "2d6: 2–6 Miss / 7–9 Weak / 10–12 Hit"),
        ("2d6\tMood\n6-\tMiss\n7-9\tWeak\n10+\tHit", "Mood: 2d6: 2–6 Miss / 7–9 Weak / 10–12 Hit"),
        ("3 or less A\n4-9 B\n10 or more C", "2d6: 2–3 A / 4–9 B / 10–12 C"),
        ("d20\n≤5 A\n6-15 B\n>15 C", "1d20: 1–5 A / 6–15 B / 16–20 C"),
        ("11-26 A\n31-46 B\n51-66 C", "d66: 11–26 A / 31–46 B / 51–66 C"),
        ("d66\n1-33 A\n34-66 B", "1d66: 1–33 A / 34–66 B"),
        ("Beasts (1d8+1d12)\n2-10 A\n11-20 B", "Beasts: 1d8+1d12: 2–10 A / 11–20 B"),
        ("Road\nCheck 1d6 each day, and then roll 2d4.\n2-4 A\n5-8 B", "Road: 2d4: 2–4 A / 5–8 B"),
        ("Rain\nFog\nSun", "1d3: 1 Rain / 2 Fog / 3 Sun"),
        ("Sky\n\nRain\nFog\nSun", "Sky: 1d3: 1 Rain / 2 Fog / 3 Sun"),
        ("d3 Skies\nRain\nFog\nSun", "Skies: 1d3: 1 Rain / 2 Fog / 3 Sun"),
        ("# Sky (2d2)\nRain\nFog\nSun", "Sky: 2d2: 2 Rain / 3 Fog / 4 Sun"),
        ("Sky\n• Rain\nAnd hail\n• Fog", "Sky: 1d2: 1 Rain And hail / 2 Fog"),
        ("1. Rain\n1. Fog\n1. Sun", "1d3: 1 Rain / 2 Fog / 3 Sun"),
        ("1. Rain 2. Fog 3. Sun", "1d3: 1 Rain / 2 Fog / 3 Sun"),
        ("2d4 wolves\n1d6 bats\nA bear", "1d3: 1 2d4 wolves / 2 1d6 bats / 3 A bear"),
        ("3 goblins\n12 rats\nA bear\n10 feet of rope", "1d4: 1 3 goblins / 2 12 rats / 3 A bear / 4 10 feet of rope"),
        ("1 2d4 wolves\n2 3 bears\n3 1-6 bats", "1d3: 1 2d4 wolves / 2 3 bears / 3 1-6 bats"),
        ("1 - Rain\n2 - 4 goblins\n3 - Sun", "1d3: 1 Rain / 2 4 goblins / 3 Sun"),
        (
            "1 A merchant with\n2 guards\n2 A half-\nblind bear\n3 Fog",
            "1d3: 1 A merchant with 2 guards / 2 A half-blind bear / 3 Fog",
        ),
        ("1. A chest of\n200 gp\n2. Fog\n\nRoll once a day.", "1d2: 1 A chest of 200 gp / 2 Fog"),
        ("20 Skies\n1 Rain\n2 Fog\n3 Sun", "20 Skies: 1d3: 1 Rain / 2 Fog / 3 Sun"),
        ("1 Rain 3 Sun\n2 Fog 4 Hail", "1d4: 1 Rain / 2 Fog / 3 Sun / 4 Hail"),
        ("d6|Sky|d6|Sky\n1|A|3|C|5|E\n2|B|4|D|6|F", "Sky: 1d6: 1 A / 2 B / 3 C / 4 D / 5 E / 6 F"),
        ("d2\tBeast\tNumber (1d6)\n1\tWolves\t2d4\n2\tBear\t", "Beast: 1d2: 1 Wolves; Number (1d6): 2d4 / 2 Bear"),
        (
            'd2,Rumour,True?\n1,"Salt, again",No\n2,Gold,Yes',
            "Rumour: 1d2: 1 Salt, again // True? No / 2 Gold // True? Yes",
        ),
        ('1\t"Two\nlines"\n2\t"Go," he says', '1d2: 1 "Two lines" / 2 "Go," he says'),
    ],
)
def test_dice_titles_and_rows(text, expected):
    assert brief(text) == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("1-2 A\n5-6 B", "gap at 3–4"),
        ("1 A\n2 B\n4 C\n5 D\n6 E", "gap at 3"),
        ("d8\n1-3 A\n4-6 B", "gap at 7–8"),
        ("d4 Skies\nRain\nFog\nSun", "gap at 4"),
        ("11-26 A\n33-66 B", "gap at 31–32"),
        ("1-3 A\n3-6 B", "overlap at 3"),
        ("1 a\n2 b\n2 c\n3 d", "overlap at 2"),
        ("1 A\n2 B\n3 C\n\nMore\n1 D\n2 E\n3 F", "two tables"),
        ("1-2 A\n6-3 B", "runs backwards"),
        ("d4\n1-4 A\n5 B", "1d4 cannot roll 5"),
        ("1. A\n2.\n3. C", "Row 2 has no text"),
    ],
)
def test_what_is_wrong_is_named(text, problem):
    assert problem in " ".join(read_table(text).problems)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("2-10 A\n11-20 B", "2d10 was assumed"),
        ("01-50 A\n51-95 B", "1d95 was assumed"),
        ("Sky\nRain\nFog\nSun\nHail", "“Sky” was taken as a row"),
        ("1 A\n2 B\nAnother", "Line 3, “Another”, was taken as more"),
        ("d6\n1-3 A\n4-6 B\n7+ C", "only a modifier"),
        ("Day\tNight\tBeast\n1-3\t1\tA\n4-6\t2-6\tB", "second column"),
    ],
)
def test_a_guess_is_told(text, note):
    assert note in " ".join(read_table(text).notes)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (" \n", "no table"),
        ("02-Jan\tA\n3\tB", "a spreadsheet has made of a range"),
        ("Row\n" * 1001, "at most 1,000 rows"),
        ("x" * 500_001, "at most 500,000 characters"),
    ],
    ids=["empty", "date", "rows", "length"],
)
def test_refusals(text, refusal):
    with pytest.raises(RuleError, match=refusal):
        read_table(text)


def test_chances_are_those_of_the_dice():
    assert read_table("2-6 A\n7 B\n8-12 C").chances == pytest.approx([15 / 36, 6 / 36, 15 / 36])
    assert read_table("11-23 A\n24-66 B").chances == pytest.approx([9 / 36, 27 / 36])


def test_a_shipped_table_is_written_as_a_bare_list():
    mishaps = RULESETS["bx"].tables[0]
    assert write_rows(mishaps).startswith("You wake") and read_table(write_rows(mishaps)).rows == mishaps.rows


PIECES = [
    "1",
    "2",
    "3-4",
    "00",
    "7+",
    " ",
    " ",
    "\n",
    "\n",
    "\t",
    ",",
    "|",
    ".",
    "-",
    "*",
    '"',
    "d6",
    "Fog",
    "rat",
    "#",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_refused_or_read_and_then_survives_the_editor(text):
    try:
        reading = read_table(text)
    except RuleError:
        return
    if not reading.problems:
        assert sum(reading.chances) == pytest.approx(1)
        written = write_rows(RandomTable("key", "Name", str(reading.dice), reading.rows))
        assert read_table(written, str(reading.dice)).rows == reading.rows


def test_joiners_that_are_part_of_a_word_are_kept():
    words = ["\U0001f9d9\u200d\u2642\ufe0f", "\u0645\u06cc\u200c\u0631\u0648\u062f"]
    assert [row.text for row in read_table(f"1. {words[0]}\n2. {words[1]}").rows] == words


def test_a_last_column_of_prices_is_not_taken_for_the_dice():
    assert [row.text[:4] for row in read_table("Item\tPrice\nRope\t2\nLamp\t1").rows][-2:] == ["Rope", "Lamp"]
