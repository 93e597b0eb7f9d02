"""Campaigns, sheets and listings."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from bestiary.queries.listings import matching, visible_listings
from bestiary.statblocks.writer import as_json, write_block
from campaigns.access import signed_in
from campaigns.models import Campaign
from characters.access import visible_character
from characters.models import Character
from characters.queries.gear import gear_by_character, gear_of
from characters.queries.rulebook import rulebook_of, rules_in_force
from characters.queries.sheets import sheet_of, visible_characters, with_sheets
from rules.book.house import without_secrets
from rules.book.rulebook import Rulebook
from rules.character.gear import Gear, armour_figures
from rules.character.magic_items import spells_in
from rules.character.sheet import Sheet
from rules.downtime.summary import sheet_summary
from rules.monsters import in_play
from rules.monsters.averages import HIGHEST_HD, LOWEST_HD, averages_of
from rules.monsters.listing import Monster
from whetstone.api.access import seat_from
from whetstone.api.schemas import REFUSALS, CampaignOut, ListingOut, SheetOut

router = Router()


class Search(Schema):
    q: str = Field("", max_length=100, description="Words of the name, in any order.")
    tag: str = Field("", max_length=100)
    hd: int | None = Field(None, ge=LOWEST_HD, le=HIGHEST_HD)


@router.get("/campaigns", response={200: list[CampaignOut], **REFUSALS}, tags=["Campaigns"])
def list_campaigns(request: HttpRequest) -> list[CampaignOut]:
    seats = signed_in(request).memberships.filter(campaign__archived=False).select_related("campaign")
    return [_campaign(member.campaign, member.is_referee) for member in seats.order_by("campaign_id")]


@router.get("/campaigns/{int:campaign_id}", response={200: CampaignOut, **REFUSALS}, tags=["Campaigns"])
def get_campaign(request: HttpRequest, campaign_id: int) -> CampaignOut:
    seat = seat_from(request)
    return _campaign(seat.campaign, seat.is_referee)


@router.get("/campaigns/{int:campaign_id}/house-rules", response={200: dict[str, Any], **REFUSALS}, tags=["Campaigns"])
def get_house_rules(request: HttpRequest, campaign_id: int, whole: bool = False) -> dict[str, Any]:
    """What differs from the book, with the keys of a rules file. With `whole`, every rule in force."""
    seat = seat_from(request)
    rules = rules_in_force(seat.campaign)
    layer = rules.whole | {"options": vars(seat.campaign.options)} if whole else rules.layer
    return layer if seat.is_referee else without_secrets(layer)


@router.get("/campaigns/{int:campaign_id}/characters", response={200: list[SheetOut], **REFUSALS}, tags=["Sheets"])
def list_characters(request: HttpRequest, campaign_id: int) -> list[dict[str, Any]]:
    seat = seat_from(request)
    party = with_sheets(seat.campaign, visible_characters(seat))
    gear = gear_by_character(character.pk for character, _ in party)
    return [_sheet(character, sheet, gear[character.pk]) for character, sheet in party]


@router.get(
    "/campaigns/{int:campaign_id}/characters/{int:character_id}", response={200: SheetOut, **REFUSALS}, tags=["Sheets"]
)
def get_character(request: HttpRequest, campaign_id: int, character_id: int) -> dict[str, Any]:
    seat = seat_from(request)
    character = visible_character(seat, character_id)
    return _sheet(character, sheet_of(seat.campaign, character), gear_of(character))


@router.get("/campaigns/{int:campaign_id}/listings", response={200: list[ListingOut], **REFUSALS}, tags=["Bestiary"])
def list_listings(request: HttpRequest, campaign_id: int, search: Query[Search]) -> list[dict[str, Any]]:
    """With `hd`, only the listings that cover it, and generic ones scaled to it. Players get the revealed ones."""
    seat = seat_from(request)
    rulebook, found = rulebook_of(seat.campaign), []
    averages = averages_of(rulebook)
    for listing in matching(visible_listings(seat), **search.model_dump()):
        monster = listing.monster if search.hd is None else listing.monster.at(search.hd, averages)
        own = {
            "id": listing.pk,
            "tags": listing.tag_list,
            "revealed": listing.revealed,
            "text": write_block(monster, tags=listing.tag_list),
        }
        found.append(as_json(monster, []) | own | {"in_play": _in_play(monster.at(monster.hd_low, averages), rulebook)})
    return found


def _in_play(creature: Monster, rulebook: Rulebook) -> dict[str, Any]:
    return {
        "hd": creature.hd_low,
        "armour_class": in_play.defence_of(creature, rulebook).armour_class,
        "attack": in_play.attack_of(creature, rulebook),
        "saves": in_play.saves_of(creature, rulebook),
    }


def _campaign(campaign: Campaign, is_referee: bool) -> CampaignOut:
    money = rulebook_of(campaign).money
    return CampaignOut(
        id=campaign.pk,
        name=campaign.name,
        day=campaign.day,
        date=campaign.calendar.long(campaign.day),
        ruleset=campaign.ruleset,
        coins={coin.short: coin.worth for coin in money.coins},
        main_coin=money.main,
        role="referee" if is_referee else "player",
        revision=campaign.revision,
    )


def _sheet(character: Character, sheet: Sheet, gear: list[Gear]) -> dict[str, Any]:
    own = {"id": character.pk, "status": character.status, "npc": character.npc, "group": character.group}
    own["gear"] = [
        item._asdict() | {"spells": [spell.name for spell in spells_in(sheet.rulebook, item.name)]} for item in gear
    ]
    return (
        sheet_summary(character.name, sheet) | own | {"armour_class": armour_figures(sheet, gear)["armour_class"].value}
    )
