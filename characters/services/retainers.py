"""A retainer's service: its beginning, its terms, loyalty, and its end."""

from decimal import Decimal
from fractions import Fraction

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from campaigns.access import Seat
from campaigns.models import Campaign, Secrecy
from campaigns.services.locking import next_version
from characters.models import Character, Fact, Retainer, Roll, Wage
from characters.queries.retainers import visible_retainers
from characters.services.handing import public_name
from characters.services.recorder import Recorder, open_recorder
from rules.basics.dice import Dice, Throw
from rules.basics.errors import Conflict, RuleError
from rules.character.facts import Change, Kind
from rules.character.purse import pay
from rules.character.retainers import Pay, check_dice, check_loyalty


def as_decimal(share: Fraction) -> Decimal:
    return Decimal(share.numerator) / share.denominator


def engage(
    recorder: Recorder, employer: Character, hired: Character, job: str, terms: Pay, loyalty: int, *, made_for_it: bool
) -> Retainer:
    """A step of an act, whose checks are done."""
    today = recorder.campaign.day
    _close(Wage.objects.filter(retainer__character=hired), today)
    hired.employments.update(serving=False)
    retainer = hired.employments.create(
        employer=employer,
        job=job,
        loyalty=loyalty,
        key=f"{recorder.revision}:{employer.retainers.count()}",
        revision=recorder.revision,
        former_share=None if made_for_it else hired.share,
        was_hidden=hired.hidden,
    )
    if terms.copper:
        retainer.wages.create(copper=terms.copper, period=terms.period, first_day=today)
    _update(hired, owner=employer.owner_id, hidden=employer.hidden, share=as_decimal(terms.share), status="active")
    return retainer


def follow_employers(campaign: Campaign) -> None:
    """After any change of player: a retainer is played by whoever plays their employer."""
    serving = Retainer.objects.filter(serving=True, employer__campaign=campaign)
    player = Subquery(serving.filter(character=OuterRef("pk")).values("employer__owner"))
    campaign.characters.filter(pk__in=serving.values("character")).update(owner=player)


def change_terms(*, seat: Seat, retainer_id: int, terms: Pay, loyalty: int, version: int | None = None) -> None:
    """A new wage runs from today."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        retainer, today = _serving(recorder, retainer_id), recorder.campaign.day
        next_version(retainer, version)
        retainer.loyalty = loyalty
        retainer.save()
        if not retainer.wages.filter(last_day=None, copper=terms.copper, period=terms.period).exists():
            _close(retainer.wages.all(), today)
            if terms.copper:
                retainer.wages.create(copper=terms.copper, period=terms.period, first_day=today)
        _update(retainer.character, share=as_decimal(terms.share))


def roll_loyalty(*, seat: Seat, retainer_id: int, dice: Dice, modifier: int = 0, typed: Throw | None = None) -> Roll:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        retainer, book = _serving(recorder, retainer_id), recorder.rulebook
        rolled = check_loyalty(book, retainer.loyalty, typed or check_dice(book).roll(dice), modifier)
        return recorder.log(retainer.character, rolled, secrecy=Secrecy.SECRET)


def pay_what_is_owed(*, seat: Seat, retainer_id: int) -> int:
    """Or as much of it as the purse holds."""
    with open_recorder(seat) as recorder:
        retainer = get_object_or_404(visible_retainers(seat), pk=retainer_id)
        employer = recorder.character(retainer.employer_id)
        sheet = recorder.sheet(employer)
        if not (owed := sheet.tally.get(Kind.OWED, retainer.key)):
            raise Conflict(f"{retainer.character} is owed nothing.")
        copper = min(owed, sheet.purse) if sheet.purse > 0 else owed
        settled = Change(Kind.OWED, retainer.key, -copper, f"{sheet.rulebook.money.show(copper)} of wages made good")
        reason = f"Back wages of {public_name(retainer.character)}"
        recorder.record(employer, [pay(sheet, employer.name, copper), settled], reason, deal=Fact.Deal.PURCHASE)
    return copper


def dismiss(*, seat: Seat, retainer_id: int) -> None:
    """They are an NPC like any other again. What they are owed stays owed."""
    with open_recorder(seat) as recorder:
        retainer = _serving(recorder, retainer_id)
        recorder.character(retainer.employer_id)
        release(retainer, recorder.campaign.day)


def take_back_hire(*, seat: Seat, retainer_id: int) -> None:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        retainer = _serving(recorder, retainer_id)
        if recorder.campaign.turns.filter(voided=False, revision__gte=retainer.revision).exists():
            raise RuleError(f"Days have been rolled since {retainer.character} was hired. Dismiss them, or undo those.")
        Roll.objects.filter(character=retainer.employer_id, revision=retainer.revision).update(voided=True)
        unmake(retainer)


def release(retainer: Retainer, today: int) -> None:
    _close(retainer.wages.all(), today)
    Retainer.objects.filter(pk=retainer.pk).update(serving=False, version=F("version") + 1)
    _update(retainer.character, owner=None)


def unmake(retainer: Retainer) -> None:
    """As if it had not been. Someone made for the hire goes too, unless they have had a part in anything since."""
    hired, made_for_it = retainer.character, retainer.former_share is None
    since = (rows.filter(revision__gt=retainer.revision, voided=False) for rows in (hired.facts, hired.rolls))
    untouched = not any(rows.exists() for rows in since) and not hired.facts.exclude(deal="").exists()
    retainer.delete()
    if made_for_it and untouched:
        hired.delete()
    elif made_for_it:
        _update(hired, owner=None)
    else:
        _update(hired, owner=None, share=retainer.former_share, hidden=retainer.was_hidden)


def _serving(recorder: Recorder, retainer_id: int) -> Retainer:
    retainer = get_object_or_404(visible_retainers(recorder.seat), pk=retainer_id)
    if not retainer.serving:
        raise Conflict(f"{retainer.character} has left {retainer.employer}’s service.")
    return retainer


def _close(wages: QuerySet[Wage], today: int) -> None:
    """Also those that ended on a day which an undo has put in the future."""
    wages.filter(Q(last_day=None) | Q(last_day__gte=today)).update(last_day=today - 1)


def _update(character: Character, **values: object) -> None:
    Character.objects.filter(pk=character.pk).update(version=F("version") + 1, **values)
