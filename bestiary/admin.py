from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin

from bestiary.forms.listings import ListingForm, TagsField
from bestiary.models import LibraryListing
from bestiary.models.listings import split_tags
from bestiary.statblocks.reader import read_tagged
from bestiary.statblocks.writer import write_block
from campaigns.fields import validated
from characters.queries.rulebook import site_lists
from rules.book.rulebook import build_rulebook
from rules.monsters.averages import averages_of
from rules.monsters.listing import MAX_NOTES


class LibraryForm(forms.ModelForm[LibraryListing]):
    block = forms.CharField(
        label="Stat block",
        max_length=2 * MAX_NOTES,
        widget=forms.Textarea({"rows": 14, "cols": 100}),
        help_text="One block, in a native format or as another book prints it.",
    )
    # Beside the block, as they were released. They hold over what it says.
    hp_modifier = ListingForm.base_fields["hp_modifier"]
    reach = ListingForm.base_fields["reach"]
    armed = ListingForm.base_fields["armed"]
    tag_list = TagsField(label="Tags")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            monster = self.instance.monster
            self.initial = {"block": write_block(monster), "tag_list": ", ".join(self.instance.tag_list)}

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not self.errors:
            averages = averages_of(build_rulebook("empress", lists=site_lists()))
            monster, tags = validated(lambda: read_tagged(given["block"], averages))
            extras = {key: given[key] for key in ("hp_modifier", "reach", "armed") if given[key] not in ("", None)}
            self.instance.describe(replace(monster, **extras), [*given["tag_list"], *split_tags(tags)])
        return given


@admin.register(LibraryListing)
class LibraryAdmin(admin.ModelAdmin[LibraryListing]):
    form = LibraryForm
    fields = ["block", "hp_modifier", "reach", "armed", "tag_list"]
    list_display = ["name", "hd_low", "hd_high", "tagged"]
    list_filter = ["hd_low"]
    search_fields = ["name", "search_name", "tags"]
    ordering = ["search_name"]

    @admin.display(description="Tags", ordering="tags")
    def tagged(self, entry: LibraryListing) -> str:
        return ", ".join(entry.tag_list)
