"""Maud has every score 13. In Empress she has +4 to hit, Initiative 4, HC 12, AC 16 and Protection 2."""

from dataclasses import replace

import pytest

from rules.basics.combat import TypedDice, mean_damage
from rules.basics.dice import ScriptedDice, parse_expression
from rules.basics.errors import Conflict, RuleError
from rules.book.rulebook import build_rulebook
from rules.character.facts import Change, Kind
from rules.character.spells import Prepared
from rules.fights.deeds import GiveFirstAid, Strike, TakeStance, UseSkill, Wait, Wound, routine_of
from rules.fights.dungeon import creatures_named
from rules.fights.effects import Effect, read_rider, suggested_riders
from rules.fights.fighters import Manner
from rules.fights.joining import Adjust, Move
from rules.fights.magic import Afflict, Cast, TurnUndead, UseItem
from rules.fights.nerve import CheckMorale, React, reaction_odds
from rules.fights.rounds import NextTurn, PlayersTurn, SetInitiative, Start, ThenPass
from rules.fights.step import step
from rules.monsters.listing import ListedAttack
from tests.bestiary.cast import read
from tests.rules.fights import BOW, Skirmish, monster

MAUD, OGRE = 1, 2


def hurt(number, amount):
    return Wound({number: (parse_expression(str(abs(amount))), amount < 0)})


@pytest.fixture
def fight():
    return Skirmish().join().add().do(Start())


def test_step_leaves_its_state_alone(fight):
    before = fight.state
    step(before, ThenPass(Strike(MAUD, OGRE)), ScriptedDice([20, 8]))
    assert (before.combatants[OGRE].hit_points, before.clock.acting) == (18, MAUD)


@pytest.mark.parametrize(
    ("how", "faces", "turn"),
    [
        ("roll", (2, 3), (1, "Ogre")),
        ("roll", (3, 3), (1, "Maud")),
        ("roll", (1, 1), (1, "Maud")),
        ("ambushed", (4,), (1, "Ogre")),
        ("ambushed", (5,), (1, "Maud")),
        ("party", (), (1, "Ogre")),
    ],
)
def test_the_surprised_lose_the_first_round(how, faces, turn):
    assert Skirmish().join().add().do(Start(surprise=how), *faces).turn == turn


def test_an_ambush_gives_a_round_against_a_lower_armour_class():
    fight = Skirmish("lotfp").join().add().do(Start(surprise="ambush"), 4, 1, 6)
    assert (fight.turn, fight[OGRE].defence.armour_class) == ((1, "Maud"), 14)
    assert (fight.do(NextTurn(), 6, 1).turn, fight[OGRE].defence.armour_class) == ((2, "Ogre"), 16)


def test_reaction_adds_charisma_and_is_kept_from_players(fight):
    assert [round(chance * 36) for chance in reaction_odds(fight.book, 0).values()] == [1, 9, 16, 9, 1]
    assert (fight.do(React(1, MAUD), 4, 4).state.bands[1].place.reaction, fight.told) == ("Indifferent", [])


def test_morale_falls_due_at_the_first_loss_and_at_half():
    fight, due = Skirmish().join().add(5).do(Start()), []
    for number in (2, 3, 4, 5):
        due.append(fight.do(hurt(number, 99)).state.morale_is_due(1))
        fight.do(CheckMorale(1, None))
    assert due == [True, False, True, False]


@pytest.mark.parametrize(("morale", "damage", "due"), [(9, 8, False), (9, 9, True), (12, 17, False), (None, 17, False)])
def test_one_alone_checks_at_half_its_hit_points_unless_it_is_fearless(morale, damage, due):
    assert (
        Skirmish().join().add(1, monster(morale=morale)).do(Start()).do(hurt(OGRE, damage)).state.morale_is_due(1)
        == due
    )


def test_morale_12_holds_whatever_the_modifier(fight):
    assert not fight.do(CheckMorale(1, 12, -4), 6, 6).state.bands[1].place.broken


@pytest.mark.parametrize(
    ("game", "levels", "stance", "hit_class", "armour_class"),
    [
        ("empress", {"warrior": 1}, "parry", 16, 20),
        ("empress", {"specialist": 1}, "parry", 14, 18),
        ("empress", {"warrior": 1}, "press", 8, 12),
        ("lotfp", {"elf": 1}, "parry", 21, 21),
        ("lotfp", {"cleric": 1}, "charge", 15, 15),
    ],
)
def test_a_stance_changes_armour_until_the_next_turn(game, levels, stance, hit_class, armour_class):
    initiative = (6, 1) if game == "lotfp" else ()
    fight = Skirmish(game).join(levels=levels).add(1, monster(initiative=-5)).do(Start(), *initiative)
    before = fight[MAUD].defence
    assert fight.do(ThenPass(TakeStance(MAUD, stance)))[MAUD].defence[:2] == (hit_class, armour_class)
    assert fight.do(NextTurn(), *initiative)[MAUD].defence == before


