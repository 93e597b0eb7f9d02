"""How views answer. Each answer works both as a whole page and, through htmx, inside the page's dialog."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from campaigns.fields import refill
from campaigns.reading import reading_together
from rules.basics.errors import Conflict, RuleError

CSRF_FIELD, KEY_FIELD = "csrfmiddlewaretoken", "press_key"


def seat_context(request: HttpRequest) -> dict[str, Any]:
    seat = getattr(request, "seat", None)
    frame = {"frame": "dialog.html" if is_htmx(request) else "narrow.html"}
    if seat is None:
        return frame
    campaign = seat.campaign
    root = campaign.get_absolute_url()
    return {**frame, "seat": seat, "campaign": campaign, "campaign_root": root, "calendar": campaign.calendar}


def is_htmx(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def status_for(error: RuleError) -> int:
    return 409 if isinstance(error, Conflict) else 422


def previous_page(request: HttpRequest) -> str:
    referrer = request.headers.get("Referer", "")
    return referrer if url_has_allowed_host_and_scheme(referrer, {request.get_host()}) else "/"


def changed(request: HttpRequest, back: str, message: str = "") -> HttpResponse:
    """After a write: close the dialog and refresh the page in place, or without JavaScript go to `back`."""
    if message:
        messages.success(request, message)
    if is_htmx(request):
        return HttpResponse(status=204, headers={"HX-Trigger": "changed"})
    return redirect(back)


def go_to(request: HttpRequest, address: str, message: str = "") -> HttpResponse:
    """After a write: leave for another page."""
    if message:
        messages.success(request, message)
    if is_htmx(request):
        return HttpResponse(status=204, headers={"HX-Redirect": address})
    return redirect(address)


def form_page(
    request: HttpRequest,
    form: forms.BaseForm,
    save: Callable[[dict[str, Any]], HttpResponse],
    *,
    title: str,
    submit: str = "Save",
    template: str = "form.html",
    context: Mapping[str, Any] | None = None,
) -> HttpResponse:
    """Show a form, or pass its cleaned data to `save`. A broken rule comes back on the form, typing kept."""
    status = 200
    if form.is_bound:
        status = 422
        if form.is_valid():
            try:
                return save(form.cleaned_data)
            except RuleError as error:
                form.add_error(None, str(error))
                status = status_for(error)
        if status == 409 and "version" in form.fields:
            # Having been told, the user may save over the other change.
            refill(form, "version", form.initial.get("version", ""))
    shown = {"form": form, "title": title, "submit": submit, **(context or {})}
    return render(request, template, shown, status=status)


def posted(request: HttpRequest) -> Any:
    """A form's data: unlike `request.POST or None`, a POST with no fields still binds it."""
    return request.POST if request.method == "POST" else None


def reads_together(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a page that many keep open."""

    @wraps(view)
    def answer(request: HttpRequest, **ids: int) -> HttpResponse:
        with reading_together(view, request.user.pk, *ids.values()):
            return view(request, **ids)

    return answer
