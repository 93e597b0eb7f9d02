from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import signed_in
from campaigns.forms.accounts import SetupForm
from campaigns.models import User
from campaigns.pages import form_page, posted
from campaigns.services.installation import make_first_admin, setup_is_open
from campaigns.views.accounts import welcome
from characters.models import Character
from rules.book.files import shipped_key
from rules.book.rulesets import DEFAULT, RULESETS
from whetstone.demo import create_sample_campaign
from whetstone.views.errors import error_page


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    seats = user.memberships.select_related("campaign").order_by("-campaign_id")
    own = user.characters.filter(hidden=False).exclude(status=Character.Status.RETIRED)
    shown = {
        "title": "Your campaigns",
        "games": {key: ruleset.name for key, ruleset in RULESETS.items()},
        "playing": [member for member in seats if not member.campaign.archived],
        "characters": own.only("name", "campaign", "owner").order_by("status", "-pk"),
        "archived": [member.campaign for member in seats if member.campaign.archived and member.is_referee],
    }
    return render(request, "campaigns/home.html", shown)


@require_POST
def add_sample(request: HttpRequest) -> HttpResponse:
    """For an account with nothing else to look at."""
    user = signed_in(request)
    if user.memberships.filter(campaign__archived=False):
        return redirect("home")
    return redirect(_sample_planner(user, request.POST.get("ruleset", "")))


def _sample_planner(user: User, ruleset: str) -> str:
    campaign = create_sample_campaign(user, ruleset=shipped_key(ruleset or DEFAULT))
    return reverse("planner", args=[campaign.pk])


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not setup_is_open(token):
        advice = "It works once. Sign in, or if the site has no admin yet, use the link that the server prints."
        return error_page(request, 404, "This set-up link is not valid", advice)
    form = SetupForm(posted(request))

    def save(data: dict[str, Any]) -> HttpResponse:
        make_first_admin(token=token, user=form.instance)
        address = _sample_planner(form.instance, data["sample_rules"]) if data["sample"] else reverse("home")
        return welcome(request, form.instance, address, "The site is yours.")

    intro = "Make the first account. It is the site's admin, and can referee campaigns like any other."
    return form_page(request, form, save, title="Welcome to Whetstone", submit="Begin", context={"intro": intro})


@login_not_required
def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Stands in for the admin's own form, so that the site has one way in."""
    if not request.user.is_authenticated:
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
    if not signed_in(request).is_staff:
        raise PermissionDenied("The admin is for site admins and rules editors.")
    return redirect("admin:index")


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return HttpResponse("The database is not answering.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
