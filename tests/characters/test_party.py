import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.models import Secrecy, Turn
from characters.models import Character, HouseSkill, Item, Roll
from characters.services.recorder import open_recorder
from rules.basics.dice import Throw
from rules.basics.rolls import Rolled


def listed(table, user=None, **query):
    groups = table.client(user).get(table.url("party"), query).context["groups"]
    return {heading: [member.character.name for member in members] for heading, members, _ in groups}


def for_chosen(table, page, *characters):
    return table.url(page) + "?" + "&".join(f"character={character.pk}" for character in characters)


def test_the_party_is_listed_by_group_and_standing(table):
    table.add("Zed")
    table.add("Agnes", npc=True)
    table.add("Maud", group="Vanguard")
    table.add("Old Tom", status="retired")
    table.client().post(table.url("death", table.add("Piers")))
    assert list(listed(table).items()) == [("Adventurers", ["Zed"]), ("Vanguard", ["Maud"]), ("NPCs", ["Agnes"])]
    assert listed(table, show="retired") == {"Adventurers": ["Old Tom"]}
    assert listed(table, show="dead") == {"Adventurers": ["Piers"]}


def test_a_players_own_characters_come_first(table):
    table.add("Agnes")
    table.add("Zed", owner=table.player, group="Vanguard")
    assert list(listed(table, table.player).items()) == [("Your characters", ["Zed"]), ("Adventurers", ["Agnes"])]


def test_a_row_has_the_sheets_figures(table):
    osric = table.add(skills={"climb": 2, "stealth": 3}, silver=1200, owner=table.player)
    Item.objects.create(character=osric, name="Mail", kind="armour", armour="chain")
    [(_, _, row)] = table.client().get(table.url("party")).context["groups"]
    cells = [cell.strip() for cell in re.split("<[^>]*>", row) if cell.strip()]
    assert "|".join(cells) == "Osric Vane|Specialist 1 · player|/ 6|16|+2|13|13|13|12|13|Stealth 3, Climb 2|1,200 sp"
    assert "Stealth 3, Climb 2" in table.client().get(table.url("referee_screen")).text


def test_what_users_write_stays_text(table):
    markup = '"><i>'
    HouseSkill.objects.create(campaign=table.campaign, key="odd", name=markup, attribute="nerve")
    table.set_options()
    table.add(markup, skills={"odd": 3}, group=markup, player_name=markup)
    for user, query in ((table.referee, {}), (table.player, {}), (table.player, {"q": markup})):
        page = table.client(user).get(table.url("party"), query).text
        assert "&lt;i&gt; 3" in page and "<i>" not in page


def test_search_finds_the_living_by_ability_and_anyone_by_name(table):
    for name, level, fields in (("Hob", 4, {}), ("Ann", 3, {}), ("Pärn", 5, {"npc": True, "status": "benched"})):
        table.add(name, skills={"tinker": level}, **fields)
    table.client().post(table.url("death", table.add("Piers", skills={"tinker": 6})))
    assert listed(table, q="who has Tinker 4 or more?") == {"Tinker 4 or more": ["Pärn", "Hob"]}
    assert listed(table, q="PÄR") == {"By name, player or group": ["Pärn"]}


def test_a_hidden_npc_is_absent_from_a_players_lists_counts_and_search(table):
    table.add("Osric")
    player = table.client(table.player)

    def seen():
        pages = (player.get(table.url("party"), query).context for query in ({}, {"q": "Tinker 4"}, {"q": "spy"}))
        return [([len(group[1]) for group in page["groups"]], page["tabs"], page["shows_xp"]) for page in pages]

    before = seen()
    spy = table.add("The spy", skills={"tinker": 6}, npc=True, hidden=True)
    assert seen() == before
    assert "The spy" not in player.get(for_chosen(table, "remove_characters", spy)).text
    assert listed(table)["NPCs"] == ["The spy"]
    referee = table.client()
    referee.post(table.url("view_as"))
    assert "The spy" not in referee.get(table.url("party")).text


def test_hit_points_are_edited_in_place_unless_they_have_moved(table):
    osric = table.add(owner=table.player)

    def put(hit_points, seen):
        values = {"hit_points": hit_points, "seen": seen}
        return table.client(table.player).post(table.url("party_hit_points", osric), values)

    put(-4, seen=6)
    assert table.sheet(osric).condition == "critical"
    put(5, seen=6)
    assert "the maximum, 6" in put(7, seen=-4).text
    assert "whole number" in put("many", seen=-4).text
    assert table.sheet(osric).hit_points == -4


def test_a_claim_needs_the_referees_approval(table):
    osric, maud = table.add(), table.add("Maud")
    for character in (osric, maud):
        table.client(table.player).post(table.url("claim", character))
    assert table.client(table.fellow).post(table.url("claim", osric)).status_code == 422
    assert table.client(table.player).get(table.url("edit_character", osric)).status_code == 403
    assert "player asks to play" in table.client().get(table.url("party")).text
    table.client().post(table.url("decline_claim", maud))
    table.client().post(for_chosen(table, "approve_characters", osric, maud))
    owners = Character.objects.order_by("pk").values_list("owner", "claimant")
    assert list(owners) == [(table.player.pk, None), (None, None)]


def test_a_stale_edit_is_refused_with_the_typing_kept(table):
    osric = table.add(owner=table.player)
    table.client().post(for_chosen(table, "organise", osric), {"status": "benched", "group": "Rearguard"})
    values = {"version": 0, "name": "Osric the Bold", "status": "active", "hidden": "on"}
    stale = table.client(table.player).post(table.url("edit_character", osric), values)
    assert stale.status_code == 409 and "Osric the Bold" in stale.text
    table.client(table.player).post(table.url("edit_character", osric), values | {"version": 1})
    osric.refresh_from_db()
    assert (osric.search_name, osric.group, osric.hidden) == ("osric the bold", "Rearguard", False)


def test_a_mistake_is_removed_but_its_dice_stay_as_secret_as_they_were(table):
    spy, osric = table.add("Spy", hidden=True), table.add(owner=table.player)
    with open_recorder(table.seat()) as recorder:
        recorder.log(spy, Rolled("free", "Luck", "1d6", Throw((3,), 3)))
        recorder.turn = Turn.objects.create(campaign=table.campaign, from_day=0, days=7, revision=0)
        recorder.log(osric, Rolled("training", "Stealth", "1d6", Throw((3,), 3)))
    assert table.client(table.player).post(for_chosen(table, "remove_characters", osric)).status_code == 403
    assert "Retire the character" in table.client().post(for_chosen(table, "remove_characters", spy, osric)).text
    table.client().post(for_chosen(table, "remove_characters", spy))
    assert list(Character.objects.all()) == [osric]
    assert Roll.objects.get(who="Spy").secrecy == Secrecy.SECRET


@pytest.mark.parametrize("page", ["party", "referee_screen", "award_xp", "export_roster"])
def test_queries_stay_level_as_the_party_grows(table, page, unbatched):
    referee = table.client()

    def queries_with(count):
        for number in range(count):
            character = table.add(f"Extra {number}", owner=table.player, approved=number % 2, claimant=table.fellow)
            Item.objects.create(character=character, name="Shield", kind="shield")
        with CaptureQueriesContext(connection) as queries:
            assert referee.get(table.url(page)).status_code == 200
        return len(queries)

    assert queries_with(3) == queries_with(20)
