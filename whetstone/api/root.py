from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.generic import RedirectView
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, ValidationError

from campaigns.middleware import turn_away
from campaigns.pages import status_for
from campaigns.waiting import Busy
from rules.basics.errors import RuleError
from whetstone.api import advice, campaigns, company, fights, money, notebook, orders, tables, turns
from whetstone.api.access import Token

api = NinjaAPI(
    title="Whetstone",
    version="1",
    description="Make a token on your account page. It can do what your account can. "
    "Days are counted from the campaign's first, day 0, and sums are in copper: each campaign lists its coins.",
    urls_namespace="api",
    auth=Token(),
    # Deep links sit inside buttons, where screen readers lose them.
    docs=Swagger(settings={"validatorUrl": None, "deepLinking": False}),
)
for area in (campaigns, orders, advice, turns, money, company, tables, fights, notebook):
    api.add_router("", area.router)


def api_urls() -> tuple[list[Any], str, str]:
    """Tokens stand in for sign-in here, or else a valid one would be sent to the sign-in page."""
    made, app_name, namespace = api.urls
    patterns: list[Any] = [each for each in made if getattr(each, "name", "") != "api-root"]
    patterns.append(path("", RedirectView.as_view(pattern_name="api:openapi-view"), name="api-root"))
    for pattern in patterns:
        login_not_required(pattern.callback)
    return patterns, app_name, namespace


def _problem(status: int, detail: str) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status)


@api.exception_handler(RuleError)
def broken_rule(request: HttpRequest, error: RuleError) -> HttpResponse:
    return _problem(status_for(error), str(error))


@api.exception_handler(Busy)
def not_yet(request: HttpRequest, error: Busy) -> HttpResponse:
    return turn_away(request, error)


@api.exception_handler(ValidationError)
def malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _problem(422, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors))


@api.exception_handler(AuthenticationError)
def unknown_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    response = _problem(401, "Send “Authorization: Bearer TOKEN”, with a token from your account page.")
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(PermissionDenied)
def forbidden(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return _problem(403, str(error))


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return _problem(404, "There is no such thing, or it is in a campaign that you are not in.")
