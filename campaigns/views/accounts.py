from typing import Any

from django import forms
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaigns.access import signed_in
from campaigns.forms.accounts import NameForm, SignInForm, TokenForm, with_plain_help
from campaigns.held_forms import offer_again
from campaigns.models import User
from campaigns.pages import form_page, go_to, is_htmx, posted
from campaigns.services.accounts import BY_PASSWORD, issue_token, show_new_name


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"
    extra_context = {"title": "Sign in", "submit": "Sign in"}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        own = {"unclaimed": not User.objects.exists(), "held": self.request.POST.get("held")}
        return super().get_context_data(**kwargs) | own

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        onwards = super().form_valid(form)
        if is_htmx(self.request):
            return HttpResponse(status=204, headers={"HX-Trigger": "signedIn"})
        held = self.request.POST.get("held")
        return offer_again(self.request, held) if held else onwards


class ResetPassword(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login = True
    post_reset_login_backend = BY_PASSWORD
    success_url = "/"
    title = "Choose a new password"
    extra_context = {"submit": "Save and sign in"}

    def get_form(self, form_class: Any = None) -> forms.BaseForm:
        return with_plain_help(super().get_form(form_class))


def welcome(request: HttpRequest, user: User, address: str, message: str) -> HttpResponse:
    """Sign in an account that has just been made."""
    login(request, user, BY_PASSWORD)
    return go_to(request, address, message)


def account(request: HttpRequest) -> HttpResponse:
    # A copy, so that a refused name does not show in the page's header.
    user = User.objects.get(pk=signed_in(request).pk)
    form = NameForm(posted(request), instance=user)

    def save(data: dict[str, Any]) -> HttpResponse:
        show_new_name(form.save())
        return go_to(request, reverse("account"), "Your name is saved.")

    context = {"tokens": user.api_tokens.order_by("pk")}
    return form_page(request, form, save, title="Your account", template="accounts/account.html", context=context)


def change_password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = PasswordChangeForm(user, posted(request))

    def save(data: dict[str, Any]) -> HttpResponse:
        user.keeps_tokens = True
        update_session_auth_hash(request, form.save())
        return go_to(request, reverse("account"), "Your password is changed, and your other devices are signed out.")

    return form_page(request, with_plain_help(form), save, title="Change your password")


@never_cache
def new_token(request: HttpRequest) -> HttpResponse:
    def save(data: dict[str, Any]) -> HttpResponse:
        token = issue_token(user=signed_in(request), name=data["name"])
        return render(request, "accounts/token.html", {"title": "Your new token", "token": token})

    return form_page(request, TokenForm(posted(request)), save, title="New API token", submit="Make the token")


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    signed_in(request).api_tokens.filter(pk=token_id).delete()
    return go_to(request, reverse("account"), "The token is revoked.")
