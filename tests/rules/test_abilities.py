import pytest

from rules.character.abilities import find_ability
from tests.rules.sheets import make_sheet

WREN = make_sheet({"warrior": 1, "mage.wizard": 1, "mage.priest": 2}, skills={"tinker": 4})


@pytest.mark.parametrize(
    ("question", "understood", "held"),
    [
        ("Who has Tinker 4 or more?", "Tinker 4 or more", True),
        ("tinker >= 5", "Tinker 5 or more", False),
        ("sleight of hand", "Sleight of Hand 2 or more", False),
        ("Mage 3+", "Mage 3 or more", True),
        ("priest 3", "Priest 3 or more", False),
        ("Nerve 14", "Nerve 14 or more", False),
        ("who knows Bless", "Bless", True),
        ("Sleep", "Sleep", False),
    ],
)
def test_a_question_names_an_ability(question, understood, held):
    ability = find_ability(WREN.rulebook, question)
    assert (str(ability), ability.held_by(WREN)) == (understood, held)


@pytest.mark.parametrize("question", ["", "4", "Osric"])
def test_other_words_name_none(question):
    assert find_ability(WREN.rulebook, question) is None
