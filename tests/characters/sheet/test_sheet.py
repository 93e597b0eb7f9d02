import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from campaigns.models import Secrecy
from characters.models import Item
from characters.queries.history import PAGE
from characters.services.levels import level_up
from characters.services.recorder import open_recorder
from rules.basics.dice import ScriptedDice
from rules.character.facts import Change, Kind


def record(table, character, changes, reason="Training", **options):
    with open_recorder(table.seat()) as recorder:
        recorder.record(recorder.character(character.pk), changes, reason, **options)


def test_every_number_opens_to_its_working(table):
    maud = table.add("Maud", {"warrior": 2})
    record(table, maud, [Change(Kind.BOOST, "nerve:2", -13)])
    page = table.client().get(table.url("sheet", maud)).text
    assert "Fortitude 11 = 14 - 1 Toughness - 2 Warrior" in page
    assert "Nerve 0 = 13 - 13 until 3 April 1632, which gives a modifier of -4" in page
    assert "death or a lost mind" in page


@pytest.mark.parametrize("path", ["fighter", "specialist", "magic_user", "cleric", "dwarf", "elf", "halfling", None])
def test_every_lotfp_class_has_a_sheet_without_empress_procedures(lotfp_table, path):
    character = lotfp_table.add("Gerlach", {path: 3} if path else {})
    page = lotfp_table.client().get(lotfp_table.url("sheet", character)).text
    assert "Open Doors" in page
    assert "AC against missiles" in page
    assert "roll/bargain" not in page
    assert ("spells/prepare" in page) == (path in ("magic_user", "cleric", "elf"))


def test_maximum_hit_points_open_to_each_die_that_the_viewer_may_see(table):
    osric = table.add(hit_points=6)
    level_up(seat=table.seat(), character_id=osric.pk, path="specialist", seen=1, dice=ScriptedDice([4]))
    with open_recorder(table.seat()) as recorder:
        gift = [Change(Kind.HIT_POINTS, "", 2, "A troll's blood")]
        recorder.record(recorder.character(osric.pk), gift, "Secret", secrecy=Secrecy.SECRET)
    address = table.url("max_hit_points", osric)
    assert f'href="{address}"' in table.client(table.fellow).get(table.url("sheet", osric)).text
    for user, amounts, unlisted in ((table.referee, [6, 5, 2], 0), (table.fellow, [6, 5], 2)):
        page = table.client(user).get(address)
        assert ([gain.amount for gain in page.context["gains"]], page.context["unlisted"]) == (amounts, unlisted)
        assert "+5 hp (4 on a d6, +1 Toughness)" in page.text


def test_d20_skills_show_their_numbers(table, osric, player):
    table.set_options(d20_skills=True)
    assert "Stealth 11 = 18 - 6 points - 1 Agility" in player.get(table.url("sheet", osric)).text


def test_a_fellow_player_reads_the_sheet_and_can_press_nothing(table, osric):
    page = table.client(table.fellow).get(table.url("sheet", osric)).text
    assert "Stealth 3 = 1 + 2 trained" in page
    assert "/roll/" not in page
    assert "<textarea" not in page


def test_typed_text_stays_text(table, osric, player):
    hostile = '"><img src=x>'
    Item.objects.create(character=osric, name=hostile, kind="melee", quantity=2)
    Item.objects.create(character=osric, name="Shield", kind="shield", shield_size=hostile)
    record(table, osric, [Change(Kind.BOOK, hostile, 1), Change(Kind.LEVEL, "warrior", 3)])
    osric.notes, osric.perks = f"{hostile} [x](javascript:alert(1))", {"Warrior 3": hostile}
    osric.save(update_fields=["notes", "perks"])
    page = player.get(table.url("sheet", osric)).text
    assert page.count("&lt;img src=x&gt;") > 5
    assert "<img" not in page
    assert 'href="javascript' not in page


