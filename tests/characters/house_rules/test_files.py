from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.models import Campaign
from characters.queries.rulebook import rules_in_force
from rules.book.files import write_ruleset
from rules.book.rulesets import RULESETS
from tests.characters.house_rules.pages import Editor, change, new
from tests.site.test_api import Api

WARDENS = """name = "The Wardens’ Réach"
extends = "bx"

[options]
advancement = "experience_and_training"

[[classes]]
name = "Warden"
like = "Fighter"
xp = [0, 2500, 5000]

[[classes]]
name = "Fighter"
attack = [1, 1, 1, 2, 2, 2, 5, 5, 5, 7, 7, 7, 9, 9]

[[activities]]
name = "Fishing"
days = 7
"""


def upload(table, content):
    content = content.encode() if isinstance(content, str) else content
    return Editor(table, "upload_house_rules").press(file=SimpleUploadedFile("rules.toml", content))


def start_from(table, content):
    sent = {"name": "Next door", "start": "1 May 1200", "file": SimpleUploadedFile("rules.toml", content)}
    assert table.client(table.stranger).post("/campaigns/from-rules", sent).status_code == 302
    return Campaign.objects.latest("pk")


def download(table):
    return table.client().get(table.url("download_house_rules")).content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_upload_is_previewed_and_then_in_force(bx_table, encoding):
    bx_table.add("Maud", {"fighter": 1}, scores={"str": 10, "dex": 10})
    editor = upload(bx_table, WARDENS.replace("\n", "\r\n").encode(encoding))
    assert editor.response.context["proposal"].entries == {"New": ["Warden", "Fishing"], "Changed": ["Fighter"]}
    assert (list(editor.preview), "Experience points → Experience points, and then" in editor.text) == (["Maud"], True)
    assert rules_in_force(bx_table.campaign).layer == {}
    assert editor.press().status == 302
    book = bx_table.rulebook
    assert (book.ruleset.name, book.paths["house_warden"].top_level) == ("The Wardens’ Réach", 3)
    assert (book.options.advancement, book.ruleset.activities[-1].name) == ("experience_and_training", "Fishing")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('like = "Fighter"', "like = Fighter", "at line 9"),
        (
            "xp = [0, 2500, 5000]",
            "xp = [0, 2500, 5000]\nattack = [0, 1]",
            "Warden, attack: there is no entry for level 3",
        ),
        ("xp =", "hit_dice = 8\nxp =", "Is it hit_die?"),
        ('advancement = "experience_and_training"', "spell_days = 0", "options, spell_days"),
        ('advancement = "experience_and_training"', 'rest_healing = "some"', "options, rest_healing"),
        (WARDENS, 'extends = "lotfp"', "These rules are for LotFP, and this campaign plays B/X"),
        ('"Warden"', "“Warden”", "That line is: name = “Warden” It has curly quotes"),
        (WARDENS, "", "has something in it"),
        ("days = 7", "#" * 2**20, "at most 1 MB"),
    ],
    ids=range(9),
)
def test_a_bad_file_names_its_line_or_key_and_changes_nothing(bx_table, right, wrong, cause):
    editor = upload(bx_table, WARDENS.replace(right, wrong))
    assert (editor.status, cause in editor.errors) == (422, True), editor.errors
    assert rules_in_force(bx_table.campaign).layer == {}


def test_a_download_starts_a_campaign_with_the_same_rules_and_settings(any_table):
    ruleset = any_table.rulebook.ruleset
    any_table.set_options(spell_days=3)
    new(any_table, "classes", ruleset.classes[0].key).save(name="Ranger", hit_die="10")
    change(any_table, "classes", ruleset.classes[0].key).save(name="Soldier", late_hit_points="")
    change(any_table, "equipment", any_table.rulebook.equipment_named("Dagger").key).save(price="")
    change(any_table, "spells", ruleset.spells[-1].key).save(text='Say "when".\nThen stop.', level="2")
    copy = start_from(any_table, download(any_table))
    assert rules_in_force(copy).whole == rules_in_force(any_table.campaign).whole | {"name": "The Salt Marches"}
    assert (copy.ruleset, copy.options) == (ruleset.key, any_table.campaign.options)
    assert upload(any_table, download(any_table)).response.context["proposal"].entries == {}


def test_a_file_finds_a_class_by_the_name_that_it_has_now(bx_table):
    new(bx_table, "classes", "fighter").save(name="Ranger")
    wren = bx_table.add("Wren", {"house_ranger": 1})
    change(bx_table, "classes", "house_ranger").save(name="Warden")
    upload(bx_table, WARDENS).press()
    assert (bx_table.sheet(wren).class_line, bx_table.sheet(wren).top_level) == ("Warden 1", 3)


def test_a_whole_game_starts_a_campaign_and_can_be_edited(table):
    game = write_ruleset(RULESETS["bx"]).replace('key = "bx"', 'key = "mine"').replace('"B/X"', '"My game"')
    table.campaign, table.referee = start_from(table, game.encode()), table.stranger
    change(table, "classes", "thief").save(hit_die="6")
    assert (table.rulebook.ruleset.name, table.rulebook.paths["thief"].die) == ("My game", 6)
    assert rules_in_force(start_from(table, download(table))).whole == rules_in_force(table.campaign).whole


def test_rules_without_an_attribute_in_use_are_refused(table):
    table.add()
    editor = upload(table, write_ruleset(RULESETS["bx"]).replace('key = "bx"', 'key = "mine"'))
    assert (editor.status, "What characters use has to stay" in editor.errors) == (422, True)


def test_the_api_gives_the_house_rules_or_every_rule_in_force(bx_table):
    api = Api(bx_table, bx_table.player)
    assert api.get("/house-rules") == {}
    upload(bx_table, WARDENS).press()
    assert [entry["key"] for entry in api.get("/house-rules")["classes"]] == ["house_warden", "fighter"]
    whole = api.get("/house-rules?whole=true")
    assert (whole["classes"][-1]["name"], whole["classes"][-1]["hit_die"]) == ("Warden", 8)
    assert whole["options"]["advancement"] == "experience_and_training"


def test_the_manuals_example_is_a_good_file(bx_table):
    manual = (Path(__file__).parents[3] / "docs" / "house-rules.md").read_text(encoding="utf-8")
    upload(bx_table, manual.split("```toml")[1].split("```")[0]).press()
    warden = bx_table.sheet(bx_table.add(levels={"house_warden": 4}))
    assert (warden.saves["breath"].value, warden.top_level, [each.name for each in warden.abilities]) == (
        12,
        4,
        ["Wary"],
    )
