"""Addresses of the site's pages, for its own use and for handing to other people."""

from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.urls import reverse

LOOPBACK = {"localhost", "127.0.0.1", "[::1]"}


@lru_cache(maxsize=4096)
def address_of(route: str, *ids: int | str) -> str:
    """`reverse`, for a page that wants it in every row."""
    return reverse(route, args=ids)


def shareable_url(request: HttpRequest, path: str) -> str:
    """A referee at the server's own keyboard sees 127.0.0.1, which is of no use to a player's phone."""
    site: str = settings.PUBLIC_URL or (settings.NETWORK_URL if _on_loopback(request) else "")
    return site + path if site else request.build_absolute_uri(path)


def only_this_computer(request: HttpRequest) -> bool:
    return _on_loopback(request) and not (settings.PUBLIC_URL or settings.NETWORK_URL)


def _on_loopback(request: HttpRequest) -> bool:
    return split_domain_port(request.get_host())[0] in LOOPBACK