def test_only_soldiers_press_and_it_is_a_line_of_the_working(fight):
    assert fight.do(Strike(MAUD, OGRE, stance="press"), 1).rolls[0].working.endswith("+ 2 Press")
    with pytest.raises(RuleError, match="no such stance"):
        Skirmish().join(levels={"specialist": 9}).add().do(Start()).do(TakeStance(MAUD, "press"))


def test_a_charge_doubles_damage_in_melee_only(fight):
    assert fight.do(Strike(MAUD, OGRE, stance="charge"), 20, 5)[OGRE].hit_points == 8
    with pytest.raises(RuleError, match="Charge does not go with that attack"):
        fight.do(Strike(MAUD, OGRE, routine=1, stance="charge"))


def test_aiming_helps_a_missile_in_the_next_turn_only(fight):
    def bonuses():
        return [routine_of(fight[MAUD], weapon, Manner()).attacks[0].bonus for weapon in (0, 1)]

    fight.do(ThenPass(TakeStance(MAUD, "aim"))).do(NextTurn())
    assert bonuses() == [4, 8]
    fight.do(NextTurn()).do(NextTurn())
    assert bonuses() == [4, 4]


def test_an_attacker_chooses_attack_or_power_and_cover_counts():
    maud = Skirmish().join(scores={"toughness": 18})[MAUD]
    manners = Manner(), Manner(using="attack"), Manner(using="power", terms=((-4, "for cover"),))
    assert [routine_of(maud, 0, manner).attacks[0].bonus for manner in manners] == [6, 4, 2]


def test_typed_dice_count_and_are_marked(fight):
    fight.do(Strike(MAUD, OGRE, typed=TypedDice("10", "7")))
    assert (fight[OGRE].hit_points, [each.throw.typed for each in fight.rolls]) == (11, [True, True])


@pytest.mark.parametrize("d20", ["1", "20"])
def test_wrong_damage_dice_are_refused_whether_or_not_it_would_hit(fight, d20):
    with pytest.raises(RuleError, match="A d8 cannot show 9"):
        fight.do(Strike(MAUD, OGRE, typed=TypedDice(d20, "9")))


def mauled(damages, typed, *faces):
    bear = replace(monster(), attacks=tuple(ListedAttack("claw", damage) for damage in damages))
    return Skirmish().join().add(1, bear).do(Start()).do(Strike(OGRE, MAUD, typed=TypedDice(*typed)), *faces)


@pytest.mark.parametrize(
    ("typed", "faces", "totals"),
    [
        (("20 1 20", "2 / / 1 2"), (), [2, 3]),
        (("20, 1, 20", "2 4 3"), (), [2, 3]),
        (("20 / / 20", "/ 1 /"), (3, 20, 1, 1), [3, 1, 2]),
        (("20", "1"), (1, 1), [1]),
    ],
)
def test_typed_dice_are_shared_out_among_several_attacks(typed, faces, totals):
    fight = mauled(["1d4", "1d4", "2d6"], typed, *faces)
    assert [each.throw.total for each in fight.rolls if each.kind == "damage"] == totals


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        (("1 2 3", ""), "dice for 3 attacks, and there are 2"),
        (("20 21", "12 /"), "A d20 cannot show 21"),
        (("20 20", "12 / 7 1"), "A d6 cannot show 7"),
        (("20 20", "3 4"), "put a / between"),
    ],
)
def test_dice_for_later_attacks_are_refused_even_if_the_first_would_fell_the_target(typed, refusal):
    with pytest.raises(RuleError, match=refusal):
        mauled(["2d6+50"] * 2, typed)


def test_a_condition_costs_as_many_turns_as_its_rounds(fight):
    fight.do(Afflict([OGRE], Effect(condition="stunned", rounds="1d4")), 2)
    assert fight[OGRE].defence[:2] == (8, 12)
    assert [fight.do(NextTurn()).turn for _ in range(3)] == [(2, "Maud"), (3, "Maud"), (3, "Ogre")]
    assert fight[OGRE].defence[:2] == (10, 14)


def test_the_turn_in_which_a_condition_comes_does_not_count(fight):
    fight.do(Adjust(MAUD, imposed={"blessed": 1}))
    assert [bool(fight.do(NextTurn())[MAUD].conditions) for _ in range(3)] == [True, True, False]


