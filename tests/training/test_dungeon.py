"""Dungeon turns, and what an expedition's fights bring."""

import pytest

from bestiary.models import Encounter
from bestiary.queries.encounters import usual_party
from bestiary.queries.fights import Fight
from bestiary.services import acts, fighting, preparing, rounds
from characters.models import Character, Item, Retainer, Roll
from characters.services.gear import add_item
from characters.services.levels import Award, award_xp
from characters.services.recorder import Unconfirmed
from characters.services.tables import save_table
from rules.basics.dice import ScriptedDice, parse_expression
from rules.basics.errors import Conflict, RuleError
from rules.downtime.homecoming import Homecoming, Returner
from rules.fights.effects import Effect
from rules.fights.magic import Afflict
from rules.tables.reader import read_table
from tests.bestiary.cast import Battle
from tests.rules.fights import WARRIORS
from training.models import Expedition
from training.queries.dungeon import delve_of, latest_delving
from training.queries.expeditions import foes_of
from training.queries.homecomings import Spoils
from training.services import dungeon
from training.services.absences import book_absence
from training.services.expeditions import bring_home
from training.services.spoils import award_spoils, send_spoils
from whetstone.verification import faults_in


def set_out(table, *party):
    ids = [each.pk for each in party]
    book_absence(seat=table.seat(), character_ids=ids, kind="adventure", title="The crypt", first_day=0, last_day=2)
    return Expedition.objects.get()


def serve(table, employer, name="Hob"):
    retainer = table.add(name, npc=True, share=0.5)
    Retainer.objects.create(character=retainer, employer=employer, loyalty=7, key=name, revision=0)
    return retainer


@pytest.fixture
def crypt(table):
    maud = table.add("Maud", owner=table.player)
    add_item(seat=table.seat(), character_id=maud.pk, values={"name": "Torches", "quantity": 2})
    save_table(seat=table.seat(), name="Wandering monsters", reading=read_table("1d4 wolves and an ogre\nA cold wind"))
    return {"seat": table.seat(), "expedition_id": set_out(table, maud).pk}


def test_a_torch_leaves_the_sheet_burns_six_turns_and_comes_back_if_that_is_taken_back(table, crypt):
    expedition, player = Expedition.objects.get(), table.client(table.player)
    dungeon.light(**crypt, item_id=Item.objects.get().pk)
    dungeon.start_timer(**crypt, name="XYZZY", turns=parse_expression("1d4+6"), secret=True, dice=ScriptedDice([1]))
    pages = []
    for _ in range(6):
        dungeon.pass_dungeon_turn(**crypt, dice=ScriptedDice([6]))
        pages.append(player.get(expedition.get_absolute_url()).text)
    assert (Item.objects.get().quantity, "1 turn left" in pages[4], "No light is burning" in pages[5]) == (
        1,
        True,
        True,
    )
    assert ["A rest is due" in page for page in pages] == [False] * 4 + [True] * 2
    assert not any("XYZZY" in page or "Nothing comes" in page for page in pages)
    assert Roll.objects.filter(kind="wandering").count() == 3
    dungeon.pass_dungeon_turn(**crypt, dice=ScriptedDice([]), resting=True)
    assert "A rest is due" not in player.get(expedition.get_absolute_url()).text
    while latest := latest_delving(expedition):
        dungeon.take_back_delving(**crypt, seen=latest.pk)
    assert (Item.objects.get().quantity, delve_of(expedition).turn, Roll.objects.filter(voided=False).count()) == (
        2,
        0,
        0,
    )
    assert not list(faults_in(table.campaign.pk))


def test_a_late_press_of_the_counter_does_nothing(crypt):
    dungeon.pass_dungeon_turn(**crypt, dice=ScriptedDice([]), seen=0)
    with pytest.raises(Conflict):
        dungeon.pass_dungeon_turn(**crypt, dice=ScriptedDice([6]), seen=0)


