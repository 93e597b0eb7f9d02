"""Odd values go, one at a time, into every field of every form, every query parameter and every id in an address."""

import os
import re

from tests.access.asking import names_read
from tests.access.world import address, all_routes
from tests.hostile.reading import HOSTILE, Page, harm_in

THOROUGH = bool(os.environ.get("THOROUGH"))
NULL, HUGE = "a\0b", "9" * 30
ALL_ODD = [HOSTILE, NULL, HUGE, f"-{HUGE}", "9" * 5000, str(2**31), "-1", "0", "", "²", "NaN", "ßﬃİ" * 33]


def requests_offered(world):
    """Each route's forms, with each of their buttons, and then the route bare."""
    seen = set()
    for page in world.addresses(admin_too=THOROUGH):
        offered = [("GET", page, {})]
        for form in Page(world.page(page), page).forms:
            presses = [{name: value} for name, value in dict(reversed(form.buttons)).items()]
            offered += [(form.method, form.address, form.values | press) for press in (*presses[:1], {}, *presses[1:])]
        for method, target, values in [*offered, ("POST", page, {})]:
            if (mark := (method, _family(target), frozenset(map(_family, values)))) not in seen:
                seen.add(mark)
                yield method, target, values


def _family(name):
    """Rows that repeat, such as one for each skill, are of one family."""
    return re.sub(r"\d+|(?<=\.)[\w.]+$|(?<=^dice_)\w+|(?<=^use-)\w+|(?<=^attribute-)\w+", "#", name)


def odd_values(method, name, values, page):
    """Unless asked to be thorough, only what the field's own checks might let by."""
    if THOROUGH:
        return ALL_ODD
    if method == "GET":  # a null character in an address is refused before any view sees it
        return [HOSTILE, HUGE]
    if name not in values or re.search(rf'type="hidden" name="{re.escape(name)}"', page):
        return [HOSTILE + NULL, HUGE]
    if re.search(rf'(type="text"|<textarea) name="{re.escape(name)}"', page):
        return [HOSTILE, NULL]
    return [HUGE]


def test_no_field_or_parameter_breaks_a_page(any_world):
    world, harms, tried, saved = any_world, {}, set(), set()
    for method, target, values in requests_offered(world):
        with names_read() as names:
            plain = world.ask(method, target, values)[0]
        if harm := harm_in(plain):
            harms[method, target] = harm
        if method == "POST" and plain.status_code == 302:
            saved.add(_family(target))
        page = world.page(target) if values else ""
        for name in sorted({*names, *values} - {"csrfmiddlewaretoken"}):
            if (mark := (method, _family(target), _family(name))) not in tried:
                tried.add(mark)
                for odd in odd_values(method, name, values, page):
                    for answer in world.ask(method, target, values | {name: odd}, follow=HOSTILE in odd):
                        if harm := harm_in(answer):
                            harms[method, target, name, odd[:8]] = harm
    assert not harms, "\n".join(map(str, harms.items()))
    # The forms were filled in well enough for the values to reach the services.
    assert len(saved) > 60
    assert len(tried) > 600


def test_an_id_that_names_nothing_breaks_no_page(world):
    wrong = {}
    for name, arguments in all_routes():
        for argument in (each for each in arguments if each.endswith(("_id", "number"))):
            target = address(name, arguments, world.values | {argument: HUGE, f"{name}.{argument}": HUGE})
            for method in ("GET", "POST"):
                if harm := harm_in(world.ask(method, target)[0]):
                    wrong[method, target] = harm
    assert not wrong
