"""Players' turns, taking back, and what a fight leaves behind."""

import json
import random
import re
from io import StringIO

import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import call_command

from bestiary.forms.magic import CastForm, ItemForm
from bestiary.models import Act, Combatant, Encounter, LibraryListing
from bestiary.services import acts, fighting, preparing, rounds
from characters.models import Character, Roll
from characters.services.gear import add_item
from characters.services.party import remove_characters
from characters.services.spells import change_known_spells, prepare_spells
from rules.basics.dice import RandomDice, parse_expression
from rules.basics.errors import RuleError
from rules.character.spells import Prepared, slots_of
from rules.fights import deeds, joining, magic, nerve
from rules.fights import rounds as order
from rules.fights.effects import Effect
from tests.access.world import learner_of_spells
from tests.bestiary.cast import SAMPLES, Battle, listed, ogre, read
from tests.bestiary.test_encounter_pages import watched
from tests.rules.fights import WARRIORS, monster
from whetstone.verification import faults_in

MAUD, OGRE = 1, 2


def add_caster(table, name="Ysolde", **fields):
    caster = table.add(name, {learner_of_spells(table.rulebook): 3}, hit_points=12, **fields)
    own = {"seat": table.seat(), "character_id": caster.pk}
    change_known_spells(**own, gained=["sleep"], lost=[], reason="Known")
    prepare_spells(**own, choices={slot.key: "sleep" for slot in slots_of(table.sheet(caster), []) if slot.level == 1})
    add_item(**own, values={"name": "Salve", "quantity": 2})
    return caster


def targets(text):
    return dict(reversed(pair) for pair in re.findall(r'name="target" value="(\w+)">([^<]+)<', text))


@pytest.fixture
def battle(table):
    battle = Battle(table)
    battle.add(hidden=True, name="Lurker", hd=3)
    battle.add()
    battle.do(rounds.start_fight)
    battle.attack_url = battle.url("deed_attack", battle.maud)
    return battle


def test_a_player_attacks_with_typed_dice_and_the_turn_passes(battle):
    page, player = watched(battle), battle.table.client(battle.table.player)
    assert ("Your turn: Maud" in page, list(targets(page))) == (True, ["Ogre"])
    press = {"routine": 0, "target": targets(page)["Ogre"], "typed": "15", "typed_damage": "6"}
    assert player.post(battle.attack_url, press).status_code == 302
    assert (battle.hit_points["Ogre"], str(battle.fight.acting)) == (12, "Ogre")
    assert "It is not Maud’s turn" in player.post(battle.attack_url, press).text
    assert "Your turn" not in watched(battle)


def test_a_players_odds_and_targets_are_the_same_whatever_the_foes_figures(battle):
    player = battle.table.client(battle.table.player)

    def offered():
        urls = (battle.url(f"deed_{deed}", battle.maud) for deed in ("attack", "grapple"))
        return [player.get(url, {"preview": 1, "routine": 0}).text for url in urls]

    before = offered()
    battle.fight.encounter.bands.update(figures=monster(hc=2, ac=30, power=19).to_json())
    assert offered() == before
    refusals = [player.post(battle.attack_url, {"routine": 0, "target": number}) for number in (2, 3, 9)]
    assert all("That target is not in sight" in each.text for each in refusals)


def test_a_player_acts_for_a_retainer_but_not_for_a_fellow(table):
    battle = Battle(table)
    hob = table.add("Hob", {"warrior": 9}, npc=True, owner=table.player)
    battle.do(preparing.choose_party, character_ids=[battle.maud.pk, hob.pk])
    battle.add()
    battle.do(rounds.start_fight)
    assert "Your turn: Hob" in watched(battle)
    with pytest.raises(PermissionDenied):
        fighting.do_deed(seat=table.seat(table.fellow), encounter_id=battle.pk, deed=deeds.Wait(2), dice=RandomDice())


def test_the_referee_can_switch_players_off_and_the_next_encounter_follows(battle):
    table = battle.table
    table.client().post(battle.url("fight_step"), {"step": "alone", "seen": 0})
    assert "Your turn" not in watched(battle)
    assert "The referee is running" in table.client(table.player).post(battle.url("deed_wait", battle.maud)).text
    assert not preparing.prepare_encounter(seat=table.seat(), name="Next", dice=RandomDice()).players_act


