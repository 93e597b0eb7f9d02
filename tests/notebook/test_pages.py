import re
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import Http404
from PIL import Image

from bestiary.services.listings import reveal_listings, save_listing
from bestiary.services.preparing import choose_party
from bestiary.services.rounds import start_fight
from campaigns.access import seat_of
from campaigns.pictures import redrawn
from campaigns.services.accounts import issue_token
from characters.services.gear import add_item
from characters.services.party import edit_character
from characters.services.portraits import set_portrait
from characters.services.tables import save_table
from notebook.models import Page, Wording
from notebook.queries.names import bearers, mentioned_in
from notebook.queries.search import Question, completions, search
from notebook.services.pages import bring_back, delete_page, restore_version, save_page
from rules.basics.errors import RuleError
from rules.monsters.listing import Monster
from tests.bestiary.cast import Battle, listed, ogre
from tests.notebook.files import drawn, stored_picture
from training.services.absences import book_absence, change_absence
from training.services.journal import save_entry
from training.services.tutors import save_tutor
from whetstone.archive.backup import restore_backup, write_backup
from whetstone.archive.export import export_campaign
from whetstone.archive.importing import import_campaign
from whetstone.verification import faults_in


def write(table, title, text="", user=None, **values):
    return save_page(seat=table.seat(user), title=title, text=text, **values)


def found(table, words, user=None):
    return [(hit.kind, hit.title) for hit in search(table.seat(user), Question(words))]


def test_links_lead_to_each_kind_and_survive_two_renames(table):
    seat, osric = table.seat(), table.add()
    page = write(table, "Leyden")
    tutor = save_tutor(seat=seat, name="Agnes")
    listing = save_listing(seat=seat, listing_id=None, monster=Monster("Draugr", 2, 2), tags=())
    key = save_table(seat=seat, name="Omens", reading=None)
    [away] = book_absence(seat=seat, character_ids=[osric.pk], kind="adventure", title="Abbey", first_day=0, last_day=3)
    recap = write(
        table, "Recap", "[[leyden#Inns]] [[Osric  Vane|he]] [[ÁGNES]] [[Draugr]] [[Omens]] [[Abbey]] [[Nowhere]]"
    )
    away.refresh_from_db()
    targets = [each.get_absolute_url() for each in (page, osric, listing, away.expedition)]
    targets += [table.url("tutor", tutor), table.url("table", key)]
    for mark in ("", "1", "2"):
        if mark:
            save_page(seat=seat, page_id=page.pk, title=f"Page {mark}")
            edit_character(seat=seat, character_id=osric.pk, values={"name": f"Man {mark}"}, version=None)
            save_tutor(seat=seat, tutor_id=tutor.pk, name=f"Tutor {mark}")
            save_listing(seat=seat, listing_id=listing.pk, monster=Monster(f"Wight {mark}", 2, 2), tags=())
            save_table(seat=seat, key=key, name=f"Signs {mark}", reading=None)
            change_absence(seat=seat, absence_id=away.pk, title=f"Crypt {mark}", first_day=0, last_day=3, together=True)
        text = table.client().get(recap.get_absolute_url()).text
        assert sorted(re.findall(r'<a href="([^"]+)" title=', text)) == sorted(targets)
        assert text.count('class="unwritten"') == 1
    for name in ("Page 2", "Man 2", "Tutor 2", "Wight 2", "Signs 2", "Crypt 2"):
        assert [each.title for each in mentioned_in(seat, name)[1]] == ["Recap"]


def test_links_in_notes_and_entries_are_followed_and_mentioned_without_their_secrets(table):
    leyden = write(table, "Leyden", secret=False)
    osric = table.add(notes="Born in [[Leyden]].")
    table.add("Maud", referee_notes="Wanted in [[Leyden]].")
    save_entry(seat=table.seat(), day=0, title="Fair", text="[[Leyden]]", secret=False)
    save_entry(seat=table.seat(), day=0, title="Plague", text="[[Leyden]]", secret=True)
    write(table, "Delft", referee_text="[[Leyden]]", secret=False)
    write(table, "Plot", "[[Leyden]]")
    known, _ = (listed(table, ogre(name=name, notes="Lairs near [[Leyden]].")) for name in ("Ogre", "Troll"))
    reveal_listings(seat=table.seat(), listing_ids=[known.pk], revealed=True)
    client = table.client(table.player)
    [link] = re.findall(r'href="([^"]+find\?[^"]+)"', client.get(osric.get_absolute_url()).text)
    assert client.get(link)["Location"] == leyden.get_absolute_url()
    told = mentioned_in(table.seat(table.player), "Leyden")[1]
    assert {each.title for each in told} == {"Osric Vane", "Fair", "Ogre"}
    assert len(mentioned_in(table.seat(), "Leyden")[1]) == 8
    assert not bearers(table.seat(table.player), {"plot"})


