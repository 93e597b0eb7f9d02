from playwright.sync_api import expect

from characters.services.house_rules import save_house_rules
from rules.basics.money import SILVER
from rules.downtime.particulars import Particulars
from tests.browser.accessibility import serious_violations
from tests.training.steps import DOCK_WORK, book, osric, standing
from training.models import Order
from training.services.tutors import save_tutor

PHONE = {"width": 375, "height": 720}


def mage(table):
    """With a library that is good enough."""
    save_tutor(seat=table.seat(), name="The chantry", kind="library", worth=2000 * SILVER)
    path = next(path for path in table.rulebook.offered_paths if path.slots and not path.knows_all_spells)
    return table.add("Ysolde", {path.key: 3}, silver=2000, owner=table.player)


def test_a_player_picks_the_days_on_the_chart_by_touch_and_by_keyboard(live_table, visit):
    phone = visit(live_table.url("training", mage(live_table)), live_table.player, viewport=PHONE)
    phone.get_by_role("link", name="Research a spell").click()
    phone.get_by_label("Spell", exact=True).select_option("web")
    expect(phone.locator(".stay.cheapest")).to_contain_text("744 sp")
    assert not serious_violations(phone)
    phone.locator("#stay-23").click()
    phone.keyboard.press("ArrowUp")
    expect(phone.locator("[data-preview]")).to_contain_text("Research Web in 21 days")
    expect(phone.locator("#stay-21")).to_be_focused()
    assert phone.evaluate("dialog.scrollWidth <= dialog.clientWidth")
    phone.get_by_role("button", name="Ask for it").click()
    expect(phone.locator("#training")).to_contain_text("requested")
    assert Order.objects.get().particulars == Particulars(spells=("web",), days=21)


def test_the_form_follows_a_change_of_goal(live_table, visit):
    page = visit(live_table.url("training", osric(live_table)))
    page.get_by_role("link", name="Standing order").click()
    page.get_by_label("Goal").select_option("activity:project")
    page.get_by_label("Name").fill("A tower")
    page.get_by_label("Goal").select_option("activity:work")
    expect(page.locator("[data-preview]")).to_contain_text("Work: Stealth")
    page.get_by_label("Goal").select_option("skill:stealth")
    page.get_by_label("Stop at level").fill("5")
    page.get_by_role("button", name="Book it").click()
    expect(page.locator("#training")).to_contain_text("Stealth until 5")


def test_a_mixed_week_is_three_presses_reads_as_a_report_and_is_undone_whole(live_table, visit):
    table = live_table
    save_house_rules(seat=table.seat(), layer={"activities": [DOCK_WORK]})
    ysolde, library = mage(table), table.campaign.tutors.get
    research = Particulars(spells=("sleep",), days=7)
    book(table, ysolde, "activity:research_a_spell", particulars=research, tome=library(), stop_attempts=1)
    for name, goal in (("Hob", "activity:carouse"), ("Maud", "activity:work"), ("Wren", "activity:house_dock_work")):
        book(table, osric(table, name), goal, stop_attempts=1)
    book(table, osric(table), stop_attempts=1)
    before, page = standing(table), visit(table.url("planner"))

    page.locator("#roll-week").click()
    page.get_by_role("button", name="Roll the week").click()
    lines = page.locator("#dialog .rolls > li")
    expect(lines).to_have_count(5)
    told = {
        "Hob": "Cost, 1d6:",
        "Maud": "Plain work",
        "Osric": "Stealth → 4",
        "Wren": "Dock work",
        "Ysolde": "7 given",
    }
    for name, text in told.items():
        expect(lines.filter(has_text=name)).to_contain_text(text)
    assert not serious_violations(page)
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("8 April")

    page.locator("#undo").click()
    page.get_by_role("button", name="Undo the turn").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("1 April")
    assert standing(table) == before
