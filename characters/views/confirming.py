"""Asking the referee before an act that would surprise them."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.pages import CSRF_FIELD
from campaigns.parameters import number_in
from characters.services.recorder import Unconfirmed

LARGEST_ANSWER = 2**32


def confirming(request: HttpRequest, act: Callable[[int], HttpResponse], *, title: str) -> HttpResponse:
    """Call `act` with what the referee has agreed to. If there is more to ask, offer the same press again."""
    try:
        return act(number_in(request.POST, "agreed", 0, 0, LARGEST_ANSWER))
    except Unconfirmed as unconfirmed:
        fields = [
            (name, value)
            for name, values in request.POST.lists()
            for value in values
            if name not in ("agreed", CSRF_FIELD)
        ]
        context = {"title": title, "question": unconfirmed.question, "fields": fields}
        response = render(request, "characters/confirm.html", context, status=409)
        response["HX-Retarget"], response["HX-Reswap"] = "#dialog", "innerHTML"
        return response