def test_a_spell_is_remembered_and_taking_it_back_gives_the_slot_again(table):
    battle, ysolde = Battle(table), add_caster(table, owner=table.player)
    battle.do(preparing.choose_party, character_ids=[ysolde.pk])
    battle.add(hd=1)
    battle.do(rounds.start_fight)
    player, url = table.client(table.player), battle.url("deed_cast", ysolde)
    first, second = (f"{url}?what={what}" for what, _ in player.get(url).context["choices"])
    foe = player.get(first).context["form"].fields["targets"].choices[1][0]
    player.post(first, {"targets": foe, "condition": "asleep", "rounds": "2d4"})
    assert (battle.fight.member(3).hindrance, player.get(first).status_code) == ("asleep", 409)
    assert player.get(second).context["form"].initial["rounds"] == "2d4"
    battle.take_back()
    assert (battle.fight.member(3).hindrance, player.get(first).status_code) == ("", 200)


def test_removing_the_character_who_has_the_turn_skips_nobody(battle):
    hob = battle.table.add("Hob", {"warrior": 1}, scores={"agility": 10})
    battle.do(preparing.choose_party, character_ids=[battle.maud.pk, hob.pk])
    remove_characters(seat=battle.table.seat(), character_ids=[battle.maud.pk])
    assert "Nobody has the turn" in battle.table.client().get(battle.url("encounter")).text
    battle.do(rounds.next_turn)
    assert (battle.fight.encounter.round, str(battle.fight.acting)) == (1, "Ogre")


def test_hidden_targets_are_marked_for_the_referee(battle):
    assert list(targets(battle.table.client().get(battle.url("encounter")).text)) == ["Ogre", "Lurker (hidden)"]


def test_a_fight_under_way_in_an_earlier_release_goes_on_and_is_taken_back(battle):
    battle.do(fighting.attack, 20, 8, attacker=MAUD, target=3, then_pass=True)
    released = {"stage", "day", "round", "acting", "shown_acting", "allied", "mark", "met", "hidden", "gone"}
    released |= {"hit_points", "max_hit_points", "die", "initiative", "held_by"}
    last = Act.objects.last()
    last.before = {key: {name: part[name] for name in released & part.keys()} for key, part in last.before.items()}
    last.save()
    Combatant.objects.update(acted_in=0)
    battle.do(rounds.next_turn)
    assert (battle.fight.encounter.round, str(battle.fight.acting)) == (1, "Lurker")
    battle.take_back(), battle.take_back()
    assert (str(battle.fight.acting), battle.hit_points["Ogre"]) == ("Maud", 18)


def test_a_script_may_still_open_a_scene_and_change_its_rows(battle):
    with acts.open_scene(battle.table.seat(), battle.pk, "A trap") as scene:
        scene.fight.member(OGRE).row.hidden = False
        scene.wound(scene.fight.member(MAUD), 3, "A trap")
        rounds.pass_turn(scene, RandomDice())
    assert (battle.hit_points["Maud"], "Lurker" in watched(battle), Act.objects.last().summary) == (17, True, "A trap")
    battle.take_back()
    assert (battle.hit_points["Maud"], "Lurker" in watched(battle)) == (20, False)


def test_saving_a_combatants_form_does_not_undo_a_blow_struck_meanwhile(battle):
    battle.do(fighting.attack, 20, 8, attacker=MAUD, target=3)
    opened = {"hit_points": 18, "initial-hit_points": 18, "most": 18, "initial-most": 18}
    battle.table.client().post(battle.url("combatant", 3), opened | {"condition": "prone"})
    assert (battle.hit_points["Ogre"], battle.fight.member(3).row.conditions) == (10, {"prone": 0})


def test_a_suggested_rider_counts_only_once_it_is_confirmed_and_can_be_turned_down(table):
    listing = listed(table, read("Adder: AC 6 [13], HD 2, Att 1 × bite (1d4 + poison), ML 7")[0].monster)
    client, url = table.client(), table.url("listing_riders", listing)
    assert "Its words suggest bite: Fortitude save or death" in client.get(listing.get_absolute_url()).text
    assert "no condition of this game" in client.post(url, {"rider-0": "Will save or sulking"}).text
    client.post(url, {"rider-0": ""})
    assert "suggest" not in client.get(listing.get_absolute_url()).text
    client.post(url, {"rider-0": "Will save or death"})
    assert "Rider: Will save or death" in client.get(listing.get_absolute_url()).text


def test_the_library_marks_as_copied_only_what_was(table):
    listed(table, ogre(notes="Ours."))
    client, url = table.client(), table.url("library") + "?q=ogre"
    assert "copied" not in client.get(url).text
    client.post(url, {"chosen": LibraryListing.objects.get(name="Ogre").pk})
    assert "copied" in client.get(url).text


def test_the_number_of_creatures_is_picked_for_a_risk(bx_table):
    battle, client = Battle(bx_table, {"fighter": 3}), bx_table.client()
    battle.add("9", hd=1, monster=ogre(hd_low=1))
    before = client.get(battle.url("fight_survival")).context["prospects"].survival
    client.post(battle.url("balance_band", 1), {"one_in": 10})
    after = client.get(battle.url("fight_survival")).context["prospects"].survival
    assert (before.any_dead > 0.5, 0.02 < after.any_dead < 0.2) == (True, True)
    battle.take_back()
    assert len(battle.order) == 10


