"""Form fields for the game's own kinds of value, and what Django's forms leave untyped."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django import forms

from campaigns import pictures
from campaigns.models import MAX_NOTE, Campaign
from rules.basics.dice import Expression, parse_expression
from rules.basics.errors import RuleError
from rules.basics.money import Coinage

Parsed = TypeVar("Parsed")


def validated(parse: Callable[[], Parsed]) -> Parsed:
    """Run a rule, and report what it refuses beside the field."""
    try:
        return parse()
    except RuleError as error:
        raise forms.ValidationError(str(error)) from None


def set_choices(form: forms.BaseForm, name: str, choices: Iterable[tuple[Any, Any]]) -> None:
    form.fields[name].choices = list(choices)  # type: ignore[attr-defined]


def refill(form: forms.BaseForm, name: str, value: object) -> None:
    """Change what a form that has been sent will show, and so send the next time."""
    form.data = form.data.copy()  # type: ignore[attr-defined]
    form.data[name] = value


class MoneyField(forms.CharField):
    """Typed as `120` or `2 gp 5 sp`; cleaned to copper, or to None if left blank."""

    def __init__(self, money: Coinage, *, signed: bool = False, **kwargs: Any) -> None:
        self.money, self.signed = money, signed
        kwargs.setdefault("help_text", money.hint)
        super().__init__(**kwargs)

    def prepare_value(self, value: Any) -> Any:
        return self.money.show(value) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        text = super().clean(value)
        copper = validated(lambda: self.money.parse(text)) if text else None
        if copper and copper < 0 and not self.signed:
            raise forms.ValidationError("This sum cannot be negative.")
        return copper


class DayField(forms.CharField):
    """Typed as a date of the campaign's calendar; cleaned to a day number, or to None if left blank.

    Without a year it lies ahead of today (or of the day `around`), unless it is to be the `past` or `nearest` one.
    """

    def __init__(
        self, campaign: Campaign, *, past: bool = False, nearest: bool = False, around: int | None = None, **kwargs: Any
    ) -> None:
        self.calendar, self.past, self.nearest = campaign.calendar, past, nearest
        self.today = campaign.day if around is None else around
        super().__init__(**kwargs)
        self.widget.attrs["placeholder"] = f"like {self.calendar.short(self.today)}"

    def prepare_value(self, value: Any) -> Any:
        return self.calendar.full(value) if isinstance(value, int) else value

    def clean(self, value: Any) -> int | None:
        text = super().clean(value)
        return self.read(text, self.today, past=self.past, nearest=self.nearest) if text else None

    def read(self, text: str, around: int, *, past: bool = False, nearest: bool = False) -> int:
        # A date of the last few weeks is a slip to be pointed out, and no plan for next year.
        slip = 0 if past or nearest else self.calendar.year_days // 12
        return validated(lambda: self.calendar.parse(text, around - slip, past=past, nearest=nearest))


def reread_day(form: forms.BaseForm, name: str, around: int | None, *, past: bool = False) -> None:
    """In a form's `clean`: a date without a year lies ahead of another day, as a last day does of the first."""
    field = form.fields.get(name)
    if isinstance(field, DayField) and around is not None and form.cleaned_data.get(name) is not None:
        form.cleaned_data[name] = field.read(form[name].data, around, past=past)


class DiceField(forms.CharField):
    """Typed as `2d6+1` or a bare number; cleaned to an expression, or to None if left blank."""

    def clean(self, value: Any) -> Expression | None:
        text = super().clean(value)
        return validated(lambda: parse_expression(text)) if text else None


class NoteField(forms.CharField):
    def __init__(self, *, rows: int = 6, max_length: int = MAX_NOTE, **kwargs: Any) -> None:
        kwargs.setdefault("required", False)
        super().__init__(max_length=max_length, widget=forms.Textarea({"rows": rows, "data-links": ""}), **kwargs)

    def to_python(self, value: Any) -> str | None:
        # Browsers count a line break as one character, and send it as two.
        return super().to_python(value and value.replace("\r\n", "\n"))


class PictureField(forms.FileField):
    """Cleaned to the file's name and the picture as it is stored, or to None."""

    def __init__(self, *, side: int, square: bool = False, **kwargs: Any) -> None:
        self.side, self.square = side, square
        limits = {"accept": "image/png,image/jpeg,image/gif,image/webp", "data-most-bytes": pictures.MAX_BYTES}
        super().__init__(widget=forms.FileInput(limits | {"data-too-big": pictures.TOO_BIG}), **kwargs)

    def clean(self, data: Any, initial: Any = None) -> tuple[str, bytes] | None:
        if not (file := super().clean(data)):
            return None
        sent = file.read(pictures.MAX_BYTES + 1)
        return file.name, validated(lambda: pictures.redrawn(sent, self.side, square=self.square))


class VersionField(forms.IntegerField):
    """Name it `version`, and give the row's current version in the form's `initial`."""

    widget = forms.HiddenInput
