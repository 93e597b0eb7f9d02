"""A press for every write: the forms as a hurried user fills them in, and by hand those that need more thought."""

import json
from urllib.parse import urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve

from bestiary.models import Encounter
from bestiary.services.preparing import add_creatures, choose_party
from campaigns.models import Campaign, Membership
from characters.services.gear import add_item
from characters.services.spells import prepare_spells
from rules.basics.dice import Expression, RandomDice
from rules.character.facts import Change, Kind
from rules.character.spells import slots_of
from tests.access.world import address, all_routes
from tests.hostile.reading import Page, body_of
from tests.notebook.files import drawn, zipped
from tests.training.steps import change
from training.queries.drafts import Terms
from training.services.orders import book_orders
from whetstone.api.root import api


def route_of(target):
    return resolve(urlsplit(target).path).view_name


def every_press(world):
    """Each is an address, who presses, and a function that sends it with a client."""
    return [*thought_out_presses(world), *hurried_presses(world), *api_presses(world)]


def _posting(values):
    def send(client, target):
        files = {name: SimpleUploadedFile("a.json", each) for name, each in values.items() if isinstance(each, bytes)}
        return client.post(target, values | files)

    return send


def _forms(text, page):
    return [form for form in Page(text, page).forms if form.method == "POST"]


def _ways_to_send(form):
    """With each of its buttons, and with none."""
    return [*(form.values | {name: value} for name, value in dict(reversed(form.buttons)).items()), form.values]


def hurried_presses(world):
    """Each form in each way, and each route bare."""
    seen = set()
    for page in world.addresses(admin_too=False):
        forms = _forms(world.page(page), page)
        assert all("press_key" in form.values for form in forms), page
        offered = [(form.address, values) for form in forms for values in _ways_to_send(form)]
        for target, values in [*offered, (page, {"press_key": "bare"})]:
            if (mark := (target, frozenset(values))) not in seen and not target.startswith(("/api/", "/sign-")):
                seen.add(mark)
                yield target, "referee", _posting(values)


