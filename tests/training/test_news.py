from campaigns.services.locking import lock_campaign
from campaigns.services.news import tell_players
from training.queries.history import since_last_look


def news(table, user=None):
    return [each.text for each in since_last_look(table.seat(user or table.player))]


def test_news_reaches_those_it_is_for_though_they_have_no_character(table):
    tell_players(lock_campaign(table.seat()), "The week is undone.")
    tell_players(lock_campaign(table.seat()), "Hob is declined.", only=[table.player.pk, None], warns=True)
    assert news(table) == ["⚠ Hob is declined.", "The week is undone."]
    assert news(table, table.fellow) == ["The week is undone."]
    table.client(table.player).post(table.url("seen"), {"revision": table.seat().campaign.revision})
    assert news(table) == []
