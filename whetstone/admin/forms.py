from typing import Any

from django import forms

from campaigns.fields import validated
from characters.models import RuleRow, Table
from characters.queries.rulebook import check_site_lists, list_name, site_lists
from rules.book.layers import new_key
from rules.book.listcheck import is_chart
from rules.book.site import with_rows

# Sheets and orders name a row by these, and store a class's levels by its traditions or not.
FIXED_FIELDS = ("key", "ruleset", "by_tradition")


class RowForm(forms.ModelForm[RuleRow]):
    """One row of any rule list. A new row's key can be left to follow from its name."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "key" in self.fields:
            self.fields["key"].required = False
            self.fields["key"].help_text = "Its lasting name in sheets and files. Leave it empty to have one made."

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        super().clean()
        if data.get("key") == "" and "name" in data:
            data["key"] = new_key(data["name"], set(type(self.instance)._default_manager.values_list("key", flat=True)))
        if "rows" in data:
            data["rows"] = "".join(f"{line.strip()}\n" for line in data["rows"].splitlines())
        return data


class AdminRowForm(RowForm):
    """Tries the edit on all the lists together, so that what is wrong comes back with the typing kept."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if chart := self.fields.get("chart"):
            charts = [(key, name) for key, name in Table.objects.values_list("key", "name") if is_chart(key)]
            self.fields["chart"] = forms.ChoiceField(required=chart.required, choices=[("", "None"), *charts])

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if not self.errors:
            row = forms.model_to_dict(self.instance) | data
            validated(lambda: check_site_lists(with_rows(site_lists(), [(list_name(self.instance), row)])))
        return data


class ImportForm(forms.Form):
    file = forms.FileField(label="CSV file")