def test_search_goes_by_the_starts_of_words_in_any_case_or_accent(table):
    seat, osric = table.seat(), table.add("Émile Røsen")
    add_item(seat=seat, character_id=osric.pk, values={"name": "Rosewood staff"})
    save_tutor(seat=seat, name="Dame Rosé")
    save_entry(seat=seat, day=0, title="Fair", text="We bought roses.")
    write(table, "Garden", "The ROSE of Straße 9, и Москва.")
    write(table, "Rose")
    write(table, "Prose", "primrose")
    assert found(table, "rose")[:2] == [("page", "Rose"), ("gear", "Rosewood staff")]
    assert {kind for kind, _ in found(table, "RÖS")} == {"page", "gear", "character", "tutor", "journal"}
    assert len(found(table, "ros")) == 6
    assert found(table, "strasse моск ro") == [("page", "Garden")]
    assert found(table, "' \" * :) & |") == found(table, "rose nothing") == []
    assert "The <mark>ROSE</mark> of" in table.client().get(table.url("search"), {"q": "ros"}).text


def test_a_player_finds_only_the_revealed_half(table):
    page = write(table, "Recap", "We met a heron.", referee_text="It is a basilisk.", tags="birds")
    player = table.seat(table.player)
    assert found(table, "heron", table.player) == completions(player, Question("rec")) == []
    assert "birds" not in table.client(table.player).get(table.url("notebook")).text
    save_page(seat=table.seat(), page_id=page.pk, secret=False)
    assert found(table, "heron", table.player) == found(table, "basil heron") == [("page", "Recap")]
    assert found(table, "basil", table.player) == []
    assert not search(seat_of(table.stranger, table.other_campaign.pk), Question("heron"))


def test_a_secret_title_does_not_stop_a_player_from_using_it(table):
    write(table, "The traitor")
    assert not write(table, "the TRAITOR", user=table.player).secret
    with pytest.raises(RuleError, match="already"):
        write(table, "The traitor", user=table.fellow)


def test_a_conflict_shows_both_texts_and_the_second_save_keeps_theirs_as_a_version(table):
    page = write(table, "Recap", "First", user=table.player)
    client, url = table.client(table.player), table.url("edit_page", page)
    opened = {"title": "Recap", "version": client.get(url).context["form"].initial["version"]}
    save_page(seat=table.seat(), page_id=page.pk, referee_text="A basilisk")
    assert client.post(url, opened | {"text": "First"}).status_code == 302
    save_page(seat=table.seat(table.fellow), page_id=page.pk, text="Their words")
    refused = client.post(url, opened | {"text": "My words"})
    assert refused.status_code == 409
    assert "Their words" in refused.text and "My words" in refused.text and "basilisk" not in refused.text
    client.post(url, refused.context["form"].data.dict())
    restored = restore_version(seat=table.seat(table.fellow), page_id=page.pk, version_id=page.versions.latest("pk").pk)
    assert (restored.text, restored.referee_text) == ("Their words", "A basilisk")
    assert page.versions.latest("pk").text == "My words"


def test_a_secret_that_was_struck_out_does_not_come_back_through_a_version(table):
    page = write(table, "Agnes", "A spy.")
    save_page(seat=table.seat(), page_id=page.pk, text="A nun.", secret=False, players_write=True)
    with pytest.raises(Http404):
        restore_version(seat=table.seat(table.player), page_id=page.pk, version_id=page.versions.get().pk)
    assert restore_version(seat=table.seat(), page_id=page.pk, version_id=page.versions.get().pk).secret


def test_a_deleted_page_is_found_by_nobody_until_it_is_brought_back(table):
    page = write(table, "Recap", user=table.player)
    delete_page(seat=table.seat(table.player), page_id=page.pk)
    assert not found(table, "recap")
    bring_back(seat=table.seat(), page_id=page.pk)
    assert found(table, "recap", table.player)


def test_a_picture_in_the_referees_part_stays_there_though_a_player_names_it(table):
    page = write(
        table,
        "Crypt",
        referee_text="![[map.png]]",
        picture=("Map.png", stored_picture()),
        secret=False,
        players_write=True,
    )
    url, player = table.url("picture", page, page.pictures.get()), table.client(table.player)
    save_page(seat=table.seat(table.player), page_id=page.pk, text="![[map]]")
    assert (player.get(url).status_code, table.client().get(url).status_code) == (404, 200)
    save_page(seat=table.seat(), page_id=page.pk, text="Here: ![[map]]")
    assert player.get(url)["Content-Type"] == "image/webp"
    assert f'<img src="{url}"' in player.get(page.get_absolute_url()).text


