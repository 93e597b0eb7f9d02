import re

import pytest
from django.test import Client

from campaigns.models import Membership


def visited(client, address):
    """Twice, as the first visit may only set the CSRF cookie."""
    client.get(address)
    client.get(address)
    return client


@pytest.mark.parametrize("page", ["party", "planner"])
def test_an_unchanged_page_costs_only_the_session_the_user_and_the_seat(table, django_assert_num_queries, page):
    table.add("Osric Vane")
    client = visited(table.client(), table.url(page))
    with django_assert_num_queries(3):
        assert "Osric Vane" in client.get(table.url(page)).text
    table.add("Maud Harrow")
    assert "Maud Harrow" in client.get(table.url(page)).text


def test_a_kept_page_is_never_given_to_another_viewer_or_role(table):
    table.add("The spy", hidden=True)
    address = table.url("party")
    referee, player = visited(table.client(), address), table.client(table.player)
    player.cookies["csrftoken"] = referee.cookies["csrftoken"].value
    assert "The spy" not in player.get(address).text
    referee.post(table.url("view_as"))
    assert "The spy" not in referee.get(address).text
    referee.post(table.url("view_as"))
    Membership.objects.filter(user=table.referee).update(is_referee=False)
    assert "The spy" not in referee.get(address).text
    Membership.objects.filter(user=table.referee).delete()
    assert referee.get(address).status_code == 404


def test_the_forms_of_a_kept_page_work_on_each_device(table):
    for _ in range(2):
        device = Client(enforce_csrf_checks=True)
        device.force_login(table.referee)
        page = visited(device, table.url("party")).get(table.url("party")).text
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        assert device.post(table.url("seen"), {"csrfmiddlewaretoken": token}).status_code == 302


def test_a_message_is_shown_once(table):
    client = visited(table.client(), table.url("planner"))
    client.post(table.url("discard_dice"))
    assert ["are discarded" in client.get(table.url("planner")).text for _ in range(2)] == [True, False]
