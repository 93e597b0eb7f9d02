"""What the API takes and gives. Days are numbers from the campaign's first, and money is in copper."""

from typing import Annotated, Any, Generic, Literal, TypeVar

from ninja import Field, Schema
from pydantic import BaseModel, ConfigDict

from campaigns.models import Secrecy
from rules.basics.calendar import LAST_DAY
from rules.basics.money import MAX_SUM
from rules.book.entries import MAX_SPELL_LEVEL
from rules.character.facts import MAX_LEVEL
from rules.downtime.particulars import MAX_NAME, MAX_SPELLS, MAX_STEPS
from rules.downtime.plans import MAX_TURN_DAYS

LAST_ID = 2**63 - 1
PRINTABLE = r"^[^\x00]*$"

Id = Annotated[int, Field(ge=1, le=LAST_ID)]
Day = Annotated[int, Field(ge=0, le=LAST_DAY)]
Item = TypeVar("Item")


class Problem(BaseModel):
    detail: str


REFUSALS = dict.fromkeys([400, 401, 403, 404, 409, 422, 429], Problem)


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_before: int | None = Field(description="Pass as `before` for the next, older page. Null on the last.")


class Paging(Schema):
    before: Id | None = None
    limit: int = Field(100, ge=1, le=1000)


class CampaignOut(BaseModel):
    id: int
    name: str
    day: int
    date: str
    ruleset: str
    coins: dict[str, int] = Field(description="What each coin is worth in copper, by its short name.")
    main_coin: str = Field(description="The coin that the campaign tells sums in.")
    role: Literal["referee", "player"]
    revision: int = Field(description="Rises with every change, so it is what to poll.")


class NextAttempt(BaseModel):
    dice: int
    target: int
    days: int
    chance: float


class GearOut(BaseModel):
    name: str
    quantity: int
    kind: str
    damage: str
    charges: int
    carried: bool
    spells: list[str] = Field(description="Those that a scroll, potion, wand or staff holds, by name.")


class SheetOut(BaseModel):
    """As `whetstone roster --json` prints it. The ruleset's combat figures, such as `attack`, come as further keys."""

    model_config = ConfigDict(extra="allow")

    id: int
    name: str
    level: int
    classes: dict[str, int]
    scores: dict[str, int]
    hit_points: int
    max_hit_points: int
    armour_class: int = Field(description="Ascending, however the campaign shows it.")
    saves: dict[str, int]
    skills: dict[str, int]
    training: dict[str, NextAttempt]
    gear: list[GearOut]


class OutcomeOut(BaseModel):
    text: str
    chance: float
    effects: str = Field(description="In words, with the dice still to roll.")


class GoalOut(NextAttempt):
    """For an activity, `dice` and `target` are 0 and `roll` tells them. Its `chance` is 1 if it cannot fail."""

    goal: str
    title: str
    closed: str = Field(description="Why it cannot be attempted; empty if it can.")
    fee: int = Field(description="In copper, before any tutor's.")
    roll: str
    outcomes: list[OutcomeOut]
    mean_gain: float = Field(description="In copper, with all costs taken off.")
    asks: list[str] = Field(description="What an order for it may name: keys of `particulars`, and `attribute`.")


class StayOut(BaseModel):
    days: int
    chance: float
    cost: int
    cheapest: bool


class QuoteOut(GoalOut):
    stays: list[StayOut] = Field(description="Where the days needed are secret, the days that an order could name.")


class TutorOut(BaseModel):
    id: int
    name: str
    kind: str
    teaches: list[str]
    bonus: int
    fee: int
    worth: int = Field(description="Of a library or laboratory.")


