"""The party's fund, transfers and purchases."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status
from pydantic import ConfigDict

from campaigns.access import Seat
from characters.access import visible_holder
from characters.models import Item
from characters.queries.gear import as_gear
from characters.queries.holders import party_holder
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from characters.services import trade
from rules.basics.money import MAX_SUM
from rules.character.items import MAX_ITEMS, MAX_QUANTITY
from rules.character.trade import MOST_BOUGHT, ware_named
from whetstone.api.access import AS_ITS_PLAYER, seat_from
from whetstone.api.orders import CAMPAIGN, CHARACTER
from whetstone.api.schemas import PRINTABLE, REFUSALS, Id

router = Router(tags=["Money"])


class TreasuryOut(Schema):
    copper: int
    items: list[dict[str, Any]] = Field(description="As a sheet's gear.")


class LotIn(Schema):
    id: Id = Field(description="Of a line of the giver's gear.")
    quantity: int = Field(1, ge=1, le=MAX_QUANTITY)


class TransferIn(Schema):
    model_config = ConfigDict(extra="forbid")

    giver: Id | Literal["party"] = Field(alias="from")
    to: Id | Literal["party"]
    copper: int = Field(0, ge=0, le=MAX_SUM)
    items: list[LotIn] = Field([], max_length=MAX_ITEMS)
    reason: str = Field("", max_length=200, pattern=PRINTABLE)


class TransferOut(Schema):
    from_copper: int = Field(description="What each purse holds now.")
    to_copper: int


class PurchaseIn(Schema):
    model_config = ConfigDict(extra="forbid")

    item: str = Field(max_length=100, pattern=PRINTABLE, examples=["Torch"])
    quantity: int = Field(1, ge=1, le=MOST_BOUGHT)


class PurchaseOut(Schema):
    item: str
    quantity: int = Field(description="What went on the sheet. A pack of six torches is six.")
    paid: int
    copper: int = Field(description="What the purse holds now.")


@router.get(CAMPAIGN + "/treasury", response={200: TreasuryOut, **REFUSALS})
def get_treasury(request: HttpRequest, campaign_id: int) -> TreasuryOut:
    campaign = seat_from(request).campaign
    party = party_holder(campaign)
    lines = Item.objects.filter(character=party.pk, quantity__gt=0).order_by("pk")
    return TreasuryOut(copper=sheet_of(campaign, party).purse, items=[as_gear(line)._asdict() for line in lines])


@router.post(CAMPAIGN + "/transfers", response={201: TransferOut, **REFUSALS})
def make_transfer(request: HttpRequest, campaign_id: int, body: TransferIn) -> Status[TransferOut]:
    """A player gives from their own characters, and from the party if the campaign allows that."""
    seat, items = seat_from(request), dict[int, int]()
    for lot in body.items:
        items[lot.id] = items.get(lot.id, 0) + lot.quantity
    trade.give(seat=seat, giver=body.giver, taker=body.to, copper=body.copper, items=items, reason=body.reason)
    return Status(201, TransferOut(from_copper=_purse(seat, body.giver), to_copper=_purse(seat, body.to)))


@router.post(CHARACTER + "/purchases", response={201: PurchaseOut, **REFUSALS}, auth=AS_ITS_PLAYER)
def make_purchase(request: HttpRequest, campaign_id: int, character_id: int, body: PurchaseIn) -> Status[PurchaseOut]:
    """By name, at the city price."""
    seat = seat_from(request)
    basket = {ware_named(rulebook_of(seat.campaign), body.item).key: body.quantity}
    bill = trade.buy(seat=seat, character_id=character_id, basket=basket)
    [(name, quantity)], purse = bill.counts, _purse(seat, character_id)
    return Status(201, PurchaseOut(item=name, quantity=quantity, paid=bill.total, copper=purse))


def _purse(seat: Seat, which: int | str) -> int:
    return sheet_of(seat.campaign, visible_holder(seat, which)).purse
