import re

from playwright.sync_api import expect

from bestiary.models import Listing
from tests.browser.test_bestiary import press

OGRE = "Ogre: AC 5 [14], HD 4+1, Att 1 × club (1d10), Reach 10', ML 10"
KNIGHT = "Knight: AC 17, HD 3, ML 9"


def test_a_correction_survives_a_new_paste_and_a_late_doubt_is_seen_before_saving(live_table, visit):
    page = visit(live_table.url("paste_listings"))
    page.get_by_label("Stat blocks").fill(OGRE)
    press(page, "Read")
    box = page.get_by_label("As it will be saved: Ogre")
    box.fill(box.input_value().replace("Morale: 10", "Morale: 8"))
    press(page, "Change the paste")
    page.get_by_label("Stat blocks").fill(f"{KNIGHT}\n\n{OGRE}")
    press(page, "Read")
    expect(page.get_by_label("As it will be saved: Ogre")).to_have_value(re.compile("Extra HP: \\+1\nReach: 10'"))

    page.get_by_label("Where a block does not say").select_option("descending")
    press(page, "Save 1 listing")
    expect(page.get_by_text("far worse than unarmoured")).to_be_visible()
    assert not Listing.objects.exists()
    page.get_by_label("Where a block does not say").select_option("ascending")
    press(page, "Save 2 listings")

    expect(page.get_by_role("link", name="Knight")).to_be_visible()
    knight, ogre = (listing.monster for listing in Listing.objects.order_by("name"))
    assert (knight.coverage, ogre.morale, ogre.hp_modifier, ogre.reach) == (7, 8, 1, "10'")
