from io import BytesIO

from characters.models import Character, Item
from characters.services.handing import Lot, gain, transfer
from characters.services.recorder import open_recorder
from rules.character.gear import Gear
from rules.character.purse import receive
from whetstone.archive.export import export_campaign, export_character
from whetstone.archive.importing import import_campaign
from whetstone.verification import faults_in

SWORD = Gear("Old sword", kind="melee", damage="1d8", modifiers={"saves": 1}, worth=900, charges=4)


def hand_out_loot(table, osric):
    with open_recorder(table.seat()) as recorder:
        party = recorder.party
        recorder.record(party, [receive(500), *gain(party, SWORD, "Sword +1")], "Loot")
        transfer(recorder, party, recorder.character(osric.pk), copper=200, lots=[Lot(party.items.get(), 1)])
    return party


def test_the_party_holds_things_and_is_no_character(table):
    osric = table.add()
    party = hand_out_loot(table, osric)
    assert list(table.campaign.characters.all()) == [osric]
    assert (table.sheet(party).purse, table.sheet(osric).purse) == (300, 200)
    assert not party.items.exists()
    kept = osric.items.values_list("damage", "charges", "worth", "true_nature").get()
    assert kept == ("1d8", 4, 900, "Sword +1")
    assert table.sheet(osric).total("saves") == 1
    assert table.client().get(table.url("sheet", party)).status_code == 404
    assert not list(faults_in(table.campaign.pk))


def test_holders_travel_in_an_export(table):
    hand_out_loot(table, table.add())
    export_campaign(table.campaign.pk, file := BytesIO())
    copy = import_campaign(user=table.referee, file=BytesIO(file.getvalue()))
    assert Character.with_holders.get(campaign=copy, holder="party").totals["coin"] == {"": 300}
    assert Item.objects.get(character__campaign=copy).true_nature == "Sword +1"
    assert not list(faults_in(copy.pk))


def test_a_players_own_file_keeps_an_items_secret(table):
    osric = table.add(owner=table.player)
    hand_out_loot(table, osric)
    export_character(table.seat(table.player), osric.pk, file := BytesIO())
    assert b"Old sword" in file.getvalue()
    assert b"Sword +1" not in file.getvalue()