def test_a_portrait_is_turned_upright_cut_square_and_loses_its_metadata(table):
    osric, exif = table.add(owner=table.player), Image.Exif()
    exif[0x010E], exif[0x0112] = "Taken at home", 6
    client, sent = table.client(table.player), drawn((900, 600), "JPEG", exif=exif)
    assert (
        client.post(table.url("change_portrait", osric), {"picture": SimpleUploadedFile("me.jpg", sent)}).status_code
        == 302
    )
    served = client.get(table.url("portrait", osric)).content
    assert b"Taken at home" in sent and b"Taken at home" not in served
    assert Image.open(BytesIO(served)).size == (320, 320)
    assert "portrait.webp" in client.get(table.url("party")).text


@pytest.mark.parametrize("kind", ["svg", "cut off", "huge", "heavy"])
def test_what_is_no_picture_or_too_big_is_refused(table, kind):
    Image.new("1", (8000, 7000)).save(huge := BytesIO(), "PNG")
    content = {
        "svg": b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>',
        "cut off": drawn((400, 400))[:100],
        "huge": huge.getvalue(),
        "heavy": drawn() + bytes(10 * 2**20),
    }[kind]
    answer = table.client().post(table.url("new_page"), {"title": "A", "picture": SimpleUploadedFile("a.png", content)})
    assert ("50 megapixels." if kind in ("huge", "heavy") else "no PNG") in str(answer.context["form"].errors)
    assert not Page.objects.exists()


def test_the_api_writes_and_finds_pages(table):
    def as_user(user):
        return {"headers": {"Authorization": f"Bearer {issue_token(user=user, name='Test')}"}}

    def post(user, **body):
        return table.client().post(table.url("api:write_page"), body, "application/json", **as_user(user))

    made = post(table.referee, title="Leyden", text="A heron.", secret=False)
    assert (made.status_code, post(table.referee, title="Herons").json()["secret"]) == (201, True)
    assert post(table.player, title="Mine", secret=True).status_code == 422
    assert post(table.player, title="Mine", text="x" * 100_001).status_code == 422
    hits = table.client().get(table.url("api:search"), {"q": "HER"}, **as_user(table.player)).json()
    assert hits == [{"kind": "page", "title": "Leyden", "url": made.json()["url"]}]


def test_pages_with_their_pictures_names_and_index_travel_in_exports_and_backups(committed_db, table):
    page = write(table, "Leiden", "A heron.", picture=("Map.png", stored_picture()))
    save_page(seat=table.seat(), page_id=page.pk, title="Leyden")
    export_campaign(table.campaign.pk, exported := BytesIO())
    copy = import_campaign(user=table.referee, file=BytesIO(exported.getvalue()))
    write_backup(backup := BytesIO())
    restore_backup(BytesIO(backup.getvalue()), replace=True)
    for seat in (table.seat(), seat_of(table.referee, copy.pk)):
        [hit], moved = search(seat, Question("heron")), seat.campaign.pages.get()
        assert hit.url == bearers(seat, {"leiden"})["leiden"][0].url == moved.get_absolute_url()
        assert (bytes(moved.pictures.get().content), moved.versions.get().title) == (stored_picture(), "Leiden")
        assert not list(faults_in(seat.campaign.pk))
    Wording.objects.update(told="")
    assert "out of date" in next(faults_in(copy.pk))


def test_portraits_show_in_a_fight_but_not_those_of_the_hidden(table):
    battle, spy = Battle(table), table.add("Spy", hidden=True)
    battle.do(choose_party, character_ids=[battle.maud.pk, spy.pk])
    battle.add()
    battle.do(start_fight)
    for character in (battle.maud, spy):
        set_portrait(seat=table.seat(), character_id=character.pk, content=stored_picture())
    pages = (table.client(user).get(battle.url("encounter")).text for user in (table.referee, table.player))
    assert [page.count("portrait.webp") for page in pages] == [2, 1]


@pytest.mark.parametrize(("mode", "kind"), [("RGB", "JPEG"), ("RGBA", "PNG"), ("P", "PNG"), ("L", "WEBP")])
def test_a_large_picture_is_made_small_and_turned_upright(mode, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new(mode, (1200, 600)).save(sent := BytesIO(), kind, exif=exif)
    stored = Image.open(BytesIO(redrawn(sent.getvalue(), 100)))
    assert (stored.size, dict(stored.getexif())) == ((50, 100), {})


@pytest.mark.parametrize(
    ("size", "side"), [((1201, 607), 100), ((333, 2000), 100), ((4000, 101), 100), ((900, 40), 40)]
)
def test_a_portrait_fills_its_square_whatever_its_shape(size, side):
    assert Image.open(BytesIO(redrawn(drawn(size), 100, square=True))).size == (side, side)
