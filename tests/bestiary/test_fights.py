"""Maud has +4 to hit, Initiative 4, HC 12, AC 16 and Protection 2. An Ogre of 4 HD has +3, HC 10, AC 14 and 18 hp."""

import pytest

from bestiary.models import Band
from bestiary.services import fighting, preparing, rounds
from bestiary.services.listings import delete_listings, save_listing
from bestiary.services.sample import prepare_sample_encounter
from characters.models import Fact, Roll
from characters.services.recorder import open_recorder
from rules.basics.dice import parse_expression
from rules.basics.errors import Conflict, RuleError
from rules.character.advancement import mark_save
from rules.character.checks import Observer, plain_save
from rules.fights.fighters import Manner
from rules.monsters.listing import ListedAttack
from tests.bestiary.cast import Battle, ogre

MAUD, OGRE = 1, 2


@pytest.fixture
def battle(table):
    battle = Battle(table)
    battle.add()
    battle.do(rounds.start_fight)
    return battle


def test_how_many_and_hit_points_may_be_rolled(table):
    battle = Battle(table)
    battle.add("1d4", 2, 8, 8, 8, 1, 1, 1, hd=3, rolled_hit_points=True)
    assert battle.hit_points == {"Maud": 20, "Ogre 1": 24, "Ogre 2": 3}


def test_editing_a_listing_changes_no_encounter(table):
    battle = Battle(table)
    listing = battle.add()
    save_listing(seat=table.seat(), listing_id=listing.pk, monster=ogre(name="Troll", ac=20), tags=[])
    delete_listings(seat=table.seat(), listing_ids=[listing.pk])
    battle.do(preparing.scale_band, number=1, hd=6)
    assert battle.order == ["Ogre", "Maud"]
    assert (battle.hit_points["Ogre"], battle.fight.member(OGRE).defence.armour_class) == (27, 14)


def test_the_odds_are_given_for_each_number_of_hit_dice(table):
    battle = Battle(table)
    battle.add()
    by_hit_dice = dict(battle.fight.troops()[0].by_hit_dice)
    assert [round(odds.foes.hit, 2) for odds in by_hit_dice.values()] == [0.55, 0.6, 0.65, 0.7]
    assert by_hit_dice[4] == battle.fight.odds()
    assert by_hit_dice[4].party.damage == pytest.approx(0.55 * 4.5 + 0.2 * 21 / 8)


def test_an_encounter_has_room_for_300(table):
    battle = Battle(table)
    with pytest.raises(RuleError, match="at most 300 combatants, and that would make 301"):
        battle.add("300")
    battle.add("299")
    assert len(battle.order) == 300


def test_a_fight_needs_two_sides(table):
    with pytest.raises(RuleError, match="on each side"):
        Battle(table).do(rounds.start_fight)


def test_turns_go_by_initiative_and_pass_over_the_fallen(battle):
    battle.add(hd=6)
    assert battle.order == ["Ogre 2", "Maud", "Ogre"]
    battle.do(fighting.wound, amounts={OGRE: (parse_expression("99"), False)})
    battle.do(rounds.next_turn)
    assert (battle.fight.encounter.round, str(battle.fight.acting)) == (2, "Ogre 2")


def test_the_blow_that_ends_a_round_is_logged_in_that_round(battle):
    battle.do(rounds.next_turn)
    battle.do(fighting.attack, 1, attacker=OGRE, target=MAUD, then_pass=True)
    encounter = battle.fight.encounter
    assert (encounter.round, encounter.acts.latest("pk").round) == (2, 1)


def test_a_d6_may_add_to_initiative_once_for_each_character_and_band(table):
    battle = Battle(table, initiative_die=True)
    battle.add("2")
    battle.do(rounds.start_fight, 1, 6)
    for _ in range(3):
        battle.do(rounds.next_turn)
    assert [(str(each), each.row.initiative) for each in battle.fight.members] == [
        ("Ogre 1", 9),
        ("Ogre 2", 9),
        ("Maud", 5),
    ]


