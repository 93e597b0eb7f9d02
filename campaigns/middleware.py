from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control, patch_vary_headers

from campaigns.held_forms import ask_to_sign_in, can_hold, contents_of, hold
from campaigns.pages import is_api, is_htmx, previous_page, status_for
from campaigns.waiting import Busy, StillSumming
from rules.basics.errors import RuleError


class HtmxMiddleware:
    """Settles once how htmx requests, and rules broken outside a form, are answered."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or any("\0" in value for _, values in request.GET.lists() for value in values):
            # PostgreSQL cannot even search for this character.
            return refuse(request, RuleError("That address holds a null character."))
        response = self.get_response(request)
        if response.get("Location", "").startswith(f"{settings.LOGIN_URL}?"):
            if is_htmx(request):
                response = ask_to_sign_in(request)
            elif can_hold(request):
                response = hold(request)
        patch_vary_headers(response, ["HX-Request"])
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_cache=True)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OverflowError) and "SQLite INTEGER" in str(error):
            # PostgreSQL finds no row with such an id, while SQLite cannot even look for one.
            error = RuleError("That request holds a number too large to name anything.")
        if isinstance(error, Busy):
            return turn_away(request, error)
        return refuse(request, error) if isinstance(error, RuleError) else None


def turn_away(request: HttpRequest, busy: Busy) -> HttpResponse:
    """Whatever was typed stays on the page, or is offered again."""
    summing = isinstance(busy, StillSumming)
    if is_api(request):
        response: HttpResponse = JsonResponse({"detail": str(busy)}, status=429 if summing else 409)
    elif is_htmx(request):
        response = HttpResponse(str(busy), "text/plain; charset=utf-8", status=429 if summing else 423)
    elif request.method == "POST" and not any("password" in name for name in request.POST):
        response = render(
            request, "accounts/held_form.html", {"title": "Not yet", "busy": busy, **contents_of(request)}, status=423
        )
    else:
        shown = {"title": "Not yet", "reason": str(busy), "back": previous_page(request)}
        response = render(request, "refused.html", shown, status=429 if summing else 423)
    response["Retry-After"] = "1"
    return response


def refuse(request: HttpRequest, error: RuleError) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": str(error)}, status=status_for(error))
    shown = {"title": "That did not go through", "reason": str(error), "back": previous_page(request)}
    response = render(request, "refused.html", shown, status=status_for(error))
    response["HX-Retarget"] = "#dialog"
    response["HX-Reswap"] = "innerHTML"
    return response
