import re

import pytest
from playwright.sync_api import expect

from characters.models import Item, Roll
from characters.services.writing import version_of, write
from rules.basics.dice import RandomDice
from tests.browser.accessibility import serious_violations
from training.services.turns import advance_clock

PHONE = {"viewport": {"width": 375, "height": 740}}


@pytest.fixture
def osric(live_table):
    return live_table.add("Osric Vane", skills={"stealth": 3}, silver=100, owner=live_table.player)


def test_the_week_is_rolled_around_a_player_who_is_typing_notes(live_table, visit, osric):
    live_table.set_options(living_cost=10)
    page = visit(live_table.url("sheet", osric), live_table.player, **PHONE)
    page.get_by_text("Write a note").click()
    page.locator("#notes-text").press_sequentially("Ask Agnes")
    advance_clock(seat=live_table.seat(), from_day=0, days=7, dice=RandomDice(1))
    expect(page.locator("#purse")).to_contain_text("93 sp", timeout=15_000)
    page.keyboard.type(" about **locks**")
    expect(page.locator("#notes-text")).to_have_value("Ask Agnes about **locks**")

    write(seat=live_table.seat(), character_id=osric.pk, field="notes", text="Written over", version=version_of(""))
    page.get_by_role("button", name="Save the notes").click()
    expect(page.locator("#notes")).to_contain_text("Someone changed this text")
    expect(page.locator("#notes .theirs")).to_contain_text("Written over")
    expect(page.locator("#notes .theirs")).to_be_in_viewport(ratio=1)
    expect(page.locator("#notes .prose")).to_have_text("Written over")
    page.get_by_role("button", name="Replace theirs").click()
    expect(page.locator("#notes .prose strong")).to_have_text("locks")


def test_a_player_on_a_phone_sees_the_odds_rolls_and_keeps_the_sheet(live_table, visit, osric):
    Item.objects.create(character=osric, name="Torches", quantity=10)
    page = visit(live_table.url("sheet", osric), live_table.player, **PHONE)
    assert not serious_violations(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    page.get_by_role("link", name="Roll Stealth").click()
    expect(page.locator("#odds")).to_contain_text("50%")
    page.get_by_label("Difficulty").select_option("master")
    expect(page.locator("#odds")).to_contain_text("25%")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".result .die")).to_have_count(2)
    assert not serious_violations(page)
    assert Roll.objects.get().chance == 0.25
    page.keyboard.press("Escape")

    page.get_by_label("Use one: Torches").click()
    expect(page.locator(".gear")).to_contain_text("× 9")
    page.locator("#damage").fill("4")
    page.get_by_role("button", name="Hurt").click()
    expect(page.locator("#hit-points")).to_contain_text("2 of 6")

    page.get_by_role("link", name="Add gear").click()
    page.locator("#item-name").fill("Knife")
    expect(page.locator("#item-damage")).to_be_hidden()
    page.locator("#item-kind").select_option("melee")
    page.locator("#item-damage").fill("d4")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("link", name="Damage of Knife: 1d4")).to_be_visible()


def test_a_result_lands_in_view_on_a_phone_and_keeps_its_shape(live_table, visit, osric):
    page = visit(live_table.url("sheet", osric), live_table.player, viewport={"width": 375, "height": 600})
    page.get_by_role("link", name="Attack with Unarmed").click()
    page.get_by_text("Against a known target").click()
    page.get_by_label("Target's AC").fill("14")
    page.get_by_label("Target's Protection").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".result")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Roll Stealth").click()
    page.get_by_label("Difficulty").select_option("legendary")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".result .die")).to_have_count(3)
    assert len({die.bounding_box()["y"] for die in page.locator(".result .die").all()}) == 1
    assert page.locator(".result b").bounding_box()["height"] < 30


def test_a_save_can_be_rolled_without_javascript(live_table, visit, osric):
    page = visit(live_table.url("sheet", osric), live_table.player, java_script_enabled=False)
    page.get_by_role("link", name="Roll Wits").click()
    page.get_by_label("Modifier").fill("-4")
    page.get_by_role("button", name="Work out the odds").click()
    expect(page.locator("#odds")).to_contain_text("25%")
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".result")).to_contain_text("Wits save")
    page.reload()
    assert Roll.objects.get().dice == "1d20-4"


def test_a_plain_sheet_prints_on_one_page_and_a_full_one_on_two(live_table, visit, osric):
    levels = {"warrior": 3, "mage.wizard": 6, "mage.priest": 9, "specialist": 2}
    veteran = live_table.add("Wren", levels, notes="A line of notes.\n" * 15)
    Item.objects.bulk_create(Item(character=veteran, name=f"Thing {number}") for number in range(40))
    for character, most in ((osric, 1), (veteran, 2)):
        page = visit(live_table.url("sheet", character))
        for paper in ("A4", "Letter"):
            pdf = page.pdf(format=paper, margin=dict.fromkeys(("top", "right", "bottom", "left"), "12mm"))
            assert 1 <= len(re.findall(rb"/Type /Page\b", pdf)) <= most
