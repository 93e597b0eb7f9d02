"""What an expedition brought home, read back from the history."""

from collections import defaultdict
from typing import NamedTuple

from campaigns.access import Seat
from campaigns.text import escape_markdown
from characters.models import Character, Fact, Roll
from characters.queries.rulebook import rulebook_of
from rules.basics.figures import Term
from rules.basics.words import counted
from rules.character.facts import Kind
from training.models import Expedition, Loot
from training.queries.expeditions import foes_of, haul_of, loot_name, loot_of, members_of
from training.queries.history import dice_in_words

_TOLD_ELSEWHERE = (Kind.COIN, Kind.DEATH, Kind.MODIFIER)


class Share(NamedTuple):
    character: Character
    copper: int
    told: list[str]  # XP, wounds, things found and gains
    died: bool
    heir: str


class Report(NamedTuple):
    last_day: int
    shares: list[Share]
    fund: int
    coin_terms: list[Term]
    xp_terms: list[Term]
    rolls: list[Roll]


def name_for(seat: Seat, holder: Character) -> str:
    if holder.holder == Character.Holder.PARTY:
        return "the party"
    return "someone" if holder.unseen and not seat.is_referee else holder.name


def fate_in_words(seat: Seat, loot: Loot) -> str:
    if loot.sold_for is not None:
        return f"sold for {rulebook_of(seat.campaign).money.show(loot.sold_for)}"
    return f"to {name_for(seat, loot.taker)}" if loot.taker else ""


def report_of(seat: Seat, expedition: Expedition) -> Report:
    """Of one that is settled. A player is not told what each monster was worth, which would give its Hit Dice away."""
    campaign, book, members = seat.campaign, rulebook_of(seat.campaign), members_of(seat, expedition)
    brought = Fact.objects.filter(seat.may_see(), character__campaign=campaign, revision=expedition.revision or 0)
    facts = defaultdict(list)
    for fact in brought.filter(voided=False, deal="").select_related("character").order_by("pk"):
        facts[fact.character.ref].append(fact)

    def copper(ref: str) -> int:
        return sum(fact.amount for fact in facts[ref] if fact.kind == Kind.COIN)

    shares = [
        Share(
            each.character,
            copper(each.character.ref),
            [fact.note for fact in facts[each.character.ref] if fact.note and fact.kind not in _TOLD_ELSEWHERE],
            each.outcome.get("died") or any(fact.kind == Kind.DEATH for fact in facts[each.character.ref]),
            name_for(seat, each.heir) if each.heir else "",
        )
        for each in members
    ]
    haul = haul_of(book, expedition, loot_of(seat, expedition), foes_of(campaign, expedition))
    terms = haul.coin_terms, haul.xp_terms(book.money, by_monster=seat.is_referee)
    went = [each.character_id for each in members]
    rolls = campaign.rolls.filter(seat.may_see(), revision=expedition.revision or 0, character__in=went)
    last_day = max((each.last_day or 0 for each in members), default=expedition.first_day)
    coin_terms, xp_terms = ([], []) if all(share.died for share in shares) else terms
    return Report(last_day, shares, copper("party"), coin_terms, xp_terms, list(rolls.order_by("pk")))


def report_lines(seat: Seat, expedition: Expedition) -> list[str]:
    """In Markdown, with users' text escaped."""
    report, book = report_of(seat, expedition), rulebook_of(seat.campaign)
    days = counted(report.last_day - expedition.first_day + 1, "day")
    lines = [escape_markdown(f"{seat.campaign.calendar.span(expedition.first_day, report.last_day)}, {days}.")]

    def line(label: str, parts: list[str]) -> None:
        if told := "; ".join(filter(None, parts)):
            lines.append(f"- **{escape_markdown(label)}**: {escape_markdown(told)}")

    for share in report.shares:
        ending = ["died", share.heir and f"their things go to {share.heir}"] if share.died else []
        coin = book.money.show(share.copper) if share.copper else ""
        line(share.character.name, [coin, *share.told, *ending] if coin or share.told or ending else ["is back"])
    line("The fund", [book.money.show(report.fund) if report.fund else ""])
    found = [
        ", ".join(filter(None, (loot_name(book, each), fate_in_words(seat, each))))
        for each in loot_of(seat, expedition)
    ]
    line("Loot", [*found, book.money.show(expedition.other_coin) if expedition.other_coin else ""])
    line("XP", [f"{xp:,} for {label[:1].lower()}{label[1:]}" for xp, label in report.xp_terms])
    for roll in (roll for roll in report.rolls if not roll.voided):
        mark = {True: "✓ ", False: "✗ ", None: ""}[roll.success]
        line(roll.who, [f"{roll.label}, {dice_in_words(roll, '()')}. {mark}{roll.outcome}"])
    return lines


def report_as_markdown(seat: Seat, expedition: Expedition) -> str:
    first, *rest = report_lines(seat, expedition)
    text = "\n\n".join(
        filter(None, (f"## {escape_markdown(expedition.title)}", first, "\n".join(rest), expedition.recap))
    )
    # The zero-width space keeps a chat from reading a name as a mention.
    return text.replace("@", "@\u200b")
