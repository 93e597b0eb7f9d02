"""A form that is sent after its sign-in has run out is held in the page, and sent on once the user is back."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode

from campaigns.forms.accounts import SignInForm
from campaigns.pages import CSRF_FIELD, KEY_FIELD, previous_page
from rules.basics.errors import RuleError

SALT = "held form"


def can_hold(request: HttpRequest) -> bool:
    """Only a form from one of our own pages, as another site could otherwise have its own sent on."""
    ours = urlsplit(request.headers.get("Origin") or previous_page(request)).netloc == request.get_host()
    return ours and KEY_FIELD in request.POST and not any("password" in name for name in request.POST)


def contents_of(request: HttpRequest) -> dict[str, Any]:
    fields = [(name, values) for name, values in request.POST.lists() if name not in (CSRF_FIELD, KEY_FIELD)]
    return {"address": request.get_full_path(), "fields": fields, "files": list(request.FILES)}


def hold(request: HttpRequest) -> HttpResponse:
    held = signing.dumps(contents_of(request), salt=SALT, compress=True)
    if request.user.is_authenticated:
        return offer_again(request, held, status=403)
    shown = {"title": "Sign in", "submit": "Sign in", "form": SignInForm(request), "held": held}
    return render(request, "accounts/sign_in.html", shown, status=403)


def offer_again(request: HttpRequest, held: str, status: int = 200) -> HttpResponse:
    try:
        form = signing.loads(held, salt=SALT)
    except signing.BadSignature:
        raise RuleError("What you typed was lost on the way. Go back to the form, which may still hold it.") from None
    return render(request, "accounts/held_form.html", {"title": "Your typing is kept", **form}, status=status)


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    """For htmx. A page that holds typing signs in where it stands, and any other follows the redirect."""
    address = f"{settings.LOGIN_URL}?{urlencode({'next': previous_page(request), 'expired': '1'})}"
    return HttpResponse(status=401, headers={"HX-Redirect": address})
