import pytest
from django.core.exceptions import PermissionDenied

from campaigns.models import MAX_NOTE
from characters.models import Item
from characters.services import purse
from characters.services.gear import MAX_ITEMS
from characters.services.recorder import open_recorder
from characters.services.writing import version_of
from characters.views.sheet_rows import Talent
from rules.character.facts import THIRDS, Change, Kind

TORCHES = {"name": "Torches", "quantity": 10, "kind": "gear", "bulk": "normal", "carried": "on"}
BLANK = version_of("")


def test_ten_torches_are_one_line_whose_encumbrance_shows_its_working(table, osric, player):
    player.post(table.url("add_item", osric), TORCHES)
    page = player.get(table.url("sheet", osric)).text
    assert "Items 10 = 10 Torches" in page
    assert "Encumbrance 1 = 1 for 10 items" in page
    player.post(table.url("use_item", osric), {"item": osric.items.get().pk})
    assert osric.items.get().quantity == 9


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"kind": "melee", "damage": "lots"}, "is not a roll"),
        ({"kind": "melee", "damage": "101d6"}, "from 1 to 100 dice"),
        ({"kind": "melee", "damage": "+".join(["d6"] * 33)}, "at most 100 characters"),
        ({"kind": "armour"}, "which kind of armour"),
        ({"quantity": "9" * 30}, "less than or equal to"),
        ({"bonus": "40000"}, "less than or equal to"),
        ({"name": "Torches\0"}, "Null characters"),
    ],
)
def test_bad_gear_is_refused_with_the_typing_kept(table, osric, player, typed, reason):
    response = player.post(table.url("add_item", osric), TORCHES | typed)
    assert response.status_code == 422
    assert reason in response.text
    assert 'value="Torches' in response.text
    assert not osric.items.exists()


def test_gear_keeps_only_the_fields_of_its_kind(table, osric, player):
    player.post(table.url("add_item", osric), TORCHES | {"damage": "lots", "armour": "plate", "bonus": 3})
    assert osric.items.values_list("damage", "armour", "bonus").get() == ("", "", 0)


def test_the_lines_of_gear_are_limited(table, osric, player):
    Item.objects.bulk_create(Item(character=osric, name="Pebble") for _ in range(MAX_ITEMS))
    assert f"at most {MAX_ITEMS} lines" in player.post(table.url("add_item", osric), TORCHES).text


def test_a_stale_gear_form_does_not_bring_a_used_torch_back_unasked(table, osric, player):
    item = Item.objects.create(character=osric, name="Torches", quantity=10)
    player.post(table.url("use_item", osric), {"item": item.pk})
    url = table.url("edit_item", osric, item)
    stale = player.post(url, TORCHES | {"version": 0, "in_use": "on"})
    assert (stale.status_code, stale.context["form"].theirs) == (409, [("Quantity", "9")])
    assert player.post(url, TORCHES | {"version": 1, "quantity": 4}).status_code == 302
    assert osric.items.get().quantity == 4
    player.post(url, {"remove": "1"})
    assert not osric.items.exists()


def test_another_characters_item_is_out_of_reach(table, osric, player):
    item = Item.objects.create(character=table.add("Maud"), name="Sword")
    assert player.post(table.url("edit_item", osric, item), {"remove": "1"}).status_code == 404
    assert player.post(table.url("use_item", osric), {"item": item.pk}).status_code == 404


def test_notes_opened_at_stealth_3_leave_stealth_4_alone(table, osric, player):
    version = player.get(table.url("sheet", osric)).context["notes_version"]
    with open_recorder(table.seat()) as recorder:
        recorder.record(recorder.character(osric.pk), [Change(Kind.SKILL, "stealth", THIRDS)], "Training")
    player.post(table.url("notes", osric), {"text": "**Bold** plans", "version": version})
    assert table.sheet(osric).skill("stealth").level == 4
    assert "<strong>Bold</strong> plans" in player.get(table.url("sheet", osric)).text


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
def test_notes_changed_meanwhile_show_their_text_and_keep_the_typing(table, osric, player, headers):
    url = table.url("notes", osric)
    table.client().post(url, {"text": "Owes **Agnes**", "version": BLANK})
    response = player.post(url, {"text": "My own words", "version": BLANK}, headers=headers)
    assert (response.status_code, "My own words" in response.text) == (409, True)
    assert "<pre>Owes **Agnes**</pre>" in response.text
    table.client().post(url, {"text": "Owes Bede too", "version": version_of("Owes **Agnes**")})
    again = {"text": "My own words", "version": response.context["form"]["version"].value()}
    response = player.post(url, again, headers=headers)
    assert (response.status_code, "<pre>Owes Bede too</pre>" in response.text) == (409, True)
    player.post(url, {"text": "My own words", "version": response.context["form"]["version"].value()})
    osric.refresh_from_db()
    assert osric.notes == "My own words"