def thought_out_presses(world):
    table, arguments = world.table, dict(all_routes())
    osric, url = table.osric, table.url
    Membership.objects.filter(campaign=table.campaign, user=table.fellow).update(is_referee=True)
    unowned, corpse, patient = table.add("Wren"), table.add("Corvin"), table.add("Godric", silver=50)
    exported = world.page(url("export_character", patient))
    patient.rename("Hob")
    patient.save()
    table.client().post(url("take_damage", patient), {"amount": 6, "way": "hurt"})
    change(table, patient, lambda sheet: [Change(Kind.DAYS_LOST, "", 3)])
    add_item(seat=table.seat(), character_id=patient.pk, values={"name": "Rope"})
    table.client().post(url("death", corpse), {"reason": "A fall"})
    slot = slots_of(table.sheet(osric), [])[0].key
    prepare_spells(seat=table.seat(), character_id=osric.pk, choices={slot: "sleep"})
    [asked] = book_orders(seat=table.seat(table.player), character_ids=[osric.pk], terms=Terms("skill:search"))
    for name in ("Rope", "Torch"):
        add_item(seat=table.seat(), character_id=osric.pk, values={"name": name})
    dying, dice = table.add("Zeb"), RandomDice(1)
    change(table, dying, lambda sheet: [Change(Kind.WOUNDS, "", 11)])
    fight = {"seat": table.seat(), "encounter_id": world.values["encounter_id"], "dice": dice}
    choose_party(**fight, character_ids=[osric.pk, table.spy.pk, dying.pk])
    fight |= {"encounter_id": None, "listing_id": world.values["listing_id"]}
    ended = add_creatures(**fight, count=Expression(bonus=1))
    Encounter.objects.filter(pk=ended.pk).update(stage="over")
    scores = {f"score.{key}": 12 for key in table.rulebook.ruleset.attributes}
    archived = Campaign.objects.get(pk=world.values["delete_campaign.campaign_id"])

    def at(name):
        return address(name, arguments[name], world.values)

    def form_at(target, text):
        return next((form for form in _forms(text, target) if route_of(form.address) == route_of(target)), None)

    home = form_at(at("homecoming"), table.client().get(at("homecoming")).text)
    table.client().post(home.address, home.values | {"move_clock": "", "treasure": 10, "press_key": ""})

    rules_file = world.page(at("download_house_rules")).encode()
    typed = {
        at("archive_campaign"): {"name": table.campaign.name},
        at("delete_campaign"): {"name": archived.name},
        at("discord"): {"address": f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 68}"},
        at("import_campaign"): {"file": world.page(at("export_campaign")).encode()},
        at("import_character"): {"file": exported.encode()},
        at("campaign_from_rules"): {"file": rules_file},
        at("type_in_character"): scores | {"class.warrior": 1},
        at("correct"): {"score.nerve": 14},
        at("spend_points"): {"skill.climb": 1},
        at("use_item"): {"item": world.values["item_id"]},
        at("cast_spell"): {"cast": f"{slot}=sleep"},
        url("start_care", patient): {"supplies": "on"},
        at("book_many"): {"goal": "skill:climb"},
        url("scale_band", world.values["secret encounter_id"][0], 1): {"hd": 5},
        at("take_back_homecoming"): {},
        at("new_table"): {"name": "Weather", "rows": "Rain\nSun", "dice": ""},
        at("edit_table"): {"dice": ""},
        url("forgive_days", patient): {},
        url("correct_roll", table.spy.rolls.filter(turn__isnull=False).first()): {"throw": 12, "reason": "Cocked"},
        at("shop"): {"buy.torch": 1},
        at("give"): {"copper": 1},
        at("sell"): {f"item-{world.values['identify_item.item_id']}": 1, "copper": 5},
        at("enter_for_holder"): {"copper": 1},
        at("hire"): {"employer": unowned.pk, "job": "Linkboy", "period": "day"},
        at("import_notebook"): {"file": zipped({"Delft.md": "Near [[Leyden]]."})},
        at("change_portrait"): {"picture": drawn()},
        at("add_loot"): {"name": "Rope"},
        at("add_foes"): {"hit_dice": 2},
        at("new_absence"): {"first_day": "1 April 1633"},
        at("fight_wounds"): {"wound-1": 1},
        at("fight_order"): {"own-1": 30},
        at("combatant"): {"condition": "prone"},
        at("deed_cast") + f"?what={slot}%3Dsleep": {},
        at("deed_item") + "?what=%3DRope": {},
        at("deed_aid"): {"target": 5},
        url("balance_band", world.values["secret encounter_id"][0], 1): {"heads": 2},
        url("fight_spoils", ended): {},
        at("dungeon_timer"): {"name": "Haste", "turns": 3},
        at("approve_requests"): {"requests": f"{asked.pk}:{asked.version}"},
        url("decline_request", asked): {},
        url("take_back_death", corpse): {},
        url("take_back_act", patient): {"fact": patient.facts.get(note__startswith="Added Rope").pk},
        f"{at('organise')}?character={unowned.pk}": {"group": "Van"},
        f"{at('remove_characters')}?character={unowned.pk}": {},
    }
    for target, values in typed.items():
        form = form_at(target, world.page(target))
        yield target, "referee", _posting((form.values if form else {"press_key": "typed"}) | values)
    today = table.seat().campaign.day
    outing = {"title": "The abbey", "days": 2, "xp": 50, "seen_day": today, "first_day": today + 100}
    went = {f"{unowned.pk}-went": "on", f"{unowned.pk}-share": 1}
    yield url("homecoming"), "referee", _posting(outing | went | {"press_key": "typed"})
    yield url("claim", unowned), "player", _posting({"press_key": "typed"})

    shown_first = {
        at("award_xp"): {},
        at("upload_house_rules"): {"file": rules_file},
        at("import_roster"): {"text": world.page(at("roster_template"))},
        at("paste_listings"): {"text": "Bog Wight: Armor 14, Move 120', 3 Hit Dice, 14hp, claw 1d6, Morale 9"},
    }
    for target, values in shown_first.items():
        preview = _posting(form_at(target, world.page(target)).values | values)(world.clients["referee"], target)
        for sent in _ways_to_send(form_at(target, body_of(preview))):
            yield target, "referee", _posting(sent)


def api_presses(world):
    bodies = {"book_order": {"goal": "skill:climb"}, "roll_turn": {"from_day": world.table.seat().campaign.day}}
    bodies["make_transfer"] = {"from": world.table.osric.pk, "to": "party", "copper": 1}
    bodies["write_page"] = {"title": "Delft"}
    bodies["take_turn"] = {"doer": "1"}
    bodies["make_purchase"] = {"item": "Torch"}
    bodies["book_best_plan"] = {"aims": ["skill:climb:2"], "last_day": 90, "now": True}
    arguments = dict(all_routes())

    def sending(method, body):
        key = {"Idempotency-Key": f"{method} {body}"}
        return lambda client, target: client.generic(method, target, body, "application/json", headers=key)

    for operations in api.get_openapi_schema()["paths"].values():
        for method, operation in operations.items():
            if method != "get":
                name = operation["summary"].lower().replace(" ", "_")
                target = address(f"api:{name}", arguments[f"api:{name}"], world.values)
                if name == "approve_order":
                    target = world.table.url("api:approve_order", world.table.osric.orders.get(state="requested"))
                yield target, "referee", sending(method.upper(), json.dumps(bodies.get(name, {})))
