import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bestiary.forms.listings import ListingForm
from bestiary.library import shipped_library
from bestiary.models import LibraryListing, Listing
from bestiary.services.listings import add_listings
from characters.models import Roll, Table
from rules.book.options import Options
from rules.book.rulebook import build_rulebook
from rules.book.rulesets import RULESETS
from tests.bestiary.cast import AVERAGES, listed, ogre, read, sample

HOSTILE = "<script>alert(1)</script> \"'=1+1 {{ 7 }}"
EMPRESS = build_rulebook("empress")


def as_opened(listing=None, rulebook=EMPRESS, **changes):
    sent = {field.name: field.value() for field in ListingForm(None, rulebook, listing)} | changes
    return {name: value for name, value in sent.items() if value is not None}


def names(response):
    return [entry.name for entry, _ in response.context["rows"]]


def test_the_form_fills_itself_and_any_figure_can_be_overridden(table):
    typed = as_opened(name="Troll", hd_low=6, size=10, coverage=3, fortitude_quality="good", wits=5, power=9)
    table.client().post(table.url("new_listing"), typed)
    troll = Listing.objects.get().monster
    assert (troll.hp, troll.hc, troll.ac, troll.protection, troll.attack, troll.power) == (27, 10, 13, 2, 6, 9)
    assert (troll.saves["fortitude"], troll.saves["will"], troll.saves["wits"]) == (8, 12, 5)
    assert troll.attacks[0].damage == "1d10"


def test_a_preview_shows_the_figures_and_saves_nothing(table):
    typed = as_opened(name="Troll", hd_low=6, preview=1)
    for ask in (table.client().get, table.client().post):
        assert ask(table.url("new_listing"), typed).context["usual"]["hp"] == 27
    assert not Listing.objects.exists()


@pytest.mark.parametrize("game", RULESETS)
@pytest.mark.parametrize("descending", [False, True])
def test_opening_and_saving_changes_no_listing(game, descending):
    rulebook = build_rulebook(game, Options(descending_armour=descending))
    monsters = [each for monster, _ in shipped_library() for each in (monster, monster.at(monster.hd_high, AVERAGES))]
    for monster in [*monsters, *(reading.monster for reading in read(sample("chapter.md"))), ogre(armed=False, hc=11)]:
        listing = Listing()
        listing.describe(monster, [])
        assert ListingForm(as_opened(listing, rulebook), rulebook, listing).draft() == monster


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("hd_low", 101, "less than or equal to 100"),
        ("hd_high", 0, "Hit Dice run upwards"),
        ("ac", 3, "cannot be under HC"),
        ("attack_damage_0", "2d", "is not damage"),
        ("attack_damage_0", "101d6", "1 to 100 dice"),
        ("notes", "x" * 20_001, "at most 20000"),
        ("move", "a\0b", "Null characters"),
        ("hp", "9" * 30, "less than or equal"),
    ],
)
def test_bad_input_is_named_and_the_typing_kept(table, field, value, message):
    response = table.client().post(table.url("new_listing"), as_opened(name="Kept name", **{field: value}))
    assert response.status_code == 422
    assert message in response.text
    assert "Kept name" in response.text


def test_input_at_the_limits_is_saved(table):
    typed = as_opened(name="n" * 100, hd_low=100, notes="x" * 20_000, attack_damage_0="100d1000")
    assert table.client().post(table.url("new_listing"), typed, follow=True).context["stats"].creature.hp == 450


def test_a_stale_form_is_a_conflict(table):
    listing = listed(table)
    url, typed = table.url("edit_listing", listing), as_opened(listing)
    table.client().post(url, typed | {"morale": 5})
    assert table.client().post(url, typed | {"morale": 6}).status_code == 409
    assert Listing.objects.get().monster.morale == 5


def test_a_compact_listing_can_be_made_to_scale(table):
    listing = listed(table, ogre().at(4, AVERAGES))
    form = table.client().get(table.url("edit_listing", listing) + "?scale").context["form"]
    table.client().post(table.url("edit_listing", listing), {f.name: f.value() for f in form if f.value() is not None})
    assert "HD: 7, HP: 31" in table.client().get(table.url("listing", listing), {"hd": 7}).text


