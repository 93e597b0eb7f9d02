from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import NoteField, PictureField, VersionField
from campaigns.pictures import PAGE_SIDE
from notebook.models import MAX_TAGS, MAX_TEXT, MAX_TITLE


class PageForm(forms.Form):
    version = VersionField(required=False)
    title = forms.CharField(max_length=MAX_TITLE)
    tags = forms.CharField(
        max_length=MAX_TAGS, required=False, widget=forms.TextInput({"placeholder": "place, person, faction, recap"})
    )
    text = NoteField(rows=16, max_length=MAX_TEXT, help_text="Markdown works. Type [[ to link to anything by its name.")
    referee_text = NoteField(
        label="For the referee alone", max_length=MAX_TEXT, help_text="Players never see this, nor its pictures."
    )
    picture = PictureField(
        side=PAGE_SIDE,
        label="Add a picture",
        required=False,
        help_text="It goes at the end of the text, or wherever you have written ![[its file name]].",
    )
    secret = forms.BooleanField(label="Secret: players know nothing of this page", required=False, initial=True)
    players_write = forms.BooleanField(label="Once it is revealed, players may change it", required=False)

    theirs: list[tuple[str, str]] = []

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in () if seat.is_referee else ("referee_text", "secret", "players_write"):
            del self.fields[name]


class VaultForm(forms.Form):
    file = forms.FileField(label="A zip of Markdown files", widget=forms.FileInput({"accept": ".zip"}))
    reveal = forms.BooleanField(label="Reveal the new pages to players", required=False)
    replace = forms.BooleanField(
        label="Replace pages that have the same title", required=False, help_text="Their old text is kept as a version."
    )
