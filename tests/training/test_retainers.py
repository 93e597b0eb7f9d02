from fractions import Fraction

import pytest

from characters.models import Character, Retainer
from characters.services import retainers
from characters.services.hiring import Proposal, hire
from characters.services.npcs import quick_npc
from characters.services.party import edit_character
from characters.services.purse import award_money
from rules.basics.dice import RandomDice, Throw
from rules.basics.errors import RuleError
from rules.character.facts import Kind
from rules.character.gear import armour_figures
from rules.character.health import die
from rules.character.retainers import Bid, Pay, job_named
from rules.downtime.advice import advise
from rules.downtime.forecast import forecast
from rules.downtime.particulars import Particulars
from rules.downtime.plans import Aim
from rules.monsters import in_play
from rules.monsters.averages import averages_of
from tests.bestiary.cast import listed
from tests.hostile.reading import Page
from tests.rules.sheets import make_sheet
from tests.training.steps import FAIL, agnes, book, change, empress_only, osric, roll, standing
from training.queries.advice import best_plan_terms
from training.queries.plans import load_schedule
from training.queries.turns import preview
from training.services.corrections import correct_roll
from training.services.orders import book_orders
from training.services.turns import undo_turn
from whetstone.verification import faults_in

LINKBOY = Pay(40)


def engage(table, employer, pay=LINKBOY, job="Linkboy", name="Jack", **more):
    proposal = Proposal(employer.pk, job, pay, more.pop("candidate", None), name)
    return hire(seat=table.seat(), proposal=proposal, dice=RandomDice(seed=1), **{"certain": True, **more})


@pytest.mark.parametrize(("copper", "ways"), [(40, 135), (60, 160), (36, 108), (32, 81)])
def test_the_odds_of_an_offer_in_lotfp(copper, ways):
    sheet = make_sheet({"fighter": 1}, ruleset="lotfp")
    assert Bid(sheet, job_named(sheet.rulebook, "Linkboy"), Pay(copper)).chance == pytest.approx(ways / 216)


def test_the_odds_of_an_offer_in_bx_leave_out_the_rolls_that_are_rolled_again():
    sheet = make_sheet({"fighter": 1}, ruleset="bx")
    bid = Bid(sheet, job_named(sheet.rulebook, "Henchman"), Pay(100))
    assert (bid.chance, bid.loyalties) == (pytest.approx(15 / 21), pytest.approx({8: 12 / 15, 9: 3 / 15}))


def test_a_players_offer_waits_and_the_referee_answers_it_with_table_dice(lotfp_table):
    table = lotfp_table
    boss, player = osric(table), table.client(table.player)
    player.post(table.url("hire"), {"employer": boss.pk, "job": "Guard", "period": "month", "name": "Wat"})
    address = f"{table.url('hire')}?offer={boss.offers.get().pk}"
    asked = Page(table.client().get(address).text, hurried=False).forms[-1].values | {"press_key": ""}
    answers = [table.client().post(address, asked | {"table_dice": "4 3 3"}).status_code for _ in range(2)]
    retainer = Retainer.objects.get()
    assert (answers, retainer.character.owner, retainer.wages.get().copper) == ([302, 409], table.player, 800)
    seen = player.get(table.url("party")).text + player.get(table.url("dice_log")).text
    assert "Guard of Osric Vane" in seen and "loyalty" not in seen.lower()
    assert f"loyalty {retainer.loyalty}" in table.client().get(table.url("party")).text


def test_someone_who_declines_leaves_no_sheet(table):
    assert engage(table, osric(table), certain=False, typed=Throw((1, 1, 1), 4)) is None
    assert table.campaign.characters.count() == 1


def test_bx_limits_retainers_by_charisma(bx_table):
    boss = bx_table.add(levels={"fighter": 1}, scores=dict.fromkeys(bx_table.rulebook.ruleset.attributes, 3))
    assert engage(bx_table, boss).loyalty == 4
    with pytest.raises(RuleError, match="at most 1 retainer"):
        engage(bx_table, boss)


def test_wages_are_previewed_paid_owed_made_good_and_undone(table):
    boss = osric(table, silver=38)
    jack, before = engage(table, boss), standing(table)
    week = preview([load_schedule(table.seat(), Character.objects.get(pk=boss.pk))], 14)
    assert (week.wages, [day for day, _ in week.warnings]) == (560, [9])
    roll(table, 14)
    assert (table.sheet(boss).purse, table.sheet(boss).tally.get(Kind.OWED, jack.key)) == (20, 200)
    undo_turn(seat=table.seat())
    assert standing(table) == before
    roll(table, 14)
    award_money(seat=table.seat(), character_id=boss.pk, copper=1000, reason="Luck")
    assert retainers.pay_what_is_owed(seat=table.seat(table.player), retainer_id=jack.pk) == 200
    assert not list(faults_in(table.campaign.pk))


def test_a_months_wage_comes_to_the_same_in_weeks_and_ends_with_service_or_life(table):
    boss = osric(table)
    jack, wat = engage(table, boss, Pay(400, "month")), engage(table, boss, Pay(10), name="Wat")
    for days in (7, 7, 7, 9):
        roll(table, days)
    assert table.sheet(boss).purse == 1200 - 400 - 300
    retainers.dismiss(seat=table.seat(table.player), retainer_id=jack.pk)
    change(table, wat.character, die)
    roll(table)
    assert (table.sheet(boss).purse, Character.objects.get(name="Jack").owner) == (500, None)


