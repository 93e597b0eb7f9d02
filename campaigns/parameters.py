"""Numbers in a query string, or from a button that has no form class."""

from django import forms
from django.http import QueryDict

from rules.basics.errors import RuleError


def ids_in(query: QueryDict, name: str) -> set[int]:
    """Whatever could not be an id is left out."""
    return {int(text) for text in query.getlist(name) if text.isascii() and text.isdigit() and len(text) < 19}


def id_in(query: QueryDict, name: str) -> int | None:
    return max(ids_in(query, name), default=None)


def number_in(query: QueryDict, name: str, default: int, least: int, most: int) -> int:
    """For a quantity, where a wrong one must be refused and not ignored."""
    try:
        number = forms.IntegerField(required=False, min_value=least, max_value=most).clean(query.get(name))
    except forms.ValidationError:
        raise RuleError(f"“{name}” must be a whole number from {least:,} to {most:,}.") from None
    return default if number is None else int(number)
