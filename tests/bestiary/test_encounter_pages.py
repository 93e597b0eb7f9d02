import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bestiary.models import Encounter
from bestiary.services import fighting, preparing, rounds
from characters.models import Character, Roll
from rules.fights.fighters import Manner
from tests.bestiary.cast import Battle, listed, ogre

MAUD = 1


def watched(battle):
    """The player's page, without the revision and other things that change by themselves."""
    text = battle.table.client(battle.table.player).get(battle.url("encounter")).text
    return re.sub(r'name="(csrf|press_)\w+" value="[^"]*"', "", re.search(r"<main.*</main>", text, re.DOTALL)[0])


def test_fight_it_makes_an_encounter_with_the_party(table):
    table.add("Maud"), table.add("Benched", status="benched"), table.add("Innkeeper", npc=True)
    asked = {"count": "2", "hd": 5, "name": "Brute"}
    page = table.client().post(table.url("fight_listing", listed(table)), asked, follow=True)
    assert [(str(each), each.hit_points) for each in page.context["fight"].members] == [
        ("Brute 1", 22),
        ("Brute 2", 22),
        ("Maud", 6),
    ]
    assert "Mean damage a round" in page.text


@pytest.mark.parametrize(
    ("count", "message"), [("lots", "is not a roll"), ("0", "at least one"), ("999999", "at most 300")]
)
def test_a_bad_count_is_refused_and_leaves_no_encounter(table, count, message):
    page = table.client().post(table.url("fight_listing", listed(table)), {"count": count, "hd": 4, "name": "Ogre"})
    assert (page.status_code, message in page.text, Encounter.objects.count()) == (422, True, 0)


@pytest.mark.parametrize(
    ("ruleset", "levels", "save"), [("table", None, "will"), ("lotfp_table", {"fighter": 1}, "magic")]
)
def test_every_roll_shows_its_odds_first_and_then_reaches_the_log(db, request, ruleset, levels, save):
    battle = Battle(request.getfixturevalue(ruleset), levels)
    battle.add(hd=20)
    client = battle.table.client()
    client.post(battle.url("fight_step"), {"step": "start", "seen": battle.fight.encounter.version})
    for url, fields in [
        (battle.url("fight_stealth", MAUD), {"numbers": [2], "distraction": -2}),
        (battle.url("fight_saves"), {"numbers": [1, 2], "save": save, "damage": "1d4"}),
        (battle.url("fight_morale", 1), {"morale": 9, "modifier": -1}),
        (battle.url("fight_grapple", MAUD), {"target": 2}),
        (battle.url("fight_attack", MAUD), {"target": 2, "routine": 0, "sneak": "stealth"}),
        (battle.url("fight_attack", 2), {"target": MAUD, "routine": 0}),
    ]:
        rolls = Roll.objects.count()
        for page in (
            client.get(url),
            client.get(url, fields | {"preview": 1}),
            client.post(url, fields | {"preview": 1}),
        ):
            assert re.search(r"\d%</b>", page.text), url
        assert Roll.objects.count() == rolls
        assert client.post(url, fields, follow=True).redirect_chain == [(battle.url("encounter"), 302)]
        assert Roll.objects.count() > rolls


def test_damage_from_the_table_is_typed_beside_each_name(table):
    battle = Battle(table)
    battle.add()
    client, url = table.client(), battle.url("fight_wounds")
    client.post(url, {"wound-1": "7", "wound-2": "-5"})
    refused = client.post(url, {"wound-1": "+3", "wound-2": "a lot"})
    assert (refused.status_code, 'value="+3"' in refused.text) == (422, True)
    client.post(url, {"wound-1": "+3", "wound-2": "+999999"})
    assert battle.hit_points == {"Maud": 16, "Ogre": 18}


@pytest.mark.parametrize("fields", [{}, {"how": "hide", "number": "9" * 40}, {"how": "\0", "number": 1}, {"hd": 101}])
def test_a_malformed_press_is_refused(table, fields):
    battle = Battle(table)
    battle.add()
    for url in (
        battle.url("fight_step"),
        battle.url("fight_move"),
        battle.url("scale_band", 1),
        battle.url("fight_attack", 9),
    ):
        assert table.client().post(url, fields).status_code == 422


