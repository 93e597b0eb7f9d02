from itertools import groupby
from typing import Any

from django import forms

from rules.character.facts import Kind
from rules.character.sheet import Sheet
from rules.character.spells import Prepared, learnable, may_prepare, slots_of


class PrepareForm(forms.Form):
    """One field for each of the day's slots."""

    def __init__(self, data: Any, sheet: Sheet, prepared: list[Prepared]) -> None:
        super().__init__(data)
        for slot in slots_of(sheet, prepared):
            known = [spell for spell in sheet.known_spells if may_prepare(sheet, slot.path, slot.level, spell)]
            level = f"{slot.path.name}, level" if len(sheet.spells_per_day) > 1 else "Level"
            self.fields[slot.key] = forms.ChoiceField(
                label=f"{level} {slot.level}, slot {slot.number}",
                choices=[("", "Empty" if known else "None known"), *((spell.key, spell.name) for spell in known)],
                initial=slot.spell.key if slot.spell else "",
                required=False,
            )


class KnownSpellsForm(forms.Form):
    reason = forms.CharField(max_length=200, initial="Given by the referee")
    # Only what was ticked or unticked changes, so a spell learnt meanwhile stays.
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, sheet: Sheet) -> None:
        held = [key for key, count in sheet.tally.of(Kind.SPELL).items() if count > 0]
        super().__init__(data, initial={"seen": " ".join(held)})
        for level, of_level in groupby(learnable(sheet), lambda spell: spell.level):
            self.fields[f"level_{level}"] = forms.MultipleChoiceField(
                choices=[(spell.key, spell.name) for spell in of_level],
                initial=held,
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )
