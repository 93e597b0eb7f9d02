from typing import Any

from django import forms
from import_export.forms import ImportForm

from campaigns.fields import validated
from characters.models import RuleRow, Table
from characters.queries.rulebook import check_site_lists, list_name, names_taken_twice, site_lists
from rules.basics.errors import RuleError
from rules.book.layers import new_key
from rules.book.listcheck import is_chart
from rules.book.site import with_rows
from rules.data import Lists

# Sheets and orders name a row by these, and store a class's levels by its traditions or not.
FIXED_FIELDS = ("key", "ruleset", "by_tradition")
ALLOW_SAME_NAME = "Allow a name that a campaign has taken"
MOST_NAMED = 10


def tidy_rows(text: str) -> str:
    return "".join(f"{line.strip()}\n" for line in text.splitlines())


def refuse_taken_names(before: Lists, after: Lists) -> None:
    if taken := names_taken_twice(before, after):
        advice = f"Its pages would show both. Choose another name, or tick “{ALLOW_SAME_NAME}”."
        raise RuleError(" ".join([*taken[:MOST_NAMED], advice]))


class RowForm(forms.ModelForm[RuleRow]):
    """Tries the edit on all the lists together, so that what is wrong comes back with the typing kept."""

    allow_same_name = forms.BooleanField(label=ALLOW_SAME_NAME, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "key" in self.fields:
            self.fields["key"].required = False
            self.fields["key"].help_text = "Its lasting name in sheets and files. Leave it empty to have one made."
        if chart := self.fields.get("chart"):
            charts = [(key, name) for key, name in Table.objects.values_list("key", "name") if is_chart(key)]
            self.fields["chart"] = forms.ChoiceField(required=chart.required, choices=[("", "None"), *charts])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        super().clean()
        if data.get("key") == "" and "name" in data:
            data["key"] = new_key(data["name"], set(type(self.instance)._default_manager.values_list("key", flat=True)))
        if "rows" in data:
            data["rows"] = tidy_rows(data["rows"])
        if not self.errors:
            before = site_lists()
            after = with_rows(before, [(list_name(self.instance), forms.model_to_dict(self.instance) | data)])
            validated(lambda: check_site_lists(after))
            if not data["allow_same_name"]:
                validated(lambda: refuse_taken_names(before, after))
        return data


class ListImportForm(ImportForm):  # type: ignore[misc]
    allow_same_name = forms.BooleanField(label=ALLOW_SAME_NAME, required=False)