def test_queries_stay_level_as_the_party_gear_and_history_grow(table, osric, player, unbatched):
    def queries():
        pack = table.url("print_pack") + "?" + "&".join(f"character={c.pk}" for c in table.campaign.characters.all())
        counts = []
        for url in (*(table.url(name, osric) for name in ("sheet", "timeline", "ledger")), table.url("dice_log"), pack):
            with CaptureQueriesContext(connection) as made:
                assert player.get(url).status_code == 200
            counts.append(len(made))
        return counts

    def grow(times):
        for number in range(times):
            table.add(f"Hireling {number}")
            Item.objects.create(character=osric, name=f"Knife {number}", kind="melee")
            record(table, osric, [Change(Kind.COIN, "", 5), Change(Kind.XP, "", 5, "+5 XP")])
            player.post(table.url("roll", osric, "save"))

    grow(2)
    queries()
    few = queries()
    grow(12)
    assert queries() == few


def test_the_timeline_shows_each_viewer_what_they_may_see(table, osric, player):
    for secrecy in Secrecy:
        record(table, osric, [Change(Kind.XP, "", 1, f"Gain {secrecy.name}")], secrecy=secrecy)
    record(table, osric, [Change(Kind.WOUNDS, "", 1, "A scratch")])
    url = table.url("timeline", osric)
    for user, seen in ((table.fellow, 1), (table.player, 2), (table.referee, 3)):
        assert table.client(user).get(url).text.count("Gain ") == seen
    assert ["A scratch" in player.get(url + query).text for query in ("", "?all")] == [False, True]


def test_the_ledger_pages_back_with_true_balances(table, osric, player):
    record(table, osric, [Change(Kind.COIN, "", -10)] * (PAGE + 1), "Lodging")
    record(table, osric, [Change(Kind.COIN, "", -70)], "Picked pocket", secrecy=Secrecy.SECRET)
    first = player.get(table.url("ledger", osric)).context
    second = player.get(table.url("ledger", osric), {"before": first["older"]}).context

    def balances(page):
        return [entry.balance for [entry], _ in page["runs"][0][1]]

    assert (first["purse"], balances(first)[0], len(balances(first))) == (520, 590, PAGE)
    assert (balances(second), second["older"]) == ([990, 1000], None)
    assert set(balances(table.client(table.fellow).get(table.url("ledger", osric)).context)) == {None}


def test_a_share_link_is_read_only_without_secrets_and_then_revoked(table, player):
    osric = table.add("Osric Vane", owner=table.player, notes="Owes Agnes", referee_notes="Cursed")
    link = player.post(table.url("share_sheet", osric), follow=True).context["link"]
    page = Client().get(link).text
    assert "Owes Agnes" in page
    assert not [part for part in ("Cursed", "<form", "/characters/") if part in page]
    assert "Cursed" not in table.client().get(link).text
    player.post(table.url("share_sheet", osric), {"revoke": "1"})
    assert Client().get(link).status_code == 404
    assert player.post(table.url("share_sheet", osric), follow=True).context["link"] != link


def test_a_hidden_character_cannot_be_shared(table):
    response = table.client().post(table.url("share_sheet", table.add("Spy", hidden=True)))
    assert (response.status_code, "is hidden" in response.text) == (422, True)


def test_the_print_pack_holds_the_chosen_sheets_that_the_viewer_may_see(table, osric, player):
    spy, maud = table.add("The Spy", hidden=True, referee_notes="Cursed"), table.add("Maud")
    chosen = {"character": [osric.pk, spy.pk, "junk", "9" * 30]}
    for client, names in ((player, ["Osric"]), (table.client(), ["Osric", "The Spy"])):
        page = client.get(table.url("print_pack"), chosen).text
        assert [name for name in ("Osric", "The Spy", maud.name, "Cursed", "<form") if name in page] == names


@pytest.mark.parametrize(
    "notes",
    [
        f"[a]: http://{'x' * 10_000}\n\n{'[a]' * 3300}",
        ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n") * 13,
    ],
    ids=["references", "ragged tables"],
)
def test_a_note_cannot_swell_the_page(table, notes):
    assert len(table.client().get(table.url("sheet", table.add(notes=notes))).content) < 200_000
