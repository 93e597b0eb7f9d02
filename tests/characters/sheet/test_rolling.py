import pytest

from campaigns.models import Secrecy
from characters.forms.procedures import ROLLS
from characters.models import Item, Roll
from characters.queries.history import PAGE
from characters.services.danger import take_damage
from characters.services.recorder import open_recorder
from rules.basics.dice import RandomDice, parse_expression
from rules.character.facts import Change, Kind
from rules.character.trials import free_roll
from tests.cast import Table


def outcomes():
    return list(Roll.objects.order_by("pk").values_list("outcome", flat=True))


@pytest.mark.parametrize(
    ("ruleset", "d20", "offered"), [("empress", False, 15), ("empress", True, 15), ("lotfp", True, 4)]
)
def test_every_roll_on_offer_shows_its_dice_first_and_then_joins_the_log(db, ruleset, d20, offered):
    table = Table(ruleset)
    table.set_options(d20_skills=d20)
    osric, player = table.add(owner=table.player), table.client(table.player)
    with open_recorder(table.seat()) as recorder:
        recorder.record(osric, [Change(Kind.BOOK, "Heraldry", 2)], "Study")
    rolled = 0
    for what in ROLLS:
        url, before = table.url("roll", osric, what), Roll.objects.count()
        opened = player.get(url)
        if opened.status_code == 404:
            continue
        assert opened.context["trial"].needs
        player.post(url, {"preview": "1"})
        assert Roll.objects.count() == before
        assert len(player.post(url, follow=True).context["rolls"]) == Roll.objects.count() - before > 0
        rolled += 1
    assert rolled == offered


def test_a_save_is_kept_with_its_faces_target_and_bonuses(table, osric, player, load_dice):
    load_dice(10)
    player.post(table.url("roll", osric, "save"), {"key": "wits", "modifier": -1, "skill": "stealth"})
    roll = Roll.objects.get()
    assert (roll.faces, roll.comparison, roll.success, roll.chance) == ([10], "12 ≥ 12", True, 0.55)
    assert roll.working.endswith("; -1 modifier; +3 Stealth")


def test_a_sneak_attack_against_known_armour(table, player, load_dice):
    thief = table.add(skills={"stealth": 3, "sneak_attack": 2}, owner=table.player)
    knife = Item.objects.create(character=thief, name="Knife", kind="melee", damage="1d4")
    load_dice(7, 4)
    chosen = {"key": knife.pk, "sneak": "stealth", "armour_class": 16, "protection": 1}
    player.post(table.url("roll", thief, "attack"), chosen)
    assert outcomes() == ["Hits armour", "6 damage"]


def test_research_in_a_foreign_tongue_is_held_to_languages(table, player):
    scholar = table.add(skills={"scholarship": 5, "languages": 2}, owner=table.player)
    url = table.url("roll", scholar, "skill")
    needs = [player.get(url, {"key": "scholarship", **more}).context["trial"].needs for more in ({}, {"capped": "on"})]
    assert needs == ["1d6 ≤ 5", "1d6 ≤ 2"]


def test_a_failed_bargain_closes_that_market_for_that_day(table, osric, player, load_dice):
    def bargain(market):
        return player.post(table.url("roll", osric, "bargain"), {"market": market}).status_code

    load_dice(6, 6, 6)
    assert [bargain(market) for market in ("Yarmouth", "yarmouth", "Lynn")] == [302, 422, 302]
    table.campaign.refresh_from_db()
    table.campaign.day += 1
    table.campaign.save()
    assert bargain("Yarmouth") == 302


def test_first_aid_stabilises_only_the_critical(table, osric, player, load_dice):
    maud, url = table.add("Maud"), table.url("roll", osric, "first-aid")
    assert "Maud is well" in player.post(url, {"other": maud.pk}).text
    take_damage(seat=table.seat(), character_id=maud.pk, damage=11)
    load_dice(1, 1)
    player.post(url, {"other": maud.pk})
    assert outcomes() == ["Stabilised", "Takes 1 round"]


