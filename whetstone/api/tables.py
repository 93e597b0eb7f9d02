"""A referee's random tables."""

from django.http import HttpRequest
from ninja import Field, Router, Schema, Status

from characters.queries.rulebook import rulebook_of
from characters.queries.tables import struck_rows
from characters.services.tables import roll_on_table
from rules.basics.dice import RandomDice
from rules.tables.draws import free_chances
from whetstone.api.access import AS_REFEREE, seat_from
from whetstone.api.schemas import REFUSALS

router = Router(tags=["Tables"], auth=AS_REFEREE)


class RowOut(Schema):
    low: int
    high: int
    text: str
    chance: float = Field(description="As things stand: a struck row's chance passes to the next that is free.")
    struck: bool


class TableOut(Schema):
    key: str
    name: str
    dice: str
    strikes: bool
    rows: list[RowOut]


class DrawIn(Schema):
    secret: bool = False


class DrawOut(Schema):
    text: str = Field(description="With its dice rolled, and the tables that it names followed.")


@router.get("/campaigns/{int:campaign_id}/tables", response={200: list[TableOut], **REFUSALS})
def list_tables(request: HttpRequest, campaign_id: int) -> list[TableOut]:
    campaign, listed = seat_from(request).campaign, []
    struck = struck_rows(campaign).marks
    for table in rulebook_of(campaign).random_tables.values():
        chances = free_chances(table, struck)
        rows = [
            RowOut(low=row.low, high=row.high, text=row.text, chance=chances[mark], struck=mark in struck)
            for mark, row in table.marked.items()
        ]
        dice = str(table.thrown) if rows else ""
        listed.append(TableOut(key=table.key, name=table.name, dice=dice, strikes=table.strikes, rows=rows))
    return listed


@router.post("/campaigns/{int:campaign_id}/tables/{slug:key}/draws", response={201: DrawOut, **REFUSALS})
def draw_on_table(request: HttpRequest, campaign_id: int, key: str, draw: DrawIn) -> Status[DrawOut]:
    rolls = roll_on_table(seat=seat_from(request), key=key, dice=RandomDice(), secret=draw.secret)
    return Status(201, DrawOut(text=rolls[0].outcome))
