import zipfile
from io import BytesIO

import pytest

from campaigns.access import seat_of
from notebook.queries.names import bearers
from notebook.services.pages import save_page
from notebook.services.vaults import import_notes
from notebook.vault import Vault
from rules.basics.errors import RuleError
from tests.notebook.files import drawn, stored_picture, zipped

LEYDEN = """---
Tags: [place, Holland]
aliases:
  - Leiden
ruler: The council
---
See [[People/Agnes|her]], [the inn](Places/The%20Swan.md) and [[Delft/Notes]]. #town %%She lies. ![[crypt.png]]%%
![[map.png|300]] [a site](https://example.org/a.md)
"""
VAULT = {
    "Marches/Leyden.md": LEYDEN,
    "Marches/People/Agnes.md": "Café and château, à la façon de Bénédicte.".encode("cp1252"),
    "Marches/Places/The Swan.MD": "Ale.\r\nBeds.".encode("utf-16"),
    "Marches/Notes.md": "",
    "Marches/Delft/Notes.md": "---\nnot: [yaml\n---\nKept",
    "Marches/files/map.png": drawn(),
    "Marches/files/crypt.png": drawn(colour="blue"),
    "Marches/rules.pdf": "%PDF",
    "Marches/.obsidian/app.md": "settings",
    "__MACOSX/Marches/._Leyden.md": b"\0\5",
}


def bring_in(seat, content, **options):
    vault = Vault(BytesIO(content))
    return import_notes(seat=seat, notes=vault.notes, **options), vault.remarks


def contents(campaign):
    return {
        page.title: (page.text, page.referee_text, page.tags, page.secret, page.players_write, page.pictures.count())
        for page in campaign.pages.all()
    }


def test_an_obsidian_vault_comes_in_with_its_links_tags_pictures_and_comments(table):
    done, remarks = bring_in(table.seat(), zipped(VAULT))
    pages = {page.title: page for page in table.campaign.pages.all()}
    assert set(pages) == {"Leyden", "Agnes", "The Swan", "Notes", "Notes (Delft)"}
    leyden = pages["Leyden"]
    assert leyden.text == (
        "ruler: The council\n\nSee [[Agnes|her]], [[The Swan|the inn]] and [[Notes (Delft)]]. #town \n"
        "![[map.webp|300]] [a site](https://example.org/a.md)"
    )
    assert (leyden.referee_text, leyden.tag_list) == ("She lies. ![[crypt.webp]]", ["holland", "place", "town"])
    assert dict(leyden.pictures.values_list("name", "secret")) == {"map.webp": False, "crypt.webp": True}
    assert (pages["Agnes"].text[:15], pages["Agnes"].tag_list) == ("Café and châtea", ["people"])
    assert (pages["The Swan"].text, pages["Notes (Delft)"].text[-4:]) == ("Ale.\nBeds.", "Kept")
    assert all(page.secret for page in pages.values()) and done.added == 5
    assert bearers(table.seat(), {"leiden"})["leiden"][0].id == leyden.pk
    assert remarks == ["Left out, as neither notes nor pictures in a note: rules.pdf."]


def test_a_notebook_goes_out_and_comes_in_the_same(table):
    bring_in(table.seat(), zipped(VAULT), reveal=True)
    save_page(seat=table.seat(), title="Who/what?", text=r"100%% sure, 5%\ %%%", referee_text="50%%", tags="a b")
    save_page(
        seat=table.seat(table.player), title="Who:what?", text="[[Who/what?]]", picture=("Chart.png", stored_picture())
    )
    exported = b"".join(table.client().get(table.url("export_notebook")))
    bring_in(seat_of(table.stranger, table.other_campaign.pk), exported)
    assert contents(table.other_campaign) == contents(table.campaign)


def test_a_players_zip_holds_no_secret(table):
    bring_in(table.seat(), zipped(VAULT), reveal=True)
    save_page(seat=table.seat(), title="Plot")
    vault = zipfile.ZipFile(BytesIO(b"".join(table.client(table.player).get(table.url("export_notebook")))))
    assert not {"Plot.md", "Pictures/crypt.webp"} & set(vault.namelist())
    assert "Pictures/map.webp" in vault.namelist() and b"lies" not in vault.read("Leyden.md")


def test_a_second_import_replaces_only_when_asked_and_reveals_nothing(table):
    bring_in(table.seat(), zipped({"A.md": "Old %%hidden%%"}))
    assert bring_in(table.seat(), zipped({"a.md": "New"}))[0] == (0, 0, ["a"])
    bring_in(table.seat(), zipped({"a.md": "---\nsecret: false\n---\nNew"}), replace=True, reveal=True)
    page = table.campaign.pages.get()
    assert (page.text, page.referee_text, page.secret, page.versions.get().text) == ("New", "hidden", True, "Old")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# Not a zip", "no zip file"),
        (zipped(VAULT)[:-40], "no zip file"),
        (zipped({"a.pdf": "x"}), "has 0 Markdown files"),
        (zipped({"a.md": "fine", "Long.md": "x" * 100_001}), "Long has more"),
        (zipped({f"{number}.md": "" for number in range(5001)}), "1 to 5,000"),
    ],
    ids=["text", "cut off", "no notes", "long", "many"],
)
def test_a_bad_zip_is_refused_whole(table, content, cause):
    with pytest.raises(RuleError, match=cause):
        bring_in(table.seat(), content)
    assert not table.campaign.pages.exists()
