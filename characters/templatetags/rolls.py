"""The dice log's lines. A template took a quarter of a week's time over them."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from campaigns.access import Seat
from campaigns.links import address_of
from campaigns.models import Turn
from campaigns.templatetags.table import faces
from characters.models import Roll
from characters.queries.rulebook import rulebook_of
from rules.basics.calendar import WEEK
from rules.basics.odds import percent

register = template.Library()

_SECRET = ' <span class="badge secret">secret</span>'
_VOIDED = ' <span class="badge">voided</span>'
_TYPED = ' <span class="badge">typed in</span>'


@register.simple_tag(takes_context=True)
def roll_list(context: template.Context, rolls: Iterable[Roll], correctable: bool = False) -> SafeString:
    """Where the page is about one `turn`, its last day goes without saying."""
    lines = _Lines(context["seat"], context.get("turn"), correctable)
    return SafeString(f'<ul class="rolls">{"".join(map(lines.roll, rolls))}</ul>')


class _Lines:
    def __init__(self, seat: Seat, turn: Turn | None, correctable: bool) -> None:
        self.seat, self.turn, self.correctable = seat, turn, correctable
        self.calendar, self.money = seat.campaign.calendar, rulebook_of(seat.campaign).money
        self.log = address_of("log", seat.campaign.pk)

    def roll(self, roll: Roll) -> str:
        opening = '<li class="voided">' if roll.voided else "<li>"
        badges = (_SECRET if roll.secrecy else "") + (_VOIDED if roll.voided else "")
        odds = " · ".join(filter(None, (roll.dice, "" if roll.chance is None else percent(roll.chance))))
        effects = f' <small class="effects">{escape(roll.effects)}</small>' if roll.effects else ""
        correction = ""
        if not roll.voided and ((self.correctable and roll.dice) or (roll.in_the_field and self.seat.is_referee)):
            correction = f' <small class="no-print"><a class="soft" {self._link(roll)}>Correct the dice</a></small>'
        parts = "".join(self._part(part, roll) for part in getattr(roll, "parts", ()))
        return (
            f"{opening}<span><b>{escape(roll.who)}</b>{badges} <small>{escape(self._about(roll))}</small></span> "
            f"<span>{faces(roll.faces, roll.dice)}{_TYPED if roll.typed else ''}</span> "
            f"<span><b>{escape(roll.comparison)}</b> <small>{escape(odds)}</small></span> "
            f"<span>{_outcome(roll)}{effects}{correction}</span>{parts}</li>\n"
        )

    def _about(self, roll: Roll) -> str:
        told = [f"{roll.label}, {roll.working}" if roll.working else roll.label]
        if not self.turn:
            told.insert(0, self.calendar.full(roll.day))
        elif self.turn.days > WEEK or roll.day + 1 != self.turn.to_day:
            told.insert(0, self.calendar.short(roll.day))
        if fee := getattr(roll, "fee", 0):
            told.append(f"{'cost' if roll.is_activity else 'fee'} {self.money.show(fee)}")
        return " · ".join(told)

    def _part(self, part: Roll, whole: Roll) -> str:
        working = f" ({part.working})" if part.working else ""
        told = f"{capfirst(vars(part)['short_label'])}, {part.dice}{working}: {part.outcome or part.total}"
        marks = (_SECRET if part.secrecy > whole.secrecy else "") + (_TYPED if part.typed else "")
        if part.voided:
            marks += _VOIDED
        elif self.correctable and part.dice:
            label = f"Correct the dice for {escape(part.label)}"
            marks += f' <a class="soft no-print" {self._link(part)} aria-label="{label}">Correct</a>'
        look = "part voided" if part.voided else "part"
        return f' <small class="{look}">{faces(part.faces, part.dice)} <span>{escape(told)}</span>{marks}</small>'

    def _link(self, roll: Roll) -> str:
        return f'href="{self.log}/{roll.pk:d}/correct" hx-get="{self.log}/{roll.pk:d}/correct"'


def _outcome(roll: Roll) -> str:
    if roll.success is None:
        return escape(roll.outcome)
    if roll.success:
        return f'<span class="ok">✓ {escape(roll.outcome or "Success")}</span>'
    return f'<span class="soft">✗ {escape(roll.outcome or "Failure")}</span>'
