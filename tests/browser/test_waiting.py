import threading

from playwright.sync_api import expect

from campaigns.waiting import heavy_sum
from rules.basics.dice import RandomDice
from tests.campaigns.test_waiting import held_open
from tests.training.steps import book


def test_a_preview_that_must_wait_asks_again_by_itself(live_table, visit):
    osric = live_table.add(skills={"stealth": 3})
    order = book(live_table, osric, stop_level=5)

    def summing(pause):
        with heavy_sum(live_table.referee):
            pause()

    with held_open(summing):
        page = visit(live_table.url("planner"))
        with page.expect_response(lambda response: response.status == 429 and f"/orders/{order.pk}" in response.url):
            page.locator(".bar").first.click()
    expect(page.locator("#dialog")).to_contain_text("Mean weeks")
    expect(page.locator("#prospects")).to_contain_text("Mean weeks")
    with held_open(summing), page.expect_response(lambda response: response.status == 429):
        page.goto(live_table.url("edit_order", order))
        page.locator("[name=stop_level]").fill("4")
    expect(page.locator("[data-preview]")).to_contain_text("Stealth until 4")


def test_typing_replaces_a_preview_that_is_being_asked_for_again(live_table, visit):
    order = book(live_table, live_table.add(skills={"stealth": 3}), stop_level=5)
    page = visit(live_table.url("edit_order", order))
    expect(page.locator("[data-preview]")).to_contain_text("Stealth until 5")
    asked = []

    def refuse_then_hang(route):
        asked.append(route)
        if len(asked) == 1:
            route.fulfill(status=429, headers={"Retry-After": "1"})
        elif len(asked) > 2:
            route.continue_()

    page.route(lambda url: f"/orders/{order.pk}" in url, refuse_then_hang)
    with page.expect_response(lambda response: response.status == 429):
        page.locator("[name=stop_level]").fill("6")
    while len(asked) < 2:
        page.wait_for_timeout(50)
    page.locator("[name=stop_level]").fill("4")
    expect(page.locator("[data-preview]")).to_contain_text("Stealth until 4")
    expect(page.locator("#notices [data-warning]")).to_have_count(0)


def test_a_long_skip_shows_its_progress_and_a_player_keeps_their_typing(live_table, visit, monkeypatch):
    osric, release = live_table.add(owner=live_table.player), threading.Event()
    book(live_table, osric, "skill:climb", stop_attempts=1)

    class Slow(RandomDice):
        def roll(self, *dice):
            release.wait(60)
            return super().roll(*dice)

    monkeypatch.setattr("training.views.turns.RandomDice", Slow)
    phone, page = visit(osric.get_absolute_url(), live_table.player), visit(live_table.url("planner"))
    phone.get_by_text("Write a note").click()
    phone.get_by_label("Notes", exact=True).fill("Owes Agnes")
    page.evaluate(f"htmx.ajax('get', '{live_table.url('roll_turn')}?days=700', '#dialog')")
    try:
        page.locator("#dialog button.main").click()
        expect(page.locator("#dialog")).to_contain_text("A turn is being rolled…")
        phone.get_by_role("button", name="Save the notes").click()
        expect(phone.locator("#notices")).to_contain_text("your typing is kept")
    finally:
        release.set()
    expect(page.locator("#dialog")).to_contain_text("The clock moved")
    expect(page.locator("progress")).to_have_count(0)
    phone.wait_for_timeout(550)  # any sooner, it is taken for a double tap
    phone.get_by_role("button", name="Save the notes").click()
    expect(phone.locator("#saved-notes")).to_have_text("Owes Agnes")
