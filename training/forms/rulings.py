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
        self.least_secrecy = least_secrecy
        self.fields["secrecy"] = forms.ChoiceField(label="Who is told", choices=choices, required=False)

    def clean_secrecy(self) -> int:
        return int(self.cleaned_data["secrecy"] or self.least_secrecy)
