"""Fights, as the token's account may know them."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from bestiary.queries.encounters import told_lines, visible_encounters
from bestiary.queries.fights import Fight
from bestiary.queries.survival import prospects
from bestiary.queries.viewpoints import Viewpoint
from bestiary.services.fighting import do_deed
from campaigns.waiting import heavy_sum
from rules.basics.combat import TypedDice
from rules.basics.dice import RandomDice
from rules.basics.errors import RuleError
from rules.fights.deeds import Strike, Wait
from rules.fights.fighters import Manner
from rules.fights.state import Combatant
from whetstone.api.access import AS_REFEREE, seat_from
from whetstone.api.orders import CAMPAIGN
from whetstone.api.schemas import REFUSALS

router = Router(tags=["Fights"])
ENCOUNTER = CAMPAIGN + "/encounters/{int:encounter_id}"
LINES = 40


class EncounterLine(Schema):
    id: int
    stage: str
    day: int
    round: int


class CombatantOut(Schema):
    handle: str = Field(description="What names it as a target.")
    name: str
    character_id: int | None
    allied: bool
    acting: bool
    condition: str
    conditions: list[str]
    hit_points: int | None = Field(description="For players, only those of the party's characters.")
    attacks: list[str] = Field(description="Of those whom the account plays.")


class EncounterOut(EncounterLine):
    combatants: list[CombatantOut]
    told: list[str] = Field(description="What players have heard, the latest act first.")


class DeedIn(Schema):
    """An attack by whoever has the turn, which then passes. Without a target, it only passes."""

    doer: str = Field(max_length=20)
    target: str = Field("", max_length=20)
    attack: int = Field(0, description="Its place in the doer's `attacks`.")
    stance: str = Field("", max_length=80)
    d20: str = Field("", max_length=100, description="If it was rolled at the table, as is the next.")
    damage: str = Field("", max_length=100)


class SurvivalOut(Schema):
    party_wins: float
    any_down: float
    any_dead: float
    mean_rounds: float
    runs: int
    error: float


@router.get(CAMPAIGN + "/encounters", response={200: list[EncounterLine], **REFUSALS})
def list_encounters(request: HttpRequest, campaign_id: int) -> list[object]:
    return list(visible_encounters(seat_from(request)).values(*EncounterLine.model_fields))


@router.get(ENCOUNTER, response={200: EncounterOut, **REFUSALS})
def get_encounter(request: HttpRequest, campaign_id: int, encounter_id: int) -> EncounterOut:
    return _out(_view(request, encounter_id))


@router.post(ENCOUNTER + "/deeds", response={200: EncounterOut, **REFUSALS})
def take_turn(request: HttpRequest, campaign_id: int, encounter_id: int, deed: DeedIn) -> EncounterOut:
    view = _view(request, encounter_id)
    doer = view.named(deed.doer)
    if doer is not view.acting:
        raise RuleError(f"It is not {doer}’s turn.")
    typed, target = TypedDice(deed.d20, deed.damage), view.named(deed.target).number if deed.target else 0
    done = Strike(doer.number, target, deed.attack, stance=deed.stance, typed=typed) if target else Wait(doer.number)
    do_deed(seat=view.seat, encounter_id=encounter_id, deed=done, dice=RandomDice())
    return _out(_view(request, encounter_id))


@router.get(ENCOUNTER + "/survival", response={200: SurvivalOut, **REFUSALS}, auth=AS_REFEREE)
def get_survival(request: HttpRequest, campaign_id: int, encounter_id: int) -> SurvivalOut:
    with heavy_sum(seat_from(request).user):
        survival = prospects(_view(request, encounter_id).fight, None).survival
    return SurvivalOut(**survival._asdict(), error=survival.error)


def _view(request: HttpRequest, encounter_id: int) -> Viewpoint:
    seat = seat_from(request)
    return Viewpoint(seat, Fight(get_object_or_404(visible_encounters(seat), pk=encounter_id)))


def _out(view: Viewpoint) -> EncounterOut:
    encounter = view.fight.encounter
    return EncounterOut(
        **{name: getattr(encounter, name) for name in EncounterLine.model_fields},
        combatants=[_combatant(view, each) for each in view.in_order],
        told=[told for _, told in told_lines(encounter)[:LINES]],
    )


def _combatant(view: Viewpoint, each: Combatant) -> CombatantOut:
    return CombatantOut(
        handle=view.handle(each),
        name=str(each),
        character_id=each.character or None,
        allied=each.place.allied,
        acting=each is view.acting,
        condition="gone" if each.place.gone else each.condition,
        conditions=[condition.name for condition, _ in each.conditions],
        hit_points=each.hit_points if view.knows_all or (each.character and each.place.allied) else None,
        attacks=[routine.name for routine in each.fighter.routines(Manner())] if view.plays(each) else [],
    )
