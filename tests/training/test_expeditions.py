import pytest

from bestiary.services import fighting, preparing, rounds
from campaigns.models import Announcement, Webhook
from characters.queries.holders import party_holder
from characters.services import trade
from characters.services.levels import spend_points
from rules.basics.dice import RandomDice, parse_expression
from rules.basics.errors import RuleError
from rules.character.facts import Kind
from rules.character.health import wound
from tests.hostile.reading import Page
from tests.training.steps import FAIL, PASS, agnes, book, change, osric, roll, send_away, standing, stealth
from training.models import Expedition
from training.services import loot
from training.services.absences import change_absence, end_absence
from training.services.orders import cancel_order
from whetstone.discord.messages import message_for
from whetstone.verification import faults_in


class Outing:
    """An expedition, and its forms as a browser would send them."""

    def __init__(self, table, party, first_day=0, days=12, title="The Abbey"):
        last_day = days and first_day + days - 1
        self.table, self.expedition = table, send_away(table, party, first_day, last_day, title=title)[0].expedition

    def find(self, name, **more):
        return loot.save_loot(seat=self.table.seat(), expedition_id=self.expedition.pk, name=name, **more)

    def form(self, route="homecoming"):
        address = f"{self.table.url(route)}?expedition={self.expedition.pk}"
        forms = Page(self.table.client().get(address).text, hurried=False).forms
        return address, next(form.values for form in forms if {"seen_day", "revision"} & form.values.keys())

    def send(self, members=None, route="homecoming", **fields):
        address, values = self.form(route)
        for character, given in (members or {}).items():
            values |= {f"{character.pk}-{name}": value for name, value in given.items()}
        return self.table.client().post(address, values | fields | {"press_key": ""})

    def settle(self, members=None, **fields):
        response = self.send(members, **fields)
        assert response.status_code == 302, response.text.partition("<main")[2][:3000]
        assert not list(faults_in(self.table.campaign.pk))

    def take_back(self, **fields):
        self.settle(route="take_back_homecoming", **fields)

    def report(self, user=None):
        return self.table.client(user).get(self.expedition.get_absolute_url())


def fight(table, block, count, killed):
    seat, dice = table.seat(), RandomDice(1)
    table.client().post(table.url("paste_listings"), paste(table, block))
    encounter = preparing.prepare_encounter(seat=seat, name="The crypt", dice=dice)
    press = {"seat": seat, "encounter_id": encounter.pk, "dice": dice}
    preparing.add_creatures(
        listing_id=table.campaign.listings.latest("pk").pk, count=parse_expression(str(count)), hd=None, **press
    )
    rounds.start_fight(**press)
    foes = encounter.combatants.filter(character=None).order_by("number")[:killed]
    fighting.wound(amounts={each.number: (parse_expression("99"), False) for each in foes}, **press)


def paste(table, block):
    preview = table.client().post(table.url("paste_listings"), {"text": block})
    [form] = [form for form in Page(preview.text).forms if form.method == "POST" and "text" in form.values][-1:]
    return form.values | {"save": "1", "press_key": ""}


GHOUL = "Ghoul: AC 6 [13], HD 2* (9hp), Att 1 x bite (1d3), THAC0 18 [+1], MV 90, ML 9"


def test_loot_and_fights_are_shared_out_reported_and_taken_back_whole(lotfp_table):
    table = lotfp_table
    maud, hob, lost = (osric(table, name) for name in ("Maud", "Hob", "Lost"))
    outing = Outing(table, [maud, hob, lost])
    outing.find("1,000 sp and 2 gp")
    gem, sword = outing.find("2 rubies", worth=1000), outing.find("Old sword", true_nature="Sword +1")
    outing.find("Chain")
    fight(table, GHOUL, 3, killed=2)
    before = standing(table)
    decided = {"fund_percent": 10, f"loot-{sword.pk}": maud.pk, f"loot-{gem.pk}": "sell"}
    outing.settle({lost: {"died": "on", "heir": hob.pk}, maud: {"hit_points": 2}}, **decided)
    # 1,300 sp, of which 130 are the fund's. XP: 1,300, and 2 ghouls as of 3 HD at 50.
    assert [(table.sheet(each).purse, table.sheet(each).xp) for each in (maud, hob, lost)] == [
        (7050, 700),
        (8250, 700),
        (0, 0),
    ]
    fund = party_holder(table.campaign)
    assert (table.sheet(fund).purse, fund.items.get().armour, maud.items.get().true_nature) == (
        1300,
        "chain",
        "Sword +1",
    )
    told = outing.report(table.player).context["markdown"]
    assert "**Lost**: died; their things go to Hob" in told and "6 → 2 hp" in told and "100 for monsters" in told
    assert "Lost is back" not in table.client().get(table.url("report", table.campaign.turns.get())).text
    assert "Sword +1" not in outing.report(table.player).text

    outing.take_back()
    assert standing(table) == before and not maud.items.exists()
    again = outing.form()[1]
    wanted = {"fund_percent": "10", f"loot-{sword.pk}": str(maud.pk), f"{lost.pk}-heir": str(hob.pk)}
    assert again.items() >= (wanted | {f"{maud.pk}-hit_points": "2", f"{lost.pk}-died": "on"}).items()
    outing.settle()
    second = Outing(table, [maud], 12, title="Back again")
    assert second.report().context["foes"] == []


