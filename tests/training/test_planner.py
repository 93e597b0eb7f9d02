import csv
import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from rules.character.health import wound
from tests.training.steps import FAIL, PASS, agnes, book, change, empress_only, osric, planner_rows, roll, send_away
from training.models import Pace
from training.services.journal import save_entry
from whetstone.demo import create_sample_campaign


def cells(table, **query):
    [row] = planner_rows(table, **query)
    assert sum(cell.days for cell in row.cells) == 56
    return [(cell.day, cell.days, cell.title, cell.detail) for cell in row.cells if cell.look]


@empress_only
def test_months_weeks_and_absences_stand_side_by_side(table):
    mage = table.add("Ysolde", {"mage.wizard": 6}, scores={"intellect": 16})
    book(table, mage, "spell:fly", stop_attempts=1)
    book(table, mage, "class:mage.wizard", stop_attempts=1)
    send_away(table, [mage], 28, 41)
    assert cells(table) == [
        (0, 7, "Learn Fly", "3d6 ≤ 16 · 98%"),
        (7, 21, "Casting → 7", "4d6 ≤ 16 · 76% · days 1–21 of 28"),
        (28, 14, "The Abbey", "training paused"),
        (42, 7, "Casting → 7", "4d6 ≤ 16 · 76%"),
    ]
    assert cells(table, week=5) == [(35, 7, "The Abbey", "training paused"), (42, 7, "Casting → 7", "4d6 ≤ 16 · 76%")]


def test_a_short_purse_a_request_and_rest_are_drawn(table):
    character = osric(table, silver=70)
    book(table, character, stop_attempts=2, tutor=agnes(table))
    book(table, character, "skill:climb", user=table.player, stop_attempts=2)
    change(table, character, wound, 4)
    send_away(table, [character], 0, 1, "rest", "")
    assert [cell[1:] for cell in cells(table)] == [
        (2, "Rest", "2 → 4 hp"),
        (7, "Stealth → 4", "4d6 ≤ 15 · 66%"),
        (7, "⚠ Purse short", "needs 50 sp"),
        (14, "Climb → 2", "asked · approve?"),
    ]


def test_the_planner_filters_by_idle_and_by_group(table):
    book(table, osric(table, "Busy", group="Eels"))
    osric(table, "Idle")
    for query, names in (({"show": "idle"}, ["Idle"]), ({"group": "Eels"}, ["Busy"])):
        assert [row.character.name for row in planner_rows(table, **query)] == names


def test_an_order_is_forecast_alone_and_with_each_tutor(table):
    order = book(table, osric(table, silver=100_000), stop_level=5)
    agnes(table)
    agnes(table, name="A climber", teaches=["skill:climb"])
    chart = table.client(table.fellow).get(table.url("order", order)).context["chart"]
    assert [each.name for each in chart.prospects] == ["Alone", "Mother Agnes"]
    assert dict(chart.table) == {
        "Next roll": ["44%", "66%"],
        "In 4 weeks": ["26%", "58%"],
        "Mean weeks": ["8.8", "4.8"],
        "90% by week": ["17", "9"],
        "Mean fees": ["0 sp", "239 sp"],
    }


def test_a_poor_chance_at_a_deadline_names_the_npcs_who_have_the_ability(table):
    book(table, osric(table), stop_level=5)
    for name, level, hidden in (("Able", 5, False), ("Unable", 4, False), ("Hidden", 6, True)):
        table.add(name, skills={"stealth": level}, npc=True, hidden=hidden)
    siege = save_entry(seat=table.seat(), day=28, title="The siege", secret=False, deadline=True)
    [(order, chance)] = json.loads(table.client().get(table.url("prospects")).context["in_time"]).items()
    assert chance == "⚑ 26% in time"
    assert f'data-in-time="{order}"' in table.client().get(table.url("planner")).text
    for user, names in ((table.referee, ["Able", "Hidden"]), (table.player, ["Able"])):
        [found] = table.client(user).get(table.url("deadline", siege)).context["chances"]
        assert (round(found.chance, 4), [npc.name for npc in found.stand_ins]) == (0.2633, names)


