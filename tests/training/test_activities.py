"""Activities through the pages: booked, rolled, told, corrected and undone as training is."""

import csv
import io
import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from campaigns.models import Announcement, Secrecy, Webhook
from characters.models import Roll
from characters.services.house_rules import save_house_rules
from characters.services.recorder import Unconfirmed
from rules.basics.dice import ScriptedDice, Throw
from rules.basics.errors import RuleError
from rules.basics.money import SILVER
from rules.book.rulebook import ways_to_advance
from rules.character.facts import Kind
from rules.character.items import holding
from rules.downtime.particulars import Particulars
from tests.training.steps import DOCK_WORK, HTMX, book, empress_only, osric, planner_rows, roll, standing
from training.models import Order
from training.queries.activities import open_questions
from training.queries.history import attempts, luck
from training.services.corrections import correct_roll
from training.services.journal import save_entry
from training.services.rulings import answer_question
from training.services.turns import undo_turn
from whetstone.archive.export import export_campaign, export_character
from whetstone.archive.importing import import_campaign
from whetstone.discord.messages import message_for
from whetstone.verification import faults_in

DOCKS = "activity:house_dock_work"
HURT, STEADY, FIND = (1, 1, 2, 4), (3, 4, 5), (6, 6)
TOWER = {"goal": "activity:project", "name": "A tower, for Maud", "steps": 2, "cost": 10, "attribute": "intellect"}


def words(response):
    return " ".join(strip_tags(response.content.decode()).split()).replace("&#x27;", "'")


def docker(table, name="Osric Vane", **terms):
    if "house_dock_work" not in table.rulebook.activities:
        save_house_rules(seat=table.seat(), layer={"activities": [DOCK_WORK]})
    character = osric(table, name)
    book(table, character, DOCKS, **{"stop_attempts": 1, **terms})
    return character


def correct(table, wrong, *faces, then=(), **more):
    throw, dice = Throw(faces, sum(faces), typed=True), ScriptedDice(then)
    correct_roll(seat=table.seat(), roll_id=wrong.pk, throw=throw, reason="Misread", dice=dice, **more)


def test_a_player_sees_each_outcome_and_asks_in_one_press_in_every_game_and_way_to_advance(any_table):
    table = any_table
    save_house_rules(seat=table.seat(), layer={"activities": [DOCK_WORK]})
    character, client = (
        table.add(levels={next(iter(table.rulebook.paths)): 1}, owner=table.player),
        table.client(table.player),
    )
    coin = table.rulebook.money.main
    for way in ways_to_advance(table.rulebook.ruleset):
        table.set_options(advancement=way)
        offered = words(client.get(table.url("pick_goal", character)))
        assert f"28% Hurt: −1d2 hp, 1d6 days lost, the referee has a say 56% Steady work: +1d6 {coin} 17%" in offered
        assert "on average" in offered
        assert "Write a scroll" not in offered
        client.post(table.url("pick_goal", character), {"choice": "activity:carouse"})
        assert Order.objects.filter(goal="activity:carouse", state="requested").delete()[0] == 1


def test_keep_at_it_books_one_attempt_of_what_cannot_fail(table):
    save_house_rules(seat=table.seat(), layer={"activities": [{"name": "Fishing"}]})
    table.client().post(table.url("pick_goal", osric(table)), {"choice": "activity:house_fishing", "persist": "on"})
    assert Order.objects.get().stop_attempts == 1


@empress_only
@pytest.mark.parametrize(
    ("goal", "asked"),
    [("work", ["skill"]), ("carouse", []), ("project", ["name", "steps", "cost", "attribute"])],
)
def test_the_form_has_only_the_fields_that_the_activity_asks_for(table, goal, asked):
    address, client = table.url("new_order", osric(table)), table.client(table.player)
    form = client.get(address, {"goal": f"activity:{goal}"}).context["form"]
    assert form.asked == asked
    assert "stop_level" not in form.fields
    change = {"preview": "fields", "goal": f"activity:{goal}", "fields_for": "", "stop_attempts": 4}
    fields = client.post(address, change, headers=HTMX).content.decode()
    assert all(f'name="{name}"' in fields for name in asked)
    assert 'value="4"' in fields
    assert client.post(address, change | {"goal": "skill:climb"}, headers=HTMX).status_code == 204