def test_a_valuable_that_is_kept_gives_its_xp_once(table):
    maud = osric(table)
    outing = Outing(table, [maud])
    outing.settle(**{f"loot-{outing.find('Ruby', worth=5000).pk}": maud.pk})
    trade.sell(seat=table.seat(table.player), seller=maud.pk, items={maud.items.get().pk: 1})
    assert (table.sheet(maud).xp, table.sheet(maud).purse) == (500, 6200)


@pytest.mark.parametrize(
    ("typed", "worth"), [("300", 3000), ("3 GP, 20 sp", 1700), ("40 gold pieces", 20_000), ("Gold ring", None)]
)
def test_coin_is_told_from_things(table, typed, worth):
    assert Outing(table, [osric(table)]).find(typed).worth == worth


def test_a_thing_with_its_price_in_its_name_is_refused(table):
    with pytest.raises(RuleError, match="put its price under Worth"):
        Outing(table, [osric(table)]).find("Ruby (500 gp)")


def test_a_mistyped_figure_is_named_in_the_preview(table):
    maud = osric(table)
    outing = Outing(table, [maud])
    assert "Other coin: “12 gq” is not a sum" in outing.send(treasure="12 gq", preview=1).text
    assert "Osric Vane: Hit points run from" in outing.send({maud: {"hit_points": 99}}, preview=1).text
    assert "Fill in Expedition and Days to see" in outing.send(title="", days="", preview=1).text


def test_without_moving_the_clock_all_is_dated_their_return_and_the_coin_waits(table):
    maud, lost, home = (osric(table, name) for name in ("Maud", "Lost", "Home"))
    Outing(table, [maud, lost]).settle({lost: {"died": "on"}}, treasure="100", move_clock="")
    assert (standing(table)[0], maud.facts.latest("pk").day, lost.facts.get(kind=Kind.DEATH).day) == (0, 12, 12)
    with pytest.raises(RuleError, match="100 sp is still on its way home"):
        trade.give(seat=table.seat(), giver=maud.pk, taker=home.pk, copper=1201)
    roll(table, 12)
    trade.give(seat=table.seat(), giver=maud.pk, taker=home.pk, copper=2200)


def test_someone_unticked_stays_home_and_gets_their_days_back(table):
    maud, stayed = osric(table, "Maud"), osric(table, "Stayed")
    book(table, stayed, stop_attempts=2)
    outing = Outing(table, [maud, stayed], days=14)
    roll(table, 7)
    assert "Stayed was counted as away, and has lost 7 days" in outing.send({stayed: {"went": []}}, preview=1).text
    outing.settle({stayed: {"went": []}})
    assert (list(stayed.rolls.order_by("day").values_list("day", flat=True)), stayed.absences.count()) == ([6, 13], 0)


def test_settled_late_they_heal_and_train_from_their_return_and_nobody_else_changes(table):
    table.set_options(living_cost=10)
    maud, home, idle = (osric(table, name) for name in ("Maud", "Home", "Idle"))
    book(table, maud, stop_attempts=1)
    book(table, home, stop_level=6, tutor=agnes(table, fee=100))
    outing = Outing(table, [maud], days=None)
    for _ in range(3):
        roll(table)
    book(table, idle, stop_attempts=1)
    late = table.add("Newcomer", silver=5)
    change(table, idle, wound, 4)

    def others():
        dice = list(home.rolls.filter(voided=False).order_by("day").values_list("day", "faces"))
        return dice, [table.sheet(each).tally.totals for each in (home, idle, late)]

    before = others()
    outing.settle({maud: {"hit_points": 1}}, days=12)
    assert (others(), standing(table)[0]) == (before, 21)
    assert (maud.rolls.get(kind="training").day, table.sheet(maud).hit_points) == (18, 6)
    assert maud.facts.get(reason="Wounds from The Abbey").day == 12

    outing.take_back()
    assert (others(), standing(table)[0], table.sheet(maud).wounds) == (before, 21, 0)


def test_the_dead_keep_no_later_gain_and_days_that_were_trained_are_given_up(table):
    lost, maud = osric(table, "Lost"), osric(table, "Maud")
    for each in (lost, maud):
        book(table, each, stop_attempts=1)
    outing = Outing(table, [lost, maud], days=7)
    roll(table, 14, *PASS, *PASS)
    assert "Maud has spent 3 days of it at home" in outing.send(days=10, preview=1).text
    outing.settle({lost: {"died": "on"}}, days=10)
    assert (stealth(table, lost), stealth(table, maud), maud.orders.get().days_done) == (3, 3, 4)