def test_the_referees_notes_are_badged_and_do_not_disturb_the_players(table, osric, player):
    table.client().post(table.url("referee_notes", osric), {"text": "Cursed", "version": BLANK})
    assert player.post(table.url("notes", osric), {"text": "Mine", "version": BLANK}).status_code == 302
    page = table.client().get(table.url("sheet", osric)).text
    assert page.index("never shown to players") < page.index("Cursed")
    assert "Cursed" not in player.get(table.url("sheet", osric)).text


@pytest.mark.parametrize(("extra", "status"), [("", 302), ("x", 422)])
def test_a_note_holds_20_000_characters(table, osric, player, extra, status):
    text = "x\r\n" * (MAX_NOTE // 2 - 1) + "xx" + extra
    assert player.post(table.url("notes", osric), {"text": text, "version": BLANK}).status_code == status


def test_a_player_keeps_their_own_hit_points_up_to_the_maximum(table, osric, player):
    player.post(table.url("take_damage", osric), {"amount": 10, "way": "hurt"})
    assert table.sheet(osric).condition == "critical"
    player.post(table.url("take_damage", osric), {"amount": 99, "way": "heal"})
    assert table.sheet(osric).hit_points == 6


def test_a_player_spends_and_gives_but_only_the_referee_adds(table, osric, player):
    maud, url = table.add("Maud"), table.url("change_purse", osric)

    def enter(client, amount, way):
        return client.post(url, {"amount": amount, "way": way, "secrecy": 0})

    enter(player, "12.5", "spend")
    enter(player, "1 gp", maud.pk)
    assert "Osric Vane has 37 sp 5 cp, and cannot pay 50 sp" in enter(player, "50", "spend").text
    assert [enter(player, *entry).status_code for entry in (("5", "award"), ("-5", "spend"), ("0", "spend"))] == [
        422
    ] * 3
    enter(table.client(), "10", "award")
    assert (table.sheet(osric).purse, table.sheet(maud).purse) == (475, 500)
    with pytest.raises(PermissionDenied):
        purse.award_money(seat=table.seat(table.player), character_id=osric.pk, copper=10, reason="")


def test_money_from_a_hidden_character_does_not_name_them(table, osric, player):
    spy = table.add("The Spy", silver=10, hidden=True)
    purse.hand_over_money(seat=table.seat(), character_id=spy.pk, to_id=osric.pk, copper=10, reason="")
    assert "From someone" in player.get(table.url("ledger", osric)).text


def test_spells_are_given_prepared_cast_and_prepared_afresh(table, player):
    mage = table.add("Ysolde", {"mage.wizard": 1}, owner=table.player)
    table.client().post(table.url("known_spells", mage), {"level_1": ["sleep"], "reason": "A gift"})
    for step, spent in (("prepare", False), ("cast", True), ("restore", False), ("cast", True), ("prepare", False)):
        if step == "prepare":
            player.post(table.url("prepare_spells", mage), {"mage.wizard:1:1": "sleep"})
        else:
            player.post(table.url("cast_spell", mage), {step: "mage.wizard:1:1=sleep"})
        assert f'aria-label="{"Restore" if spent else "Cast"} Sleep"' in player.get(table.url("sheet", mage)).text


def test_editing_known_spells_leaves_one_learnt_meanwhile(table):
    mage, referee = table.add("Ysolde", {"mage.wizard": 1}), table.client()
    url = table.url("known_spells", mage)
    referee.post(url, {"level_1": ["sleep", "charm_person"], "reason": "Training"})
    referee.post(url, {"seen": "sleep", "reason": "The book burnt"})
    assert [spell.key for spell in table.sheet(mage).known_spells] == ["charm_person"]


def test_a_perk_is_written_into_its_slot(table, player):
    maud = table.add("Maud", {"warrior": 3}, owner=table.player)
    player.post(table.url("perks", maud), {"perk_0": "Cleaves", "version": version_of({})})
    assert player.get(table.url("sheet", maud)).context["perks"] == [Talent("Warrior 3", "Cleaves")]


def test_a_perk_changed_meanwhile_is_shown_before_it_is_replaced(table, player):
    maud = table.add("Maud", {"warrior": 3}, owner=table.player, perks={"Warrior 3": "Never tires"})
    response = player.post(table.url("perks", maud), {"perk_0": "Cleaves", "version": version_of({})})
    assert (response.status_code, "<pre>Never tires</pre>" in response.text) == (409, True)
    assert "Cleaves</textarea>" in response.text


def test_the_referee_marks_a_save_until_it_improves(table, osric, player):
    def mark(result):
        return table.client().post(table.url("mark_save", osric), {"save": "wits", "result": result})

    assert "saves follow level" in mark("made").text
    table.set_options(saves="field")
    for result, badge, wits in (("made", 1, 12), ("clear", 0, 12), ("failed", 1, 12), ("made", 0, 11)):
        mark(result)
        assert player.get(table.url("sheet", osric)).text.count(" in danger<") == badge
        assert table.sheet(osric).saves["wits"].value == wits