def test_a_hidden_sneak_leaves_no_trace_in_the_observers_rolls(table, osric, player):
    table.client().post(table.url("roll", table.add("Spy", hidden=True), "sneak"), {"other": osric.pk})
    assert osric.rolls.get().target == 12
    assert not player.get(table.url("dice_log")).context["rolls"]


def test_a_player_cannot_pick_a_hidden_observer(table, osric, player):
    spy = table.add("Spy", hidden=True)
    assert player.post(table.url("roll", osric, "sneak"), {"other": spy.pk}).status_code == 422


def test_a_secret_roll_is_the_referees_alone(table, osric, player):
    result = table.client().post(table.url("roll", osric, "save"), {"secret": "on"})["Location"]
    table.client().post(table.url("dice_log"), {"dice": "d6", "secret": "on"})
    assert len(table.client().get(table.url("dice_log")).context["rolls"]) == 2
    assert not player.get(table.url("dice_log")).context["rolls"]
    assert not player.get(result).context["rolls"]
    player.post(table.url("roll", osric, "save"), {"secret": "on"})
    assert Roll.objects.latest("pk").secrecy == Secrecy.PUBLIC


@pytest.mark.parametrize(
    ("what", "typed"),
    [
        ("save", {"modifier": "9" * 30}),
        ("save", {"key": "luck"}),
        ("skill", {"key": "climb", "feat": "mythic"}),
        ("book", {}),
        ("attack", {"key": "12345"}),
        ("damage", {"damage": "1d1001"}),
        ("bargain", {"market": "\0"}),
        ("bargain", {"price": "much"}),
        ("command", {"troops": "2"}),
        ("sneak", {"number": ""}),
    ],
)
def test_a_bad_choice_is_explained_and_nothing_is_rolled(table, osric, player, what, typed):
    response = player.post(table.url("roll", osric, what), typed)
    assert (response.status_code, 'role="alert"' in response.text, Roll.objects.count()) == (422, True, 0)


@pytest.mark.parametrize(
    ("dice", "refusal"),
    [("100d1000", ""), ("2D6 + 1", ""), ("101d6", "100 dice"), ("d1001", "1,000 sides"), ("7", "no dice")],
)
def test_the_free_roller_keeps_to_the_limits(table, player, dice, refusal):
    response = player.post(table.url("dice_log"), {"dice": dice})
    assert (response.status_code, Roll.objects.count()) == ((422, 0) if refusal else (302, 1))
    assert refusal in response.text


def test_the_log_pages_back_without_gaps_while_new_rolls_arrive(table, player):
    with open_recorder(table.seat()) as recorder:
        for number in range(PAGE + 2):
            recorder.log("Fate", free_roll(parse_expression("d6"), str(number), RandomDice(1)))
    first = player.get(table.url("dice_log")).context
    player.post(table.url("dice_log"), {"quick": "d20"})
    second = player.get(table.url("dice_log"), {"before": first["older"]}).context
    assert [int(roll.label) for roll in first["rolls"] + second["rolls"]] == list(range(PAGE + 2))[::-1]
    assert second["older"] is None


def test_a_group_check_rolls_for_all_who_are_there_and_on_their_feet(table, osric, load_dice):
    table.add("Maud", skills={"search": 4}, group="Scouts")
    away, down = table.add("Away"), table.add("Down")
    table.add("Benched", status="benched")
    table.add("Spy", hidden=True)
    take_damage(seat=table.seat(), character_id=down.pk, damage=6)
    referee, url = table.client(), table.url("group_check")
    assert [row[0].name for row in referee.get(url, {"group": "Scouts"}).context["members"]] == ["Maud"]
    load_dice(3, 3)
    response = referee.post(url, {"check": "skill:search", "absent": away.pk}, follow=True)
    assert [(roll.who, roll.success) for roll in response.context["rolls"]] == [("Maud", True), ("Osric Vane", False)]
