import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from campaigns.models import Secrecy
from campaigns.services.accounts import issue_token
from characters.models import Roll
from rules.basics.dice import RandomDice, Throw
from tests.training.steps import FAIL, HTMX, agnes, book, empress_only, osric, roll, standing, stealth
from training.models import Order
from training.queries.turns import dice_needed
from training.services.corrections import correct_roll
from training.services.journal import save_entry
from training.services.turns import enter_table_dice, undo_turn
from training.services.tutors import save_tutor
from whetstone.archive.export import export_campaign
from whetstone.archive.importing import import_campaign
from whetstone.verification.turns import turn_faults

pytestmark = empress_only


@pytest.fixture
def pupil(table):
    agnes(table, fee=300)
    return osric(table, silver=200)


def question(table, days=56, **more):
    last_day = table.seat().campaign.calendar.full(days - 1)
    return {"last_day": last_day, "budget": "200", "aim": ["skill:stealth:5"], **more}


def ask(table, character, user=None, headers=None, **more):
    return table.client(user).get(table.url("adviser", character.pk), question(table, **more), headers=headers)


def book_plan(table, character, user=None, **more):
    response = table.client(user).post(table.url("adviser", character.pk), question(table, **more))
    assert response.status_code == 302, response.context["form"].errors
    return Order.objects.latest("pk")


def progress(order):
    order.refresh_from_db()
    return order.progress


def test_a_player_asks_and_gets_the_figures_that_the_order_then_has(table, pupil):
    assert "Ask the adviser" in table.client(table.player).get(table.url("training", pupil.pk)).text
    page = ask(table, pupil, table.player)
    assert all(text in page.text for text in ("86.58%", "With one more week", "With 30 sp more", "Ask for this plan"))
    order = book_plan(table, pupil, table.player)
    assert order.state == "requested"
    table.client().post(table.url("approve_requests"), {"requests": f"{order.pk}:{order.version}"})
    entry = save_entry(seat=table.seat(), day=56, title="The heist", text="", secret=False, deadline=True)
    [prospect] = table.client().get(table.url("order", order.pk)).context["chart"].prospects
    advice = page.context["answer"].advice
    assert (prospect.forecast.ever, prospect.forecast.mean_fees) == pytest.approx((advice.chance, advice.mean_cost))
    assert "87%" in table.client().get(table.url("deadline", entry.pk)).text
    for address in (table.url("prospects"), table.url("training", pupil.pk), table.url("sheet", pupil.pk)):
        assert "Best plan for Stealth 5" in table.client().get(address).text
    assert "Stealth → 4" in table.client().get(table.url("roll_turn")).text


def test_a_poor_chance_names_the_npcs_that_the_asker_may_see(table, pupil):
    table.add("Quiet Nan", skills={"stealth": 5}, npc=True)
    table.add("The Shade", skills={"stealth": 6}, npc=True, hidden=True)
    table.add("Clumsy Hob", skills={"stealth": 4}, npc=True)
    for user, names in ((table.player, ["Quiet Nan"]), (table.referee, ["Quiet Nan", "The Shade"])):
        [(aim, npcs)] = ask(table, pupil, user, days=14).context["answer"].stand_ins
        assert (aim, [npc.name for npc in npcs]) == ("Stealth 5", names)
    assert "Quiet Nan" not in ask(table, pupil).text


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"aim": [""]}, "Choose a level or a spell"),
        ({"aim": ["skill:warp_drive:3"]}, "is not a class, skill or spell"),
        ({"aim": ["<b>"]}, "&lt;b&gt;” is no level or spell"),
        ({"aim": ["skill:stealth:9"]}, "Stealth has no level 9"),
        ({"aim": ["skill:stealth:2"]}, "has Stealth 2 already"),
        ({"aim": ["activity:carouse"]}, "is neither"),
        ({"last_day": ""}, "Name the last day"),
        ({"days": -3}, "has passed"),
        ({"days": 5000}, "at most 3,660 days"),
        ({"days": 7}, "takes 14 days, with 7 left"),
        ({"budget": "-5"}, "cannot be negative"),
        ({"days": 3600, "aim": ["skill:stealth:6", "skill:climb:6", "skill:search:6"]}, "a nearer date"),
    ],
)
def test_what_cannot_be_planned_says_why_and_is_not_booked(table, pupil, more, cause):
    page = ask(table, pupil, **more)
    assert cause in page.text and "Book this plan" not in page.text
    refused = table.client().post(table.url("adviser", pupil.pk), question(table, **more))
    assert refused.status_code == 422 and not Order.objects.exists()


