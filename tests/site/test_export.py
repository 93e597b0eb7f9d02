import io
import json

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import JSONField

from campaigns.models import Campaign
from characters.models import Character, Fact, Skill, Table
from characters.queries.rulebook import site_lists
from characters.services.lists import editing_site_lists, use_site_rules
from rules.basics.errors import RuleError
from tests.site.played import SECRET, next_month, play, referee_of, sheets
from training.models import Order
from training.services.turns import undo_turn
from whetstone.archive import document
from whetstone.archive.export import export_campaign
from whetstone.archive.importing import import_campaign
from whetstone.archive.parts import CAMPAIGN_PARTS, LEFT_OUT
from whetstone.archive.shapes import SHAPES


@pytest.fixture
def played(table):
    return play(table)


def exported(campaign):
    export_campaign(campaign.pk, file := io.BytesIO())
    return file.getvalue()


def imported(table, content):
    return import_campaign(user=table.stranger, file=io.BytesIO(content))


def edited(content, table, column, value, *, keep_checksums=False):
    """With `value` in the table's first row. A column that is not there is added."""
    parsed = json.loads(content)
    part = parsed["tables"][table]
    if column not in part["columns"]:
        part["columns"].append(column)
        part["rows"] = [[*row, value] for row in part["rows"]]
    part["rows"][0][part["columns"].index(column)] = value
    if not keep_checksums:
        del parsed["checksums"]
    return json.dumps(parsed).encode()


def test_every_model_is_exported_or_deliberately_left_out():
    ours = [m for m in apps.get_models() if m._meta.app_label in ("campaigns", "characters", "training", "bestiary")]
    accounted = (*(part.model for part in CAMPAIGN_PARTS), *(model for models in LEFT_OUT for model in models))
    assert [model for model in ours if not issubclass(model, accounted)] == []


def test_every_json_column_of_an_export_has_a_shape():
    columns = {(part.model, f.name) for part in CAMPAIGN_PARTS for f in part.fields if isinstance(f, JSONField)}
    assert columns <= SHAPES.keys()


def test_a_part_names_no_part_after_it():
    models = [part.model for part in CAMPAIGN_PARTS]
    for place, part in enumerate(CAMPAIGN_PARTS):
        assert {field.related_model for field in part.fields if field.is_relation} <= set(models[: place + 1]), (
            part.name
        )


def test_an_import_has_the_same_rows_sheets_undo_and_next_turn(played):
    content = exported(played.campaign)
    assert [name for name, part in json.loads(content)["tables"].items() if not part["rows"]] == []
    copy = imported(played, content)
    assert exported(copy) == content
    assert sheets(copy) == sheets(played.campaign)
    assert next_month(copy) == next_month(played.campaign)
    for campaign in (copy, played.campaign) * 2:
        undo_turn(seat=referee_of(campaign), void_dependents=True)
    assert (copy.day, next_month(copy)) == (14, next_month(played.campaign))


def test_rows_that_name_their_own_table_keep_their_links(played):
    first, second = Order.objects.order_by("pk")
    Order.objects.filter(pk=first.pk).update(amends=second)
    copy = imported(played, exported(played.campaign))
    first, second = Order.objects.filter(character__campaign=copy).order_by("pk")
    assert (first.amends, second.amends) == (second, None)


def test_edited_rule_rows_come_along_and_overwrite_none_of_the_sites(played):
    with editing_site_lists():
        Skill.objects.filter(key="tinker").update(name="Locks")
        Table.objects.filter(key="modifiers").update(rows="from_score,modifier,per_point\n1,2,0")
    content, as_played = exported(played.campaign), sheets(played.campaign)
    with editing_site_lists():
        Skill.objects.filter(key="tinker").update(name="Tinker")
        Table.objects.filter(key="modifiers").update(rows="from_score,modifier,per_point\n1,0,0")
    before = site_lists()
    copy = imported(played, content)
    assert sheets(copy) == as_played != sheets(played.campaign)
    assert site_lists() == before
    use_site_rules(seat=referee_of(copy))
    assert sheets(copy) == sheets(played.campaign)


def test_a_file_that_names_an_owner_or_holds_a_link_grants_nothing(played):
    content = edited(exported(played.campaign), "characters", "owner", played.player.pk)
    parsed = json.loads(content) | {"checksums": None}
    copy = imported(played, edited(json.dumps(parsed).encode(), "characters", "share_token", "link"))
    assert [member.user for member in copy.memberships.all()] == [played.stranger]
    assert set(copy.characters.values_list("owner", "share_token")) == {(None, "")}
    assert copy.characters.get(name="Osric Vane").player_name == "player"


def test_a_file_saved_again_by_another_program_reads_the_same(played):
    content = exported(played.campaign)
    again = json.dumps(json.loads(content), indent=2, sort_keys=True).replace("\n", "\r\n").encode("utf-8-sig")
    assert exported(imported(played, again)) == content


