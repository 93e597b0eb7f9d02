import re

from playwright.sync_api import expect

from characters.models import Character
from characters.services.corrections import set_hit_points
from tests.browser.accessibility import serious_violations
from tests.browser.test_presses import PHONE, slowed


def test_a_player_builds_a_character_with_the_caps_in_sight_and_the_referee_approves(live_table, visit):
    page = visit(live_table.url("new_character"), live_table.player)
    page.get_by_label("Name").fill("Nell")
    page.get_by_role("button", name="Roll 3d6 for each").click()
    expect(page.get_by_label("Nerve")).not_to_have_value("")
    page.get_by_label("Specialist").fill("1")
    page.get_by_label("Stealth").fill("2")
    expect(page.locator("#points-left")).to_contain_text("2 of 4 skill points left. Stealth 1 → 3")
    assert not serious_violations(page)
    page.get_by_role("button", name="Create and ask the referee").click()
    expect(page.get_by_role("link", name="Spend 2 skill points")).to_be_visible()

    party = visit(live_table.url("party"))
    assert not serious_violations(party)
    party.get_by_role("button", name="Approve Nell").click()
    expect(party.get_by_text("Waiting for you")).to_be_hidden()
    nell = Character.objects.get(approved=True)
    assert live_table.sheet(nell).skill("stealth").level == 3


def test_hit_points_are_typed_in_place_and_ticks_outlive_a_refresh(live_table, visit):
    osric, maud = live_table.add(), live_table.add("Maud")
    page = visit(live_table.url("party"))
    page.get_by_label("Choose Maud").check()
    set_hit_points(seat=live_table.seat(), character_id=maud.pk, hit_points=2, seen=6)
    page.get_by_label("Hit points of Osric Vane").fill("0")
    page.keyboard.press("Enter")
    expect(page.locator(f"#c{osric.pk}")).to_contain_text("incapacitated")
    expect(page.get_by_label("Hit points of Maud")).to_have_value("2")
    page.get_by_role("button", name="Group check").click()
    assert page.url.endswith(f"?character={maud.pk}")


def test_hit_points_typed_in_a_row_survive_leaving_the_page(live_table, visit):
    osric = live_table.add()
    page = visit(live_table.url("party"))
    box = page.get_by_label("Hit points of Osric Vane")
    box.fill("7")
    page.get_by_role("link", name="Osric Vane").click()
    expect(box).to_be_focused()
    box.fill("3")
    page.get_by_role("link", name="Osric Vane").click()
    expect(page).to_have_url(re.compile(f"{osric.get_absolute_url()}$"))
    expect(page.locator("#notices")).to_contain_text("6 → 3 hp")

    page.goto(live_table.url("party"))
    box.fill("2")
    page.get_by_role("button", name="Referee’s screen").click()
    expect(page.locator("#screen")).to_contain_text("2 / 6")


def test_level_0_needs_a_second_word_and_the_player_hears_the_verdict(live_table, visit):
    page = visit(live_table.url("new_character"), live_table.player, **PHONE)
    page.get_by_label("Name").fill("Nell")
    page.get_by_role("button", name="Create and ask the referee").click()
    expect(page.get_by_role("alert")).to_contain_text("a character of level 0")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert not Character.objects.exists()
    page.get_by_role("button", name="Go ahead anyway").click()
    expect(page.locator("#notices")).to_contain_text("waits for the referee")

    party = visit(live_table.url("party"))
    party.get_by_role("link", name="Decline…").click()
    party.get_by_label("A word to the player").fill("Pick a class")
    party.get_by_role("button", name="Decline").click()
    expect(party.get_by_text("No characters yet")).to_be_visible()
    page.goto(live_table.url("party"))
    expect(page.get_by_text("Nell is declined. The referee says: “Pick a class”")).to_be_visible()


def test_a_double_tap_awards_xp_once_and_says_so(live_table, visit):
    osric = live_table.add()
    page = slowed(visit(live_table.url("award_xp"), **PHONE))
    page.get_by_label("XP", exact=True).fill("900")
    page.get_by_role("button", name="Show the shares").click()
    expect(page.get_by_text("+900")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Award it").dblclick()
    expect(page.locator("#notices")).to_contain_text("900 XP awarded")
    assert live_table.sheet(osric).xp == 900
