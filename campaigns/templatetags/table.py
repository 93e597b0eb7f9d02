"""Filters for the game's own values. They are built in, so templates need not load them."""

import secrets
from collections.abc import Iterable

from django import template
from django.template.base import FilterExpression, Parser, Token
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from campaigns.caching import remembered
from campaigns.prose import note_markup
from rules.basics import odds
from rules.basics.calendar import Calendar
from rules.basics.money import Coinage

register = template.Library()
register.filter("percent", odds.percent)
register.filter("exact_percent", odds.exact_percent)


@register.filter
def markdown(text: str) -> SafeString:
    return note_markup(text)


@register.simple_tag(takes_context=True)
def prose(context: template.Context, text: str) -> SafeString:
    """Markdown whose `[[links]]` can be followed, for a reader who has a seat."""
    seat = context.get("seat")
    return note_markup(text, reverse("follow_link", args=[seat.campaign.pk]) if seat and "[[" in text else "")


@register.filter
def money(copper: int, coinage: Coinage) -> str:
    return coinage.show(copper)


@register.filter
def signed(number: int) -> str:
    return f"{number:+}"


@register.filter
def full_date(day: int, calendar: Calendar) -> str:
    return calendar.full(day)


@register.filter
def short_date(day: int, calendar: Calendar) -> str:
    return calendar.short(day)


@register.filter
def long_date(day: int, calendar: Calendar) -> str:
    return calendar.long(day)


@register.filter
def faces(shown: Iterable[int], dice: str = "d6") -> SafeString:
    """Dice drawn as dice: pips if `dice` (such as `4d6+1`) has only d6, and numbers otherwise."""
    pips = all(part[:1] == "6" and not part[1:2].isdigit() for part in dice.split("d")[1:])
    drawn = (
        f'<svg class="die" viewBox="0 0 24 24" role="img" aria-label="{face:d}"><use href="#d{face:d}"/></svg>'
        if pips
        else f'<span class="die">{face:d}</span>'
        for face in shown
    )
    return mark_safe(f'<span class="dice">{"".join(drawn)}</span>')


class _Kept(template.Node):
    # Stands in for the viewer's CSRF token. Nobody can type it, as nobody is ever shown it.
    TOKEN = secrets.token_hex(16)

    def __init__(self, body: template.NodeList, slot: list[FilterExpression], inputs: list[FilterExpression]) -> None:
        self.body, self.slot, self.inputs = body, slot, inputs

    def render(self, context: template.Context) -> str:
        def draw() -> str:
            with context.push(csrf_token=self.TOKEN):
                return self.body.render(context)

        slot, inputs = ([each.resolve(context, True) for each in listed] for listed in (self.slot, self.inputs))
        drawn = remembered((self, *slot), inputs, draw, 2)
        return SafeString(drawn.replace(self.TOKEN, str(context["csrf_token"])) if self.TOKEN in drawn else drawn)


@register.tag
def kept(parser: Parser, token: Token) -> template.Node:
    """`{% kept SLOT... while INPUT... %}` is `remembered` for markup. Between them they name all that it shows."""
    words = token.split_contents()[1:]
    parting = words.index("while") if "while" in words else len(words)
    slot, inputs = ([*map(parser.compile_filter, part)] for part in (words[:parting], words[parting + 1 :]))
    body = parser.parse(["endkept"])
    parser.delete_first_token()
    return _Kept(body, slot, inputs)
