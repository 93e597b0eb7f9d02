from campaigns.models import Secrecy
from campaigns.services.locking import lock_campaign
from campaigns.services.news import tell_players
from tests.training.steps import agnes, book, osric
from training.queries.drafts import Terms
from training.queries.history import since_last_look
from training.services.orders import cancel_order, change_order


def news(table, user=None):
    return [each.text for each in since_last_look(table.seat(user or table.player))]


def test_news_reaches_those_it_is_for_though_they_have_no_character(table):
    tell_players(lock_campaign(table.seat()), "The week is undone.")
    tell_players(lock_campaign(table.seat()), "Hob is declined.", only=[table.player.pk, None], warns=True)
    assert news(table) == ["⚠ Hob is declined.", "The week is undone."]
    assert news(table, table.fellow) == ["The week is undone."]
    table.client(table.player).post(table.url("seen"), {"revision": table.seat().campaign.revision})
    assert news(table) == []


def change(table, order, user=None, **terms):
    return change_order(seat=table.seat(user), order_id=order.pk, terms=Terms(order.goal, **terms))


def test_a_player_is_told_when_the_referee_changes_or_cancels_their_order(table):
    order = book(table, osric(table), stop_level=5)
    change(table, order, stop_level=5)
    change(table, order, stop_level=6)
    cancel_order(seat=table.seat(), order_id=order.pk)
    assert news(table) == [
        "⚠ The referee cancelled Osric Vane's order “Stealth until 6”.",
        "The referee changed Osric Vane's order “Stealth until 5” to “Stealth until 6”.",
    ]
    assert news(table, table.fellow) == []


def test_a_players_own_cancelling_and_a_secret_order_are_no_news(table):
    character = osric(table)
    cancel_order(seat=table.seat(table.player), order_id=book(table, character).pk)
    order = book(table, character, stop_level=5)
    change(table, order, stop_level=6, secrecy=Secrecy.SECRET)
    change(table, order, stop_level=4, secrecy=Secrecy.SECRET)
    cancel_order(seat=table.seat(), order_id=order.pk)
    assert news(table) == []


def test_a_pending_change_shows_as_a_change_and_not_as_a_second_order(table):
    character = osric(table)
    order = book(table, character, stop_level=5)
    request = change(table, order, table.player, stop_level=6)
    tab = table.client(table.player).get(table.url("training", character))
    [line] = tab.context["queue"]
    assert line.change == (request, "Stealth until 5", "Stealth until 6") and "A change to" in tab.text
    planner = table.client().get(table.url("planner"))
    assert "change “Stealth until 5” to" in planner.text and "bar asked" not in planner.text


def test_booking_a_secret_order_says_what_it_will_give_away(table):
    given = {"goal": "skill:stealth", "tutor": agnes(table).pk, "secrecy": Secrecy.SECRET.value}
    warning = "the sheet will show its gain (Stealth → 4), and the purse will be 50 sp lighter for each attempt"
    address = table.url("new_order", osric(table))
    assert warning in table.client().post(address, given | {"preview": 1}).text
    assert warning in table.client().post(address, given, follow=True).text
    unowned = table.url("new_order", osric(table, "Hob", owner=None))
    assert "will not see" not in table.client().post(unowned, given | {"preview": 1}).text
