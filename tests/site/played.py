"""A campaign with rows in every table that an export holds, made through the services."""

from bestiary.models import Combatant
from bestiary.services import fighting, rounds
from bestiary.services.sample import prepare_sample_encounter
from campaigns.access import Seat
from campaigns.models import Secrecy
from characters.models import Item, Offer, Retainer, Wage
from characters.queries.sheets import visible_characters, with_sheets
from characters.services.lists import add_house_skill
from characters.services.portraits import set_portrait
from characters.services.recorder import open_recorder
from notebook.services.pages import save_page
from rules.basics.dice import Expression, RandomDice
from rules.character.facts import Change, Kind
from rules.downtime.homecoming import Homecoming, Returner
from rules.downtime.summary import sheet_summary
from rules.monsters.experience import Strength
from tests.notebook.files import stored_picture
from training.models import HeldThrow
from training.queries.drafts import Terms
from training.services import dungeon, loot, pursuits, setting
from training.services.absences import book_absence
from training.services.expeditions import come_home
from training.services.orders import book_orders
from training.services.turns import advance_clock, undo_turn

SECRET = "XYZZY"


def play(table):
    table.set_options(living_cost=2)
    seat, dice = table.seat(), RandomDice(seed=7)
    sailing = add_house_skill(seat=seat, name="Sailing", attribute="agility")
    osric = table.osric = table.add(
        skills={"stealth": 3, sailing.key: 2}, silver=900, owner=table.player, referee_notes=SECRET, share_token="link"
    )
    maud = table.add("Maud Harrow", {"warrior": 2}, silver=300, hit_points=14, notes="Owes the abbot.\n✓ 𝔄 \\u0000")
    ysolde = table.add("Ysolde Pärn", {"mage.priest": 3}, silver=95)
    table.add(f"{SECRET} the spy", npc=True, hidden=True)
    Item.objects.create(character=osric, name="Leather jack", kind="armour", armour="leather")
    agnes = setting.save_tutor(seat=seat, name="Mother Agnes", teaches=["skill:stealth"], bonus=2, fee=500)
    setting.save_entry(seat=seat, day=60, title="The siege", deadline=True)
    setting.set_pace(seat=seat, game_days=1)
    pursuits.shelve_books(seat=seat, character_id=osric.pk, topic="Heraldry", foreign=False, kept="home")
    pursuits.move_investment(seat=seat, character_id=osric.pk, name="A ship", risk="risky", copper=1000)
    book_orders(seat=seat, character_ids=[osric.pk], terms=Terms("skill:stealth", stop_level=6, tutor=agnes))
    book_orders(seat=seat, character_ids=[maud.pk], terms=Terms("class:warrior", secrecy=Secrecy.PRIVATE))
    book_absence(seat=seat, character_ids=[ysolde.pk], kind="duty", title="Vigil", first_day=0, last_day=9)
    [away] = book_absence(seat=seat, character_ids=[maud.pk], kind="adventure", title="Cave", first_day=0, last_day=1)
    found = {"seat": seat, "expedition_id": away.expedition_id}
    loot.save_loot(**found, name="Old sword", true_nature=f"Sword of {SECRET}")
    loot.add_foes(**found, name="Wrecker", beaten=2, strength=Strength(1))
    dungeon.start_timer(**found, name="Haste", turns=Expression(bonus=3), dice=dice)
    home = Homecoming("Cave", 0, 2, [Returner(maud.pk, hit_points=9)], treasure=500, fund_percent=10)
    come_home(seat=seat, homecoming=home, seen_day=0, move_clock=False, dice=dice)
    for from_day in (0, 7, 14):
        advance_clock(seat=seat, from_day=from_day, days=7, dice=dice)
    undo_turn(seat=seat)
    advance_clock(seat=seat, from_day=14, days=10, dice=dice)

    fight = prepare_sample_encounter(seat)
    press = {"seat": seat, "encounter_id": fight.pk, "dice": dice}
    rounds.start_fight(**press)
    fighting.roll_saves(**press, numbers=[Combatant.objects.get(character=osric).number], save="will")
    with open_recorder(seat) as recorder:
        recorder.record(recorder.character(ysolde.pk), [Change(Kind.WOUNDS, "", 7, "Gored")], "The ogre")
        curse = [Change(Kind.BOOST, "nerve:30", -2, f"Cursed by {SECRET}")]
        recorder.record(recorder.character(osric.pk), curse, SECRET, secrecy=Secrecy.SECRET)
    pursuits.start_care(seat=seat, patient_id=ysolde.pk, healer_id=osric.pk, dice=dice)
    held = {"kind": "training", "subject": "class:warrior", "dice": "3d6", "faces": [1, 2, 3], "total": 6}
    HeldThrow.objects.create(character=maud, day=27, typed=True, **held)
    wat = table.add("Wat", npc=True, owner=table.player)
    serving = Retainer.objects.create(character=wat, employer=osric, loyalty=7, key="wat", revision=1)
    Wage.objects.create(retainer=serving, copper=40, first_day=24)
    Offer.objects.create(employer=osric, job="Guide", copper=140)
    page = save_page(seat=seat, title="Leiden", text="[[Osric Vane]]", picture=("Map", stored_picture()))
    save_page(seat=seat, page_id=page.pk, title="Leyden")
    set_portrait(seat=seat, character_id=osric.pk, content=stored_picture())
    table.campaign.refresh_from_db()
    return table


def referee_of(campaign):
    campaign.refresh_from_db()
    return Seat(campaign, campaign.memberships.get(is_referee=True).user, is_referee=True)


def sheets(campaign):
    characters = visible_characters(referee_of(campaign))
    return [sheet_summary(character.name, sheet) for character, sheet in with_sheets(campaign, characters)]


def next_month(campaign):
    """What four more weeks bring, on dice that are always the same."""
    turn = advance_clock(seat=referee_of(campaign), from_day=campaign.day, days=28, dice=RandomDice(seed=3))
    rolls = list(turn.roll_set.order_by("pk").values_list("who", "day", "faces", "target", "outcome"))
    assert rolls
    return rolls, sheets(campaign)