def test_a_wandering_check_opens_as_an_encounter_in_one_press_and_only_once(table, crypt):
    table.add("Stay-at-home")
    for faces in ([], [1, 1, 3]):
        dungeon.pass_dungeon_turn(**crypt, dice=ScriptedDice(faces))
    expedition, client = Expedition.objects.get(), table.client()
    assert "Open the encounter: 3 × Wolf, 1 × Ogre" in client.get(expedition.get_absolute_url()).text
    for _ in range(2):
        client.post(table.url("dungeon_turn", expedition), {"meet": latest_delving(expedition).pk})
    names = sorted(map(str, Fight(Encounter.objects.get()).members))
    assert names == ["Maud", "Ogre", "Wolf 1", "Wolf 2", "Wolf 3"]


@pytest.fixture
def won(table):
    """Two ogres of 75 XP each, one slain and one asleep, by Maud and her retainer. Another retainer stayed away."""
    battle = Battle(table, {WARRIORS[table.campaign.ruleset]: 2})
    battle.hob, _ = serve(table, battle.maud), serve(table, battle.maud, "Absent")
    battle.do(preparing.choose_party, character_ids=[battle.maud.pk, battle.hob.pk])
    battle.add("2")
    battle.do(rounds.start_fight, 6, 1)
    battle.do(fighting.wound, amounts={3: (parse_expression("99"), False)})
    battle.do(acts.play, action=Afflict([4], Effect(condition="asleep")))
    battle.do(rounds.end_fight)
    return battle


def holdings():
    rows = Character.with_holders.order_by("pk").values_list("name", "totals")
    return {name: tuple(sum(totals.get(kind, {}).values()) for kind in ("xp", "coin", "item")) for name, totals in rows}


def test_xp_and_loot_go_at_once_to_those_who_were_there_and_only_once(table, won):
    expedition, before = set_out(table, won.maud, won.hob), holdings()
    won.do(award_spoils, loot="- 90 sp\n\nChalice (worth 60 sp)")
    gained = {"Maud": (200, 600, 2), "Hob": (100, 300, 0), "Absent": (0, 0, 0), "The party": (0, 0, 1)}
    assert (holdings(), foes_of(table.campaign, expedition)) == (gained, [])
    with pytest.raises(Conflict, match="shared out already"):
        won.do(award_spoils, loot="")
    won.take_back()
    assert holdings() == before | {"The party": (0, 0, 0)}
    assert [foe.beaten for foe in foes_of(table.campaign, expedition)] == [2]


def test_taking_an_award_back_asks_about_what_rests_on_it(table, won):
    won.do(award_spoils, loot="")
    award_xp(seat=table.seat(), awards=[Award(won.maud.pk, None, -100)], reason="A curse")
    with pytest.raises(Unconfirmed):
        won.take_back()


def test_loot_is_sent_to_the_expedition_which_then_counts_the_fight(table, won):
    expedition = set_out(table, won.maud, won.hob)
    won.do(send_spoils, loot="90 sp\n2 Chalice, worth 30 each")
    assert list(expedition.loot.values_list("quantity", "worth")) == [(1, 900), (2, 300)]
    home = Homecoming("The crypt", 0, 3, [Returner(won.maud.pk)])
    bring_home(seat=table.seat(), homecoming=home, spoils=Spoils(), seen_day=0, move_clock=False, dice=ScriptedDice([]))
    assert holdings()["Maud"][0] == 300
    with pytest.raises(RuleError, match="The crypt has counted this fight already"):
        won.do(award_spoils, loot="")


def test_a_retainer_who_is_elsewhere_is_offered_no_share_and_joins_no_fight(table):
    maud = table.add("Maud")
    hob, _, gone = (serve(table, maud, name) for name in ("Hob", "Absent", "Dismissed"))
    Retainer.objects.filter(character=gone).update(serving=False)
    set_out(table, maud, hob)
    rows = table.client().get(table.url("award_xp")).context["rows"]
    assert {str(row["character"]): row["share"].value() for row in rows if row["share"].value()} == {
        "Maud": "1",
        "Hob": "0.5",
    }
    assert set(usual_party(table.seat())) == {maud.pk, hob.pk}
