from typing import Any

from django import forms

from campaigns.models import Secrecy


class AnswerForm(forms.Form):
    answer = forms.CharField(
        required=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
        help_text="Left blank, nothing comes of it.",
    )

    def __init__(self, least_secrecy: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = Secrecy.choices[least_secrecy:]
        self.fields["secrecy"] = forms.TypedChoiceField(
            label="Who is told", choices=choices, coerce=int, required=False, empty_value=least_secrecy
        )
