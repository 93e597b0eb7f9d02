import pytest

from rules.basics.errors import RuleError
from rules.character.facts import Kind
from rules.character.health import wound
from tests.training.steps import PASS, book, change, come_back, empress_only, osric, roll, send_away, standing
from training.models import Absence
from training.services.absences import change_absence, end_absence


def test_a_clash_is_refused_by_name_and_books_nobody(table):
    away, free = osric(table), osric(table, "Hob")
    send_away(table, [away], 100, 120)
    with pytest.raises(RuleError, match="Osric Vane is booked for The Abbey from 10 July 1632 until 30 July 1632"):
        send_away(table, [free, away], 110, 130, title="The Tower")
    assert not free.absences.exists()
    send_away(table, [away], 121, None)
    with pytest.raises(RuleError, match="no end set"):
        send_away(table, [away], 500, 501, "rest")


def test_a_player_books_rest_but_no_adventure_and_no_day_that_is_spent(table):
    character, client = osric(table), table.client(table.player)
    asked = {"characters": [character.pk], "first_day": "8 April", "days": 3}
    assert client.post(table.url("new_absence"), asked | {"kind": "adventure"}).status_code == 422
    client.post(table.url("new_absence"), asked | {"kind": "rest"})
    assert list(Absence.objects.values_list("title", "first_day", "last_day")) == [("Rest", 7, 9)]
    roll(table)
    with pytest.raises(RuleError, match="have been spent"):
        send_away(table, [character], 3, 4)


def test_an_expedition_is_changed_and_ended_for_all_who_are_on_it(table):
    first, _ = send_away(table, [osric(table), osric(table, "Hob")], 0, None)
    changed = {"title": "The Crypt", "first_day": "1 April 1632", "days": 20, "together": "on", "version": 0}
    table.client().post(table.url("absence", first), changed)
    assert set(Absence.objects.values_list("title", "last_day")) == {("The Crypt", 19)}
    roll(table)
    table.client().post(table.url("end_absence", first), {"together": "on"})
    assert set(Absence.objects.values_list("last_day", flat=True)) == {6}


@empress_only
def test_one_form_settles_an_expedition_while_the_others_train(table):
    table.set_options(saves="field")
    thief, retainer, fallen, home = (osric(table, name) for name in ("Thief", "Retainer", "Fallen", "Home"))
    book(table, home, stop_attempts=3)
    members = {
        thief: {"hit_points": 2, "field_goal": "skill:climb", "saves_made": ["wits", "will"], "saves_failed": "wits"},
        retainer: {"share": "0.5"},
        fallen: {"died": "on"},
    }
    send = come_back(table, members, days=21, treasure="3 gp", xp=900)
    assert "100 sp" in send(preview=1).text and standing(table)[0] == 0
    assert send().status_code == 302
    sheet = table.sheet(thief)
    assert (sheet.purse, sheet.xp, sheet.hit_points, sheet.skill("climb").level) == (2200, 600, 2, 2)
    assert (sheet.tally.of(Kind.SAVE), sheet.tally.of(Kind.MARK)) == ({"wits": 1}, {"will:made": 1})
    assert (table.sheet(retainer).xp, table.sheet(fallen).xp, table.sheet(fallen).condition) == (300, 0, "dead")
    assert (standing(table)[0], home.rolls.filter(kind="training").count()) == (21, 3)
    assert send().status_code == 409


def test_an_open_ended_expedition_is_settled_once(table):
    character = osric(table)
    book(table, character, stop_attempts=1)
    [absence] = send_away(table, [character], 0, None)
    roll(table, 10)
    send = come_back(table, {character: {}}, absence, treasure="10")
    assert [send().status_code, send().status_code != 302] == [302, True]
    roll(table, 7, *PASS)
    assert (table.sheet(character).purse, character.rolls.get().day) == (1300, 16)


def test_a_mistake_in_the_form_applies_nothing(table):
    character = osric(table)
    before = standing(table)
    response = come_back(table, {character: {"hit_points": 99}}, days=7, xp=100)()
    assert "Osric Vane: Hit points run from" in response.text
    assert (standing(table), Absence.objects.count()) == (before, 0)


def test_the_board_says_who_is_free_and_from_when(table):
    idle, pupil, away, lost, hurt = (osric(table, name) for name in ("Idle", "Pupil", "Away", "Lost", "Hurt"))
    book(table, pupil)
    send_away(table, [away], 0, 9)
    send_away(table, [away], 10, 12, "rest")
    send_away(table, [lost], 0, None)
    change(table, hurt, wound, 9)
    board = table.client().get(table.url("journal"), {"on": "3 April"}).context["board"]
    assert [(each.character, each.doing, each.free_from) for each in board] == [
        (idle, "", 2),
        (pupil, "Training Stealth", 2),
        (hurt, "Incapacitated", 4),
        (away, "The Abbey", 13),
        (lost, "The Abbey", None),
    ]


def test_someone_who_came_home_early_stays_home(table):
    early, late = osric(table, "Early"), osric(table, "Late")
    left, stayed = send_away(table, [early, late], 0, 13)
    roll(table)
    end_absence(seat=table.seat(), absence_id=left.pk)
    change_absence(seat=table.seat(), absence_id=stayed.pk, title="The Crypt", first_day=0, last_day=20, together=True)
    assert [(each.title, each.last_day) for each in Absence.objects.order_by("pk")] == [
        ("The Crypt", 6),
        ("The Crypt", 20),
    ]
    come_back(table, {early: {}, late: {}}, stayed, treasure="10")()
    assert (early.absences.get().last_day, table.sheet(early).purse, standing(table)[0]) == (6, 1250, 21)


def test_an_absence_that_is_long_over_cannot_take_the_days_since(table):
    [absence] = send_away(table, [osric(table)], 0, 2, "duty")
    roll(table)
    for last_day in (20, None):
        with pytest.raises(RuleError, match="have been spent"):
            change_absence(seat=table.seat(), absence_id=absence.pk, title="", first_day=0, last_day=last_day)


def test_whoever_comes_back_dead_of_wounds_takes_no_share_and_no_roll(table):
    living, slain = osric(table), osric(table, "Slain")
    members = {living: {}, slain: {"hit_points": -8, "field_goal": "skill:climb"}}
    assert come_back(table, members, days=21, xp=900)().status_code == 302
    assert (table.sheet(living).xp, table.sheet(slain).xp, table.sheet(slain).condition) == (900, 0, "dead")
