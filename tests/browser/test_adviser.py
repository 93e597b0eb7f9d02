import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.training.steps import agnes, osric
from training.models import Order


@pytest.mark.parametrize(("who", "width"), [("player", 375), ("referee", 1280)])
def test_a_question_is_asked_widened_and_booked(live_table, visit, who, width):
    character = osric(live_table, silver=200)
    agnes(live_table, fee=300)
    live_table.add("Quiet Nan", skills={"stealth": 5}, npc=True)
    size = {"width": width, "height": 800}
    page = visit(live_table.url("training", character), getattr(live_table, who), viewport=size)
    page.get_by_label("By", exact=True).fill(" 26 may")
    page.get_by_label("I want").select_option(label="Stealth 5")
    page.get_by_role("button", name="Find the best plan").click()
    dialog = page.locator("#dialog")
    expect(dialog.locator(".verdict")).to_contain_text("86.58%")
    assert not serious_violations(page)

    dialog.locator("[name=aim]").nth(1).select_option(label="Climb 4")
    expect(dialog.locator(".verdict")).to_contain_text("Climb 4 and Stealth 5")
    expect(dialog.locator("select[name=aim]")).to_have_count(3)
    expect(dialog).to_contain_text("Could be hired for Stealth 5: Quiet Nan")
    dialog.get_by_label("with at most").fill("lots")
    expect(dialog.get_by_role("alert")).to_contain_text("lots")
    dialog.get_by_label("with at most").fill("90 sp")
    expect(dialog.locator(".verdict")).to_contain_text("at most 90 sp")
    assert dialog.evaluate("box => box.scrollWidth <= box.clientWidth")
    dialog.locator("button.main").scroll_into_view_if_needed()
    dialog.locator("button.main").dblclick()
    booked = page.locator("#training").get_by_role("link", name="Best plan for Climb 4 and Stealth 5 by 26 May 1632")
    booked.click()
    assert [(each.budget, each.state) for each in Order.objects.all()] == [
        (900, "active" if who == "referee" else "requested")
    ]

    dialog.get_by_role("link", name="Change or move").click()
    dialog.get_by_label("with at most").fill("120")
    expect(dialog.locator(".verdict")).to_contain_text("at most 120 sp")
    dialog.locator("button.main").click()
    expect(page.locator("#training")).to_contain_text("with at most 120 sp")
