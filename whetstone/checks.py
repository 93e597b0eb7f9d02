"""System checks that explain a bad environment variable."""

import re
from collections.abc import Iterator
from ipaddress import ip_network
from typing import Any

from django.conf import settings
from django.core.checks import Error

SHORTEST_KEY = 32


def check_settings(**kwargs: Any) -> list[Error]:
    return [Error(message, id=f"whetstone.{code}") for code, message in _problems()]


def _problems() -> Iterator[tuple[str, str]]:
    url = settings.PUBLIC_URL
    if url and not re.fullmatch(r"https?://[\w.-]+(:[0-9]+)?", url, re.ASCII):
        yield "E001", f"WHETSTONE_URL is “{url}”. Write it like https://whetstone.example.org, with no path."
    if url.startswith("https://") and not settings.TRUSTED_PROXIES:
        yield "E002", "An https WHETSTONE_URL needs WHETSTONE_PROXIES: the address of the proxy, such as 127.0.0.1."
    for proxy in settings.TRUSTED_PROXIES:
        try:
            ip_network(proxy)
        except ValueError:
            yield "E003", f"WHETSTONE_PROXIES holds “{proxy}”. List addresses or networks, like 127.0.0.1,10.0.0.0/8."
    if 0 < len(settings.GIVEN_SECRET_KEY) < SHORTEST_KEY:
        yield "E004", f"WHETSTONE_SECRET_KEY needs at least {SHORTEST_KEY} characters. Unset it to have one generated."
    if not re.fullmatch("[0-9]{1,4}", settings.BACKUPS_KEPT):
        yield "E006", f"WHETSTONE_BACKUPS is “{settings.BACKUPS_KEPT}”. Give how many to keep, like 7, or 0 for none."
    if url and settings.DEBUG:
        yield "E005", "WHETSTONE_DEBUG shows secrets to visitors. Unset it on a site that has a WHETSTONE_URL."