def test_a_turn_is_corrected_with_the_wages_that_it_had(table):
    boss = osric(table)
    jack, wat = engage(table, boss), engage(table, boss, name="Wat")
    book(table, boss, stop_attempts=1)
    roll(table, 7, *FAIL)
    retainers.change_terms(seat=table.seat(), retainer_id=jack.pk, terms=Pay(90), loyalty=7)
    change(table, wat.character, die)
    wrong = boss.rolls.get(kind="training")
    correct_roll(seat=table.seat(), roll_id=wrong.pk, throw=Throw((), 4), reason="Misread", dice=RandomDice(1))
    assert (table.sheet(boss).purse, table.sheet(boss).skill("stealth").level) == (1200 - 560, 4)


def test_the_adviser_and_the_forecast_count_wages(table):
    boss = osric(table, silver=200)
    agnes(table, fee=300)

    def chances():
        plan = load_schedule(table.seat(), Character.objects.get(pk=boss.pk)).plan
        return advise(plan, plan.orders[0]).chance, forecast(plan)[plan.orders[0].id].ever

    terms = best_plan_terms(table.sheet(boss), [Aim.named("skill:stealth:5")], 55, 2000, 0)
    book_orders(seat=table.seat(), character_ids=[boss.pk], terms=terms)
    book(table, boss, "skill:climb", stop_attempts=1)
    alone = chances()
    engage(table, boss)
    advised, forecasted = chances()
    assert alone[0] == pytest.approx(0.8658, abs=5e-5) and 0.5980 < advised < 0.85
    assert forecasted == pytest.approx(advised)


def test_a_retainer_follows_their_employers_player_and_a_hire_can_be_taken_back(table):
    boss, npc = osric(table), table.add("Wat", npc=True, hidden=True)
    hired = engage(table, boss, Pay(0, "day", Fraction(1, 2)), "Henchman", candidate=npc.pk)
    made = engage(table, boss)
    edit_character(seat=table.seat(), character_id=boss.pk, values={"owner": table.fellow}, version=None)
    assert Character.objects.values_list("owner", "hidden").get(pk=npc.pk) == (table.fellow.pk, False)
    for each in (hired, made):
        retainers.take_back_hire(seat=table.seat(), retainer_id=each.pk)
    assert list(Character.objects.filter(npc=True).values_list("owner", "hidden", "share")) == [(None, True, 1)]


@empress_only
def test_a_trained_animal_comes_and_goes_with_its_roll(table):
    handler = osric(table)
    book(table, handler, "activity:train_an_animal", stop_attempts=1, particulars=Particulars("Fang"))
    roll(table, 28, 1, 6, 6, 6)
    assert (Retainer.objects.get().loyalty, Retainer.objects.get().character.items.get().name) == (12, "Bite")
    assert "Loyalty" not in table.client(table.player).get(table.url("dice_log")).text

    def correct(kind, throw):
        wrong = handler.rolls.get(kind=kind, voided=False)
        correct_roll(seat=table.seat(), roll_id=wrong.pk, throw=throw, reason="Misread", dice=RandomDice(1))
        return list(Retainer.objects.values_list("character__name", "loyalty"))

    assert correct("loyalty", Throw((1, 1, 1), 4)) == [("Fang", 3)]
    assert correct("training", Throw((6,), 6)) == []
    assert correct("training", Throw((1,), 1)) == [("Fang", 3)]
    assert not list(faults_in(table.campaign.pk))
    undo_turn(seat=table.seat())
    assert list(Character.objects.all()) == [handler]


def test_a_quick_npc_of_every_class_and_one_with_an_ability_who_becomes_its_tutor(any_table):
    table, seat = any_table, any_table.seat()
    for path in table.rulebook.offered_paths:
        npc = quick_npc(seat=seat, dice=RandomDice(1), path=path.key, level=5)
        assert (table.sheet(npc).levels, npc.hidden) == ({path: 5}, True)
    npc = quick_npc(seat=seat, dice=RandomDice(1), ability="Web")
    assert "make a tutor" in table.client().get(table.url("party"), {"q": "Web"}).text
    form = table.client().get(table.url("new_tutor"), {"npc": npc.pk, "of": "Web"}).context["form"]
    assert (form.initial["name"], [goal.partition(":")[0] for goal in form.initial["teaches"]]) == (npc.name, ["spell"])


def test_one_hired_from_a_listing_keeps_its_figures(any_table):
    table, listing = any_table, listed(any_table)
    assert "candidate=" in table.client().post(table.url("hire_listing", listing) + "?hd=4").url
    sheet, book = table.sheet(Character.objects.get()), table.rulebook
    ogre = listing.monster.at(4, averages_of(book))
    assert (sheet.hit_points, sheet.combat["attack"].value) == (ogre.hp, in_play.attack_of(ogre, book))
    assert armour_figures(sheet, [])["armour_class"].value == in_play.defence_of(ogre, book).armour_class
    assert {key: save.value for key, save in sheet.saves.items()} == in_play.saves_of(ogre, book)


def test_xp_awarded_by_hand_gives_a_bx_retainer_a_full_share_and_loses_half_of_it(bx_table):
    boss = bx_table.add(levels={"fighter": 1})
    hand = engage(bx_table, boss, Pay(share=Fraction(1, 2))).character
    form = bx_table.client().get(bx_table.url("award_xp")).context["form"]
    shares = {name: form[name].value() for name in form.fields if name.startswith("share.")}
    page = bx_table.client().post(bx_table.url("award_xp"), {"xp": 400, "split": "total", **shares})
    # The employer's 200 has 5% added for Strength.
    assert {row["character"]: row["gain"] for row in page.context["rows"]} == {boss: "+210", hand: "+100"}
    assert "a retainer keeps 50% of the share" in page.text