def test_a_new_monster_is_secret_from_its_first_save_until_revealed(table):
    listing, player = listed(table), table.client(table.player)
    assert '<span class="badge secret">secret</span>' in table.client().get(table.url("listing", listing)).text
    assert player.get(table.url("listing", listing)).status_code == 404
    assert not names(player.get(table.url("listings"), {"q": "ogre"}))
    table.client().post(table.url("change_listings"), {"action": "reveal", "chosen": listing.pk})
    assert player.get(table.url("download_listings")).text == sample("ogre-generic.txt")


def test_choosing_hit_dice_follows_the_editable_table(table):
    averages = Table.objects.get(key="monster_averages")
    averages.rows = averages.rows.replace("5,22.5,", "5,77,")
    averages.save()
    table.set_options()
    url = table.url("listing", listed(table))
    assert "HD: 5, HP: 77" in table.client().get(url, {"hd": 5}).text
    assert table.client().get(url, {"hd": 101}).status_code == 422


def test_rolled_hit_points_reach_the_dice_log_in_secret(table):
    table.client().post(table.url("roll_monster_hit_points", listed(table)) + "?hd=5")
    assert [(roll.dice, len(roll.faces), roll.secrecy) for roll in Roll.objects.all()] == [("5d8", 5, 2)]


def test_search_by_name_hit_dice_and_tag(table):
    listed(table, ogre(name="Ögre, Cave"), ["giant", "cave"])
    listed(table, ogre(name="Troll", hd_low=6, hd_high=9), ["giant kin"])

    def found(**wanted):
        return names(table.client().get(table.url("listings"), wanted))

    assert found(q="cave öGRE") == found(tag="giant") == found(hd=3) == ["Ögre, Cave"]
    assert found(hd=6) == found(hd="many") == ["Troll", "Ögre, Cave"]
    assert found(q="%") == []


def test_deleting_asks_first_and_may_cover_all_that_was_found(table):
    listed(table), listed(table, ogre(name="Troll"))
    url = table.url("change_listings") + "?q=troll"
    asked = table.client().post(url, {"action": "delete", "all": "on"})
    assert Listing.objects.count() == 2
    table.client().post(url, {"action": "delete for good", "chosen": [pk for pk, _ in asked.context["names"]]})
    assert [each.name for each in Listing.objects.all()] == ["Ogre"]


def test_a_campaign_copies_from_the_library_once(table):
    for _ in range(2):
        table.client().post(table.url("library") + "?tag=giant", {"all": ""})
    assert Listing.objects.count() == LibraryListing.objects.filter(tags__contains=",giant,").count() > 3
    copy = Listing.objects.get(name="Ogre").monster
    assert copy == ogre(notes=copy.notes)


def test_a_rules_editor_edits_the_library_as_text(table):
    table.fellow.is_staff = True
    table.fellow.save()
    table.fellow.groups.add(Group.objects.get(name="Rules editors"))
    editor, entry = table.client(table.fellow), LibraryListing.objects.get(name="Ogre")
    url = f"/admin/bestiary/librarylisting/{entry.pk}/change/"
    assert "Ogre (3-6 HD)" in editor.get(url).text
    assert "No stat block was found" in editor.post(url, {"block": "An ogre."}).text
    editor.post(url, {"block": sample("ogre-generic.txt").replace("3-6", "2-9"), "tag_list": "Big", "reach": "10’"})
    entry = LibraryListing.objects.get(pk=entry.pk)
    assert (entry.hd_high, entry.tag_list, entry.monster.reach) == (9, ["big"], "10’")


def test_hostile_text_stays_text(table):
    fields = ["name", "move", "shield", "reach", "tags", "notes", "attack_name_0", "attack_damage_0", "attack_range_0"]
    client = table.client()
    client.post(table.url("new_listing"), as_opened(**dict.fromkeys(fields, HOSTILE)))
    listing = Listing.objects.get()
    pages = [table.url("listings"), table.url("print_listings")]
    for url in pages + [table.url(name, listing) for name in ("listing", "edit_listing", "fight_listing")]:
        text = client.get(url).text
        assert "&lt;script&gt;alert" in text
        assert "<script>alert" not in text


def test_lists_keep_a_level_query_count(table):
    client, counts = table.client(), []
    for size in (3, 120):
        add_listings(seat=table.seat(), monsters=[(ogre(name=f"Ogre {n}"), [f"tag {n}"]) for n in range(size)])
        client.get(table.url("listings"))
        with CaptureQueriesContext(connection) as queries:
            for name in ("listings", "print_listings", "download_listings", "library"):
                client.get(table.url(name))
        counts.append(len(queries))
    assert counts[0] == counts[1]