@empress_only
def test_a_project_waits_for_the_referee_runs_until_done_and_can_be_taken_up_again(table):
    table.set_options(approve_requests=True)
    character, player = osric(table), table.client(table.player)
    preview = words(player.post(table.url("new_order", character), TOWER | {"preview": 1}))
    assert "28% No headway 44% Headway, with a complication 1 step, the referee has a say 28% Headway" in preview
    player.post(table.url("new_order", character), TOWER)
    order = Order.objects.get()
    assert (order.state, order.stop_attempts, order.stop_level) == ("requested", None, 2)
    table.client().post(table.url("approve_requests"), {"requests": f"{order.pk}:{order.version}"})
    turn = roll(table, 14, 1, 1, 6, 6)
    assert words(player.get(table.url("report", turn))).count("cost 10 sp") == 2
    player.post(table.url("act_on_order", order), {"action": "cancel"})
    for page in ("sheet", "training"):
        assert "A tower, for Maud 1 of 2 steps done Carry on" in words(player.get(table.url(page, character)))
    form = player.get(table.url("new_order", character), {"like_order": order.pk}).context["form"]
    assert [field.value() for field in form.particulars.fields] == ["A tower, for Maud", 2, "10 sp", "intellect"]
    table.client().post(table.url("new_order", character), TOWER)
    roll(table, 28, 6, 6)
    assert table.sheet(character).purse == 90 * SILVER
    assert "under way" not in words(player.get(table.url("training", character)))


@empress_only
def test_a_refused_project_keeps_what_was_typed(table):
    page = table.client().post(table.url("new_order", osric(table)), TOWER | {"attribute": "", "cost": "lots"})
    assert page.status_code == 422
    assert set(page.context["form"].errors) == {"attribute", "cost"}
    assert 'value="A tower, for Maud"' in page.content.decode()


def test_several_are_put_to_work_at_once_each_at_their_own_odds(table):
    ids = [osric(table).pk, osric(table, "Hob", skills={"stealth": 5}).pk]
    order = {"characters": ids, "goal": "activity:work", "skill": "stealth", "stop_attempts": 3}
    preview = words(table.client().post(table.url("book_many"), order | {"preview": 1}))
    assert "50% Skilled work" in preview
    assert "83% Skilled work" in preview
    table.client().post(table.url("book_many"), order)
    assert [each.particulars.skill for each in Order.objects.all()] == ["stealth", "stealth"]


def test_a_forecast_says_what_it_assumed_and_a_deadline_takes_activities(table):
    docker(table, stop_attempts=None, stop_on_success=True)
    deadline = save_entry(seat=table.seat(), day=8, title="The siege", secret=False, deadline=True)
    assert "assumes: Each attempt at Dock work brings its mean" in words(table.client().get(table.url("prospects")))
    assert "17%" in words(table.client().get(table.url("deadline", deadline)))


def test_the_report_log_news_and_discord_tell_outcome_effects_and_cost(table):
    docker(table)
    book(table, osric(table, "Hob"), "activity:work", stop_attempts=1)
    book(table, osric(table, "Wren"), "activity:gather_rumours", stop_attempts=1)
    turn, player = roll(table, 7, 1, 1, 3, *(2, *FIND)), table.client(table.player)
    report = words(player.get(table.url("report", turn)))
    assert "2 attempts, 1 successful, and 1 other activity. 15 sp paid. 14 sp earned." in report
    assert "cost 15 sp" in report
    assert "✓ A find +10 sp; Gained Brandy" in report
    assert "Plain work +4 sp Money, 1d6: 4 sp" in report
    assert "✗ Plain work" not in report
    assert "Hob, Work: Plain work: +4 sp" in words(player.get(table.url("planner")))
    assert [each.who for each in player.get(table.url("log"), {"goal": DOCKS}).context["rolls"]] == ["Osric Vane"]
    rows = csv.DictReader(io.StringIO(b"".join(player.get(table.url("log_csv"))).decode("utf-8-sig")))
    results = {row["Character"]: (row["Result"], row["Fee (sp)"]) for row in rows}
    assert results == {"Wren": ("failure", "15"), "Hob": ("", "0"), "Osric Vane": ("success", "0")}
    assert {each.name for each in luck(attempts(table.seat()))} == {"Osric Vane", "Wren"}
    table.campaign.refresh_from_db()
    digest = message_for(Announcement(webhook=Webhook(campaign=table.campaign), turn=turn))["embeds"][0]
    assert "• **Hob**: Work. Plain work: +4 sp" in digest["description"].replace("\\", "")


