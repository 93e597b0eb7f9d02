"""Error pages. Each says what to do next."""

import logging
import sys
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from campaigns.held_forms import ask_to_sign_in, can_hold, hold
from campaigns.pages import is_api, is_htmx, previous_page
from whetstone.storage import trouble_in

log = logging.getLogger(__name__)


def error_page(request: HttpRequest, status: int, title: str, advice: str, back: str = "") -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": f"{title}. {advice}"}, status=status)
    # Knowing who is signed in takes the database, which may be what has failed.
    context_from = request if status < 500 else None
    shown = {"title": title, "advice": advice, "back": back}
    return HttpResponse(render_to_string("error.html", shown, context_from), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        advice = "Use the address that the server printed when it started. Whoever runs it can add this one "
        return error_page(request, 400, "This site goes by another address", advice + "as WHETSTONE_URL.")
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        megabytes, fields = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20, settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        advice = f"A form holds at most {megabytes} MB in {fields:,} fields. Go back, and send it in parts."
        return error_page(request, 413, "That is too much at once", advice)
    return error_page(request, 400, "That request could not be read", "Go back, reload the page and try again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = str(exception) or "Your account does not have the right."
    advice = f"{reason} Ask whoever runs the campaign or the site, or sign in as someone else."
    return error_page(request, 403, "That is not yours to do", advice, previous_page(request))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = (
        "It may have been removed, or belong to a campaign that you are not in. If it was a link, ask for a new one."
    )
    return error_page(request, 404, "There is nothing here", advice)


def server_error(request: HttpRequest) -> HttpResponse:
    if trouble := trouble_in(sys.exception()):
        log.error(trouble.for_the_admin)
        if is_htmx(request):
            return HttpResponse(f"{trouble.title}. {trouble.for_users}", "text/plain; charset=utf-8", status=503)
        return error_page(request, 503, trouble.title, trouble.for_users)
    if isinstance(sys.exception(), OperationalError):
        advice = "Try again in a moment. If it lasts, tell whoever runs the site."
        return error_page(request, 503, "The database is not answering", advice)
    advice = (
        "A change is made whole or not at all. Go back and see how it stands. "
        "If this happens again, tell whoever runs the site: the details are in the server's log."
    )
    return error_page(request, 500, "Something went wrong", advice)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if is_htmx(request) and request.user.is_anonymous:
        return ask_to_sign_in(request)
    if not is_htmx(request) and can_hold(request):
        return hold(request)
    advice = (
        "Nothing was changed. Go back, copy anything you typed, reload the page and send it again. "
        "This happens after signing in on another tab, or if the browser blocks cookies."
    )
    return error_page(request, 403, "That page had gone stale", advice, previous_page(request))


def locked_out(request: HttpRequest, *details: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    advice = f"Wait {minutes} minutes and try again, or ask a site admin for a reset link."
    return error_page(request, 429, "Too many wrong passwords", advice, settings.LOGIN_URL)
