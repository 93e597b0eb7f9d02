"""Every page passes axe, fits a phone, and logs no error.

By default a page of each kind is opened. `THOROUGH=1` opens every one, in both colour schemes.
"""

import os

import pytest
from django.test import Client

from tests.access.world import address, all_routes, furnish
from tests.browser.accessibility import serious_violations

THOROUGH = bool(os.environ.get("THOROUGH"))
PHONE, DESK = {"width": 375, "height": 740}, {"width": 1280, "height": 800}
# The pages that each person opens by default, and the screen that they use.
VISITS = {
    "referee": (
        DESK,
        "light",
        [
            "party",
            "planner",
            "homecoming",
            "expedition",
            "new_character",
            "encounter",
            "campaign_settings",
            "journal",
            "history",
            "page",
        ],
    ),
    "player": (
        PHONE,
        "dark",
        ["party", "planner", "sheet", "training", "dice_log", "shop", "treasury", "journal", "notebook"],
    ),
    "visitor": (PHONE, "light", ["sign_in"]),
}


def pages_open_to(client, values, names):
    for name, arguments in all_routes():
        if THOROUGH or name in names:
            url = address(name, arguments, values)
            response = client.get(url)
            if response.status_code == 200 and not response.streaming and response.content.startswith(b"<!doctype"):
                yield name, url


def faults_of(page, screen, scheme):
    looks = [(DESK, "light"), (DESK, "dark"), (PHONE, scheme)] if THOROUGH else [(screen, scheme)]
    for size, colours in looks:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=colours)
        yield from serious_violations(page)
    page.set_viewport_size(PHONE)
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        yield "scrolls sideways"
    if page.locator(".masthead").count() and page.locator(".masthead").bounding_box()["height"] > 80:
        yield "the navigation takes two rows"


@pytest.mark.parametrize("who", VISITS)
def test_pages_are_accessible_and_fit_a_phone(live_table, live_server, visit, new_page, who):
    screen, scheme, names = VISITS[who]
    user = getattr(live_table, who, None)
    pages = dict(pages_open_to(live_table.client(user) if user else Client(), furnish(live_table), names))
    assert set(pages) >= set(names)
    page, faults = visit("/", user) if user else new_page(base_url=live_server.url), []
    for name, url in pages.items():
        page.goto(url)
        faults += [(name, fault) for fault in faults_of(page, screen, scheme)]
    assert not faults