class ParticularsIn(Schema):
    """What an activity asks for. Skills and spells go by their keys."""

    model_config = ConfigDict(extra="forbid")

    name: str = Field("", max_length=MAX_NAME, pattern=PRINTABLE)
    skill: str = Field("", max_length=80, pattern=PRINTABLE)
    spells: tuple[Annotated[str, Field(max_length=80, pattern=PRINTABLE)], ...] = Field((), max_length=MAX_SPELLS)
    spell_level: int = Field(0, ge=0, le=MAX_SPELL_LEVEL, description="Of a spell to be invented.")
    days: int = Field(0, ge=0, le=MAX_TURN_DAYS, description="Where the days needed are secret; 0 for the cheapest.")
    steps: int = Field(0, ge=0, le=MAX_STEPS)
    cost: int = Field(0, ge=0, le=MAX_SUM)


class OrderIn(Schema):
    """With no stop at all, an order goes on for as long as its goal is open."""

    model_config = ConfigDict(extra="forbid")

    goal: str = Field(max_length=200, pattern=PRINTABLE, examples=["skill:stealth"])
    first_day: Day | None = None
    stop_attempts: int | None = Field(None, ge=1, le=1000)
    stop_on_success: bool = False
    stop_level: int | None = Field(None, ge=1, le=MAX_LEVEL)
    last_day: Day | None = None
    purse_floor: int | None = Field(None, ge=0, le=MAX_SUM)
    tutor_id: Id | None = None
    tome_id: Id | None = Field(None, description="A tome or a library.")
    laboratory_id: Id | None = None
    particulars: ParticularsIn = Field(default_factory=lambda: ParticularsIn.model_validate({}))
    secrecy: Secrecy = Field(Secrecy.PUBLIC, description="0: everyone; 1: player and referee; 2: referee only.")
    attribute: str = Field("", max_length=20, pattern=PRINTABLE)
    bonus: int = Field(0, ge=-99, le=99)
    bonus_reason: str = Field("", max_length=100, pattern=PRINTABLE)
    at_hand: bool = Field(False, description="The referee's word that a new class can be learnt.")


class OrderOut(BaseModel):
    id: int
    character_id: int
    goal: str
    description: str
    state: str = Field(description="requested, active or halted")
    reason: str
    first_day: int | None
    tutor_id: int | None
    tome_id: int | None
    laboratory_id: int | None
    particulars: dict[str, Any]
    secrecy: int
    attempts: int
    days_done: int
    aims: list[str] = Field(description="Of a best plan, such as skill:stealth:5.")
    budget: int
    spent: int


class ForecastOut(BaseModel):
    order_id: int
    goal: str
    by_week: list[float] = Field(description="The chance of being done after week 1, 2, ...")
    mean_weeks: float | None
    weeks_for_90_percent: float | None
    mean_fees: float
    halts: float = Field(description="The chance that it halts, as when the purse runs out.")
    assumed: list[str] = Field(description="Where it is not exact.")


class TurnIn(Schema):
    model_config = ConfigDict(extra="forbid")

    from_day: Day = Field(description="The clock as you last saw it. If it has moved, nothing is rolled.", strict=True)
    days: int = Field(7, ge=1, le=MAX_TURN_DAYS, strict=True)


class AttemptOut(BaseModel):
    id: int
    character: str
    character_id: int | None
    goal: str
    label: str
    day: int
    dice: str
    faces: list[int]
    total: int
    target: int | None
    success: bool | None = Field(description="Null for an activity that neither succeeds nor fails.")
    outcome: str
    effects: str
    typed: bool
    voided: bool


class TurnOut(BaseModel):
    id: int
    from_day: int
    days: int
    voided: bool


class TurnReport(TurnOut):
    day: int = Field(description="The clock now.")
    attempts: list[AttemptOut]


class CreatureOut(BaseModel):
    """The figures that the campaign's game fights with. AC ascends, however pages show it."""

    hd: int = Field(description="The lowest of a listing that scales, unless `hd` is asked for.")
    armour_class: int
    attack: int
    saves: dict[str, int]


class ListingOut(BaseModel):
    """As `whetstone monsters --json` prints it, with the native stat block as `text`."""

    model_config = ConfigDict(extra="allow")

    id: int
    name: str
    hd: list[int]
    hp: int | None
    hc: int
    ac: int
    attacks: list[dict[str, Any]]
    tags: list[str]
    revealed: bool
    text: str
    in_play: CreatureOut
