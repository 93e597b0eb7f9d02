"""Talking to Discord, within its rate limits. No error here ever quotes the address, which is a secret."""

import re
import time
from importlib.metadata import version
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


UNKNOWN_WEBHOOK, BLOCKED_BY_AUTOMOD = 10015, (200000, 200001)
# What a referee can do about each of Discord's JSON error codes.
_ADVICE = {
    10003: "The thread is gone. Paste the address again, with another thread or none.",
    50027: "Copy the webhook's address again, and paste it.",
    160005: "Unlock the thread, or paste the address with another.",
    220001: "This is a forum: paste the address with ?thread_id= and the id of one of its posts.",
    **dict.fromkeys(BLOCKED_BY_AUTOMOD, "It is left out. Check the server's AutoMod rules."),
}


class NotSent(Exception):
    """Nothing would get through just now."""

    def __init__(self, reason: str, *, quiet_seconds: float = 0, gone: bool = False) -> None:
        super().__init__(reason)
        self.quiet_seconds, self.gone = quiet_seconds, gone


class Refused(Exception):
    """This message did not get through, and the next may."""

    def __init__(self, reason: str, *, for_good: bool) -> None:
        super().__init__(reason)
        self.for_good = for_good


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
    agent = f"DiscordBot ({settings.PUBLIC_URL or 'http://localhost'}, {version('whetstone')})"
    for tries_left in reversed(range(TRIES)):
        try:
            response = httpx.post(
                f"{settings.DISCORD_API}/webhooks/{path}",
                params=query,
                json=message,
                headers={"User-Agent": agent},
                timeout=TIMEOUT_SECONDS,
                follow_redirects=False,
            )
        except httpx.HTTPError:
            raise NotSent("Discord could not be reached.") from None
        if response.status_code != 429:
            break
        wait = _seconds(_body(response).get("retry_after", response.headers.get("Retry-After")))
        if wait > LONGEST_WAIT or not tries_left:
            raise NotSent(
                f"Discord asked for a pause of {wait:,.0f} seconds. Sending goes on after it.", quiet_seconds=wait
            )
        time.sleep(wait)
    if response.headers.get("X-RateLimit-Remaining") == "0":
        time.sleep(min(LONGEST_WAIT, _seconds(response.headers.get("X-RateLimit-Reset-After"))))
    if not response.is_success:
        raise _failure(response, path)


def _failure(response: "httpx.Response", path: str) -> Exception:
    body, status = _body(response), response.status_code
    code = body["code"] if type(body.get("code")) is int else 0
    if code == UNKNOWN_WEBHOOK:
        return NotSent("Discord no longer knows the webhook, so it was disconnected. Paste a new address.", gone=True)
    said = " ".join(str(body.get("message", "")).replace(path.partition("/")[2], "…").replace("\0", "").split())[:200]
    reason = f"Discord refused the message, with status {status}{f' and code {code}' if code else ''}"
    reason = f"{reason}{f': “{said}”' if said else ''}. {_ADVICE.get(code, '')}".strip()
    if response.is_client_error and status not in (401, 404):
        return Refused(reason, for_good=code in BLOCKED_BY_AUTOMOD)
    return NotSent(reason)


def _body(response: "httpx.Response") -> dict[str, Any]:
    """What stands in front of Discord may answer with a page of its own."""
    try:
        return dict(response.json())
    except (ValueError, TypeError):
        return {}


def _seconds(stated: object) -> float:
    return float(str(stated)) if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", str(stated)) else 1.0
