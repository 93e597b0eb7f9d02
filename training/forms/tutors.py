from typing import Any

from django import forms

from campaigns.access import Seat
from campaigns.fields import MoneyField, VersionField, set_choices
from characters.queries.rulebook import rulebook_of
from rules.character.facts import HIGHEST_SCORE
from rules.downtime.booking import trained_kinds
from training.forms.choices import goal_choices
from training.models import Tutor

WHOLE_KINDS = [("skill:*", "Every skill"), ("class:*", "Every class"), ("spell:*", "Every spell")]
WORKPLACES = (Tutor.Kind.LIBRARY, Tutor.Kind.LABORATORY)
OPEN_GROUPS = ("Whole kinds", "Classes", "Skills")


class TutorForm(forms.Form):
    name = forms.CharField(max_length=100)
    kind = forms.ChoiceField(
        choices=Tutor.Kind.choices,
        help_text="Tomes and libraries help with casting and spells, and laboratories with potions and wands.",
    )
    bonus = forms.IntegerField(min_value=0, max_value=HIGHEST_SCORE, initial=1, help_text="Added to the attribute.")
    retired = forms.BooleanField(label="No longer to be had", required=False)
    teaches = forms.MultipleChoiceField(required=False)
    version = VersionField(initial=0)

    def __init__(self, seat: Seat, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rulebook, taught = rulebook_of(seat.campaign), self.initial.get("teaches", ())
        self.fields["fee"] = MoneyField(rulebook.money, label="Fee for each attempt", required=False)
        self.fields["worth"] = MoneyField(
            rulebook.money, required=False, help_text="Of a library or laboratory. Magic takes longer in a poor one."
        )
        self.order_fields(["name", "kind", "bonus", "fee", "worth"])
        offered = {*taught, *(f"{kind}:*" for kind in trained_kinds(rulebook))}
        whole_kinds = [(key, name) for key, name in WHOLE_KINDS if key in offered]
        self.groups = [("Whole kinds", whole_kinds), *goal_choices(rulebook, also=taught)]
        set_choices(self, "teaches", self.groups)

    @property
    def ticked_groups(self) -> list[tuple[str, list[tuple[str, str, bool]], bool]]:
        """Each group's name, its goals with whether they are ticked, and whether it starts open."""
        ticked, groups = set(self["teaches"].value() or ()), []
        for name, goals in self.groups:
            boxes = [(key, label, key in ticked) for key, label in goals]
            groups.append((name, boxes, name in OPEN_GROUPS or any(key in ticked for key, _ in goals)))
        return groups

    def clean_fee(self) -> int:
        return int(self.cleaned_data["fee"] or 0)

    def clean_worth(self) -> int:
        worth = int(self.cleaned_data["worth"] or 0)
        if worth and self.cleaned_data.get("kind") not in WORKPLACES:
            raise forms.ValidationError("Only a library or a laboratory has a worth.")
        return worth

    def clean_teaches(self) -> list[str]:
        kind, teaches = self.cleaned_data.get("kind"), list(self.cleaned_data["teaches"])
        if teaches and kind == Tutor.Kind.LABORATORY:
            raise forms.ValidationError("A laboratory teaches nothing. Untick these.")
        if not teaches and kind not in WORKPLACES:
            raise forms.ValidationError("Tick what it teaches.")
        return teaches