def test_in_lotfp_each_side_rolls_every_round_and_attacks_go_against_ac(lotfp_table):
    battle = Battle(lotfp_table, {"fighter": 2})
    battle.add()
    battle.do(rounds.start_fight, 2, 5)
    assert battle.order == ["Ogre", "Maud"]
    battle.do(rounds.next_turn)
    battle.do(rounds.next_turn, 1, 6)
    assert battle.order == ["Maud", "Ogre"]
    battle.do(fighting.attack, 11, attacker=MAUD, target=OGRE)
    battle.do(fighting.attack, 12, 5, attacker=MAUD, target=OGRE)
    assert battle.hit_points["Ogre"] == 13


@pytest.mark.parametrize(("faces", "left"), [((8,), 20), ((9, 5), 17), ((12, 1), 20), ((13, 5), 15)])
def test_an_attack_misses_hits_armour_or_hits_and_the_wound_reaches_the_sheet(battle, faces, left):
    battle.do(fighting.attack, *faces, attacker=OGRE, target=MAUD)
    assert battle.table.sheet(battle.maud).hit_points == left
    assert [tuple(roll.faces) for roll in Roll.objects.order_by("pk")] == [(face,) for face in faces]


def test_a_sneak_attack_adds_stealth_and_multiplies_after_protection(battle):
    battle.do(fighting.attack, 3, 6, attacker=MAUD, target=OGRE, manner=Manner(sneak="stealth"))
    assert battle.hit_points["Ogre"] == 18 - (6 - 2) * 2


def test_several_attacks_stop_when_the_target_falls(battle):
    battle.add(monster=ogre(name="Hydra", attacks=(ListedAttack("5 × bite", "10"),)))
    battle.do(fighting.attack, 20, 20, attacker=3, target=MAUD)
    assert battle.fight.member(MAUD).condition == "incapacitated"
    with pytest.raises(RuleError, match="Maud is incapacitated"):
        battle.do(fighting.attack, attacker=MAUD, target=OGRE)


def test_grapples_go_by_power_and_a_tie_changes_nothing(battle):
    held = []
    for attacker, target, faces in [
        (OGRE, MAUD, (9, 10)),
        (OGRE, MAUD, (10, 10)),
        (MAUD, OGRE, (11, 10)),
        (MAUD, OGRE, (12, 10)),
    ]:
        battle.do(fighting.grapple, *faces, attacker=attacker, target=target)
        held.append(battle.fight.member(MAUD).row.held_by)
    assert held == [0, OGRE, OGRE, 0]


def test_saves_may_halve_damage(battle):
    damage = parse_expression("2d6")
    battle.do(fighting.roll_saves, 6, 3, 11, 12, numbers=[MAUD, OGRE], save="reflexes", damage=damage, halves=True)
    assert battle.hit_points == {"Maud": 16, "Ogre": 9}


@pytest.mark.parametrize(("vigilant", "verdict"), [(True, "is noticed"), (False, "is not noticed")])
def test_stealth_goes_against_wits(battle, vigilant, verdict):
    battle.do(fighting.sneak, 3, 13, sneaker=MAUD, observers={OGRE: Observer(plain_save("Wits", 13), vigilant)})
    assert battle.fight.encounter.acts.last().summary == f"Maud sneaks, and {verdict}"


@pytest.mark.parametrize(("faces", "broken"), [((4, 5), False), ((5, 5), True)])
def test_morale_breaks_over_its_number(battle, faces, broken):
    battle.do(fighting.check_morale, *faces, number=1, morale=9)
    assert Band.objects.get().broken == broken