def test_a_wound_wakes_the_sleeper_and_when_all_sleep_the_turn_goes_to_nobody(fight):
    fight.do(Afflict([MAUD, OGRE], Effect(condition="asleep")))
    assert fight.do(NextTurn()).turn == (2, "None")
    assert fight.do(hurt(OGRE, 1)).told == ["Ogre is no longer asleep."]
    assert fight.do(NextTurn()).turn == (3, "Ogre")


@pytest.mark.parametrize(
    ("rider", "faces", "state"),
    [
        ("Fortitude save or death", (20, 3, 1), (17, "dead", [])),
        ("Fortitude save or death", (20, 3, 20), (17, "wounded", [])),
        ("Fortitude save or death", (9, 2), (20, "well", [])),
        ("save vs. reflexes or 2d6 damage, halved", (20, 3, 5, 4, 20), (13, "wounded", [])),
        ("Will save or paralyzed for 2d4 rounds", (20, 3, 1, 1, 2), (17, "wounded", [3])),
        ("Luck save or death", (20, 3), (17, "wounded", [])),
    ],
)
def test_a_rider_follows_a_hit_that_does_damage(rider, faces, state):
    maud = (
        Skirmish().join().add(1, monster(rider=rider)).do(Start()).do(NextTurn()).do(Strike(OGRE, MAUD), *faces)[MAUD]
    )
    assert (maud.hit_points, maud.condition, [rounds for _, rounds in maud.conditions]) == state


@pytest.mark.parametrize(
    ("game", "block", "suggested"),
    [
        ("bx", "Adder: AC 6 [13], HD 2, Att 1 × bite (1d4 + poison), ML 7", ["bite: Death save or death"]),
        (
            "lotfp",
            "Cat: AC 6 [13], HD 2, Att 2 × claw (1d2), 1 × sting (1d4 + poison)",
            ["sting: Poison save or death"],
        ),
        ("empress", "Ghoul: AC 6 [13], HD 2, Att 1 × claw (1d3 + paralysis)", ["claw: Fortitude save or paralysed"]),
        ("bx", "Bones: AC 7 [12], HD 1, Att 1 × sword (1d6)\nNotes: Immune to poison, sleep and charm.", []),
    ],
)
def test_riders_are_suggested_from_a_blocks_words(game, block, suggested):
    book = build_rulebook(game)
    assert suggested_riders(book, read(block)[0].monster) == suggested
    assert all(read_rider(book, each.partition(": ")[2]).save for each in suggested)


def test_multiplied_damage_is_read_and_has_its_exact_mean():
    dice = read("Whale: AC 6 [13], HD 36, Att 1 × bite (1d10x10)")[0].monster.attacks[0].dice
    assert (str(dice), mean_damage(dice, 25)) == ("1d10×10", pytest.approx(sum(range(5, 80, 10)) / 10))


def test_casting_spends_the_slot_once():
    spell = Prepared("magic_user:1:1", "sleep")
    known = [Change(Kind.SPELL, "sleep", 1)]
    fight = (
        Skirmish("bx").join("Ysolde", {"magic_user": 1}, (), prepared=[spell], changes=known).add(2).do(Start(), 6, 1)
    )
    cast = Cast(1, spell, [2, 3], Effect(save="spells", condition="asleep"))
    assert fight.do(cast, 1, 20).told == [
        "Ysolde casts Sleep on Ogre 1, Ogre 2.",
        "Ogre 1 fails a Spells save.",
        "Ogre 1 is asleep.",
        "Ogre 2 makes a Spells save.",
    ]
    with pytest.raises(Conflict, match="has cast that Sleep already"):
        fight.do(cast)


def test_an_item_is_used_up_unless_it_is_kept():
    fight = Skirmish().join(changes=[Change(Kind.ITEM, "Salve", 1), Change(Kind.WOUNDS, "", 9)]).add().do(Start())
    salve = UseItem(MAUD, "Salve", targets=[MAUD], effect=Effect(healing="1d6"), typed="4")
    assert fight.do(replace(salve, kept=True)).do(salve)[MAUD].hit_points == 19
    with pytest.raises(RuleError, match="nothing left of Salve"):
        fight.do(salve)