def test_a_full_list_gains_a_blank_one(table, pupil):
    live = HTMX | {"HX-Target": "advice"}
    assert "<select" in ask(table, pupil, headers=live).text
    assert "<select" not in ask(table, pupil, headers=live, aim=["skill:stealth:5", ""]).text


def test_it_goes_behind_the_queue_unless_told_and_never_counts_a_hidden_order_for_a_player(table, pupil):
    book(table, pupil, "skill:climb", stop_attempts=3, secrecy=Secrecy.SECRET)
    assert "86.58%" in ask(table, pupil, table.player).text
    behind = ask(table, pupil).context["answer"]
    assert behind.waits_for == 1 and behind.advice.chance < 0.8 < behind.advice.ahead_of_queue
    assert ask(table, pupil, now="on").context["answer"].holds_up == 1
    order = book_plan(table, pupil, now="on")
    assert Order.objects.order_by("position").first() == order


def test_a_secret_plan_stays_secret(table, pupil):
    book_plan(table, pupil, secrecy=Secrecy.SECRET)
    roll(table, 70)
    for address in (table.url("planner"), table.url("training", pupil.pk), table.url("log")):
        text = table.client(table.player).get(address).text
        assert "Best plan for" not in text and "4d6 ≤ 1" not in text.partition("What can be trained")[0]


def test_it_keeps_its_spending_and_its_attempt_across_turns_and_undo(table, pupil):
    order = book_plan(table, pupil, days=21)
    roll(table, 3)
    before, begun = standing(table), progress(order)
    assert (begun.spent, begun.choice.aids[0].name) == (300, "Mother Agnes")
    roll(table, 7, *[1] * 4)
    assert (stealth(table, pupil), progress(order).spent, table.sheet(pupil).purse) == (4, 600, 1400)
    undo_turn(seat=table.seat())
    assert (standing(table), progress(order)) == (before, begun)
    assert not list(turn_faults(table.seat().campaign))


def test_table_dice_and_a_correction_change_what_it_does_next(table, pupil):
    order = book_plan(table, pupil, days=14)
    [(_, due)] = dice_needed(table.seat(), 10)
    throws = {due.slot: Throw(FAIL, 24, True)}
    enter_table_dice(seat=table.seat(), from_day=0, days=10, throws=throws, dice=RandomDice(seed=1))
    assert (progress(order).spent, order.state) == (300, "done")
    wrong = Roll.objects.get(kind="training")
    correct_roll(
        seat=table.seat(), roll_id=wrong.pk, throw=Throw((), 9, True), reason="Misread", dice=RandomDice(seed=1)
    )
    assert (progress(order).spent, order.days_done, order.state, stealth(table, pupil)) == (600, 3, "active", 4)
    assert not list(turn_faults(table.seat().campaign))


def test_it_follows_the_tutors_as_they_change_but_finishes_what_is_paid_for(table, pupil):
    order, tutor = book_plan(table, pupil, days=28), table.campaign.tutors.get()
    roll(table, 3)
    save_tutor(seat=table.seat(), tutor_id=tutor.pk, retired=True)
    agnes(table, name="Brother Luke", bonus=3, fee=100)
    roll(table, 11, *FAIL, *FAIL)
    assert [each.target for each in Roll.objects.filter(kind="training").order_by("pk")] == [15, 16]
    assert progress(order).spent == 400 and not list(turn_faults(table.seat().campaign))
    table.campaign.tutors.update(fee=1)
    assert "tutors are not the campaign's" in " ".join(turn_faults(table.seat().campaign))


