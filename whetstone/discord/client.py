"""Talking to Discord, within its rate limits. No error here ever quotes the address, which is a secret."""

import re
import time
from typing import TYPE_CHECKING, Any

from django.conf import settings

from rules.basics.errors import RuleError

if TYPE_CHECKING:
    import httpx

TIMEOUT_SECONDS = 10
TRIES = 3
LONGEST_WAIT = 15  # past this many seconds, a referee is told instead
_ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v[0-9]{1,2})?/webhooks/"
    r"(?P<path>[0-9]{1,20}/[A-Za-z0-9_-]{1,150})/?(?:\?thread_id=(?P<thread>[0-9]{1,20}))?"
)


class NotSent(Exception):
    def __init__(self, reason: str, *, quiet_seconds: float = 0, gone: bool = False) -> None:
        super().__init__(reason)
        self.quiet_seconds, self.gone = quiet_seconds, gone


def parse_address(address: str) -> tuple[str, str]:
    """The webhook's `ID/TOKEN`, and its thread if it has one."""
    found = _ADDRESS.fullmatch(address.strip())
    if not found:
        raise RuleError("That is not a Discord webhook's address, which starts https://discord.com/api/webhooks/.")
    return found["path"], found["thread"] or ""


def post(path: str, thread: str, message: dict[str, Any]) -> None:
    import httpx  # large, and most sites have no webhook

    # Without `wait`, Discord reports success even for a message that it then drops.
    query = {"wait": "true"} | ({"thread_id": thread} if thread else {})
    for tries_left in reversed(range(TRIES)):
        try:
            response = httpx.post(
                f"{settings.DISCORD_API}/webhooks/{path}",
                params=query,
                json=message,
                timeout=TIMEOUT_SECONDS,
                follow_redirects=False,
            )
        except httpx.HTTPError:
            raise NotSent("Discord could not be reached.") from None
        if response.status_code != 429:
            break
        wait = _seconds(response, "Retry-After")
        if wait > LONGEST_WAIT or not tries_left:
            raise NotSent(f"Discord asked for a pause of {wait:,.0f} seconds.", quiet_seconds=wait)
        time.sleep(wait)
    if response.status_code in (401, 404):
        raise NotSent("Discord no longer knows the webhook, so it was disconnected. Paste a new address.", gone=True)
    if not response.is_success:
        raise NotSent(f"Discord refused the message, with status {response.status_code}.")
    if response.headers.get("X-RateLimit-Remaining") == "0":
        time.sleep(min(LONGEST_WAIT, _seconds(response, "X-RateLimit-Reset-After")))


def _seconds(response: "httpx.Response", header: str) -> float:
    stated = response.headers.get(header, "")
    return float(stated) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", stated) else 1.0
