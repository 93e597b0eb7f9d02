"""A character in one line, for the party page and the referee's screen."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.urls import reverse

from campaigns.access import Seat
from campaigns.caching import remembered
from campaigns.links import address_of
from characters.access import may_play
from characters.models import Character, Retainer
from characters.queries.party import DEAD, Member
from characters.queries.sheets import lasting_sheet
from rules.basics.figures import Figure
from rules.basics.words import counted
from rules.character.facts import Kind
from rules.character.gear import Gear, armour_figures
from rules.character.sheet import ON_THEIR_FEET, Sheet

Badge = tuple[str, str]  # text and style


class Summary(NamedTuple):
    id: int
    address: str
    name: str
    line: str
    badges: list[Badge]
    waiting: list[tuple[str, str]]  # text and address
    claimable: bool
    sets_hit_points: bool
    hit_points: int
    max_hit_points: int
    armour_class: int
    figures: list[str]  # attack, then the saves
    skills: str
    xp: int
    purse: str
    follows: bool = False  # a retainer
    portrait: str = ""


def summarise(seat: Seat, member: Member, gear: Sequence[Gear], players: Mapping[int, str]) -> Summary:
    character, sheet = member
    address, plays = character.get_absolute_url(), may_play(seat, character)
    book, living = sheet.rulebook, member.standing != DEAD
    waiting = _waiting(sheet, referee=seat.is_referee) if plays and living else ()
    player = players.get(character.owner_id or 0, character.player_name)
    lasting = lasting_sheet(character, sheet)
    armour_class, figures, skills = remembered(
        ("glance", character.pk), (lasting, gear), lambda: _figures(lasting, gear)
    )
    return Summary(
        id=character.pk,
        address=address,
        name=character.name,
        line=f"{sheet.class_line} · {player}" if player else sheet.class_line,
        badges=list(_badges(member)),
        waiting=[(text, address + page) for text, page in waiting],
        claimable=not seat.is_referee and character.claimable,
        sets_hit_points=plays and (living or seat.is_referee),
        hit_points=sheet.hit_points,
        max_hit_points=sheet.max_hit_points,
        armour_class=armour_class,
        figures=figures,
        skills=skills,
        xp=sheet.xp,
        purse=book.money.show(sheet.purse),
        portrait=character.portrait_url,
    )


def _figures(sheet: Sheet, gear: Sequence[Gear]) -> tuple[int, list[str], str]:
    book = sheet.rulebook
    figures = [each.shown for each in (book.shown_figure("attack", sheet.combat["attack"]), *sheet.saves.values())]
    return book.shown_armour_class(armour_figures(sheet, gear)["armour_class"].value), figures, raised_skills(sheet)


def as_retainer(seat: Seat, row: Summary, retainer: Retainer, employer: Member) -> Summary:
    sheet, address = employer.sheet, address_of("retainer", seat.campaign.pk, retainer.pk)
    if (owed := sheet.tally.get(Kind.OWED, retainer.key)) and may_play(seat, employer.character):
        row.waiting.append((f"{sheet.rulebook.money.show(owed)} owed", address))
    if seat.is_referee:
        row.waiting.append((f"loyalty {retainer.loyalty}", f"{address}/loyalty"))
    return row._replace(line=f"{retainer.job} of {employer.character} · {row.line}", follows=True)


def openings(seat: Seat, npc: Character, ability: str) -> Iterator[tuple[str, str]]:
    """What can be done with an NPC whom a search has found."""
    yield "hire", reverse("hire", args=[seat.campaign.pk], query={"candidate": npc.pk})
    if ability and seat.is_referee:
        yield "make a tutor", reverse("new_tutor", args=[seat.campaign.pk], query={"npc": npc.pk, "of": ability})


def shown_figures(sheet: Sheet, figures: Mapping[str, Figure]) -> list[Figure]:
    return [sheet.rulebook.shown_figure(key, each) for key, each in figures.items()]


def raised_skills(sheet: Sheet) -> str:
    """Those above what everybody has, best first."""
    raised = sorted(sheet.notable_skills, key=lambda held: (-held.level, held.skill.name))
    return ", ".join(f"{held.skill.name} {sheet.shown_skill(held.skill.key)}" for held in raised)


def level_earned(sheet: Sheet) -> str:
    """What the XP has paid for, in a few words; empty if nothing."""
    if due := sheet.levels_due:
        return "level due" if due == 1 else f"{due} levels due"
    return "ready to train" if sheet.levels_paid_for else ""


def _waiting(sheet: Sheet, *, referee: bool) -> Iterator[tuple[str, str]]:
    """Gains that wait for someone's choice: what to say, and the last part of the address to go to."""
    if earned := level_earned(sheet):
        yield earned, "level-up" if sheet.levels_due else "plan"
    if points := sheet.unspent_points:
        yield counted(points, "skill point"), "points"
    if referee and (owed := sheet.owed_hit_dice):
        yield "hit die owed" if owed == 1 else f"{owed} hit dice owed", "hit-die"


def _badges(member: Member) -> Iterator[Badge]:
    character, sheet = member
    if character.hidden:
        yield "hidden", "secret"
    if character.npc and character.group:
        yield "NPC", ""
    if not character.approved:
        yield "awaits approval", "warning"
    if character.claimant_id:
        yield "claimed", ""
    if character.status != character.Status.ACTIVE:
        yield character.status, ""
    if (condition := sheet.condition) not in ON_THEIR_FEET:
        yield condition, "danger"
    if sheet.purse < 0:
        yield "in debt", "warning"
