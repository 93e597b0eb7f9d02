from playwright.sync_api import expect

from bestiary.models import Listing
from tests.browser.accessibility import serious_violations
from tests.browser.test_sheet import PHONE

WIGHT = "Bog Wight: Armor 14, Move 120', 3 Hit Dice, 14hp, claw 1d6, Morale 9"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def test_a_monster_is_pasted_scaled_and_fought_while_a_player_watches(live_table, visit):
    maud = live_table.add("Maud", {"warrior": 9}, hit_points=60, owner=live_table.player)
    page = visit(live_table.url("paste_listings"))
    page.get_by_label("Stat blocks").fill(WIGHT)
    press(page, "Read")
    expect(page.get_by_text("Armor 14 is LotFP")).to_be_visible()
    press(page, "Save 1 listing")

    press(page, "Make it scale")
    page.get_by_label("Size", exact=True).select_option(label="ogre")
    expect(page.get_by_label("Armour Class")).to_have_attribute("placeholder", "12")
    press(page, "Save")
    press(page, "5")
    expect(page.locator("#compact")).to_contain_text("HD: 5, HP: 22")
    assert Listing.objects.get().monster.hc == 10

    press(page, "Fight it")
    press(page, "Add to the encounter")
    expect(page.get_by_text("Mean damage a round")).to_be_visible()
    press(page, "Start the fight")
    expect(page.locator("#turn")).to_contain_text("Maud acts")
    player = visit(page.url, live_table.player, color_scheme="dark", **PHONE)

    page.get_by_label("Modifier").fill("-99")
    expect(page.locator("#turn .chances b")).to_have_text("0%")
    page.get_by_label("Modifier").press("Enter")
    press(page.locator("#turn"), "Bog Wight")
    expect(page.locator("#turn")).to_contain_text("Bog Wight acts")
    page.get_by_label("Damage to Maud").fill("7")
    page.keyboard.press("Enter")
    expect(player.locator("main")).to_contain_text("53 / 60 hp", timeout=15_000)
    expect(player.get_by_text("Maud misses Bog Wight.")).to_have_count(1)
    assert not serious_violations(page) + serious_violations(player)

    press(page, "Take back")
    expect(page.locator("#order")).to_contain_text("60 / 60")
    assert live_table.sheet(maud).hit_points == 60
