from django import forms

from whetstone.archive.document import MAX_BYTES, MAX_MEGABYTES, TOO_BIG


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Exported file",
        help_text=f"JSON, up to {MAX_MEGABYTES} MB.",
        widget=forms.FileInput({"accept": ".json", "data-most-bytes": MAX_BYTES, "data-too-big": TOO_BIG}),
    )
