from playwright.sync_api import expect

from characters.services.gear import add_item
from characters.services.house_rules import save_house_rules
from characters.services.spells import change_known_spells, prepare_spells
from tests.browser.accessibility import serious_violations

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}


def test_a_player_on_a_phone_uses_magic_and_the_referee_takes_it_back(live_table, visit):
    mage = live_table.add("Ysolde", {"mage.wizard": 1}, owner=live_table.player)
    who = {"seat": live_table.seat(), "character_id": mage.pk}
    wizard = {"name": "Wizard", "failure_text": "A nosebleed", "failure_damage": "1d2"}
    save_house_rules(seat=live_table.seat(), layer={"traditions": [wizard]})
    change_known_spells(**who, gained=["sleep"], lost=[], reason="A gift")
    prepare_spells(**who, choices={"mage.wizard:1:1": "sleep"})
    add_item(**who, values={"name": "Scroll of Knock"})
    add_item(**who, values={"name": "Potion of Fly", "quantity": 2})

    page = visit(live_table.url("sheet", mage), live_table.player, **PHONE)
    page.get_by_role("link", name="Add gear").click()
    page.get_by_label("Name").fill("wand of Magic Missile, web and Protection from Evil")
    page.get_by_label("Charges").fill("3")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("Cast Web: wand").click()
    expect(page.locator(".gear")).to_contain_text("2 charges")
    page.get_by_label("Read: Scroll of Knock").click()
    expect(page.locator(".gear")).not_to_contain_text("Scroll")
    page.get_by_label("Cast Sleep").click()
    expect(page.locator("#notices")).to_contain_text("Mind save, casting Sleep")
    expect(page.locator("#notices .notice")).to_be_in_viewport()
    assert not serious_violations(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    history = visit(live_table.url("timeline", mage) + "?gear", **PHONE)
    assert not serious_violations(history)
    assert history.evaluate("document.documentElement.scrollWidth") == 375
    history.get_by_label("Take back: Read Knock").click()
    expect(history.locator(".changes .voided")).to_have_count(1)
    history.get_by_label("Take back: Added wand").click()
    expect(history.locator("#dialog")).to_contain_text("Cast Web")
    history.get_by_role("button", name="Go ahead").click()
    expect(history.locator(".changes .voided")).to_have_count(3)
    page.reload()
    expect(page.locator(".gear > li > span > a")).to_have_text(["Scroll of Knock", "Potion of Fly"])
