"""Monsters and fights in the games that have one armour class."""

import pytest

from bestiary.forms.deeds import AttackForm
from bestiary.models import Line, Listing
from bestiary.queries.viewpoints import Viewpoint
from bestiary.services import fighting, rounds
from campaigns.services.accounts import issue_token
from characters.services.gear import add_item
from rules.book.options import Options
from rules.book.rulebook import build_rulebook
from rules.fights.fight import Squad, side_odds
from rules.fights.fighters import Creature
from rules.monsters.in_play import attack_of, saves_of, stat_rows
from rules.monsters.listing import ListedAttack, Monster
from tests.bestiary.cast import AVERAGES, Battle, listed, ogre, read
from tests.bestiary.test_listings import as_opened

BX = build_rulebook("bx")
MAUD, FOE = 1, 2


def beast(hd=1, extra=0, coverage=0, damage="1d6"):
    generic = Monster("Beast", hd, hd, hp_modifier=extra, ac=12 + coverage, attacks=(ListedAttack("bite", damage),))
    return generic.at(hd, AVERAGES)


def started(table, monster):
    """The party has won the initiative."""
    battle = Battle(table, {"fighter": 1})
    battle.add(monster=monster)
    battle.do(rounds.start_fight, 6, 1)
    return battle


@pytest.mark.parametrize(
    ("hd", "extra", "attack", "death"),
    [(0, 0, 0, 14), (1, -1, 0, 12), (1, 0, 0, 12), (1, 1, 1, 12), (3, 1, 3, 12), (4, 1, 4, 10), (7, 0, 6, 8),
     (9, 0, 7, 8), (9, 2, 8, 8), (13, 0, 9, 4), (21, 0, 13, 2), (21, 1, 14, 2), (60, 0, 14, 2)],
)  # fmt: skip
def test_in_bx_attack_and_saves_come_from_the_tables(hd, extra, attack, death):
    assert (attack_of(beast(hd, extra), BX), saves_of(beast(hd, extra), BX)["death"]) == (attack, death)


def test_under_one_hit_die_a_monster_saves_as_a_normal_human():
    assert [saves_of(beast(hd), BX) for hd in (-1, 0)] == [BX.ruleset.level_0.saves] * 2


def test_a_block_from_a_bx_book_shows_the_books_own_figures_either_way_up():
    [reading] = read("Mire Ogre: AC 5 [14], HD 4+1 (19hp), Att 1 × club (1d10), MV 90’ (30’), ML 10")
    rows = stat_rows(reading.monster, BX)
    assert rows[1:3] == [[("AC", "14")], [("Attack", "+4")]]
    assert [number for _, number in rows[3]] == ["10", "11", "12", "13", "14"]
    descending = build_rulebook("bx", Options(descending_armour=True))
    assert stat_rows(reading.monster, descending)[1:3] == [[("AC", "5")], [("THAC0", "15")]]


def test_the_odds_of_a_side_count_naturals_and_the_least_damage():
    def odds(attacker, target):
        return side_odds([Squad(Creature(attacker, BX), 1, 5)], [Squad(Creature(target, BX), 1, 5)])

    assert odds(beast(), beast(coverage=30)).hit == pytest.approx(0.05)
    assert odds(beast(22), beast()).hit == pytest.approx(0.95)
    assert odds(beast(damage="1d4-2"), beast()).damage == pytest.approx(0.55 * (1 + 1 + 1 + 2) / 4)
    assert odds(beast(damage="paralysis"), beast()).damage == 0


def test_in_bx_a_20_hits_a_1_misses_a_hit_does_1_and_0_is_dead(bx_table):
    battle = started(bx_table, beast(22, coverage=30, damage="1d4-2"))
    most = battle.hit_points["Beast"]
    battle.do(fighting.attack, 1, attacker=FOE, target=MAUD)
    assert battle.hit_points["Maud"] == 20
    battle.do(fighting.attack, 2, 1, attacker=FOE, target=MAUD)
    battle.do(fighting.attack, 19, attacker=MAUD, target=FOE)
    battle.do(fighting.attack, 20, 4, attacker=MAUD, target=FOE)
    assert battle.hit_points == {"Maud": 19, "Beast": most - 5}
    bx_table.client().post(battle.url("fight_wounds"), {"wound-1": 19, "wound-2": most - 5})
    assert [member.condition for member in battle.fight.members] == ["dead", "dead"]
    assert "Beast is dead." in bx_table.client(bx_table.player).get(battle.url("encounter")).text


