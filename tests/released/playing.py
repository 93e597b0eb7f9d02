"""Plays and reads a site through released names alone, so that any release can run it."""

import json
import sys

import django

django.setup()

from django.core.management import call_command  # noqa: E402
from rules.dice import RandomDice, Throw  # noqa: E402
from rules.summary import sheet_summary  # noqa: E402
from training.services.setting import save_tutor  # noqa: E402

from campaigns.access import Seat  # noqa: E402
from campaigns.models import Campaign, User  # noqa: E402
from characters.models import Character, Item, Roll, Skill, Table  # noqa: E402
from characters.queries.sheets import sheet_of  # noqa: E402
from characters.services.lists import add_house_skill, editing_site_lists  # noqa: E402
from training.queries.drafts import Terms  # noqa: E402
from training.services.corrections import correct_roll  # noqa: E402
from training.services.orders import book_orders  # noqa: E402
from training.services.turns import advance_clock, undo_turn  # noqa: E402


def seat_in(campaign):
    campaign.refresh_from_db()
    return Seat(campaign, User.objects.get(username="referee"), is_referee=True)


def play():
    from tests.cast import Table as Cast
    from tests.cast import new_campaign
    from tests.site.played import play

    call_command("migrate", verbosity=0)
    table = play(Cast())
    table.other_campaign.delete()
    with editing_site_lists():
        Skill.objects.create(ruleset="lotfp", key="riding", name="Riding", attribute="dex")
        xp = Table.objects.get(key="xp")
        xp.rows = xp.rows.replace("2000", "2100")
        xp.save()
    table.campaign = new_campaign("The Thirty Years", table.referee, "lotfp")
    table.set_options(living_cost=3)
    seat = table.seat()
    sailing = add_house_skill(seat=seat, name="Sailing", attribute="dex")
    tutor = save_tutor(seat=seat, name="A bosun", teaches=[f"skill:{sailing.key}"], bonus=2, fee=100)
    thief = table.add("Anke", {"specialist": 2}, skills={"riding": 2}, silver=500)
    book_orders(seat=seat, character_ids=[thief.pk], terms=Terms(f"skill:{sailing.key}", stop_level=6, tutor=tutor))
    for key in ("fighter", "magic_user", "cleric", "dwarf", "elf", "halfling"):
        character = table.add(key.title(), {key: 2}, silver=200)
        Item.objects.create(character=character, name="Mail", kind="armour", armour="chain")
        for quantity in (6, 0, 2):
            Item.objects.create(character=character, name="Torch", quantity=quantity)
        book_orders(seat=seat, character_ids=[character.pk], terms=Terms(f"class:{key}"))
    for day in (0, 21):
        advance_clock(seat=table.seat(), from_day=day, days=21, dice=RandomDice(seed=day))


def sheets(campaign):
    campaign.refresh_from_db()
    characters = Character.objects.filter(campaign=campaign).order_by("name")
    return [sheet_summary(each.name, sheet_of(campaign, each)) | {"gear": gear(each)} for each in characters]


def gear(character):
    """Where items are history, the history must hold them all."""
    lines = list(character.items.order_by("pk").values_list("name", "quantity"))
    if hasattr(Item, "key"):
        assert sum(character.totals.get("item", {}).values()) == sum(quantity for _, quantity in lines)
    return lines


def story(campaign):
    """The sheets as they stand, after a die of the last turn is corrected, and after that turn is undone."""
    told = [sheets(campaign)]
    rolls = Roll.objects.filter(turn__campaign=campaign, kind="training", voided=False)
    roll = rolls.order_by("day", "who").last()
    lowest = Throw((1,) * len(roll.faces), len(roll.faces), True)
    dice = RandomDice(seed=1)
    correct_roll(
        seat=seat_in(campaign), roll_id=roll.pk, throw=lowest, reason="Misread", dice=dice, void_dependents=True
    )
    told.append(sheets(campaign))
    undo_turn(seat=seat_in(campaign), void_dependents=True)
    return [*told, sheets(campaign)]


if sys.argv[1] == "play":
    play()
    print(*Campaign.objects.values_list("pk", flat=True))
else:
    print(json.dumps({campaign.name: story(campaign) for campaign in Campaign.objects.all()}))
