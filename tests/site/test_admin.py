import re

import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.forms import model_to_dict

from characters.models import Armour, CharacterClass, Fact, Skill, Spell, Table
from characters.queries.rulebook import LISTS, site_lists
from characters.services.lists import add_house_skill
from rules.basics.dice import ScriptedDice
from training.queries.drafts import Terms
from training.services.orders import book_orders
from training.services.turns import advance_clock


@pytest.fixture
def editor(table, admin_client):
    """A fellow player, whom a site admin has made a rules editor."""
    rights = {"username": "fellow", "is_active": "on", "groups": Group.objects.get(name="Rules editors").pk}
    admin_client.post(f"/admin/campaigns/user/{table.fellow.pk}/change/", rights)
    return table.client(table.fellow)


def address(row, page):
    return f"/admin/characters/{row._meta.model_name}/{row.pk}/{page}/"


def edit(client, row, **changes):
    values = {name: value for name, value in model_to_dict(row).items() if value is not None and value is not False}
    return client.post(address(row, "change"), values | changes)


def import_list(client, model, content, **more):
    sent = {"import_file": SimpleUploadedFile("list.csv", content), "format": 0, **more}
    return client.post(f"/admin/characters/{model._meta.model_name}/import/", sent, follow=True).text


def skill(key):
    return Skill.objects.get(ruleset="empress", key=key)


def test_a_new_skill_shows_on_sheets_at_once(table, editor):
    osric, revision = table.add(), table.seat().campaign.revision
    assert "Sailing" not in table.client().get(table.url("sheet", osric)).text
    editor.post("/admin/characters/skill/add/", {"name": "Sailing", "ruleset": "empress", "attribute": "agility"})
    assert "Sailing" in table.client().get(table.url("sheet", osric)).text
    assert table.seat().campaign.revision > revision


def test_a_renamed_skill_keeps_its_levels_and_a_booked_one_is_retired(table, editor, admin_client):
    osric = table.add(skills={"tinker": 3, "climb": 2})
    book_orders(seat=table.seat(), character_ids=[osric.pk], terms=Terms("skill:climb"))
    edit(editor, skill("tinker"), name="Locks")
    warning = admin_client.get(address(skill("climb"), "delete")).text
    assert "Climb will be retired" in warning
    assert "Osric Vane, in The Salt Marches" in warning
    editor.post(address(skill("climb"), "delete"), {"post": "yes"})
    levels = {held.skill.name: held.level for held in table.sheet(osric).skills}
    assert (levels["Locks"], levels["Climb"], skill("climb").retired) == (3, 2, True)
    advance_clock(seat=table.seat(), from_day=0, days=7, dice=ScriptedDice([]))
    assert "Climb is no longer in use" in osric.orders.get().reason


def test_only_rows_that_nothing_uses_are_deleted_and_an_editor_learns_no_names(table, editor):
    import_list(editor, Skill, b"name,attribute\nSailing,agility\nRowing,agility\nRiding,agility")
    table.add("The spy", skills={"sailing": 2}, hidden=True)
    book_orders(seat=table.seat(), character_ids=[table.add().pk], terms=Terms("skill:rowing"))
    chosen = {
        "action": "delete_selected",
        "_selected_action": [skill(key).pk for key in ("sailing", "rowing", "riding")],
    }
    warning = editor.post("/admin/characters/skill/", chosen).text
    assert ("that you do not referee" in warning, "The spy" in warning) == (True, False)
    editor.post("/admin/characters/skill/", chosen | {"post": "yes"})
    left = Skill.objects.filter(key__in=["sailing", "rowing", "riding"])
    assert dict(left.values_list("key", "retired")) == {"sailing": True, "rowing": True}
    editor.post(address(Table.objects.get(key="xp"), "delete"), {"post": "yes"})
    assert Table.objects.filter(key="xp", retired=False).exists()


def test_an_editor_sees_no_campaign_and_history_is_read_only(table, editor, admin_client):
    table.add()
    for page in ("characters/fact", "characters/roll", "campaigns/campaign", "campaigns/user", "auth/group"):
        assert (editor.get(f"/admin/{page}/").status_code, admin_client.get(f"/admin/{page}/").status_code) == (
            403,
            200,
        )
    fact = Fact.objects.first()
    for page in ("change", "delete"):
        assert admin_client.post(address(fact, page), {"amount": 99, "post": "yes"}).status_code == 403
    for page in ("import", "export"):
        assert table.client().get(f"/admin/characters/skill/{page}/", follow=True).status_code == 403


