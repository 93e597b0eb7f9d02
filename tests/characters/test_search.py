import pytest

from characters.queries.groups import gather_groups
from tests.characters.test_party import listed

NAMED = "By name, player or group"


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("Magic User", {"Magic-User 1 or more": ["Éowa"]}),
        ("magicusers", {"Magic-User 1 or more": ["Éowa"]}),
        ("Strength 16", {"STR 16 or more": ["Bjørn O’Hare"]}),
        ("Int 16", {"INT 16 or more": ["Éowa"]}),
        ("intelligence 16+", {"INT 16 or more": ["Éowa"]}),
        ("cure light", {"Cure Light Wounds": ["Conrad"]}),
        ("Eowa", {NAMED: ["Éowa"]}),
        ("ohare bjorn", {NAMED: ["Bjørn O’Hare"]}),
        ("conr", {NAMED: ["Conrad"]}),
        ("Mara", {NAMED: ["Conrad"]}),
        ("?", {}),
    ],
)
def test_search_takes_the_words_that_people_type(lotfp_table, question, found):
    table = lotfp_table
    table.player.first_name = "Mara Quill"
    table.player.save()
    table.add("Éowa", {"magic_user": 1}, scores={"int": 17})
    table.add("Bjørn O’Hare", {"fighter": 1}, scores={"str": 16})
    table.add("Conrad", {"cleric": 2}, owner=table.player)
    assert listed(table, q=question) == found


def test_an_attribute_is_found_by_its_first_letters(table):
    table.add("Hob", scores={"intellect": 16})
    table.add("Ann")
    assert listed(table, q="Int 16") == {"Intellect 16 or more": ["Hob"]}


def test_on_a_d20_the_lower_number_is_the_better(table):
    table.set_options(d20_skills=True)
    for name, level in (("Ann", 4), ("Hob", 5), ("Zed", 6)):
        table.add(name, skills={"stealth": level})
    assert listed(table, q="Stealth 7+") == {"Stealth 7+ or better": ["Zed", "Hob"]}
    assert ">Stealth 5+</span>" in table.client().get(table.url("party"), {"q": "Stealth 7+"}).text


def test_a_retired_skill_is_still_found(table):
    table.add("Hob", skills={"naturalism": 3})
    table.set_options(naturalism="off")
    assert listed(table, q="Naturalism 3") == {"Naturalism 3 or more": ["Hob"]}


def test_a_group_is_one_whatever_its_letter_case(table):
    for name, group in (("Ann", "vanguard"), ("Hob", "Vanguard"), ("Zed", "VANGUARD")):
        table.add(name, group=group)
    assert listed(table) == {"Vanguard": ["Ann", "Hob", "Zed"]}
    assert table.client().get(table.url("new_character")).context["groups"] == ["Vanguard"]
    assert list(gather_groups(["", "the  Rear", "the rear", "the rear", "Äxte", "äxte"], str)) == ["the rear", "Äxte"]
