import re

import pytest
from playwright.sync_api import expect

from characters.models import Character
from characters.queries.rulebook import rules_in_force
from characters.services.purse import award_money
from tests.browser.accessibility import serious_violations
from tests.browser.test_first_evening import press
from tests.browser.test_presses import PHONE
from tests.cast import Table, new_campaign

RANGER = "Level\tXP\tTHAC0\tBreath\n1\t0\t19 [0]\t13\n2\t2,500\t18 [+1]\t12\n3\t5,000\t17 [+2]\t11\n"
PASTE = """(cell, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def live_table(committed_db, live_server):
    return Table("bx")


def cell(page, label):
    return page.get_by_label(label, exact=True)


def test_a_referee_adds_a_ranger_and_a_players_ranger_levels_by_xp_and_paid_training(live_table, visit):
    next_door = new_campaign("Next door", live_table.referee, "bx")
    assert not live_table.referee.is_staff
    live_table.set_options(advancement="experience_and_training")
    referee = visit(live_table.url("house_rules"))
    press(referee, "Classes")
    referee.get_by_label("Start from").select_option("Fighter")
    press(referee, "New class")
    cell(referee, "Name").fill("Ranger")
    cell(referee, "XP, level 1").evaluate(PASTE, RANGER)
    expect(referee.get_by_text("Level 3 is the highest")).to_be_visible()
    assert not serious_violations(referee)
    press(referee, "Save")
    expect(referee.get_by_text("Ranger is saved")).to_be_visible()

    player = visit(live_table.url("new_character"), live_table.player, **PHONE)
    player.get_by_label("Name").fill("Wren")
    for attribute in live_table.rulebook.ruleset.attributes.values():
        cell(player, attribute).fill("10")
    player.get_by_label("Class").select_option("Ranger")
    press(player, "Create and ask the referee")
    expect(player.locator("#sheet-top")).to_contain_text("Ranger 1")
    wren = Character.objects.get()
    award_money(seat=live_table.seat(), character_id=wren.pk, copper=20_000, reason="Loot")
    purse = live_table.sheet(wren).purse

    referee.goto(live_table.url("party"))
    press(referee, "Approve Wren")
    expect(referee.get_by_text("Waiting for you")).to_be_hidden()
    referee.goto(live_table.url("award_xp"))
    cell(referee, "XP").fill("2500")
    press(referee, "Show the shares")
    press(referee, "Award it")
    referee.wait_for_url(re.compile("^(?!.*/xp)"))
    assert (live_table.sheet(wren).xp, live_table.sheet(wren).level) == (2500, 1)

    referee.goto(live_table.url("planner"))
    referee.get_by_role("row", name="Wren").get_by_role("link", name="Plan from").first.click()
    press(referee, re.compile("^Ranger"))
    expect(referee.locator(".bar").first).to_contain_text("Ranger")
    for date in ("8 April", "15 April"):
        referee.locator("#roll-week").click()
        referee.get_by_role("button", name="Roll the week").click()
        expect(referee.get_by_role("heading", level=1)).to_contain_text(date)
        press(referee, "Done")
    expect(player.locator("#sheet-top")).to_contain_text("Ranger 2", timeout=15_000)
    assert live_table.sheet(wren).purse == purse - 20_000

    referee.goto(f"/c/{next_door.pk}/settings/house-rules/classes")
    expect(referee.get_by_role("link", name="Fighter", exact=True)).to_be_visible()
    expect(referee.get_by_text("Ranger")).to_have_count(0)
    assert rules_in_force(next_door).layer == {}


def test_cells_are_pasted_into_the_grid_and_the_sheets_that_change_are_shown_first(live_table, visit):
    live_table.add("Maud", {"fighter": 2})
    page = visit(live_table.url("change_rule", "classes", "fighter"), **PHONE)
    cell(page, "Attack, level 1").evaluate(PASTE, "1\t11\r\n2\t10\r\n")
    expect(cell(page, "Attack, level 2")).to_have_value("2")
    press(page, "Save")
    expect(page.locator(".proposal")).to_contain_text("Maud")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert rules_in_force(live_table.campaign).layer == {}
    press(page, "Save, and change these sheets")
    expect(page.get_by_text("It changed 1 sheet")).to_be_visible()