def test_descending_armour_changes_the_page_and_the_log_but_no_odds(bx_table):
    battle = started(bx_table, beast(coverage=4))
    before = battle.fight.odds()
    bx_table.set_options(descending_armour=True)
    battle.do(fighting.attack, 2, attacker=MAUD, target=FOE)
    assert Line.objects.latest("pk").text == "Maud, Sword: misses Beast (AC 5)"
    assert [member.armour for member in battle.fight.members] == ["AC 4", "AC 5"]
    assert battle.fight.odds() == before
    assert "THAC0" in bx_table.client().get(battle.url("encounter")).text


def test_an_items_modifiers_count_in_a_fight(any_table):
    warrior = next(key for key, path in any_table.rulebook.paths.items() if path.role == "warrior")
    battle, save = Battle(any_table, {warrior: 1}), next(iter(any_table.rulebook.ruleset.saves))

    def figures():
        maud = battle.fight.member(MAUD).fighter
        [blow] = maud.usual.attacks
        return [maud.defence().armour_class, blow.bonus, blow.damage.bonus, round(20 * maud.save(save).chance)]

    before, ring = figures(), {"name": "Ring", "modifiers": {"armour_class": 1, "attack": 2, "damage": 3, "saves": 4}}
    add_item(seat=any_table.seat(), character_id=battle.maud.pk, values=ring)
    assert [now - then for now, then in zip(figures(), before, strict=True)] == [1, 2, 3, 4]


def test_a_bx_fight_offers_only_what_the_game_and_the_class_have(bx_table):
    thief = bx_table.add("Wren", {"thief": 1}, owner=bx_table.fellow)
    battle = started(bx_table, beast())
    fight = battle.fight
    asked = {
        str(each): AttackForm(None, Viewpoint(bx_table.seat(), fight), each.combatant).fields.keys()
        for each in fight.members
    }
    assert [name for name, fields in asked.items() if "sneak" in fields] == [thief.name]
    assert not any(fields & {"surprised", "with_power"} for fields in asked.values())
    assert "/stealth" not in bx_table.client().get(battle.url("encounter")).text


@pytest.mark.parametrize(("descending", "armour_class", "attack"), [(False, 16, 7), (True, 3, 12)])
def test_a_bx_listing_is_typed_as_the_campaign_writes_it_and_any_figure_overridden(
    bx_table, descending, armour_class, attack
):
    bx_table.set_options(descending_armour=descending)
    typed = as_opened(None, bx_table.rulebook, name="Troll", hd_low=6, armour_class=armour_class)
    shown = bx_table.client().get(bx_table.url("new_listing"), typed | {"preview": 1}).context["usual"]
    assert (shown["own_attack"], shown["save_death"]) == (14 if descending else 5, 10)
    bx_table.client().post(bx_table.url("new_listing"), typed | {"own_attack": attack, "save_spells": 3})
    troll = Listing.objects.get()
    assert (troll.monster.coverage, troll.monster.overrides) == (6, {"attack": 7, "save_spells": 3})
    opened = as_opened(troll, bx_table.rulebook)
    assert (opened["armour_class"], opened["own_attack"], opened["save_spells"]) == (armour_class, attack, 3)
    fighter = Creature(troll.monster, bx_table.rulebook)
    assert (fighter.usual.attacks[0].bonus, fighter.save("spells").target, fighter.save("death").target) == (7, 3, 10)


def test_an_armour_class_worse_than_unarmoured_is_refused(bx_table):
    typed = as_opened(None, bx_table.rulebook, name="Slug", armour_class=5)
    assert "Unarmoured is 10" in bx_table.client().post(bx_table.url("new_listing"), typed).text
    assert not Listing.objects.exists()


def test_the_text_of_a_listing_is_in_the_campaigns_style_and_reads_back(bx_table):
    bx_table.set_options(descending_armour=True)
    listed(bx_table, beast(3, 1, coverage=4))
    text = bx_table.client().get(bx_table.url("download_listings"), {"plain": 1}).text
    assert "AC: 5 (descending, unarmoured 9)" in text
    assert stat_rows(read(text)[0].monster, BX) == stat_rows(beast(3, 1, coverage=4), BX)


def test_the_released_download_keeps_every_figure_in_any_game(any_table):
    listed(any_table, ogre())
    assert read(any_table.client().get(any_table.url("download_listings")).text)[0].monster == ogre()


def test_the_api_gives_the_figures_that_the_game_fights_with(bx_table, client):
    listed(bx_table, ogre())
    bearer = {"Authorization": f"Bearer {issue_token(user=bx_table.referee, name='Test')}"}
    [found] = client.get(bx_table.url("api:list_listings"), {"hd": 4}, headers=bearer).json()
    saves = {"death": 10, "wands": 11, "paralysis": 12, "breath": 13, "spells": 14}
    assert found["in_play"] == {"hd": 4, "armour_class": 14, "attack": 3, "saves": saves}