def test_troops_use_their_commanders_warrior_levels_while_they_keep_cohesion(table):
    battle = Battle(table)
    battle.add("10", hd=0, name="Pike", allied=True)
    battle.add()
    orders = {"number": 1, "name": "Pike", "allied": True, "commander": MAUD, "in_contact": False}
    battle.do(preparing.change_band, **orders)
    battle.do(rounds.start_fight, 2)
    assert battle.fight.member(2).row.initiative == 2
    battle.do(preparing.move, numbers=[11], how="act")
    battle.do(rounds.next_turn, 3)
    assert battle.fight.member(2).row.initiative == -1
    battle.add(allied=True)
    with pytest.raises(RuleError, match="Maud: Command 2 leads up to 10, not 11"):
        battle.do(preparing.change_band, **orders | {"number": 3})


def test_saves_made_and_failed_are_offered_as_field_experience(battle):
    for face in (20, 1):
        battle.do(fighting.roll_saves, face, face, numbers=[MAUD, OGRE], save="will")
    assert not battle.fight.offered_saves()
    battle.table.set_options(saves="field")
    offered = [line.pk for line in battle.fight.offered_saves()]
    battle.do(fighting.count_experience, line_ids=offered)
    assert (battle.table.sheet(battle.maud).saves["will"].value, len(battle.fight.offered_saves())) == (12, 0)
    battle.take_back()
    assert (battle.table.sheet(battle.maud).saves["will"].value, len(battle.fight.offered_saves())) == (13, 2)


def test_experience_that_a_later_gain_rests_on_is_not_taken_back(battle):
    battle.table.set_options(saves="field")
    battle.do(fighting.roll_saves, 20, numbers=[MAUD], save="will")
    battle.do(fighting.count_experience, line_ids=[line.pk for line in battle.fight.offered_saves()])
    with open_recorder(battle.table.seat()) as recorder:
        maud = recorder.character(battle.maud.pk)
        recorder.record(maud, mark_save(recorder.sheet(maud), "will", made=False), "Elsewhere")
    with pytest.raises(RuleError, match="has since improved"):
        battle.take_back()


def test_every_act_can_be_taken_back_in_turn_and_its_dice_stay_voided(battle):
    def state():
        fight = battle.fight
        rows = [fight.encounter, *fight.bands.values(), *(member.row for member in fight.members)]
        columns = [
            {f.attname: getattr(row, f.attname) for f in row._meta.fields if f.name != "version"} for row in rows
        ]
        return columns, battle.table.sheet(battle.maud).tally.totals

    before = []
    for act in (
        lambda: battle.do(fighting.attack, 20, 8, attacker=MAUD, target=OGRE, then_pass=True),
        lambda: battle.do(fighting.attack, 20, 8, attacker=OGRE, target=MAUD, then_pass=True),
        lambda: battle.add("2", hidden=True),
        lambda: battle.do(preparing.move, numbers=[4], how="show"),
        lambda: battle.do(fighting.grapple, 20, 1, attacker=4, target=MAUD),
        lambda: battle.do(fighting.check_morale, 6, 6, number=1, morale=9),
        lambda: battle.do(preparing.choose_party, character_ids=[]),
        lambda: battle.do(rounds.end_fight),
    ):
        before.append(state())
        act()
        assert state() != before[-1]
    for earlier in reversed(before):
        battle.take_back()
        assert state() == earlier
    assert [roll.voided for roll in Roll.objects.all()] == [True] * 7
    assert Fact.objects.get(kind="wounds").voided


def test_a_repeated_press_does_nothing(battle):
    seen = battle.fight.encounter.version
    battle.do(rounds.next_turn, seen=seen)
    with pytest.raises(Conflict):
        battle.do(rounds.next_turn, seen=seen)
    assert str(battle.fight.acting) == "Ogre"


def test_the_sample_encounter_is_ready_to_start(table):
    table.add()
    encounter = prepare_sample_encounter(table.seat())
    assert table.client().get(encounter.get_absolute_url()).context["fight"].odds().foes.heads == 5
