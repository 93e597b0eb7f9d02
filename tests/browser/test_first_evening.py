"""From an empty data folder to a gain on a player's phone, through the real server."""

import re

from playwright.sync_api import expect

from tests.site.servers import Site, empty_database

PASSWORD = "salt and eel pie"
ATTRIBUTES = ("Toughness", "Agility", "Dexterity", "Intellect", "Perception", "Nerve", "Charisma")


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).last.click()


def make_account(page, username):
    page.get_by_label("Username").fill(username)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)


def type_in(page, campaign, name, class_key):
    page.goto(f"{campaign}/planner")
    press(page, "Party")
    press(page, "New character")
    press(page, "Type in an existing one")
    page.get_by_label("Name", exact=True).fill(name)
    for attribute in ATTRIBUTES:
        page.get_by_label(attribute, exact=True).fill("13")
    page.locator(f"[name='class.{class_key}']").fill("1")
    press(page, "Add the character")
    expect(page.get_by_text(name).first).to_be_visible()


def book(page, name, goal):
    page.get_by_role("row", name=name).get_by_role("link", name="Plan from").first.click()
    press(page, re.compile(f"^{re.escape(goal)}"))
    expect(page.get_by_role("row", name=name)).to_contain_text(goal)


def test_set_up_plan_a_month_roll_it_and_see_the_gain_on_a_phone(tmp_path, new_page):
    with empty_database() as database, Site(tmp_path, database).serving() as server:
        referee = new_page(base_url=server.ready().url)
        referee.goto(server.setup_path)
        make_account(referee, "agnes")
        referee.get_by_label("Add a sample campaign").uncheck()
        press(referee, "Begin")
        press(referee, "New campaign")
        referee.get_by_label("Name", exact=True).fill("The Fens")
        press(referee, "Start the campaign")
        referee.wait_for_url(re.compile(r"/c/\d+"))
        campaign = re.search(r"/c/\d+", referee.url)[0]
        for name, class_key in (("Maud", "warrior"), ("Osric", "specialist"), ("Ysolde", "mage.wizard")):
            type_in(referee, campaign, name, class_key)

        referee.goto(f"{campaign}/members")
        press(referee, "Make an invitation link")
        player = new_page(viewport={"width": 375, "height": 720})
        player.goto(referee.get_by_label("Invitation link").input_value())
        make_account(player, "kit")
        press(player, "Join")
        player.get_by_role("row", name="Maud").get_by_role("button", name="Claim").click()
        expect(player.get_by_role("row", name="Maud").get_by_role("button", name="Claim")).to_be_hidden()
        press(referee, "Party")
        with referee.expect_response(lambda response: response.request.method == "POST"):
            referee.get_by_role("button", name=re.compile("^(Approve|Give)")).first.click()
        player.get_by_role("link", name="Maud", exact=True).click()
        expect(player.locator("#sheet-top")).to_contain_text("Warrior 1")

        # Against 13, two dice or fewer cannot fail.
        press(referee, "Planner")
        for name, goal in (("Maud", "Attack +3 → +4"), ("Osric", "Stealth → 2"), ("Ysolde", "Casting → 2")):
            book(referee, name, goal)
        for date in ("8 April", "15 April", "22 April", "29 April"):
            referee.locator("#roll-week").click()
            referee.get_by_role("button", name="Roll the week").click()
            expect(referee.get_by_role("heading", level=1)).to_contain_text(date)
            press(referee, "Done")
        expect(referee.locator("#prospects")).to_contain_text("✓ Warrior 2")

        expect(player.locator("#sheet-top")).to_contain_text("Warrior 2", timeout=15_000)
        expect(player.locator("#news")).to_contain_text("✓ Warrior 2")