def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(played):
    good = exported(played.campaign)
    start = {"start": [1632, 2, 30]}
    causes = {
        "cut off": good[: len(good) // 2],
        "not a Whetstone export": b"name,class\nOsric,Specialist",
        "JSON, but not": b"[1]",
        "cut off or damaged": b'{"format":"whetstone-campaign","x":' + b"[" * 100_000,
        "version 2, from a newer": good.replace(b'"version":1,', b'"version":2,', 1),
        "“facts” was changed": edited(good, "facts", "amount", 18, keep_checksums=True),
        "“luck” is unknown": edited(good, "characters", "luck", 1),
        "row 1, column “amount”: it must be a whole number": edited(good, "facts", "amount", "13"),
        "column “day”: it is outside": edited(good, "rolls", "day", 2**40),
        "column “kind”: “fate” is none of": edited(good, "facts", "kind", "fate"),
        "column “name”: it holds a null": edited(good, "characters", "name", "Os\0ric"),
        "column “perks”: it holds a null": edited(good, "characters", "perks", {"a": "\0"}),
        "longer than 100": edited(good, "characters", "name", "O" * 101),
        "not a monster's figures": edited(good, "listings", "figures", {}),
        "names a character that is not in the file": edited(good, "orders", "character", played.osric.pk + 999),
        "two rows have the same id": edited(good, "facts", "id", 2),
        "past any limit": edited(good, "facts", "amount", 2**62),
        "options cannot be read: skill_days": edited(good, "campaign", "option_values", {"skill_days": 0}),
        "calendar cannot be read": edited(good, "campaign", "calendar_values", start),
        "the orders cannot be read": edited(good, "orders", "goal", "skill:flying"),
        "the sheet of Osric Vane cannot be read": edited(
            edited(good, "facts", "kind", "boost", keep_checksums=True), "facts", "key", "luck:"
        ),
        "column “prepared”: it is wrong at 0": edited(good, "characters", "prepared", [["slot", [], True]]),
        "column “perks”: it is wrong at Warrior 3": edited(good, "characters", "perks", {"Warrior 3": 5}),
        "column “faces”: it is wrong at 1": edited(good, "rolls", "faces", [1, "two"]),
        "column “teaches”: it is wrong": edited(good, "tutors", "teaches", [{}]),
        "column “real_days”: it is wrong": edited(good, "pace", "real_days", 0),
        "column “bulk”: “” is none of": edited(good, "items", "bulk", ""),
        "“luck” is none of Empress's attributes": edited(good, "orders", "attribute", "luck"),
        "A combatant is either": edited(good, "combatants", "character", None),
        "the encounters cannot be read: .*stage": edited(good, "acts", "before", {"encounter": {"stage": 1}}),
        "rules cannot be read: Warrior: die is from 2": edited(good, "rules.classes", "die", 0),
    }
    before = Campaign.objects.count(), Fact.objects.count()
    for cause, content in causes.items():
        with pytest.raises(RuleError, match=cause):
            imported(played, content)
    assert (Campaign.objects.count(), Fact.objects.count()) == before


def test_the_size_limit_holds_to_the_byte(table, monkeypatch):
    content = exported(table.campaign)
    monkeypatch.setattr(document, "MAX_BYTES", len(content))
    assert imported(table, content).name == "The Salt Marches"
    with pytest.raises(RuleError, match="at most 100 MB"):
        imported(table, content + b" ")


def download(table, user, *route):
    response = table.client(user).get(table.url(*route))
    return response["Content-Disposition"], b"".join(response.streaming_content)


def upload(table, user, address, content):
    return table.client(user).post(address, {"file": SimpleUploadedFile("export.json", content)})


def test_a_campaign_moves_through_the_browser_under_a_hostile_name(table):
    name = '"; x=\r\nSet-Cookie: <b>ä'
    Campaign.objects.filter(pk=table.campaign.pk).update(name=name)
    header, content = download(table, table.referee, "export_campaign")
    assert header == "attachment; filename*=utf-8''x-set-cookie-b%C3%A4.json"
    assert "cut off" in upload(table, table.player, "/campaigns/import", content[:-9]).text
    upload(table, table.player, "/campaigns/import", content)
    assert table.player.memberships.get(is_referee=True).campaign.name == name


def test_a_player_takes_a_character_elsewhere_without_the_secrets(played):
    _, content = download(played, played.player, "export_character", played.osric)
    assert SECRET.encode() not in content
    assert SECRET.encode() in download(played, played.referee, "export_character", played.osric)[1]
    upload(played, played.stranger, f"/c/{played.other_campaign.pk}/import-character", content)
    [moved] = sheets(played.other_campaign)
    assert moved in sheets(played.campaign)
    assert (moved["skills"]["Sailing"], moved["scores"]["nerve"]) == (2, 11)
    arrived = played.other_campaign.characters.get()
    assert (arrived.owner, arrived.items.get().name, arrived.totals["boost"]) == (None, "Leather jack", {"nerve:6": -2})
    assert max(arrived.facts.values_list("day", flat=True)) == 0


def test_the_same_character_twice_is_offered_as_a_copy(played):
    _, content = download(played, played.referee, "export_character", played.osric)
    offer = upload(played, played.referee, played.url("import_character"), content)
    assert (offer.status_code, Character.objects.filter(name__startswith="Osric").count()) == (409, 1)
    played.client().post(played.url("import_character"), {"held": offer.context["held"]})
    original, copy = (sheet for sheet in sheets(played.campaign) if sheet["name"].startswith("Osric"))
    assert copy == original | {"name": "Osric Vane (2)"}


def test_a_character_of_another_ruleset_is_refused(table):
    _, content = download(table, table.referee, "export_character", table.add())
    Campaign.objects.filter(pk=table.other_campaign.pk).update(ruleset="lotfp")
    response = upload(table, table.stranger, f"/c/{table.other_campaign.pk}/import-character", content)
    assert (response.status_code, "for Empress, and this campaign plays LotFP" in response.text) == (422, True)