def test_a_players_change_waits_and_then_keeps_what_was_spent(table, pupil):
    order = book_plan(table, pupil, days=21)
    roll(table, 3)
    address = table.url("edit_order", order.pk)
    form = table.client(table.player).get(address).context["form"]
    assert form.is_valid() and form.chosen == ["skill:stealth:5"]
    changed = question(table, days=70, budget="90", version=order.version)
    assert table.client(table.player).post(address, changed).status_code == 302
    request = order.amendments.get()
    assert "with at most 90 sp" in table.client().get(table.url("planner")).text
    table.client().post(table.url("approve_requests"), {"requests": f"{request.pk}:{request.version}"})
    assert (progress(order).spent, order.days_done, order.budget, order.last_day) == (300, 3, 900, 69)
    assert table.client().post(address, changed).status_code == 409
    other = question(table, aim=["skill:stealth:4"], version=order.version)
    assert table.client().post(address, other).status_code == 302
    assert [(each.aim_names, each.spent) for each in Order.objects.filter(state="active")] == [(["skill:stealth:4"], 0)]


def test_it_travels_in_an_export(table, pupil):
    order, file = book_plan(table, pupil, days=21), io.BytesIO()
    roll(table, 3), roll(table, 2)
    export_campaign(table.campaign.pk, file)
    file.seek(0)
    copy = import_campaign(user=table.referee, file=file)
    order.refresh_from_db()
    assert Order.objects.get(character__campaign=copy).as_planned()[1:] == order.as_planned()[1:]
    assert not list(turn_faults(copy))


def test_the_api_asks_and_books(table, pupil):
    client, referee = (
        Client(headers={"Authorization": f"Bearer {issue_token(user=user, name='Bot')}"})
        for user in (table.player, table.referee)
    )
    base = f"/api/v1/campaigns/{table.campaign.pk}/characters/{pupil.pk}"
    asked = {"aims": ["skill:stealth:5"], "last_day": 55}
    found = client.get(f"{base}/best-plan", asked).json()
    assert (round(found["chance"], 4), found["first"]["goal"]) == (0.8658, "skill:stealth")
    assert client.get(f"{base}/best-plan", asked | {"aims": ["stealth"]}).status_code == 422
    booked = referee.post(f"{base}/best-plan", asked, content_type="application/json").json()
    assert (booked["aims"], booked["budget"], booked["state"]) == (["skill:stealth:5"], 2000, "active")
    assert client.get(f"{base}/forecasts").json()[0]["by_week"][7] == pytest.approx(found["chance"])


def odds(*arguments):
    return call_command("odds", *" ".join(arguments).split(), stdout=io.StringIO())


def test_the_odds_command_gives_the_same_figure(table):
    def best(*arguments):
        return round(json.loads(odds(*arguments, "--json"))["best_chance"], 4)

    worked = "13 --from 3 --to 5 --weeks 8 --purse 200"
    assert [best(worked), best(worked, "--tutor 2:30"), best(worked, "--tutor 2:30 --tutor +4:80")] == [
        0.598,
        0.8658,
        0.8851,
    ]
    assert "Best plan: 86.58%" in odds(worked, "--tutor 2:30")
    only_tutored = "3 --from 3 --to 4 --purse 60 --tutor 9:30"
    assert best(only_tutored) == round(1 - (1 - 435 / 1296) ** 2, 4)
    assert "Without a tutor, the chance is 0" in odds(only_tutored)
    for bad, cause in (("--tutor 2", "such as 2:30"), ("--tutor 2:30", "needs --purse"), ("--purse=-1", "negative")):
        with pytest.raises(CommandError, match=cause):
            odds("13 --from 3 --to 5", bad)
