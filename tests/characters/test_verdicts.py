from tests.characters.test_party import for_chosen
from tests.training.test_news import news


def test_a_player_hears_that_a_character_is_approved_or_declined(table):
    hob, nell = (table.add(name, owner=table.player, approved=False) for name in ("Hob", "Nell"))
    table.client().post(for_chosen(table, "approve_characters", hob), {"word": "Welcome"})
    assert "A word to the player" in table.client().get(for_chosen(table, "remove_characters", nell)).text
    table.client().post(for_chosen(table, "remove_characters", nell), {"word": "Three 18s?"})
    assert set(news(table, table.player)) == {
        "Hob is approved, and has joined the party. The referee says: “Welcome”",
        "⚠ Nell is declined. The referee says: “Three 18s?”",
    }
    assert not news(table, table.fellow)


def test_a_player_hears_what_became_of_a_claim(table):
    hob, nell, odo = (table.add(name, claimant=table.player) for name in ("Hob", "Nell", "Odo"))
    table.client().post(for_chosen(table, "approve_characters", hob))
    table.client().post(table.url("decline_claim", nell), {"word": "She is Pat’s"})
    given = {"version": 0, "name": "Odo", "status": "active", "share": 1, "owner": table.fellow.pk}
    table.client().post(table.url("edit_character", odo), given)
    assert set(news(table, table.player)) == {
        "Your claim to Hob is approved.",
        "⚠ Your claim to Nell is declined. The referee says: “She is Pat’s”",
        "⚠ Your claim to Odo is declined.",
    }
    assert news(table, table.fellow) == ["Odo is now yours to play."]


def test_nobody_hears_of_a_hidden_character_or_of_their_own_withdrawal(table):
    spy = table.add("Spy", owner=table.player, hidden=True)
    nell = table.add("Nell", owner=table.player, approved=False)
    table.client().post(for_chosen(table, "remove_characters", spy))
    assert table.client(table.player).post(for_chosen(table, "remove_characters", nell)).status_code == 302
    assert not news(table, table.player)