def test_a_cancelled_order_and_what_rests_on_a_gain_come_through_a_replay(table):
    table.set_options(advancement="levels", level_days=7)
    maud, home = osric(table, "Maud"), osric(table, "Home", flat_hit_points=True)
    order = book(table, home, "class:specialist", stop_level=9)
    outing = Outing(table, [maud], days=3)
    roll(table, 7, 1, 1)
    spend_points(seat=table.seat(), character_id=home.pk, skills={"climb": 1}, saves={})
    cancel_order(seat=table.seat(), order_id=order.pk)
    before = table.sheet(home).tally.totals
    outing.settle({maud: {"hit_points": 1}})
    assert (table.sheet(home).tally.totals, table.sheet(maud).hit_points) == (before, 5)


def test_the_referee_is_asked_if_a_replay_would_change_someone_else(table):
    maud, _ = osric(table, "Maud"), osric(table, "Home")
    outing = Outing(table, [maud], days=3)
    roll(table)
    table.set_options(living_cost=10)
    before, asked = standing(table), outing.send({maud: {"hit_points": 1}})
    assert (asked.status_code, standing(table)) == (409, before) and "as they did for Home" in asked.text
    outing.settle({maud: {"hit_points": 1}}, agreed=asked.context["question"].answer)


def test_days_that_are_given_back_do_not_heal_what_was_healed_since(table):
    maud, stayed = osric(table, "Maud"), osric(table, "Stayed")
    change(table, stayed, wound, 4)
    outing = Outing(table, [maud, stayed], days=7)
    roll(table)
    change(table, stayed, wound, -3)
    outing.settle({stayed: {"went": []}})
    assert table.sheet(stayed).tally.get(Kind.WOUNDS) == 0


def test_late_with_nothing_to_mend_rolls_nothing_again(table):
    outing = Outing(table, [osric(table)], days=3)
    turn = roll(table)
    outing.settle(treasure="10")
    assert list(table.campaign.turns.filter(voided=False)) == [turn]


def test_a_field_roll_takes_table_dice_is_corrected_and_goes_with_its_return(table):
    maud = osric(table)
    outing = Outing(table, [maud], days=21)
    outing.settle({maud: {"field_goal": "skill:stealth", "field_dice": " ".join(map(str, FAIL))}})
    wrong = maud.rolls.get()
    assert (wrong.typed, stealth(table, maud)) == (True, 3) and "Correct the dice" in outing.report().text
    table.client().post(table.url("correct_roll", wrong), {"throw": "1 2 3 4", "reason": "Misread"})
    assert stealth(table, maud) == 4 and "(1 2 3 4) 10 ≤ 13" in outing.report().context["markdown"].replace("\\", "")
    outing.take_back()
    assert (stealth(table, maud), outing.form()[1][f"{maud.pk}-field_dice"]) == (3, "1 2 3 4")


def test_when_all_are_lost_nothing_comes_home(table):
    maud = osric(table)
    outing = Outing(table, [maud])
    outing.find("500"), outing.find("Rope")
    outing.settle({maud: {"died": "on"}}, fund_percent=50)
    assert (table.sheet(maud).purse, party_holder(table.campaign).pk) == (1200, None)


def test_it_follows_its_members_days_and_stays_on_the_planner_until_it_is_settled(table):
    maud, hob = osric(table, "Maud"), osric(table, "Hob")
    outing = Outing(table, [maud, hob], 3, days=2)
    first = maud.absences.get()
    change_absence(seat=table.seat(), absence_id=first.pk, title="The Crypt", first_day=2, last_day=3, together=True)
    assert list(Expedition.objects.values_list("title", "first_day")) == [("The Crypt", 2)]
    change_absence(seat=table.seat(), absence_id=first.pk, title="Alone", first_day=2, last_day=3)
    assert Expedition.objects.count() == 2
    end_absence(seat=table.seat(), absence_id=first.pk)
    roll(table, 70)
    assert Expedition.objects.count() == 1 and "still to be settled" in table.client().get(table.url("planner")).text
    outing.settle()
    assert "still to be settled" not in table.client().get(table.url("planner")).text


def test_discord_is_told_the_report_without_secrets_or_pings(table):
    maud, spy = osric(table, "@everyone"), osric(table, "Spy", hidden=True)
    outing = Outing(table, [maud, spy])
    outing.find("Old sword", true_nature="Sword +1")
    outing.settle({maud: {"hit_points": 3}}, treasure="100")
    news = Announcement(webhook=Webhook(campaign=table.seat().campaign), expedition_id=outing.expedition.pk)
    told = message_for(news)["embeds"][0]["description"]
    assert "50 sp" in told and "Old sword" in told and "\\@everyone" in told
    assert "Spy" not in told and "+1" not in told
