from django.urls import reverse
from playwright.sync_api import expect

from campaigns.services.installation import open_installation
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