def test_players_see_nothing_of_an_encounter_until_it_starts(table):
    battle, player = Battle(table), table.client(table.player)
    battle.add()
    assert player.get(battle.url("encounter")).status_code == 404
    assert "No fight has started" in player.get(table.url("encounters")).text
    battle.do(rounds.start_fight)
    assert "Ogre" in player.get(table.url("encounters")).text


def test_players_get_no_numbers_of_monsters(table):
    battle = Battle(table)
    battle.add(monster=ogre(hc=31, ac=37, hp_modifier=700))
    battle.do(rounds.start_fight)
    battle.do(fighting.attack, 20, 8, attacker=MAUD, target=2, manner=Manner(modifier=9))
    battle.do(fighting.attack, 19, 6, attacker=2, target=MAUD)
    page = watched(battle)
    assert "Maud hits Ogre on the armour." in page
    assert "Maud takes 6." in page
    assert not re.search(r"\b(31|37|718|712)\b", page)
    open_rolls = Roll.objects.filter(table.seat(table.player).may_see())
    assert [(roll.who, roll.target, roll.chance) for roll in open_rolls] == [("Maud", None, None)] * 2
    assert not any("Protection" in roll.working for roll in open_rolls)


def test_the_turn_of_a_hidden_combatant_gives_nothing_away(table):
    battle = Battle(table)
    for hd, hidden in ((6, True), (4, True), (3, False), (1, True)):
        battle.add(hd=hd, hidden=hidden)
    battle.do(rounds.start_fight)
    views = []
    for _ in range(6):
        views.append(watched(battle))
        battle.do(rounds.next_turn)
    acting = [re.search(r'"name">([\w ]+)</span>\s+<span class="badge danger">', view)[1] for view in views]
    assert acting == ["Maud", "Maud", "Maud", "Ogre", "Ogre", "Maud"]
    assert views[0] == views[1] == views[2] == views[5].replace("Round 2", "Round 1").replace('for="2', 'for="1')
    assert views[3] == views[4]
    assert views[0].count("Ogre") == 2  # in the order, and as Maud's target


def test_numbers_leave_no_gap_for_a_hidden_namesake(table):
    battle = Battle(table)
    battle.add("4")
    battle.do(preparing.move, numbers=[2, 3], how="hide")
    battle.do(rounds.start_fight)
    assert battle.order == ["Maud", "Ogre A", "Ogre B", "Ogre 1", "Ogre 2"]
    battle.do(preparing.move, numbers=[3], how="show")
    assert battle.order == ["Maud", "Ogre A", "Ogre 3", "Ogre 1", "Ogre 2"]


def test_a_character_hidden_later_leaves_the_players_view(table):
    battle = Battle(table)
    battle.add()
    battle.do(rounds.start_fight)
    battle.do(fighting.attack, 20, 8, attacker=2, target=MAUD)
    assert "Maud" in watched(battle)
    Character.objects.update(hidden=True)
    assert "Maud" not in watched(battle)


def test_hostile_names_stay_text(table):
    battle = Battle(table, notes="<script>x</script>")
    battle.add(name="<script>x</script>")
    battle.do(rounds.start_fight)
    battle.do(fighting.attack, 1, attacker=2, target=MAUD)
    urls = [table.url("encounters"), battle.url("encounter"), battle.url("fight_saves"), battle.url("combatant", 2)]
    for text in [watched(battle), *(table.client().get(url).text for url in urls)]:
        assert "&lt;script&gt;x" in text
        assert "<script>x" not in text


def test_pages_keep_a_level_query_count(table):
    battle, counts = Battle(table), []
    battle.add()
    battle.do(rounds.start_fight)
    clients = table.client(), table.client(table.player)
    for size in (1, 12):
        party = [table.add(f"Extra {n}").pk for n in range(size)]
        battle.do(preparing.choose_party, character_ids=[battle.maud.pk, *party])
        for _ in range(size):
            battle.add("2")
            battle.do(fighting.attack, 1, attacker=2, target=MAUD)
        with CaptureQueriesContext(connection) as queries:
            for client in clients:
                client.get(battle.url("encounter")), client.get(table.url("encounters"))
        counts.append(len(queries))
    assert counts[0] == counts[1]
