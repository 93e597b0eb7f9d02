from playwright.sync_api import expect

from rules.book.options import Options
from rules.character.advancement import award_xp
from rules.character.health import wound
from tests.browser.accessibility import serious_violations
from tests.training.steps import agnes, book, change, osric, send_away, stealth


def tab_to(page, selector, key="Tab"):
    for _ in range(40):
        page.keyboard.press(key)
        if page.locator(selector).and_(page.locator(":focus")).count():
            return
    raise AssertionError(f"The keyboard does not reach {selector}")


def test_the_week_is_planned_and_rolled_by_keyboard_alone(live_table, visit):
    osric(live_table, "Hob")
    second = osric(live_table)
    page = visit(live_table.url("planner"))
    tab_to(page, ".weeks a")
    for key in ("ArrowRight", "ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#dialog-title")).to_contain_text("Osric Vane, from 1 April")
    assert not serious_violations(page)
    for key in ("a", "a", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect(page.locator(".bar:focus")).to_contain_text("Arcana → 2")
    tab_to(page, "#roll-week", "Shift+Tab")
    for shown in ("1 roll", "1 attempt, 1 successful"):
        page.keyboard.press("Enter")
        expect(page.locator("#dialog")).to_contain_text(shown)
    assert not serious_violations(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("8 April")
    assert live_table.sheet(second).skill("arcana").level == 2


def test_a_player_sees_the_odds_and_asks_and_the_referee_closes_the_week_in_three_presses(live_table, visit):
    character = osric(live_table, silver=9000, scores={"agility": 22})
    agnes(live_table)
    phone = visit(live_table.url("training", character), live_table.player, viewport={"width": 375, "height": 720})
    phone.get_by_role("link", name="More options for Stealth").click()
    phone.get_by_label("Stop at level").fill("5")
    phone.get_by_label("Tutor").select_option(index=1)
    expect(phone.locator("[data-preview]")).to_contain_text("4d6 ≤ 24")
    assert not serious_violations(phone)
    phone.get_by_role("button", name="Ask for it").click()
    expect(phone.locator("#training")).to_contain_text("requested")

    page = visit(live_table.url("planner"))
    page.locator("#approve-all").click()
    expect(page.locator(".bar").first).to_contain_text("4d6 ≤ 24")
    page.locator("#roll-week").click()
    page.get_by_role("button", name="Roll the week").dblclick()
    expect(page.locator("#dialog")).to_contain_text("✓ Stealth 3 → 4")
    assert (stealth(live_table, character), live_table.campaign.day) == (4, 7)


def test_a_group_is_booked_without_those_who_cannot_and_keep_at_it_stays_ticked(live_table, visit):
    hob, wren = osric(live_table, "Hob", group="Tuesday"), osric(live_table, "Wren", group="Friday")
    maud = live_table.add("Maud", {"warrior": 1}, group="Tuesday")
    page = visit(live_table.url("planner"))
    page.locator("#plan-menu").click()
    page.get_by_role("link", name="Train several").click()
    page.get_by_label("Goal").select_option("skill:climb")
    for name in ("Tuesday", "Leave them out", "Book it"):
        page.get_by_role("button", name=name).click()
    expect(page.locator(".bar")).to_contain_text("Climb")
    assert [each.orders.count() for each in (hob, wren, maud)] == [1, 0, 0]

    page.get_by_role("row", name="Wren").get_by_role("link", name="Plan from").first.click()
    page.get_by_label("Keep at it").check()
    page.keyboard.press("Escape")
    page.get_by_role("row", name="Maud").get_by_role("link", name="Plan from").first.click()
    page.get_by_role("button", name="Attack").click()
    expect(page.get_by_role("row", name="Maud")).to_contain_text("Attack")
    assert maud.orders.get().stop_on_success


def test_table_dice_are_typed_corrected_and_undone(live_table, visit):
    character = osric(live_table)
    book(live_table, character, stop_attempts=1)
    page = visit(live_table.url("planner"))
    page.get_by_role("link", name="Enter table dice").click()
    page.get_by_label("Osric Vane: Stealth").fill("6 6 6")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog")).to_contain_text("That is 3 dice")
    page.get_by_label("Osric Vane: Stealth").fill("6 6 6 6")
    page.keyboard.press("Enter")
    page.locator("#dialog").get_by_role("link", name="Correct the dice").click()
    page.get_by_label("The right dice").fill("13")
    page.get_by_label("Reason").fill("Read the wrong tray")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog")).to_contain_text("✓ Stealth 3 → 4")
    page.goto(page.locator("#last-report").get_attribute("href"))
    page.get_by_role("link", name="Undo").click()
    page.get_by_role("button", name="Undo the turn").click()
    expect(page.locator("#report")).to_contain_text("This turn was undone")
    assert stealth(live_table, character) == 3


def test_a_lost_connection_and_an_expired_session_say_what_to_do(live_table, visit):
    osric(live_table)
    page = visit(live_table.url("planner"))
    for offline, said in ((True, "The connection is lost"), (False, "")):
        page.context.set_offline(offline)
        page.evaluate("poll()")
        assert page.locator("#notices").inner_text().partition(".")[0] == said
    page.context.set_offline(True)
    page.locator("#roll-week").click()
    expect(page.locator("#notices")).to_contain_text("Check the connection, and press again")
    page.context.set_offline(False)
    page.context.clear_cookies()
    page.locator("#roll-week").click()
    page.wait_for_url("**/sign-in?*")
    expect(page.locator("main")).to_contain_text("Your session has expired. Sign in")


def test_the_list_of_goals_stays_under_the_finger(live_table, visit):
    character = osric(live_table)
    phone = visit(live_table.url("training", character), live_table.player, viewport={"width": 375, "height": 720})
    climb = phone.get_by_role("button", name="Climb")
    climb.scroll_into_view_if_needed()
    before = climb.bounding_box()
    climb.click()
    expect(phone.locator("#notices")).to_contain_text("Asked for Osric Vane: Climb, 1 attempt")
    expect(phone.locator("#training")).to_contain_text("requested")
    assert abs(climb.bounding_box()["y"] - before["y"]) < 2


def test_a_player_asks_for_paid_training_and_an_undo_that_would_kill_asks_first(live_table, visit):
    table = live_table
    table.campaign.ruleset = "bx"
    table.campaign.options = Options(
        advancement="experience_and_training", daily_healing=0, rest_healing="1d3", xp_level_fee=10_000
    )
    table.campaign.save()
    wren = table.add("Wren", {"fighter": 1}, silver=5000, owner=table.player)
    hob = table.add("Hob", {"thief": 1}, hit_points=8)
    change(table, wren, award_xp, 2000)
    change(table, hob, wound, 7)
    send_away(table, [hob], 0, 6, "rest", "Rest")
    phone = visit(table.url("planner"), table.player, viewport={"width": 375, "height": 720})
    phone.get_by_role("button", name="Ask for it").click()
    expect(phone.locator(".bar.asked")).to_contain_text("Fighter → 2")

    page = visit(table.url("planner"))
    page.get_by_role("button", name="Approve it").click()
    expect(page.locator(".bar.level")).to_contain_text("No roll · ends 14 Apr")
    page.goto(table.url("roll_turn") + "?days=14")
    expect(page.locator("main")).to_contain_text("1 level finished")
    page.get_by_role("button", name="Roll and move the clock").click()
    expect(page.locator("main")).to_contain_text("200 gp paid")
    assert (table.sheet(wren).level, table.sheet(hob).hit_points) == (2, 8)
    assert not serious_violations(page)

    change(table, hob, wound, 6)
    page.get_by_role("link", name="Undo").click()
    expect(page.locator("#dialog")).to_contain_text("Hob would be dead at -5 hp")
    page.get_by_role("button", name="Undo the turn and these").click()
    expect(page.get_by_text("is undone")).to_be_visible()
    assert (table.sheet(wren).level, table.sheet(hob).hit_points) == (1, 1)
