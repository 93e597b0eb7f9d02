"""Offers of service, and the referee's rolls for them."""

from typing import NamedTuple

from django.db import transaction

from campaigns.access import Seat
from campaigns.models import Secrecy
from campaigns.services.locking import lock_campaign
from campaigns.services.news import tell_players
from characters.access import visible_character
from characters.models import Character, Offer, Retainer
from characters.queries.retainers import visible_offers
from characters.queries.sheets import with_sheets
from characters.services.creation import admit
from characters.services.npcs import MADE, stranger
from characters.services.recorder import Recorder, open_recorder
from characters.services.retainers import as_decimal, engage
from rules.basics.dice import Dice, Throw
from rules.basics.errors import Conflict, RuleError
from rules.basics.words import counted
from rules.character.creation import random_character, random_name
from rules.character.health import require_living
from rules.character.retainers import Bid, Pay, job_named, most_retainers

MAX_OFFERS = 20  # that wait from one character


class Proposal(NamedTuple):
    employer_id: int
    job: str
    pay: Pay
    candidate_id: int | None = None  # without one, a stranger answers the call
    name: str = ""  # of the stranger


def make_offer(*, seat: Seat, proposal: Proposal) -> Offer:
    """It waits for the referee."""
    with open_recorder(seat) as recorder:
        employer, candidate = _parties(recorder, proposal)
        if employer.offers.count() >= MAX_OFFERS:
            raise RuleError(f"{employer} has {MAX_OFFERS} offers waiting already.")
        copper, period, share = proposal.pay
        return employer.offers.create(
            candidate=candidate,
            name=proposal.name,
            job=job_named(recorder.rulebook, proposal.job).name,
            copper=copper,
            period=period,
            share=as_decimal(share),
        )


@transaction.atomic
def drop_offer(*, seat: Seat, offer_id: int) -> None:
    """Its player withdraws it, or the referee says no."""
    lock_campaign(seat)
    offer = _answered(seat, offer_id)
    if seat.is_referee and not offer.employer.hidden:
        text = f"Nobody takes up {offer.employer}’s offer of work as {offer.job.lower()}."
        tell_players(seat.campaign, text, only=[offer.employer.owner_id], warns=True)


def hire(
    *,
    seat: Seat,
    proposal: Proposal,
    dice: Dice,
    bonus: int = 0,
    typed: Throw | None = None,
    certain: bool = False,
    offer_id: int | None = None,
) -> Retainer | None:
    """None if they decline. With `certain` only their loyalty is rolled. `offer_id` is the player's offer, if any."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        if offer_id is not None:
            _answered(seat, offer_id)
        (employer, candidate), book = _parties(recorder, proposal), recorder.rulebook
        job, name = job_named(book, proposal.job), candidate.name if candidate else proposal.name or random_name(dice)
        bid = Bid(recorder.sheet(employer), job, proposal.pay, bonus)
        answer, asked = (None, ()) if certain else bid.ask(name, dice, typed)
        accepted = answer is None or answer.answer == "yes"
        loyalty, rolled = bid.loyalty(name, dice) if accepted else (0, ())
        for each in (*asked, *rolled):
            recorder.log(employer, each, secrecy=Secrecy.SECRET)
        if not employer.hidden and (accepted or not (candidate and candidate.hidden)):
            news = f"{name} {'takes up' if accepted else 'declines'} {employer}’s offer of work as {job.name.lower()}."
            tell_players(recorder.campaign, news, only=[employer.owner_id], warns=not accepted)
        if not accepted:
            return None
        hired = (
            candidate or admit(recorder, [stranger(book, name, random_character(book, dice, job.level)[0])], MADE)[0]
        )
        loyalty += answer.loyalty if answer else 0
        return engage(recorder, employer, hired, job.name, proposal.pay, loyalty, made_for_it=not candidate)


def _answered(seat: Seat, offer_id: int) -> Offer:
    offer = visible_offers(seat).filter(pk=offer_id).first()
    if offer is None:
        raise Conflict("That offer has been answered or withdrawn.")
    Offer.objects.filter(pk=offer_id).delete()
    return offer


def _parties(recorder: Recorder, proposal: Proposal) -> tuple[Character, Character | None]:
    employer, campaign = recorder.character(proposal.employer_id), recorder.campaign
    sheet, serving = recorder.sheet(employer), Retainer.objects.filter(serving=True)
    require_living(employer, sheet, "hire anyone")
    if not employer.approved:
        raise RuleError(f"{employer} can hire once the referee has approved the character.")
    if serving.filter(character=employer).exists():
        raise RuleError(f"{employer} is a retainer, and cannot have retainers.")
    following = with_sheets(campaign, (each.character for each in serving.filter(employer=employer)))
    most = most_retainers(sheet)
    if most is not None and sum(each.condition != "dead" for _, each in following) >= most:
        raise RuleError(f"{employer} can have at most {counted(most, 'retainer')}.")
    if proposal.candidate_id is None:
        return employer, None
    candidate = visible_character(recorder.seat, proposal.candidate_id)
    require_living(candidate, recorder.sheet(candidate), "be hired")
    if not candidate.npc or candidate == employer or serving.filter(employer=candidate).exists():
        raise RuleError(f"{candidate} is not for hire. Only an NPC without retainers is.")
    bound = serving.filter(character=candidate).first()
    if bound and recorder.sheet(bound.employer).condition != "dead":
        raise RuleError(f"{candidate} is in someone’s service already.")
    return employer, candidate
