import re
from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bestiary.models import Listing
from tests.bestiary.cast import read, sample
from tests.cast import Table

MIXED = "Wolf: AC 7 [12], HD 2+2, ML 6\n\nSkeleton: AC 7, HD 1, ML 12\n\nBee: AC 7 [12], HD ?, ML 9"


class Fields(HTMLParser):
    """What a browser would send back from a page."""

    def __init__(self, response):
        super().__init__()
        self.sent, self.box = {}, None
        self.feed(response.text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.box = attrs["name"] if tag == "textarea" else None
        if tag == "input" and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.sent[attrs["name"]] = attrs.get("value", "").replace("\n", "\r\n")

    def handle_data(self, data):
        if self.box:
            self.sent[self.box], self.box = data.replace("\n", "\r\n"), None


def paster(table):
    client = table.client()

    def post(page=None, **fields):
        return client.post(table.url("paste_listings"), (Fields(page).sent if page else {}) | fields)

    return post


@pytest.fixture
def paste(table):
    return paster(table)


def saved():
    return {listing.name: listing.monster for listing in Listing.objects.all()}


def test_the_preview_shows_what_was_read_assumed_and_not_understood(paste):
    page = paste(text=f"Some prose.\n\n{MIXED}")
    for shown in ("HD: 2, HP: 11", "No size is given", "“?” is not a number of Hit Dice", "Which way", "Some prose."):
        assert shown in page.text
    assert not saved()


def test_blocks_are_corrected_answered_and_left_out_before_saving(paste):
    page = paste(text=MIXED)
    wolf = Fields(page).sent["block-0"].replace("Morale: 6", "Morale: 8")
    page = paste(page, **{"block-0": wolf, "skip-2": "on", "ac_system": "descending"})
    assert paste(page, save="", ac_system="descending", tags="Crypt").status_code == 302
    monsters = saved()
    assert (monsters.keys(), monsters["Wolf"].morale, monsters["Skeleton"].coverage) == ({"Wolf", "Skeleton"}, 8, 2)
    assert {(each.tags, each.revealed) for each in Listing.objects.all()} == {(",crypt,", False)}


def test_saving_keeps_the_good_blocks_and_hands_back_the_rest(paste):
    page = paste(paste(text=MIXED), save="")
    assert saved()["Wolf"].hp_modifier == 2
    assert [card.original.name for card in page.context["page"]] == ["Skeleton", "Bee"]
    paste(page, save="", **{"block-1": "Bee: AC 7 [12], HD 1, ML 9"})
    assert saved().keys() == {"Wolf", "Bee"}


def test_a_correction_survives_turning_the_page(paste):
    page = paste(text="\n".join(f"Rat {n}: AC 9 [10], HD 1, ML 5" for n in range(60)))
    page = paste(page, turn_to=2, **{"block-0": "King Rat: AC 5 [14], HD 3, ML 9", "skip-1": "on"})
    assert len(page.context["page"]) == 10
    paste(page, save="")
    assert len(saved()) == 59
    assert saved()["King Rat"].hp == 13


def test_a_file_is_read_and_a_second_press_adds_nothing(paste):
    page = paste(file=SimpleUploadedFile("beasts.md", sample("chapter.md").encode("utf-16")))
    paste(page, save=""), paste(page, save="")
    assert Listing.objects.count() == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "Paste a stat block"), ("Only prose.", "No stat block"), ("é" * 2_700_000, "more than 5 MB")],
    ids=["empty", "prose", "too big"],
)
def test_what_cannot_be_read_comes_back_with_the_reason(paste, text, message):
    page = paste(text=text)
    assert page.status_code == 422
    assert message in page.text
    assert text in page.text


def test_hostile_text_stays_text(paste):
    page = paste(text='</textarea><script>x</script>: AC 5 [14], HD 1, ML "><script>')
    assert "<script>x" not in page.text
    assert '"><script>' not in page.text
    paste(paste(file=SimpleUploadedFile("null.txt", b"Wolf: AC 7 [12],\0 HD 2, Special: a\0b")), save="")
    assert saved()["Wolf"].notes == "Special: ab"


def test_a_doubt_that_an_answer_brings_is_shown_before_saving(paste):
    page = paste(paste(text="Knight: AC 17, HD 3, ML 9"), ac_system="descending", save="")
    assert "far worse than unarmoured" in page.text
    assert not saved()
    paste(page, ac_system="descending", save="")
    assert saved()["Knight"].coverage == 0


def test_a_doubt_that_a_correction_brings_is_shown_on_its_own_page(paste):
    page = paste(text="\n".join(f"Bee {n}: AC 7 [12], HD ?" for n in range(50)) + "\nWolf: AC 7 [12], HD 2")
    second = paste(page, turn_to=2)
    page = paste(second, save="", **{"block-50": Fields(second).sent["block-50"].replace("Morale: -", "Morale: 77")})
    assert (page.context["page"].number, saved()) == (2, {})
    assert "read as 77" in page.text


def test_corrections_follow_their_blocks_through_a_change_of_the_paste(paste):
    page = paste(text=MIXED)
    wolf = Fields(page).sent["block-0"].replace("Morale: 6", "Morale: 8")
    back = paste(page, back="", **{"block-0": wolf, "skip-1": "on", "block-2": "Bee: AC 7 [12], HD 1, ML 4"})
    refused = paste(back, text="")
    page = paste(refused, text="Ant: AC 3 [16], HD 4, ML 7\n\n" + MIXED.replace("HD ?", "HD 2"))
    assert "your correction to it is not used" in page.text
    assert "HD 1, ML 4" in page.text
    paste(page, save="")
    assert {name: monster.morale for name, monster in saved().items()} == {"Ant": 7, "Wolf": 8, "Bee": 9}


def test_a_correction_keeps_extra_hit_points_and_reach(any_table):
    paste = paster(any_table)
    page = paste(text="Ogre: AC 5 [14], HD 4+1, Att 1 × club (1d10), Reach 10', Size large, ML 10")
    paste(page, save="", **{"block-0": Fields(page).sent["block-0"].replace("Morale: 10", "Morale: 8")})
    (pasted,) = read("Ogre: AC 5 [14], HD 4+1, Att 1 × club (1d10), Reach 10', Size large, ML 8")
    assert saved() == {"Ogre": pasted.monster}
    assert (saved()["Ogre"].hp_modifier, saved()["Ogre"].reach) == (1, "10'")


@pytest.mark.parametrize(
    ("game", "options", "armour_class"),
    [("lotfp", {}, "16"), ("bx", {}, "14"), ("bx", {"descending_armour": True}, "5")],
)
def test_the_preview_speaks_the_campaigns_game(db, game, options, armour_class):
    table = Table(game)
    table.set_options(**options)
    paste = paster(table)
    page = paste(text=f"Wolf: AC 5 [14] or 3 [16], HD 2\n\nOoze: AC varies, HD 2\n\n{sample('ogre-generic.txt')}")
    assert f"read as AC {armour_class}." in page.text
    assert f"\nAC: {armour_class} (" in Fields(page).sent["block-0"]
    own_words = re.sub(r"<details.*?</details>|<input[^>]*>", "", page.text, flags=re.DOTALL)
    assert not re.findall(r"\b(?:Coverage|Protection|HC|AM|PM)\b", own_words)
