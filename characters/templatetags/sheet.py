"""The sheet's repeated rows. Template loops over them cost more than all the rest of the page together.

`base` is the sheet's address, or empty for a reader who may press nothing. Only a `live` sheet gives ids,
which keep a working open across a refresh; a print pack would repeat them.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from characters.views.sheet_rows import GearLine, Line, WeaponLine
from rules.basics.money import Coinage
from rules.character.retainers import Pay

register = template.Library()


def _id(name: str, live: bool) -> str:
    return format_html(' id="{}"', name) if live else ""


def _badge(text: str) -> str:
    return format_html(' <span class="badge">{}</span>', text) if text else ""


def _working(key: str, name: str, badge: str, working: str, live: bool) -> str:
    return format_html("<details{}><summary>{}{}</summary>{}</details>", _id(key, live), name, _badge(badge), working)


def _press(key: str, action: str, value: str, aside: str, base: str, link: str) -> str:
    if not base or not link:
        return format_html('<span class="press"><b>{}</b> {}</span>', value, aside)
    return format_html(
        '<a class="press" id="roll-{0}" href="{1}" hx-get="{1}" aria-label="{2}: {3} {4}"><b>{3}</b> {4}</a>',
        *(key, f"{base}roll/{link}", action, value, aside),
    )


def _line(line: Line, base: str, live: bool) -> str:
    return format_html(
        '<li class="untrained">{}{}</li>' if line.untrained else "<li>{}{}</li>",
        _working(line.id, line.name, line.badge, line.working, live),
        _press(line.id, f"Roll {line.name}", line.value, line.aside, base, line.link),
    )


def _tile(line: Line, base: str, live: bool) -> str:
    return format_html(
        '<details{} name="tile"><summary><small>{}</small><b>{}</b> {}{}</summary><p>{}</p></details>',
        *(_id(line.id, live), line.name, line.value, line.aside, _badge(line.badge), line.working),
    )


def _weapon(line: WeaponLine, base: str, live: bool) -> str:
    return format_html(
        "<li>{}{}{}</li>",
        _working(f"weapon-{line.id}", line.name, "", line.working, live),
        _press(f"attack-{line.id}", f"Attack with {line.name}", line.bonus, line.aside, base, f"attack?key={line.id}"),
        _press(f"damage-{line.id}", f"Damage of {line.name}", line.damage, "", base, f"damage?key={line.id}"),
    )


def _gear(line: GearLine, base: str, live: bool) -> str:
    name, quantity, use = line.name, "", ""
    if line.quantity != 1:
        quantity = format_html("<b>× {}</b>", f"{line.quantity:,}")
    if base:
        name = format_html('<a href="{0}" hx-get="{0}">{1}</a>', f"{base}gear/{line.id}", line.name)
        use = format_html_join(
            "",
            '<button type="submit" class="small no-print" id="use-{2}" form="use-item" name="{1}" value="{2}" '
            'aria-label="{0}: {3}">{0}</button>',
            ((*each, line.name) for each in line.uses),
        )
    if base and len(line.uses) > 1:
        use = format_html('<div class="uses no-print">{}</div>', use)
    return format_html("<li><span>{} <small>{}</small></span>{}{}</li>", name, line.details, quantity, use)


def _procedure(line: tuple[str, str], base: str, live: bool) -> str:
    return format_html('<a class="button small" href="{0}roll/{1}" hx-get="{0}roll/{1}">{2}</a>', base, *line)


_DRAW: dict[str, Callable[[Any, str, bool], str]] = {
    "line": _line,
    "tile": _tile,
    "weapon": _weapon,
    "gear": _gear,
    "procedure": _procedure,
}


@lru_cache(maxsize=8192)
def _drawn(shape: str, line: Hashable, base: str, live: bool) -> str:
    """Keyed by all that the row shows, so it is never stale."""
    return _DRAW[shape](line, base, live)


@register.simple_tag(takes_context=True)
def region(context: template.Context, name: str) -> str:
    """The attributes of a part that a live sheet refreshes."""
    return format_html('id="{}" data-live', name) if context.get("live") else ""


@register.simple_tag(takes_context=True)
def rows(context: template.Context, shape: str, lines: Iterable[Hashable]) -> SafeString:
    base, live = context["base"] if context.get("plays") else "", bool(context.get("live"))
    return SafeString("\n".join([_drawn(shape, line, base, live) for line in lines]))


@register.filter
def pay_in_words(pay: Pay, money: Coinage) -> str:
    return pay.in_words(money)
