from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from django import forms

from campaigns.fields import VersionField, refill, set_choices
from characters.forms.sections import SectionedForm, number, reason_field
from characters.models import Character
from characters.services.levels import Award
from rules.basics.dice import MAX_SIDES
from rules.basics.errors import RuleError
from rules.basics.shares import divide, for_each_share
from rules.book.rulebook import Path
from rules.character.advancement import needs_training, why_no_level
from rules.character.corrections import Correctable
from rules.character.facts import MAX_XP, Change, Kind
from rules.character.retainers import Shares, xp_kept
from rules.character.sheet import Sheet

MAX_DAYS = 36_600


def path_label(path: Path) -> str:
    return f"{path.class_name} ({path.tradition})" if path.tradition else path.name


def _table_die() -> forms.IntegerField:
    return number("Hit die rolled at the table", 1, MAX_SIDES, "Leave blank, and it is done for you.")


class LevelUpForm(forms.Form):
    """It carries the level, or a referee would grant another just after the player took the one that was due."""

    version = VersionField()
    path = forms.ChoiceField(label="The new level", widget=forms.RadioSelect)
    trained = forms.BooleanField(label="Training in a new class is at hand", required=False)
    face = _table_die()

    def __init__(self, data: Any, sheet: Sheet, *, referee: bool) -> None:
        paths = [path for path in sheet.rulebook.paths.values() if not why_no_level(sheet, path)]
        if not paths and sheet.levels:
            raise RuleError(why_no_level(sheet, next(iter(sheet.levels))))
        new = [path for path in paths if needs_training(sheet, path)]
        super().__init__(data, initial={"version": sheet.level, "path": next((p.key for p in sheet.levels), None)})
        choices = [
            (path.key, self._describe(sheet, path, new=path in new)) for path in paths if referee or path not in new
        ]
        set_choices(self, "path", choices)
        if new and not referee:
            self.fields["path"].help_text = "A new class needs training, so the referee takes that level for you."
        if not (referee and new):
            del self.fields["trained"]
        if not referee:
            del self.fields["face"]

    @staticmethod
    def _describe(sheet: Sheet, path: Path, *, new: bool) -> str:
        label = f"{path_label(path)} {sheet.levels.get(path, 0) + 1}"
        if new:
            label += ", a new class"
        demands = sheet.after([Change(Kind.LEVEL, path.key, 1)]).unmet_demands
        unmet = [demand for demand in demands if demand not in sheet.unmet_demands]
        return f"{label} ⚠ {' '.join(unmet)}" if unmet else label


class HitDieForm(forms.Form):
    face = _table_die()


class LoseLevelForm(forms.Form):
    version = VersionField()
    path = forms.ChoiceField(label="The level lost", widget=forms.RadioSelect)
    reason = reason_field("Touched by a wight")

    def __init__(self, data: Any, sheet: Sheet) -> None:
        super().__init__(data, initial={"version": sheet.level, "path": next((p.key for p in sheet.levels), None)})
        held = [(path.key, f"{path.name} {level}") for path, level in sheet.levels.items()]
        set_choices(self, "path", held)


class PointsForm(SectionedForm):
    def __init__(self, data: Any, sheet: Sheet) -> None:
        super().__init__(data)
        self.add_points(sheet)


class AttributeForm(forms.Form):
    attribute = forms.ChoiceField()
    amount = number("Change", -99, 99, "Like 2 or -3.", required=True)
    term = forms.ChoiceField(
        label="It lasts",
        choices=[("time", "For a time"), ("good", "For good")],
        initial="time",
        widget=forms.RadioSelect,
    )
    days = number("Days, counting today", 1, MAX_DAYS, "Blank: until you end it.")
    reason = reason_field("Marsh fever")

    def __init__(self, data: Any, sheet: Sheet) -> None:
        super().__init__(data)
        scores = [(key, f"{label} {sheet.score(key)}") for key, label in sheet.rulebook.ruleset.attributes.items()]
        set_choices(self, "attribute", scores)

    def clean(self) -> None:
        if self.cleaned_data.get("term") == "good" and self.cleaned_data.get("days"):
            self.add_error("days", "A change for good has no end. Clear the days, or choose “For a time”.")


class DeathForm(forms.Form):
    reason = reason_field("Drowned in the crypt", required=False)


class DeathTakenBackForm(forms.Form):
    reason = reason_field("Typed in the wrong row", required=False)


class CorrectionForm(SectionedForm):
    """Each field carries the value that it was opened with, which tells what the referee changed."""

    reason = reason_field("Miscounted when we moved in")

    def __init__(self, data: Any, figures: Iterable[Correctable]) -> None:
        super().__init__(data)
        for each in figures:
            field = forms.IntegerField(label=each.label, initial=each.value, required=False, show_hidden_initial=True)
            field.widget.attrs.update(min=min(each.least, each.value), max=max(each.most, each.value))
            self.add(each.section, each.key, field)

    def wanted(self) -> dict[str, int]:
        changed = (name for name in self.changed_data if name != "reason")
        return {name: self.cleaned_data[name] for name in changed if self.cleaned_data[name] is not None}

    def seen(self) -> dict[str, int]:
        opened_with = {name: self.data.get(self[name].html_initial_name, "") for name in self.wanted()}
        try:
            return {name: int(text) for name, text in opened_with.items()}
        except ValueError:
            return {name: self[name].initial for name in opened_with}

    def catch_up(self) -> None:
        """Having been told of the other change, the referee may save over it."""
        for name in self.wanted():
            refill(self, self[name].html_initial_name, self[name].initial)


class XPForm(SectionedForm):
    xp = number("XP", -MAX_XP, MAX_XP, "Negative takes XP back.", required=True)
    split = forms.ChoiceField(
        label="That is", choices=[("total", "The total, to be shared"), ("each", "For each full share")]
    )
    reason = reason_field("The Drowned Abbey", required=False)

    def __init__(
        self, data: Any, members: Sequence[tuple[Character, Sheet]], chosen: set[int], usual: Mapping[int, Shares]
    ) -> None:
        super().__init__(data)
        self.members, self.usual = members, usual
        self.fields["xp"].widget.attrs["autofocus"] = True
        for character, _ in members:
            self.fields[f"share.{character.pk}"] = forms.DecimalField(
                min_value=0,
                max_digits=4,
                decimal_places=2,
                required=False,
                initial=f"{float(usual[character.pk].xp):g}" if character.pk in chosen else None,
                widget=forms.NumberInput({"class": "short", "step": "any", "aria-label": f"Share of {character}"}),
            )

    def awards(self) -> list[Award]:
        data = self.cleaned_data
        shares = [Fraction(data[f"share.{character.pk}"] or 0) for character, _ in self.members]
        parts = (for_each_share if data["split"] == "each" else divide)(data["xp"], shares)
        ids = [character.pk for character, _ in self.members]
        kept = {pk: xp_kept(part, self.usual[pk].xp_kept) for pk, part in zip(ids, parts, strict=True)}
        return [Award(pk, None, xp) for pk, xp in kept.items() if xp]
