"""What is said. A channel is read by everyone, so it is told only what a player with no character could see."""

from collections.abc import Sequence
from typing import Any

from campaigns.access import onlooker_of
from campaigns.models import Announcement, Campaign, Turn
from campaigns.text import escape_markdown
from characters.models import Roll
from training.queries.expeditions import visible_expeditions
from training.queries.history import dice_in_words, turn_notices, turn_rolls
from training.queries.plans import in_play, load_schedules
from training.queries.reports import report_lines
from training.queries.turns import preview

# Discord's limits for an embed. With a title of 256, they stay under its total of 6,000.
MAX_TITLE, MAX_DESCRIPTION, MAX_FIELD = 256, 4096, 1024
MOST_LINES = MAX_DESCRIPTION // 10  # more than could fit
RED = 0x9C2A1C


def message_for(announcement: Announcement) -> dict[str, Any]:
    """Always one message, so that a retry can never repeat part of a digest."""
    campaign, turn = announcement.webhook.campaign, announcement.turn
    calendar = campaign.calendar
    embeds: list[dict[str, Any]] = []
    if announcement.expedition_id:
        content, embeds = _homecoming(campaign, announcement)
    elif turn is None:
        content = "Each turn's public results will appear here."
    elif announcement.undone:
        days, today = turn.span(calendar), calendar.long(turn.from_day)
        content = f"The turn of {days} was undone, and its rolls are void. It is {today} again."
    else:
        corrected = f"A roll of {turn.span(calendar)} was corrected. These results replace the earlier ones."
        content = corrected if announcement.corrected else f"It is now {calendar.long(turn.to_day)}."
        embeds.append(_digest(campaign, turn))
    headline = f"**{escape_markdown(campaign.name)}**: {escape_markdown(content)}"
    return {"content": headline, "embeds": embeds, "allowed_mentions": {"parse": []}}


def _homecoming(campaign: Campaign, announcement: Announcement) -> tuple[str, list[dict[str, Any]]]:
    onlooker = onlooker_of(campaign)
    expedition = visible_expeditions(onlooker).filter(pk=announcement.expedition_id or 0).first()
    if announcement.undone or not (expedition and expedition.settled):
        return f"The return from {expedition or 'an expedition'} was taken back, and what it brought is void.", []
    recap = map(escape_markdown, filter(str.strip, expedition.recap.splitlines()))
    embed = {
        "title": _fit([escape_markdown(expedition.title)], "", MAX_TITLE),
        "description": _fit([*report_lines(onlooker, expedition), *recap], "\n", MAX_DESCRIPTION),
        "color": RED,
    }
    corrected = "A field roll was corrected. This report replaces the earlier one."
    return corrected if announcement.corrected else f"{expedition} is over.", [embed]


def _digest(campaign: Campaign, turn: Turn) -> dict[str, Any]:
    onlooker = onlooker_of(campaign)
    rolls = turn_rolls(onlooker, turn).filter(kind="training", voided=turn.voided)
    news = turn_notices(onlooker, turn)
    # If the digest has to be cut, it is the failures that go.
    lines = [
        *map(_roll_line, rolls.filter(success=True)[:MOST_LINES]),
        *map(_roll_line, rolls.filter(success=None)[:MOST_LINES]),
        *(escape_markdown(notice.text) for notice in news[:MOST_LINES]),
        *map(_roll_line, rolls.filter(success=False)[:MOST_LINES]),
    ]
    embed: dict[str, Any] = {
        "title": _fit([escape_markdown(turn.span(campaign.calendar))], "", MAX_TITLE),
        "description": _fit(lines, "\n", MAX_DESCRIPTION, rolls.count() + news.count()) or "No rolls fell due.",
        "color": RED,
    }
    if campaign.day == turn.to_day:
        idle = preview(load_schedules(onlooker, in_play(onlooker))).idle
        free = _fit([escape_markdown(character.name) for character in idle], ", ", MAX_FIELD)
        embed["fields"] = [{"name": "Free this week", "value": free or "Nobody"}]
    return embed


def _roll_line(roll: Roll) -> str:
    what = f"{roll.label}. {roll.result}" if roll.is_activity else roll.result
    result = escape_markdown(f"{what} · {dice_in_words(roll, '[]')}")
    mark = {True: "✓", False: "✗", None: "•"}[roll.success]
    return f"{mark} **{escape_markdown(roll.who)}**: {result}"


def _fit(parts: Sequence[str], joiner: str, limit: int, total: int = 0) -> str:
    """As many whole parts as fit, and a count of the rest, of `total` if the parts are only the first."""
    total = total or len(parts)
    room = limit - len(f"{joiner}and {total:,} more")
    for count, part in enumerate(parts):
        # An emoji may count as two characters.
        room -= len((part + joiner).encode("utf-16-le")) // 2
        if room < 0:
            return joiner.join([*parts[:count], f"and {total - count:,} more"])
    return joiner.join(parts)