def test_table_dice_are_asked_for_a_round_at_a_time(table):
    character, client = docker(table), table.client()
    for label, typed in (("Dock work", "1 1"), ("Dock work: hit points", "2"), ("Dock work: days lost", "4")):
        form = client.get(table.url("table_dice")).context["form"]
        [(_, ask, field)] = form.lines
        assert ask.label == label
        client.post(table.url("table_dice"), form.initial | {field.name: typed})
    sheet = table.sheet(character)
    assert (sheet.day, sheet.wounds, sheet.tally.get(Kind.DAYS_LOST)) == (7, 2, 4)


def test_table_dice_show_a_save_as_one_to_reach(table):
    book(table, osric(table), "activity:carouse", stop_attempts=1)
    assert "1d20 ≥" in words(table.client().get(table.url("table_dice")))


def test_an_outcome_and_an_amount_are_corrected_and_the_turn_is_undone_whole(table):
    character = docker(table)
    before = standing(table)
    roll(table, 7, *STEADY)
    correct(table, Roll.objects.get(kind="amount"), 2)
    assert table.sheet(character).purse == 122 * SILVER
    line = Roll.objects.get(kind="training", voided=False)
    assert line.effects == "+2 sp"
    correct(table, line, *FIND)
    assert (table.sheet(character).purse, holding(table.sheet(character), "Brandy")) == (130 * SILVER, 1)
    assert not list(faults_in(table.campaign.pk))
    undo_turn(seat=table.seat())
    assert standing(table) == before


def test_a_line_without_dice_cannot_be_corrected(table):
    book(table, osric(table), "activity:work", stop_attempts=1)
    roll(table)
    with pytest.raises(RuleError, match="no dice of its own"):
        correct(table, Roll.objects.get(kind="training"), 1)


def test_days_lost_hold_up_the_queue_until_the_referee_forgives_them(table):
    character = docker(table, stop_attempts=2)
    roll(table, 7, *HURT)
    forgive = table.url("forgive_days", character)
    for user, linked in ((table.referee, True), (table.player, False)):
        first = planner_rows(table, user)[0].cells[0]
        assert (first.title, first.days, first.href == forgive) == ("Days lost", 4, linked)
    assert [each.free_from for each in table.client().get(table.url("journal")).context["board"]] == [11]
    assert [table.client().post(forgive).status_code for _ in range(2)] == [302, 409]
    assert planner_rows(table)[0].cells[0].title == "Dock work"
    with pytest.raises(Unconfirmed, match="4 lost days forgiven"):
        undo_turn(seat=table.seat())


@pytest.mark.parametrize(
    ("secrecy", "told"), [(Secrecy.PUBLIC, 2), (Secrecy.PRIVATE, 1), (Secrecy.SECRET, 0)], ids=Secrecy.names
)
def test_a_question_waits_on_the_planner_and_its_answer_is_as_secret_as_the_order(table, secrecy, told):
    character = docker(table, secrecy=secrecy)
    roll(table, 7, *HURT)
    referee, player = table.client(), table.client(table.player)
    assert "Who dropped the crate?" in words(referee.get(table.url("planner")))
    assert "crate" not in words(player.get(table.url("planner")))
    address = table.url("answer_question", open_questions(table.seat()).get())
    assert [referee.post(address, {"answer": "A rival did"}).status_code for _ in range(2)] == [302, 409]
    assert "crate" not in words(referee.get(table.url("planner")))
    assert ("Osric Vane: A rival did (Dock work)" in words(player.get(table.url("planner")))) == bool(told)
    seats = table.seat(table.player), table.seat(table.fellow)
    assert sum(character.facts.filter(seat.may_see(), note="A rival did").count() for seat in seats) == told


