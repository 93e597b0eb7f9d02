from typing import Any

from django import forms

from campaigns.fields import refill, validated
from campaigns.forms.campaigns import NewCampaignForm
from campaigns.text import text_in
from characters.forms.house_rules.entries import ChangeForm
from rules.book.files import read_rules
from rules.book.house import RulesInForce
from rules.book.layers import MAX_BYTES, TOO_BIG
from rules.data import Lists


class RulesFileForm(forms.Form):
    """A chosen file's text moves into the box, where it can be mended and is sent again after a preview."""

    file = forms.FileField(
        label="Rules file",
        required=False,
        allow_empty_file=True,
        help_text="TOML, up to 1 MB.",
        widget=forms.FileInput({"accept": ".toml,.txt", "data-most-bytes": MAX_BYTES, "data-too-big": TOO_BIG}),
    )
    text = forms.CharField(
        label="Or its text", required=False, strip=False, widget=forms.Textarea({"rows": 10, "spellcheck": "false"})
    )

    def __init__(self, data: Any, files: Any, lists: Lists, now: RulesInForce | None = None, **kwargs: Any) -> None:
        super().__init__(data, files, **kwargs)
        self.lists, self.now = lists, now

    def clean(self) -> dict[str, Any]:
        if self.errors.keys() & {"file", "text"}:
            return self.cleaned_data
        text = self.cleaned_data["text"]
        if file := self.cleaned_data["file"]:
            if file.size > MAX_BYTES:
                raise forms.ValidationError(TOO_BIG)
            if (text := text_in(file.read())) is None:
                raise forms.ValidationError("This file is not text. A rules file is TOML, as Download writes it.")
            refill(self, "text", text)
        if not text.strip():
            raise forms.ValidationError("Choose a rules file that has something in it, or paste its text.")
        # Browsers send every line break as two characters.
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        key, layer = validated(lambda: read_rules(text, self.lists, self.now.layer if self.now else None))
        ruleset = RulesInForce(key, self.lists, layer).ruleset
        options = {name: getattr(ruleset.options, name) for name in layer.pop("options", {})}
        return self.cleaned_data | {"key": key, "layer": layer, "options": options, "ruleset": ruleset}


class UploadForm(RulesFileForm, ChangeForm):
    pass


class CampaignFromRulesForm(RulesFileForm, NewCampaignForm):
    """The file says which game it is, and how characters advance."""

    ruleset = advancement = None  # type: ignore[assignment]