def test_the_command_simulates_a_roster_with_no_set_up():
    roster, out = SAMPLES.parent.parent / "characters/rosters/samples/party-empress.csv", StringIO()
    for count in (1, 9):
        call_command("fight", roster, SAMPLES / "ogre-compact.txt", "--count", count, "--json", stdout=out)
    few, many = map(json.loads, out.getvalue().splitlines())
    assert (few["party_wins"] > 0.9, many["party_wins"] < 0.2, few["any_dead"] <= few["any_down"]) == (True,) * 3


def random_action(luck, state):
    book, numbers = state.rulebook, list(state.combatants)
    one, other, band = luck.choice(numbers), luck.choice(numbers), luck.choice(list(state.bands))
    doer, several = luck.choice([state.clock.acting or one, one]), luck.sample(numbers, 2)
    condition, save = luck.choice(list(book.conditions)), luck.choice(["", *book.ruleset.saves])
    effect = Effect(luck.choice(["", "1d4"]), luck.choice(["", "1d6"]), save, True, condition, luck.choice(["", "1d3"]))
    caster = next(each for each in state.combatants.values() if each.kind == "Ysolde")
    slot = next(iter(CastForm.choices_for(caster)), "none=sleep")
    item = next(iter(ItemForm.choices_for(caster)), "=Salve")[1:]
    deed = luck.choice(
        [
            deeds.Strike(doer, other, stance=luck.choice(["", *book.stances])),
            deeds.Strike(doer, other),
            deeds.Grapple(doer, other),
            deeds.TakeStance(doer, luck.choice(["parry", "aim"])),
            deeds.GiveFirstAid(doer, other),
            magic.Cast(caster.number, Prepared(*slot.split("=")), several, effect),
            magic.UseItem(caster.number, item, "", several, effect),
        ]
    )
    return luck.choice(
        [
            *(deed, order.ThenPass(deed), order.ThenPass(deed), order.PlayersTurn(deed), order.NextTurn()),
            order.SetInitiative({one: luck.randint(0, 9)}),
            magic.Afflict(several, effect),
            deeds.Wound({one: (parse_expression("1d8"), luck.random() < 0.5)}),
            joining.Move([one], luck.choice(["hide", "show", "leave", "return", "return", "act", "stabilise"])),
            joining.Adjust(one, luck.randint(1, 6), lifted=list(state.combatants[one].place.conditions)),
            joining.AddBand(monster(1), parse_expression("1d2"), hidden=luck.random() < 0.5, rolled_hit_points=True),
            joining.ChangeBand(band, luck.choice(["Ogre", "Brute"]), luck.random() < 0.2),
            nerve.CheckMorale(band, 7),
            nerve.React(band),
        ]
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_random_actions_are_all_taken_back(any_table, seed):
    table, luck = any_table, random.Random(seed)
    battle = Battle(table, {WARRIORS[table.campaign.ruleset]: 2})
    battle.do(preparing.choose_party, character_ids=[battle.maud.pk, add_caster(table).pk])
    save = next(iter(table.rulebook.ruleset.saves))
    battle.add("2", monster=monster(2, "1d4", f"{save} save or 1d4 damage and stunned for 2 rounds"))
    add_item(seat=table.seat(), character_id=battle.maud.pk, values={"name": "Rope"})

    def snapshot():
        state = battle.fight.state
        sheets = list(Character.objects.order_by("pk").values_list("totals", "prepared"))
        return state.clock, state.bands, [each.place for each in state.combatants.values()], sheets

    history, action = [], order.Start(surprise="roll")
    while len(history) < 40:
        before = snapshot()
        try:
            acts.play(seat=table.seat(), encounter_id=battle.pk, action=action, dice=RandomDice(luck.random()))
            history.append(before)
        except RuleError:
            assert snapshot() == before
        action = random_action(luck, battle.fight.state)
    assert not list(faults_in(table.campaign.pk))
    for before in reversed(history):
        battle.do(acts.take_back, seen=Encounter.objects.get().version, agreed=-1)
        assert snapshot() == before
    assert not Roll.objects.filter(voided=False).exists()
    assert not list(faults_in(table.campaign.pk))


def test_verify_finds_an_act_that_was_taken_back_in_part(battle):
    battle.do(fighting.attack, 20, 8, attacker=3, target=MAUD)
    Act.objects.filter(pk=Act.objects.last().pk).update(voided=True)
    assert len(faults := list(faults_in(battle.table.campaign.pk))) == 3
    assert "“Ogre attacks Maud” was taken back, but still counts on a sheet." in faults[0]
