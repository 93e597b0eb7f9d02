"""What a proxy says of the visitor, believed only from those in WHETSTONE_PROXIES."""

import logging
from collections.abc import Callable
from functools import lru_cache
from ipaddress import ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from whetstone.views.errors import error_page

Handler = Callable[[HttpRequest], HttpResponse]

log = logging.getLogger(__name__)


def believe_proxies(get_response: Handler) -> Handler:
    """Comes first. Each proxy in a chain adds to both headers, so the visitor's own scheme is the first."""

    def guard(request: HttpRequest) -> HttpResponse:
        sender, chain = request.META.get("REMOTE_ADDR", ""), request.headers.get("X-Forwarded-For", "")
        scheme = request.headers.get("X-Forwarded-Proto", "").partition(",")[0].strip().lower()
        if trusted := _is_trusted(sender):
            hops = [hop.strip() for hop in chain.split(",") if hop.strip()] or [sender]
            request.META["REMOTE_ADDR"] = next((hop for hop in reversed(hops) if not _is_trusted(hop)), hops[0])
            if scheme in ("http", "https"):
                request.META["wsgi.url_scheme"] = scheme
        if settings.SECURE_SSL_REDIRECT and not request.is_secure() and request.path != "/healthz":
            # A redirect to HTTPS would come straight back here, for ever.
            if scheme == "https" and not trusted:
                return _explain(request, f"The proxy connects from {sender}. Add that address to WHETSTONE_PROXIES.")
            if chain and not scheme:
                return _explain(request, "The proxy must send the header X-Forwarded-Proto, and does not.")
        return get_response(request)

    return guard


def _is_trusted(address: str) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in ip_network(proxy) for proxy in settings.TRUSTED_PROXIES)


def _explain(request: HttpRequest, cause: str) -> HttpResponse:
    _log_once(cause)
    return error_page(request, 502, "This site's proxy is not set up", f"Tell whoever runs the site. {cause}")


@lru_cache(maxsize=16)
def _log_once(cause: str) -> None:
    log.error(cause)
