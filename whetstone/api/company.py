"""Expeditions and retainers."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from campaigns.access import Seat
from characters.queries.retainers import services, visible_retainers
from characters.queries.rulebook import rulebook_of
from training.models import Expedition
from training.queries.dungeon import delve_of
from training.queries.expeditions import loot_name, loot_of, members_of, visible_expeditions
from training.queries.reports import fate_in_words, report_as_markdown
from whetstone.api.access import seat_from
from whetstone.api.orders import CAMPAIGN
from whetstone.api.schemas import REFUSALS

router = Router(tags=["Expeditions and retainers"])


class ExpeditionLine(Schema):
    id: int
    title: str
    first_day: int
    settled: bool


class LootOut(Schema):
    name: str
    worth: int | None = Field(description="Of one, in copper.")
    fate: str
    true_nature: str = Field(description="Empty for players.")


class ExpeditionOut(ExpeditionLine):
    character_ids: list[int]
    loot: list[LootOut]
    recap: str
    dungeon_turn: int
    report: str = Field(description="In Markdown. Empty until it is settled.")


class RetainerOut(Schema):
    character_id: int
    employer_id: int
    job: str
    serving: bool
    wage: int
    period: str
    share: float
    owed: int
    loyalty: int | None = Field(description="Null for players.")


@router.get(CAMPAIGN + "/expeditions", response={200: list[ExpeditionLine], **REFUSALS})
def list_expeditions(request: HttpRequest, campaign_id: int) -> list[Expedition]:
    return list(visible_expeditions(seat_from(request)).defer("recap"))


@router.get(CAMPAIGN + "/expeditions/{int:expedition_id}", response={200: ExpeditionOut, **REFUSALS})
def get_expedition(request: HttpRequest, campaign_id: int, expedition_id: int) -> ExpeditionOut:
    seat = seat_from(request)
    found = get_object_or_404(visible_expeditions(seat), pk=expedition_id)
    return ExpeditionOut(
        id=found.pk,
        title=found.title,
        first_day=found.first_day,
        settled=found.settled,
        character_ids=[each.character_id for each in members_of(seat, found)],
        loot=_loot(seat, found),
        recap=found.recap,
        dungeon_turn=delve_of(found).turn,
        report=report_as_markdown(seat, found) if found.settled else "",
    )


def _loot(seat: Seat, expedition: Expedition) -> list[LootOut]:
    return [
        LootOut(
            name=loot_name(rulebook_of(seat.campaign), each),
            worth=each.worth,
            fate=fate_in_words(seat, each) if expedition.settled else "",
            true_nature=each.true_nature if seat.is_referee else "",
        )
        for each in loot_of(seat, expedition)
    ]


@router.get(CAMPAIGN + "/retainers", response={200: list[RetainerOut], **REFUSALS})
def list_retainers(request: HttpRequest, campaign_id: int) -> list[RetainerOut]:
    """Those who serve, and those who have left and are still owed something."""
    seat = seat_from(request)
    return [
        RetainerOut(
            character_id=retainer.character_id,
            employer_id=retainer.employer_id,
            job=retainer.job,
            serving=retainer.serving,
            wage=pay.copper,
            period=pay.period,
            share=float(pay.share),
            owed=owed,
            loyalty=retainer.loyalty if seat.is_referee else None,
        )
        for retainer, pay, owed in services(visible_retainers(seat))
    ]