@pytest.mark.parametrize(
    ("level", "hd", "undead", "faces", "left"),
    [
        (1, 1, True, (3, 4, 1, 2), ["turned"] * 3 + [""]),
        (1, 1, True, (3, 3), [""] * 4),
        (1, 1, False, (6, 6), [""] * 4),
        (2, 3, True, (4, 5), [""] * 4),
        (3, 3, True, (4, 5, 1, 1), ["turned", "", "", ""]),
        (5, 2, True, (1, 1, 2, 3), ["dead", "dead", "", ""]),
        (14, 10, True, (6, 6), [""] * 4),
    ],
)
def test_a_cleric_turns_undead_by_the_table(level, hd, undead, faces, left):
    fight = Skirmish("bx").join(levels={"cleric": level}).add(4, monster(hd), undead=undead).do(Start(), 6, 1)
    fight.do(TurnUndead(MAUD, 2), *faces)
    assert [fight[number].hindrance for number in range(2, 6)] == left


def test_first_aid_stabilises_until_the_next_wound_and_keeps_the_healer_busy():
    fight = Skirmish().join(skills={"first_aid": 3}).join("Hob", hit_points=5).add().do(Start()).do(hurt(2, 10))
    fight.do(ThenPass(GiveFirstAid(MAUD, 2)), 3, 2)
    assert (fight[2].sheet.stabilised, fight.do(NextTurn()).turn) == (True, (2, "Ogre"))
    assert fight.do(NextTurn()).turn == (3, "Maud")
    assert fight.do(hurt(2, -1))[2].sheet.stabilised
    assert not fight.do(hurt(2, 1))[2].sheet.stabilised


def test_a_skill_takes_typed_dice(fight):
    assert fight.do(UseSkill(MAUD, "climb", typed="1")).told == ["Maud succeeds at Climb."]


@pytest.mark.parametrize(
    ("hit_points", "most", "after"), [(None, 30, (30, 30)), (5, None, (5, 18)), (25, 30, (25, 30))]
)
def test_the_referee_sets_hit_points_and_their_maximum(fight, hit_points, most, after):
    ogre = fight.do(Adjust(OGRE, hit_points, most))[OGRE]
    assert (ogre.hit_points, ogre.max_hit_points) == after


def test_a_changed_order_gives_everyone_one_turn_and_lasts():
    fight = Skirmish().join().add(3).do(Start()).do(NextTurn())
    turns = [fight.do(SetInitiative({4: 9, MAUD: 0})).turn, *(fight.do(NextTurn()).turn for _ in range(3))]
    assert turns == [(1, "Ogre 3"), (1, "Ogre 1"), (1, "Ogre 2"), (2, "Ogre 3")]


def test_a_sides_initiative_may_be_typed_in():
    fight = Skirmish("bx").join().add().do(Start(), 6, 1)
    assert [fight.do(SetInitiative(sides={True: 2, False: 5})).turn, fight.do(NextTurn()).turn] == [
        (1, "Ogre"),
        (1, "Maud"),
    ]


@pytest.mark.parametrize("first", [True, False])
def test_a_players_turn_goes_as_it_would_if_nobody_were_hidden(first):
    def played(lurkers):
        fight = Skirmish().join().join("Hob", gear=[BOW]).add(1, monster(initiative=-5))
        for initiative in lurkers:
            fight.add(1, monster(name="Lurker", initiative=initiative), hidden=True)
        seen = [fight.do(Start()).state.clock.shown_acting]
        for number in (1, 2):
            seen += [fight.do(PlayersTurn(Wait(number))).state.clock.shown_acting, fight.state.clock.round, fight.told]
        return seen, [each.place.owed for each in fight.state.combatants.values() if each.hidden]

    assert played([9 if first else 3, 0]) == (played([])[0], [True, True])


def test_a_player_acts_only_in_turn_and_on_what_is_in_sight():
    fight = Skirmish().join().join("Hob").add().add(hidden=True).do(Start())
    with pytest.raises(Conflict, match="It is not Hob’s turn"):
        fight.do(PlayersTurn(Strike(2, 3)))
    for target in (4, 99):
        with pytest.raises(Conflict, match="not in sight"):
            fight.do(PlayersTurn(Strike(MAUD, target)))
    assert fight.do(Move([4], "show")).do(PlayersTurn(Strike(MAUD, 4)), 1).turn == (1, "Hob")


def test_a_tables_result_names_listings_in_the_plural_too():
    names = ["Wolf", "Dire Wolf", "Bear, Cave", "Ogre", "Harpy", "Zombie", "Lizard man", "Horse", "Witch"]
    text = "3 hungry dire wolves, 2 cave bears and an ogre, 4 harpies, 5 zombies, 6 lizard men on 7 horses, 2 witches"
    assert list(creatures_named(text, names).values()) == [3, 2, 1, 4, 5, 6, 7, 2]
    assert creatures_named("A cold wind", names) == {}
