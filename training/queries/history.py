"""Reading back what was rolled: a turn's report, the training log, luck, and a player's news."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, Subquery, Sum

from campaigns.access import Seat
from campaigns.models import Secrecy, Turn
from campaigns.reading import read
from campaigns.text import escape_markdown
from characters.models import Character, Fact, Roll
from rules.basics.calendar import Calendar
from rules.character.facts import Kind
from training.models import Notice

MOST_NEWS = 15


def turn_rolls(seat: Seat, turn: Turn) -> QuerySet[Roll]:
    return Roll.objects.filter(seat.may_see(), turn=turn).order_by("day", "pk")


def turn_notices(seat: Seat, turn: Turn) -> QuerySet[Notice]:
    return Notice.objects.filter(seat.may_see(), turn=turn).order_by("day", "pk")


def with_parts(rolls: Iterable[Roll]) -> list[Roll]:
    """An activity's further rolls (days needed, amounts and draws) become the `parts` of its attempt's line."""
    listed, kept = list(rolls), []
    lines = {(r.character_id, r.day, r.subject, r.voided): r for r in listed if r.kind == "training"}
    for roll in listed:
        place = roll.character_id, roll.day, roll.subject.partition("/")[0]
        line = lines.get((*place, roll.voided)) or lines.get((*place, False))
        if line is None or roll.kind == "training":
            kept.append(roll)
            continue
        name = line.label.partition(" → ")[0]
        vars(roll)["short_label"] = roll.label.removeprefix(f"{line.label}: ").removeprefix(f"{name}: ")
        vars(line).setdefault("parts", []).append(roll)
    return kept


def public_part(seat: Seat, rolls: Iterable[Roll], notices: Iterable[Notice]) -> tuple[list[Roll], list[Notice]]:
    """What may be told to the whole table, whoever asks."""
    known = {each.pk for each in read(_known_to_all, seat.campaign.pk)}
    return (
        [roll for roll in rolls if roll.secrecy == Secrecy.PUBLIC and roll.character_id in known and not roll.voided],
        [notice for notice in notices if notice.secrecy == Secrecy.PUBLIC and notice.character_id in known],
    )


def _known_to_all(campaign_id: int) -> QuerySet[Character]:
    return Character.objects.filter(campaign=campaign_id, hidden=False, approved=True).only("pk")


def dice_in_words(roll: Roll, brackets: str) -> str:
    """Such as `4d6 (3 4 2 4) 13 ≤ 15`."""
    if not roll.dice:
        return roll.comparison
    faces = f" {brackets[0]}{' '.join(map(str, roll.faces))}{brackets[1]}" if roll.faces else ""
    return f"{roll.dice}{faces} {roll.comparison}"


def who_and_what(roll: Roll) -> str:
    """The outcome of training says what was trained, and that of an activity need not."""
    return f"{roll.who}, {roll.label}" if roll.is_activity else roll.who


def as_markdown(calendar: Calendar, turn: Turn, rolls: Iterable[Roll], notices: Iterable[Notice]) -> str:
    lines = [f"## {escape_markdown(turn.span(calendar))}", ""]
    for roll in rolls:
        mark = {True: "✓ ", False: "✗ ", None: ""}[roll.success]
        who, label, outcome = map(escape_markdown, (roll.who, roll.label, roll.result))
        lines.append(f"- **{who}**: {label}, {dice_in_words(roll, '()')}. {mark}{outcome}")
    lines += [f"- {escape_markdown(notice.text)}" for notice in notices]
    # The zero-width space keeps a chat from reading a name as a mention.
    return "\n".join(lines).replace("@", "@\u200b")


def attempts(
    seat: Seat,
    *,
    character: int | None = None,
    goal: str = "",
    result: str = "",
    first_day: int | None = None,
    last_day: int | None = None,
) -> QuerySet[Roll]:
    """The training log, newest first. `result` is `success`, `failure` or `voided`."""
    wanted = {"character": character, "subject": goal or None, "day__gte": first_day, "day__lte": last_day}
    rolls = Roll.objects.filter(seat.may_see(), campaign=seat.campaign, kind="training")
    rolls = rolls.filter(**{name: value for name, value in wanted.items() if value is not None})
    if result:
        rolls = (
            rolls.filter(voided=True) if result == "voided" else rolls.filter(voided=False, success=result == "success")
        )
    return rolls.order_by("-pk")


class Luck(NamedTuple):
    name: str
    attempts: int
    successes: int
    expected: float
    spread: float  # the standard deviation of the number of successes

    @property
    def surplus(self) -> float:
        return self.successes - self.expected

    @property
    def verdict(self) -> str:
        if abs(self.surplus) <= self.spread + 1e-9:
            return "as the odds say"
        word = "lucky" if self.surplus > 0 else "unlucky"
        return f"very {word}" if abs(self.surplus) > 2 * self.spread else word


def luck(rolls: QuerySet[Roll]) -> list[Luck]:
    """Each character's successes against what the chances of their attempts add up to, luckiest first."""
    sums = (
        rolls.filter(voided=False, chance__isnull=False)
        .order_by()
        .values_list("character", "character__name")
        .annotate(
            made=Count("pk"),
            won=Count("pk", filter=Q(success=True)),
            expected=Sum("chance"),
            variance=Sum(F("chance") * (1 - F("chance"))),
        )
    )
    lucks = [Luck(name, made, won, mean, sqrt(max(0, variance))) for _, name, made, won, mean, variance in sums]
    return sorted(lucks, key=lambda each: (-each.surplus, each.name))


