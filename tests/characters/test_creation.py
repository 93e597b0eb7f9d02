from characters.services.creation import add_characters, newcomer
from rules.creation import random_character, random_name
from rules.dice import RandomDice
from rules.summary import sheet_summary


def test_many_characters_are_stored_at_once(table):
    dice = RandomDice(1)
    made = [newcomer(random_name(dice), random_character(table.book, dice, level)) for level in range(21)]
    characters = add_characters(seat=table.seat(), newcomers=made)
    assert [sheet_summary("", table.sheet(character))["level"] for character in characters] == list(range(21))
    assert characters[3].name in table.client().get(table.url("party")).text