def test_an_edit_that_would_break_a_sheet_comes_back_with_its_cause(editor):
    warrior, tables = CharacterClass.objects.get(key="warrior"), {table.key: table for table in Table.objects.all()}
    before = site_lists()
    edits = {
        "is none of Empress": (skill("climb"), {"attribute": "str"}),
        "Two rows are named": (skill("climb"), {"name": "stealth"}),
        "die is from 2": (warrior, {"die": 0}),
        "needs a spell list": (warrior, {"chart": "slots_cleric"}),
        "level is from 1": (Spell.objects.first(), {"level": 0}),
        "line 2, column fighter": (tables["xp"], {"rows": "level,fighter\n1,lots"}),
        "must rise": (tables["slots_cleric"], {"rows": "level,s1\n2,1\n1,1"}),
        "does not have 2 cells": (tables["slots_cleric"], {"rows": "level,s1\n1,1,1"}),
        "must name these columns": (tables["saves"], {"rows": "class;from_level\nnone;0"}),
        "need a line for": (tables["numbers"], {"rows": "number,empress,lotfp\nhit_class,12,12"}),
        "is not a roll": (tables["investments"], {"rows": "risk,return_percent\nwild,plenty"}),
    }
    for cause, (row, changes) in edits.items():
        assert cause in edit(editor, row, **changes).text
    assert site_lists() == before


@pytest.mark.parametrize("model", LISTS.values())
def test_an_exported_list_reads_back_the_same(editor, model):
    model.objects.filter(pk=model.objects.first().pk).update(name="=1+1")
    content = editor.get(f"/admin/characters/{model._meta.model_name}/export/").content
    assert b"'=1+1" in content
    assert "0 added and 0 changed" in import_list(editor, model, content)


def test_export_follows_the_filters(editor):
    lines = editor.get("/admin/characters/skill/export/?ruleset__exact=lotfp&q=sneak").text.splitlines()
    assert lines[1:] == ["sneak_attack,Sneak Attack,no,lotfp,dex,no,"]


def test_a_list_is_read_as_a_spreadsheet_saves_it(editor):
    lines = (
        "Our skills",
        "",
        "Name;Ruleset;Attribute;Hobby;Page",
        "Fête à Noël ;Empress;Charisma;YES",
        ";;",
        "climb;LotFP;DEX",
    )
    saved = "\r\n".join(lines)
    page = import_list(editor, Skill, saved.encode("cp1252"))
    added = Skill.objects.latest("pk")
    assert (added.key, added.name, added.attribute, added.hobby) == ("fete_a_noel", "Fête à Noël", "charisma", True)
    assert Skill.objects.get(ruleset="lotfp", key="climb").attribute == "dex"
    assert "1 added and 1 changed" in page
    assert "passed over: Page" in page


def test_bad_rows_are_all_named_and_nothing_is_imported(editor):
    content = b"name,coverage,protection\nScale,3,2\n,1,1\nSilk,lots,0\nscale,4,2\n"
    page = editor.post("/admin/characters/armour/import/", {"file": SimpleUploadedFile("armour.csv", content)}).text
    for cause in ("Row 3: name: This field cannot be blank", "Row 4: coverage: “lots”", "Row 5: row 2 is the same"):
        assert cause in page
    assert Armour.objects.count() == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name,attribute\nClimb,agility", "more than one Climb"),
        (b"name,atribute\nSailing,agility", "“atribute” is unknown"),
        (b"Sailing,agility", "No row of headings"),
        (b"name,attribute\nSailing,str", "none of Empress"),
        (b"name,attribute\nSailing, by night,agility", "under no heading"),
    ],
)
def test_a_doubtful_list_is_refused(editor, content, cause):
    before = site_lists()
    assert cause in import_list(editor, Skill, content)
    assert site_lists() == before


def test_only_those_who_may_change_a_list_import_it(table, editor):
    Group.objects.get(name="Rules editors").permissions.clear()
    for page in ("import", "export"):
        assert editor.get(f"/admin/characters/skill/{page}/").status_code == 403


def test_the_name_of_a_campaigns_own_skill_is_taken_only_after_a_warning(table, editor):
    for name in ("Sailing", "Rowing"):
        add_house_skill(seat=table.seat(), name=name, attribute="agility")
    before, typed = site_lists(), {"name": "sailing", "ruleset": "empress", "attribute": "agility"}
    listed = b"name,attribute\nRowing,agility"
    assert "has “Sailing” among its own skills" in editor.post("/admin/characters/skill/add/", typed).text
    assert "has “Rowing” among its own skills" in import_list(editor, Skill, listed)
    assert site_lists() == before

    editor.post("/admin/characters/skill/add/", typed | {"allow_same_name": "on"})
    assert "1 added" in import_list(editor, Skill, listed, allow_same_name="on")
    assert edit(editor, skill("sailing"), hobby="on").status_code == 302


@pytest.mark.parametrize("ruleset", ["lotfp", "bx"])
def test_a_class_that_the_tables_leave_out_is_named(editor, ruleset):
    page = import_list(editor, CharacterClass, f"name,ruleset,role,attribute\nRanger,{ruleset},warrior,str".encode())
    assert re.search("Ranger[^<]*saves", page)