class NewsItem(NamedTuple):
    revision: int
    day: int
    text: str
    roll: Roll | None = None


def since_last_look(seat: Seat) -> list[NewsItem]:
    """The latest of what the seat was told, and what others did to its characters, newest first."""
    if seat.is_referee:
        return []
    names = {each.pk: each.name for each in seat.read(_own_characters)}
    own = tuple(names)
    rolls, notices, facts = read(_own_attempts, own), seat.read(_unseen_notices, own), seat.read(_unseen_facts, own)
    # A character's making, which sets every score at once, is no news.
    scores = Counter((fact.character_id, fact.revision) for fact in facts if fact.kind == Kind.SCORE)
    news = [
        *(NewsItem(each.revision, each.day, f"⚠ {each.text}" if each.warns else each.text) for each in notices),
        *(
            NewsItem(each.revision, each.day, who_and_what(each), each)
            for each in rolls
            if each.revision > seat.seen_revision
        ),
        *(
            NewsItem(each.revision, each.day, f"{names[each.character_id]}: {each.note} ({each.reason})")
            for each in facts
            if each.note and each.by_id != seat.user.pk and scores[each.character_id, each.revision] < 3
        ),
    ]
    return sorted(news, key=lambda each: each[:2], reverse=True)[:MOST_NEWS]


def _own_characters(seat: Seat) -> QuerySet[Character]:
    return seat.campaign.characters.filter(owner=seat.user, hidden=False).only("name").order_by("pk")


def _told_of(own: tuple[int, ...]) -> Q:
    return Q(character__in=own, secrecy__lt=Secrecy.SECRET)


def _unseen(seat: Seat) -> Q:
    return Q(revision__gt=Subquery(seat.campaign.memberships.filter(user=seat.user).values("seen_revision")))


def _own_attempts(own: tuple[int, ...]) -> QuerySet[Roll]:
    return Roll.objects.filter(_told_of(own), kind="training").order_by("-pk")[:MOST_NEWS]


def _unseen_notices(seat: Seat, own: tuple[int, ...]) -> QuerySet[Notice]:
    told = _told_of(own) | Q(campaign=seat.campaign, player=seat.user)
    return Notice.objects.filter(told, _unseen(seat)).order_by("-revision", "-pk")[:MOST_NEWS]


def _unseen_facts(seat: Seat, own: tuple[int, ...]) -> QuerySet[Fact]:
    facts = Fact.objects.filter(_told_of(own), _unseen(seat), turn=None, voided=False)
    return facts.order_by("-revision", "pk")[: 2 * MOST_NEWS]