def test_real_time_says_what_is_due_and_rolls_nothing(table):
    table.client().post(table.url("pace"), {"game_days": 7, "real_days": 2})
    Pace.objects.update(real_date=timezone.localdate() - timedelta(days=6))
    assert "3 weeks are due" in table.client().get(table.url("planner")).text
    assert table.seat().campaign.day == 0
    roll(table, 20)
    assert "1 day is due" in table.client().get(table.url("planner")).text


def test_a_journal_entry_is_secret_until_the_referee_says_otherwise(table):
    assert table.client().get(table.url("new_entry")).context["form"]["secret"].value() is True
    for title, secret in (("The fair", ""), ("The plot", "on")):
        table.client().post(table.url("new_entry"), {"title": title, "day": "3 June", "secret": secret, "version": 0})
    page = table.client(table.player).get(table.url("journal")).text
    assert "The fair" in page and "3 June 1632" in page and "The plot" not in page


def test_the_log_filters_pages_and_exports_text_as_text(table):
    first, second = osric(table, "=1+1"), osric(table, "Hob")
    book(table, first, stop_attempts=45)
    book(table, second, "skill:climb", stop_attempts=1)
    roll(table, 45 * 7, *FAIL, 1, 1, *FAIL * 43, *PASS)

    def listed(**query):
        return table.client().get(table.url("log"), query).context

    assert (len(listed()["rolls"]), len(listed(before=listed()["older"])["rolls"])) == (40, 6)
    assert [len(listed(**query)["rolls"]) for query in ({"character": second.pk}, {"goal": "skill:climb"})] == [1, 1]
    assert len(listed(result="success")["rolls"]) == 2
    assert len(listed(first_day="8 April 1632", last_day="21 April 1632")["rolls"]) == 2
    rows = list(csv.DictReader(io.StringIO(table.client().get(table.url("log_csv")).content.decode("utf-8-sig"))))
    assert (len(rows), rows[0]["Character"], rows[0]["Faces"], rows[0]["Chance"]) == (46, "'=1+1", "6 6 6 6", "0.4437")
    lucks = [bar.luck for bar in table.client().get(table.url("luck")).context["bars"]]
    assert [(each.successes, round(each.expected), each.verdict) for each in lucks] == [
        (1, 1, "as the odds say"),
        (1, 20, "very unlucky"),
    ]


def test_the_planner_and_a_turn_cost_the_same_queries_for_3_as_for_60(table, unbatched):
    table.set_options(living_cost=1)
    client, tutor = table.client(), agnes(table)
    save_entry(seat=table.seat(), day=60, title="The siege", deadline=True)
    counts = []
    for added in (3, 57):
        for number in range(added):
            book(table, osric(table, f"Osric {number}", silver=900, flat_hit_points=True), stop_level=6, tutor=tutor)
        roll(table)
        with CaptureQueriesContext(connection) as queries:
            for name in ("planner", "roll_turn", "journal", "log"):
                assert client.get(table.url(name)).status_code == 200
            seen = {"from_day": table.seat().campaign.day, "days": 7}
            assert client.post(table.url("roll_turn"), seen, follow=True).status_code == 200
        counts.append(sum(not query["sql"].startswith("INSERT") for query in queries))
    assert counts[0] == counts[1]


def test_the_odds_command_prints_the_forecasts_numbers():
    def odds(*arguments):
        return call_command("odds", *arguments, "--weeks", "4", stdout=io.StringIO())

    found = json.loads(odds("15", "--from", "3", "--to", "5", "--json"))
    assert (len(found["by_week"]), round(found["by_week"][3], 4), round(found["mean_weeks"], 2)) == (4, 0.5797, 4.78)
    assert "26.33%" in odds("13", "--from", "3", "--to", "5")
    for bad, cause in (
        (("4", "--from", "3", "--to", "5"), "chance is 0"),
        (("13", "--from", "5", "--to", "3"), "above"),
    ):
        with pytest.raises(CommandError, match=cause):
            odds(*bad)


@pytest.mark.parametrize("characters", [1, 7, 20])
def test_the_sample_campaign_has_history_and_plans(table, characters):
    table.campaign = create_sample_campaign(table.referee, characters)
    page = table.client().get(table.url("planner"))
    assert (table.campaign.characters.count(), table.campaign.turns.count()) == (characters, 5)
    assert "Thursday, 1 April 1632" in page.text and any(cell.look for cell in planner_rows(table)[0].cells)
