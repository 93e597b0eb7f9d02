"""Whole pages, kept until anything in their campaign changes."""

from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Concatenate, ParamSpec, TypeVar

from django.contrib.messages import get_messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaigns.access import Seat, member_seat
from campaigns.pages import is_htmx

Arguments = ParamSpec("Arguments")
View = Callable[Concatenate[HttpRequest, Arguments], HttpResponse]

LARGEST = 250_000  # bytes
# Bounds how long a change outside the campaign, such as a player's new name, takes to show.
SECONDS = 120
Value = TypeVar("Value")


def remembered(inputs: object, work: Callable[[], Value]) -> Value:
    key = sha256(repr(inputs).encode()).hexdigest()
    value: Value = cache.get_or_set(key, work, SECONDS)  # type: ignore[assignment]
    return value


def cached_for_seat(view: View[Arguments]) -> View[Arguments]:
    """For a page that depends only on its address, the viewer and the campaign. Membership is checked every time."""

    @wraps(view)
    def answer(request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> HttpResponse:
        seat = member_seat(request, kwargs["campaign_id"])  # type: ignore[arg-type]
        if request.method != "GET" or len(get_messages(request)):
            return view(request, *args, **kwargs)
        key = _key(request, seat)
        if content := cache.get(key):
            return HttpResponse(content)
        response = view(request, *args, **kwargs)
        # A page that has just made the visitor's CSRF cookie is of no use without it.
        if response.status_code == 200 and len(response.content) <= LARGEST and key == _key(request, seat):
            cache.set(key, response.content, SECONDS)
        return response

    return answer


def _key(request: HttpRequest, seat: Seat) -> str:
    campaign, user = seat.campaign, seat.user
    page = request.get_full_path(), is_htmx(request), timezone.localdate()
    version = campaign.revision, campaign.rules_stamp
    viewer = user.pk, str(user), seat.is_referee, seat.viewing_as_player, request.META.get("CSRF_COOKIE")
    return sha256(repr((page, version, viewer)).encode()).hexdigest()
