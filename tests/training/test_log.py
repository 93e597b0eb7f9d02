import csv
import io

from campaigns.models import Secrecy
from characters.models import Skill
from characters.services.lists import editing_site_lists
from tests.training.steps import FAIL, agnes, book, empress_only, osric, roll
from training.services.turns import undo_turn
from training.services.tutors import save_tutor


def exported_fees(table, user=None):
    text = table.client(user).get(table.url("log_csv")).content.decode("utf-8-sig")
    return [row["Fee (sp)"] for row in csv.DictReader(io.StringIO(text))]


def test_the_log_and_its_export_give_the_fee_that_was_paid(table):
    character, tutor = osric(table, silver=500), agnes(table)
    book(table, character, tutor=tutor, stop_attempts=2)
    book(table, character, stop_attempts=1)
    roll(table, 3)
    save_tutor(seat=table.seat(), tutor_id=tutor.pk, fee=605)
    roll(table, 18, *FAIL * 3)
    page = table.client().get(table.url("log"))
    assert [each.fee for each in page.context["rolls"]] == [0, 605, 500]
    assert "fee 50 sp" in page.text
    assert exported_fees(table) == ["50", "60.5", "0"]


def test_an_undone_attempt_cost_nothing(table):
    book(table, osric(table), tutor=agnes(table), stop_attempts=1)
    roll(table)
    undo_turn(seat=table.seat())
    roll(table)
    assert exported_fees(table) == ["0", "50"]


def test_a_secret_orders_fee_is_not_put_on_a_later_attempt(table):
    character = osric(table)
    book(table, character, tutor=agnes(table), stop_attempts=1, secrecy=Secrecy.SECRET)
    book(table, character, stop_attempts=1)
    roll(table, 14, *FAIL * 2)
    assert (exported_fees(table), exported_fees(table, table.player)) == (["50", "0"], ["0"])


def test_a_retired_skill_stays_in_the_filter_and_with_its_tutor(table):
    tutor = agnes(table)
    book(table, osric(table), stop_attempts=1)
    roll(table)
    with editing_site_lists():
        Skill.objects.filter(key="stealth").update(retired=True)
    page = table.client().get(table.url("log"), {"goal": "skill:stealth"})
    assert len(page.context["rolls"]) == 1 and "Stealth (retired)" in page.text

    given = {"name": "Agnes", "kind": "tutor", "bonus": 1, "teaches": ["skill:stealth"], "version": tutor.version}
    assert table.client().post(table.url("edit_tutor", tutor), given).status_code == 302
    assert "Stealth (retired)" in table.client().get(table.url("tutors")).text
    assert "Stealth" not in table.client().get(table.url("new_tutor")).text


@empress_only
def test_a_skill_that_the_campaign_turned_off_stays_in_the_filter(table):
    book(table, osric(table), "skill:naturalism", stop_attempts=1)
    roll(table)
    table.set_options(naturalism="off")
    assert len(table.client().get(table.url("log"), {"goal": "skill:naturalism"}).context["rolls"]) == 1


def test_a_report_gives_each_fee_and_all_that_was_paid_but_no_secret_one_to_a_player(table):
    tutor = agnes(table)
    book(table, osric(table, silver=500), tutor=tutor, stop_attempts=2)
    book(table, osric(table, "Wat"), tutor=tutor, stop_attempts=1, secrecy=Secrecy.SECRET)
    address = table.url("report", roll(table, 10, *FAIL * 2))
    page = table.client().get(address)
    assert "150 sp paid" in page.text and page.text.count("fee 50 sp") == 2
    assert [(cost.who, cost.times, cost.copper) for cost in page.context["costs"]] == [
        ("Osric Vane", 2, 1000),
        ("Wat", 1, 500),
    ]
    assert "100 sp paid" in table.client(table.player).get(address).text
