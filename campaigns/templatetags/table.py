"""Filters for the game's own values. They are built in, so templates need not load them."""

from collections.abc import Iterable
from functools import lru_cache
from importlib import import_module

from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from rules.basics import odds
from rules.basics.calendar import Calendar
from rules.basics.money import Coinage

register = template.Library()
register.filter("percent", odds.percent)
register.filter("exact_percent", odds.exact_percent)

# Images are off because the content security policy would refuse them. Link references, and the cells that
# pad a table's short rows, would let a note of 20,000 characters swell to many megabytes.
_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable(["image", "reference"])
import_module("markdown_it.rules_block.table").MAX_AUTOCOMPLETED_CELLS = 50  # type: ignore[attr-defined]


@register.filter
@lru_cache(maxsize=128)
def markdown(text: str) -> SafeString:
    return SafeString(_markdown.render(text))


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
