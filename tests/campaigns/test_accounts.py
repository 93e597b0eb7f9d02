import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client
from django.urls import reverse

from campaigns.models import ApiToken, User
from campaigns.services.accounts import issue_token, token_user
from campaigns.services.installation import open_installation
from tests.cast import PASSWORD

NEW_PASSWORD = "another long password"


def sign_in(username, password=PASSWORD, address="192.0.2.1", **more):
    return Client(REMOTE_ADDR=address).post("/sign-in", {"username": username, "password": password, **more})


def test_the_set_up_link_makes_one_admin_and_is_then_dead(db, client):
    link = reverse("setup", args=[open_installation().setup_token])
    assert client.post("/setup/guess", {"username": "thief", "password": PASSWORD}).status_code == 404
    weak = client.post(link, {"username": "agnes", "password": "password"})
    assert (weak.status_code, "too common" in weak.text, 'value="agnes"' in weak.text) == (422, True, True)
    assert client.post(link, {"username": "agnes", "password": PASSWORD}).status_code == 302
    assert client.get("/admin/").status_code == 200
    assert Client().post(link, {"username": "thief", "password": PASSWORD}).status_code == 404
    assert ([user.username for user in User.objects.all()], open_installation().setup_token) == (["agnes"], "")


def test_a_username_signs_in_whatever_its_letter_case(table):
    assert sign_in("Referee")["Location"] == "/"


def test_sign_in_never_leads_to_another_site(table):
    assert sign_in("referee", next="https://elsewhere.example/")["Location"] == "/"


@pytest.mark.parametrize("username", ["a" * 5000, "nul\0l", "<script>", ""])
def test_a_hostile_username_is_just_refused(table, username):
    response = sign_in(username, other="\0")
    assert (response.status_code, "<script>" in response.text) == (200, False)


def test_wrong_passwords_lock_one_account_at_one_address_for_a_while(table, settings):
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        sign_in("PLAYER" if attempt % 2 else "player", "wrong")
    locked = sign_in("player")
    assert (locked.status_code, "Wait 10 minutes" in locked.text) == (429, True)
    assert sign_in("fellow").status_code == sign_in("player", address="192.0.2.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=11))
    assert sign_in("player").status_code == 302


def test_an_expired_session_says_so(table, client):
    response = client.get(table.url("revision"), headers={"HX-Request": "true"})
    assert "session has expired" in client.get(response["HX-Redirect"]).text


def test_a_new_name_shows_at_the_table_but_a_taken_one_is_refused(table):
    client, before = table.client(table.player), table.seat().campaign.revision
    assert client.post("/account", {"username": "REFEREE"}).status_code == 422
    client.post("/account", {"username": "wren", "first_name": "<b>Wren</b>"})
    assert "&lt;b&gt;Wren" in table.client().get(table.url("members")).text
    assert table.seat().campaign.revision > before


def test_a_new_password_signs_the_other_devices_out(table):
    here, elsewhere = table.client(), table.client()
    fields = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert here.post("/account/password", fields | {"old_password": "wrong"}).status_code == 422
    here.post("/account/password", fields)
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert sign_in("referee", NEW_PASSWORD).status_code == 302


def test_only_a_site_admin_gives_a_reset_link_and_it_works_once(table, admin_client, client):
    ask = {"action": "make_reset_links", "_selected_action": table.player.pk}
    assert table.client().post("/admin/campaigns/user/", ask, follow=True).status_code == 403
    link = re.search(r"/reset/[\w/-]+", admin_client.post("/admin/campaigns/user/", ask, follow=True).text)[0]
    client.post(client.get(link)["Location"], {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD})
    assert "The Salt Marches" in client.get("/").text
    assert sign_in("player", NEW_PASSWORD).status_code == 302
    assert "has been used" in Client().get(link, follow=True).text


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner_alone(table):
    client = table.client()
    token = re.search(r"wst_[\w-]+", client.post("/account/tokens", {"name": "Bot"}).text)[0]
    assert token not in str(list(ApiToken.objects.values())) + client.get("/account").text
    revoke = reverse("revoke_token", args=[ApiToken.objects.get().pk])
    table.client(table.player).post(revoke)
    assert token_user(token) == table.referee
    client.post(revoke)
    assert token_user(token) is None


def test_a_reset_ends_the_accounts_tokens_but_a_change_that_knew_the_password_does_not(table, admin_client, client):
    new = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    tokens = [issue_token(user=user, name="Bot") for user in (table.referee, table.player, table.fellow)]
    table.client().post("/account/password", new | {"old_password": PASSWORD})
    ask = {"action": "make_reset_links", "_selected_action": table.player.pk}
    link = re.search(r"/reset/[\w/-]+", admin_client.post("/admin/campaigns/user/", ask, follow=True).text)[0]
    client.post(client.get(link)["Location"], new)
    by_hand = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD, "usable_password": "true"}
    admin_client.post(f"/admin/campaigns/user/{table.fellow.pk}/password/", by_hand)
    assert [token_user(token) for token in tokens] == [table.referee, None, None]


@pytest.mark.parametrize(
    ("who", "action", "ended"),
    [("player", "change", "player"), ("player", "delete", "player"), ("referee", "change", "nobody")],
)
def test_a_deactivated_or_deleted_account_ends_its_share_links(table, admin_client, client, who, action, ended):
    owners = {"player": table.player, "fellow": table.fellow, "nobody": None}
    for name, owner in owners.items():
        table.add(name, owner=owner, share_token=name)
    sent = {"username": who, "post": "yes"}
    assert admin_client.post(f"/admin/campaigns/user/{getattr(table, who).pk}/{action}/", sent).status_code == 302
    assert [name for name in owners if client.get(table.url("shared_sheet", name)).status_code == 404] == [ended]


def test_the_share_link_of_an_account_that_an_earlier_release_shut_out_is_dead_too(table, client):
    table.add(owner=table.player, share_token="old")
    User.objects.filter(pk=table.player.pk).update(is_active=False)
    assert client.get(table.url("shared_sheet", "old")).status_code == 404


def test_a_referee_is_told_who_can_reset_a_password(table):
    User.objects.create_superuser("agnes", first_name="<Agnes>")
    assert "Ask &lt;Agnes&gt;." in table.client().get(table.url("members")).text
    assert "Agnes" not in table.client(table.player).get(table.url("members")).text


def test_a_players_home_leads_to_their_own_sheets(table):
    own = table.add("Osric", owner=table.player)
    table.add("Wren", owner=table.fellow)
    table.add("Doppelganger", owner=table.player, hidden=True)
    home = table.client(table.player).get("/").text
    assert (f'href="{own.get_absolute_url()}"' in home, "Wren" in home, "Doppelganger" in home) == (True, False, False)


def test_a_form_from_another_site_is_never_held_and_offered_again(table):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(table.referee)
    sent = {"press_key": "k", "name": "Planted"}
    for origin, offered in (("http://testserver", True), ("https://elsewhere.example", False), ("null", False)):
        answer = browser.post("/campaigns/new", sent, headers={"Origin": origin})
        assert (answer.status_code, "Planted" in answer.text) == (403, offered)
