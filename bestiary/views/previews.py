"""Forms that show their outcome while they are filled in. With JavaScript a GET asks for it, and without, a button."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest

from campaigns.pages import posted

Form = TypeVar("Form", bound=forms.Form)


def sent(request: HttpRequest) -> Any:
    return request.GET if "preview" in request.GET and request.method == "GET" else posted(request)


def wants_preview(form: forms.Form) -> bool:
    return "preview" in form.data


def with_trial(make: Callable[[Any], Form], data: Any) -> tuple[Form, Form]:
    """The form, and the one to preview. An untouched form is tried as if it had been sent."""
    form = make(data)
    return form, form if form.is_bound else make({field.name: field.value() for field in form})
