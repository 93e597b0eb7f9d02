import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from campaigns.services.installation import open_installation
from campaigns.services.members import set_role
from tests.browser.accessibility import serious_violations
from tests.cast import PASSWORD


def enter_as(page, username, button):
    assert not serious_violations(page)
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


def test_from_set_up_to_a_player_who_joins_on_a_phone_and_signs_in_again(committed_db, live_server, new_page):
    page = new_page(base_url=live_server.url)
    page.goto(reverse("setup", args=[open_installation().setup_token]))
    enter_as(page, "agnes", "Begin")
    expect(page.get_by_text("Osric Vane").first).to_be_visible()
    page.get_by_role("link", name="Settings").click()
    assert not serious_violations(page)
    page.get_by_role("link", name="Members").click()
    page.get_by_role("button", name="Make an invitation link").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()

    phone = new_page(viewport={"width": 375, "height": 700})
    phone.goto(page.get_by_label("Invitation link", exact=True).input_value())
    enter_as(phone, "wren", "Join")
    expect(page.get_by_text("signs in as wren")).to_be_visible(timeout=15_000)
    phone.get_by_role("link", name="wren", exact=True).click()
    phone.get_by_role("button", name="Sign out").click()
    enter_as(phone, "wren", "Sign in")
    expect(phone.get_by_role("link", name="The Salt Marches", exact=True)).to_be_visible()


def test_the_api_docs_and_the_admin_run_under_the_content_security_policy(live_table, visit):
    live_table.referee.is_staff = live_table.referee.is_superuser = True
    live_table.referee.save()
    page = visit("/api/v1/docs")
    expect(page.get_by_text("Roll Turn")).to_be_visible()
    assert not serious_violations(page)
    page.get_by_text("Roll Turn").click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()
    page.goto("/admin/characters/skill/?q=climb")
    page.get_by_role("checkbox", name="Select all objects").check()
    page.get_by_label("Action:").select_option("delete_selected")
    page.get_by_role("button", name="Go").click()
    expect(page.get_by_role("heading", name="Climb will be retired")).to_have_count(2)
    page.goto(f"/admin/campaigns/user/{live_table.player.pk}/change/")
    assert not serious_violations(page)


def test_typing_in_a_dialog_survives_an_expired_sign_in(live_table, visit):
    page = visit("/", viewport={"width": 375, "height": 700})
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name", exact=True).fill("The Fens")
    Session.objects.all().delete()
    page.get_by_role("button", name="Start the campaign").click()
    expect(page.get_by_text("Your session has expired")).to_be_visible()
    enter_as(page, "referee", "Sign in")
    expect(page.get_by_text("You are signed in again")).to_be_visible()
    page.wait_for_timeout(550)
    page.get_by_role("button", name="Start the campaign").click()
    expect(page.get_by_text("The Fens is ready")).to_be_visible()


@pytest.mark.parametrize("javascript", [True, False])
def test_typing_in_a_whole_page_survives_an_expired_sign_in(live_table, visit, javascript):
    page = visit(live_table.url("calendar_settings"), java_script_enabled=javascript)
    page.get_by_label("Your own months").fill("Frostmoon 30\nThaw 28")
    page.get_by_label("Today's date").fill("3 Thaw 12")
    page.context.clear_cookies(name=None if javascript else "sessionid")
    page.get_by_role("button", name="Save").click()
    for password in ("mistyped", PASSWORD):
        page.get_by_label("Username").fill("referee")
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
    page.wait_for_timeout(550)
    page.get_by_role("button", name="Send it now").click()
    expect(page.get_by_label("Your own months")).to_have_value("Frostmoon 30\nThaw 28")
    assert live_table.seat().campaign.calendar.full(0) == "3 Thaw 12"


def test_a_changed_role_shows_at_once_and_large_text_keeps_the_menu_on_a_phone(live_table, visit):
    page = visit(live_table.url("campaign_settings"), live_table.player, viewport={"width": 375, "height": 700})
    set_role(seat=live_table.seat(), member_id=live_table.player.memberships.get().pk, is_referee=True)
    expect(page.get_by_role("button", name="Save")).to_be_visible(timeout=15_000)
    expect(page.locator(".whoami")).to_contain_text("Referee")
    page.locator(".masthead nav").evaluate("menu => menu.style.fontSize = '28px'")
    page.get_by_text("More", exact=True).click()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
