from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.test_first_evening import press


def test_a_referee_pastes_a_table_mends_its_gap_and_rolls_it(live_table, visit):
    page = visit(live_table.url("tables"))
    press(page, "New table")
    page.get_by_label("Rows").fill("Omens (d6)\n1-2 A crow\n4–6 An owl")
    expect(page.locator("#reading")).to_contain_text("There is a gap at 3")
    page.get_by_label("Rows").fill("Omens (d6)\n1-3 A crow\n4–6 An owl")
    expect(page.locator("#reading")).to_contain_text("50%")
    page.get_by_label("Strike a row off").check()
    press(page, "Save")
    page.get_by_role("button", name="Roll secretly on Omens").click()
    expect(page.locator("#dialog .rolls")).to_contain_text("secret")
    expect(page.locator("#rows")).to_contain_text("100%")
    assert not serious_violations(page)


def test_a_referee_sees_the_odds_of_an_activity_while_typing_it(live_table, visit):
    page = visit(live_table.url("rule_list", "activities"))
    press(page, "New activity")
    page.get_by_label("Name", exact=True).fill("Dock work")
    page.get_by_label("Dice", exact=True).fill("2d6")
    page.get_by_label("Roll up to, outcome 1").fill("5")
    page.get_by_label("What happens, outcome 1").fill("A crate falls on you")
    page.get_by_label("What happens, outcome 2").fill("Steady work")
    page.get_by_label("Money, outcome 2").fill("1d6 x 2")
    expect(page.locator("#odds")).to_contain_text("1d6 × 2 sp")
    expect(page.locator("#odds")).to_contain_text("72")
    assert not serious_violations(page)
    press(page, "Save")
    expect(page.get_by_text("Dock work is saved")).to_be_visible()
