"""The fields in which an order says what its activity asks for."""

from collections.abc import Mapping
from typing import Any

from django import forms

from campaigns.fields import MoneyField
from rules.book.activities import Activity
from rules.book.entries import MAX_SPELL_LEVEL, Spell
from rules.book.rulebook import Rulebook
from rules.character.sheet import Sheet
from rules.character.skill_levels import Percentage
from rules.downtime.activities import in_sixths
from rules.downtime.booking import sheet_after_queue
from rules.downtime.particulars import MAX_NAME, MAX_STEPS, Particulars, choices_asked, spells_to_choose
from rules.downtime.plans import MAX_TURN_DAYS, Plan
from training.forms.choices import Choices


def particular_fields(
    activity: Activity, rulebook: Rulebook, plan: Plan | None, booked: Particulars
) -> dict[str, forms.Field]:
    """Without a plan, they are for several characters. What is `booked` already stays among the choices."""
    asked, fields = choices_asked(activity), dict[str, forms.Field]()
    if "name" in asked:
        fields["name"] = forms.CharField(max_length=MAX_NAME, error_messages={"required": "Give it a name."})
    if "spell_level" in asked:
        fields["spell_level"] = forms.IntegerField(label="Its level", min_value=1, max_value=MAX_SPELL_LEVEL, initial=1)
    if "spells" in asked:
        fields["spells"] = _spell_field(activity, rulebook, plan, booked)
    if "skill" in asked:
        fields["skill"] = _skill_field(rulebook, plan.sheet if plan else None, booked.skill)
    if "steps" in asked:
        fields["steps"] = forms.IntegerField(min_value=1, max_value=MAX_STEPS, initial=3)
    if "cost" in asked:
        fields["cost"] = MoneyField(rulebook.money, label="Cost of an attempt", required=False, help_text="")
        fields["cost"].widget.attrs["placeholder"] = f"in {rulebook.money.coin.name}"
    if "attribute" in asked:
        fields["attribute"] = _attribute_field(rulebook, plan.sheet if plan else None)
    if "days" in asked:
        fields["days"] = forms.IntegerField(required=False, min_value=1, max_value=MAX_TURN_DAYS)
        fields["days"].widget.attrs["placeholder"] = "the cheapest"
    return fields


def particulars_in(cleaned: Mapping[str, Any]) -> Particulars:
    given = {name: cleaned[name] for name in Particulars._fields if cleaned.get(name)}
    spells = given.pop("spells", ())
    return Particulars(**given, spells=(spells,) if isinstance(spells, str) else tuple(spells))


def _spell_field(activity: Activity, rulebook: Rulebook, plan: Plan | None, booked: Particulars) -> forms.Field:
    spells: list[Spell]
    if plan:
        rulebook = plan.sheet.rulebook
        spells = [*spells_to_choose(plan.sheet, activity), *spells_to_choose(sheet_after_queue(plan), activity)]
    else:
        lists = {path.spell_list for path in rulebook.offered_paths}
        spells = [spell for spell in rulebook.spells.values() if spell.spell_list in lists and not spell.retired]
    spells += [rulebook.spells[key] for key in booked.spells if key in rulebook.spells]
    several_lists = len({spell.spell_list for spell in spells}) > 1
    choices = [
        (spell.key, f"{spell.name} ({spell.spell_list.replace('_', ' ') + ' ' if several_lists else ''}{spell.level})")
        for spell in sorted(set(spells), key=lambda spell: (spell.spell_list, spell.level, spell.name))
    ]
    messages = {"required": "Choose a spell.", "invalid_choice": "That spell cannot be chosen for this."}
    if activity.asks_for_spells == "known_spells":
        return forms.MultipleChoiceField(choices=choices, widget=forms.CheckboxSelectMultiple, error_messages=messages)
    return forms.ChoiceField(label="Spell", choices=[("", "Choose…"), *choices], error_messages=messages)


def _skill_field(rulebook: Rulebook, sheet: Sheet | None, booked: str) -> forms.Field:
    """The character's best comes first, and is chosen."""
    skills = [skill for skill in rulebook.skills.values() if not skill.retired or skill.key == booked]
    skills.sort(key=lambda skill: (-in_sixths(sheet, skill.key) if sheet else 0, skill.name))
    choices: Choices = [("", "None")]
    for skill in skills:
        held = sheet.skill(skill.key) if sheet else None
        level = f" {held.level}{'%' if isinstance(held, Percentage) else ''}" if held else ""
        choices.append((skill.key, skill.name + level))
    best = skills[0].key if sheet and skills and in_sixths(sheet, skills[0].key) else ""
    return forms.ChoiceField(choices=choices, required=False, initial=best)


def _attribute_field(rulebook: Rulebook, sheet: Sheet | None) -> forms.Field:
    labels = rulebook.ruleset.attributes
    choices = [(key, f"{label} ({sheet.modifier(key):+})" if sheet else label) for key, label in labels.items()]
    return forms.ChoiceField(choices=[("", "Choose…"), *choices], error_messages={"required": "Choose an attribute."})