def test_undo_and_correction_ask_before_taking_an_answer_back(table):
    docker(table)
    roll(table, 7, *HURT)
    answer_question(seat=table.seat(), question_id=open_questions(table.seat()).get().pk, answer="")
    correct(table, Roll.objects.get(subject__endswith="days_lost"), 1)
    assert not open_questions(table.seat())
    line = Roll.objects.get(kind="training", voided=False)
    for act in (lambda: undo_turn(seat=table.seat()), lambda: correct(table, line, *FIND)):
        with pytest.raises(Unconfirmed, match="Nothing comes of it"):
            act()
    correct(table, line, *FIND, void_dependents=True)
    correct(table, Roll.objects.get(kind="training", voided=False), 1, 1)
    assert open_questions(table.seat()).count() == 1
    assert not list(faults_in(table.campaign.pk))


def test_queries_stay_level_as_activities_and_questions_grow(table, unbatched):
    def queries(names):
        for name in names:
            docker(table, name, stop_attempts=2)
        turn, client, counts = roll(table, 7, *[1] * 40), table.client(), []
        for address in (table.url("planner"), table.url("report", turn), table.url("log")):
            with CaptureQueriesContext(connection) as made:
                client.get(address)
            counts.append(len(made))
        return counts

    assert queries("AB") == queries("CDEFG")


def test_an_activity_that_was_used_is_retired_and_not_lost(table):
    character = docker(table, stop_attempts=3)
    roll(table, 7, *STEADY)
    save_house_rules(seat=table.seat(), layer={})
    assert table.rulebook.activities["house_dock_work"].retired
    assert "Dock work…" not in words(table.client().get(table.url("pick_goal", character)))
    roll(table)
    assert Order.objects.get().reason == "Dock work is no longer in use."
    assert "Steady work" in words(table.client().get(table.url("log"), {"goal": DOCKS}))


def test_a_skill_that_only_an_activity_or_its_order_names_is_kept(table):
    sailing, rowing = ({"name": name, "like": "Stealth"} for name in ("Sailing", "Rowing"))
    outcomes = [{"when": result, "text": result} for result in ("success", "failure")]
    ferrying = {"name": "Ferrying", "skill": "Rowing", "outcomes": outcomes}
    save_house_rules(seat=table.seat(), layer={"skills": [sailing, rowing], "activities": [ferrying]})
    character = osric(table)
    book(table, character, "activity:work", particulars=Particulars(skill="house_sailing"))
    book(table, character, "activity:house_ferrying")
    save_house_rules(seat=table.seat(), layer={})
    assert all(table.rulebook.skills[key].retired for key in ("house_sailing", "house_rowing"))


@empress_only
def test_a_campaign_moves_with_its_projects_and_questions_and_a_player_s_file_has_no_question(table):
    character = docker(table)
    book(table, character, "activity:project", particulars=Particulars("Tower", steps=3), attribute="intellect")
    roll(table, 7, *HURT)
    whole, own = io.BytesIO(), io.BytesIO()
    export_campaign(table.campaign.pk, whole)
    copy = import_campaign(user=table.stranger, file=io.BytesIO(whole.getvalue()))
    assert Order.objects.filter(character__campaign=copy).last().particulars == Particulars("Tower", steps=3)
    assert "Who dropped the crate?" in words(table.client(table.stranger).get(f"/c/{copy.pk}/planner"))
    assert not list(faults_in(copy.pk))
    export_character(table.seat(table.player), character.pk, own)
    assert not any("question" in row for row in json.loads(own.getvalue())["tables"]["facts"]["rows"])
