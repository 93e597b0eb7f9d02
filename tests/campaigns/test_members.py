import re

import pytest
from django.test import Client

from campaigns.models import User
from campaigns.services.members import join
from rules.basics.errors import Conflict
from tests.cast import PASSWORD


def invite(table):
    table.client().post(table.url("invite"))
    return re.search(r"/join/[\w-]+", table.client().get(table.url("members")).text)[0]


def roles(table):
    return dict(table.campaign.memberships.values_list("user__username", "is_referee"))


def give_role(table, user, role):
    return table.client().post(table.url("member", table.campaign.memberships.get(user=user)), {"role": role})


def test_a_link_seats_newcomers_and_known_accounts_as_players(table, client):
    link = invite(table)
    assert "The Salt Marches" in client.post(link, {"username": "wren", "password": PASSWORD}, follow=True).text
    table.client(table.stranger).get(link)
    assert "stranger" not in roles(table)
    for user in (table.stranger, table.referee):
        table.client(user).post(link)
    assert roles(table) == {"referee": True, "player": False, "fellow": False, "wren": False, "stranger": False}


def test_a_second_press_of_join_makes_no_second_account(table):
    token = invite(table).rpartition("/")[2]
    join(token=token, user=User(username="wren"))
    with pytest.raises(Conflict, match="has just been made"):
        join(token=token, user=User(username="wren"))


def test_a_replaced_or_revoked_link_makes_no_account(table):
    replaced, revoked = invite(table), invite(table)
    table.client().post(table.url("revoke_invitation"))
    for link in (replaced, revoked):
        assert Client().post(link, {"username": "wren", "password": PASSWORD}).status_code == 404
    assert not User.objects.filter(username="wren")


def test_the_link_is_one_that_a_phone_can_open(table, settings):
    invite(table)

    def page():
        return table.client().get(table.url("members"), headers={"Host": "127.0.0.1:8000"}).text

    assert "--host 0.0.0.0" in page()
    settings.NETWORK_URL = "http://192.0.2.7:8000"
    assert ("http://192.0.2.7:8000/join/" in page(), "--host" in page()) == (True, False)


def test_the_last_referee_can_neither_leave_nor_step_down(table):
    for response in (table.client().post(table.url("leave_campaign")), give_role(table, table.referee, "player")):
        assert (response.status_code, "is the last referee" in response.text) == (422, True)
    assert roles(table)["referee"]


def test_a_campaign_is_handed_over_and_then_left(table):
    give_role(table, table.player, "heir")
    assert roles(table) == {"referee": False, "player": True, "fellow": False}
    table.client().post(table.url("leave_campaign"))
    assert roles(table) == {"player": True, "fellow": False}


def test_a_removed_player_loses_their_characters_and_share_links(table):
    osric = table.add(owner=table.player, share_token="out-there")
    give_role(table, table.player, "none")
    osric.refresh_from_db()
    assert (osric.owner, osric.share_token) == (None, "")
    assert table.client(table.player).get(table.url("sheet", osric)).status_code == 404
