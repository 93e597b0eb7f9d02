"""One form for each thing that can be rolled on a sheet. A form only gathers choices; the rules make the trial."""

from functools import cached_property
from typing import Any, ClassVar

from django import forms

from campaigns.access import Seat
from campaigns.fields import DiceField
from characters.models import Character
from characters.queries.gear import gear_of
from rules.basics.combat import Attack
from rules.basics.words import counted
from rules.book.behaviours import FEATS
from rules.book.rulebook import Rulebook
from rules.character import trials
from rules.character.checks import MAX_MODIFIER, Check, book_check, save_check, skill_bonus, skill_check
from rules.character.facts import MAX_SKILL, Kind
from rules.character.gear import Gear, attack_with, from_hiding, sneak_attacks, weapons_in
from rules.character.procedures import CAPS, skill_notes
from rules.character.sheet import Sheet
from rules.character.trials import Trial

Choices = list[tuple[Any, str]]


class Modifier(forms.IntegerField):
    """A small signed number; 0 if left blank."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=-MAX_MODIFIER, max_value=MAX_MODIFIER, required=False, **kwargs)
        self.widget.attrs["placeholder"] = "0"

    def clean(self, value: Any) -> int:
        return super().clean(value) or 0

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(initial or 0, data or 0)


class Pick(forms.ChoiceField):
    """A choice whose first entry is the default."""

    def __init__(self, label: str, choices: Choices, **kwargs: Any) -> None:
        first = choices[0][0] if choices else ""
        super().__init__(label=label, choices=choices, initial=first, required=first != "", **kwargs)


def skill_choices(rulebook: Rulebook) -> Choices:
    return [(skill.key, skill.name) for skill in rulebook.offered_skills]


def difficulty_fields(rulebook: Rulebook) -> dict[str, forms.Field]:
    """How a skill check is made harder or easier under the campaign's options."""
    if rulebook.d20_skills:
        attributes = [("", "The skill's own"), *rulebook.ruleset.attributes.items()]
        return {"modifier": Modifier(label="Modifier to the d20"), "attribute": Pick("Attribute", attributes)}
    modifier = Modifier(label="Modifier, in levels")
    if not rulebook.ruleset.skill_variants:
        return {"modifier": modifier}
    feats = [(key, feat.name.capitalize()) for key, feat in FEATS.items()]
    return {"feat": Pick("Difficulty", sorted(feats, key=lambda feat: feat[0] != "ordinary")), "modifier": modifier}


def difficulty(chosen: dict[str, Any]) -> dict[str, Any]:
    return {name: chosen[name] for name in ("modifier", "feat", "attribute") if name in chosen}


class RollForm(forms.Form):
    """Always bound, to its defaults if to nothing else, so that the odds can be shown at once."""

    title: ClassVar[str]
    folded: ClassVar[tuple[str, ...]] = ()  # fields that are seldom needed, shown under `fold`
    fold: ClassVar[str] = ""
    may_be_secret: ClassVar[bool] = True

    def __init__(self, data: dict[str, str], seat: Seat, character: Character, sheet: Sheet) -> None:
        super().__init__({}, auto_id="roll-%s", use_required_attribute=False)
        self.seat, self.character, self.sheet, self.rulebook = seat, character, sheet, sheet.rulebook
        self.key = data.get("key", "")
        self.fields = self.own_fields()
        if seat.is_referee and self.may_be_secret:
            self.fields["secret"] = forms.BooleanField(label="Roll in secret", required=False)
        self.data = {name: field.initial for name, field in self.fields.items()} | data

    @classmethod
    def offered(cls, rulebook: Rulebook) -> bool:
        return True

    def own_fields(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    def trial(self, sheet: Sheet) -> Trial:
        raise NotImplementedError

    @property
    def other_id(self) -> int | None:
        return int(self.cleaned_data.get("other") or 0) or None

    def bonus_field(self) -> dict[str, forms.Field]:
        if not self.rulebook.ruleset.skill_variants:
            return {}
        levels = [(held.skill.key, f"{held.skill.name} {held.level:+}") for held in self.sheet.skills]
        return {"skill": Pick("Skill bonus, if allowed", [("", "None"), *levels])}


def _key(label: str, choices: Choices) -> Pick:
    errors = {"invalid_choice": f"This character has no such {label.lower()}. Look at the sheet again."}
    return Pick(label, choices, widget=forms.HiddenInput, error_messages=errors)


class SaveForm(RollForm):
    title = "Save"

    def own_fields(self) -> dict[str, forms.Field]:
        saves = list(self.rulebook.ruleset.saves.items())
        return {"key": _key("Save", saves), "modifier": Modifier(), **self.bonus_field()}

    def trial(self, sheet: Sheet) -> Trial:
        chosen = self.cleaned_data
        return trials.check_trial(save_check(sheet, chosen["key"], chosen["modifier"], chosen.get("skill", "")))


class SkillForm(RollForm):
    title = "Skill check"
    folded, fold = ("follow", "save", "save_modifier"), "Follow the check with a save"

    def own_fields(self) -> dict[str, forms.Field]:
        fields = {**self.subject_fields(), **difficulty_fields(self.rulebook)}
        if self.rulebook.ruleset.skill_variants:
            follow = [("", "No save"), ("harder", "Must be made as well"), ("easier", "Rescues a failure")]
            fields["follow"] = Pick("The save", follow)
            fields["save"] = Pick("Which save", list(self.rulebook.ruleset.saves.items()))
            fields["save_modifier"] = Modifier(label="Modifier to the save")
        return fields

    def subject_fields(self) -> dict[str, forms.Field]:
        skills = self.rulebook.skills
        fields: dict[str, forms.Field] = {"key": _key("Skill", [(key, key) for key in skills])}
        if self.key in skills and skills[self.key].hobby:
            fields["stand_in"] = _stand_in()
        if self.key in CAPS and CAPS[self.key][0] in skills and self.rulebook.ruleset.skill_variants:
            fields["capped"] = forms.BooleanField(label=CAPS[self.key][1], required=False)
        return fields

    def check(self, sheet: Sheet) -> tuple[Check, list[str]]:
        chosen = self.cleaned_data
        key = chosen["key"]
        cap = CAPS[key][0] if chosen.get("capped") else ""
        check = skill_check(sheet, key, capped_by=cap, stand_in=int(chosen.get("stand_in") or 0), **difficulty(chosen))
        return check, skill_notes(sheet, key)

    def trial(self, sheet: Sheet) -> Trial:
        chosen = self.cleaned_data
        check, notes = self.check(sheet)
        if not chosen.get("follow"):
            return trials.check_trial(check, *notes)
        save = save_check(sheet, chosen["save"], chosen["save_modifier"])
        return trials.check_then_save(check, save, *notes, rescue=chosen["follow"] == "easier")


def _stand_in() -> Pick:
    costs = [(str(lost), f"Yes, at {counted(lost, 'level')} less") for lost in range(1, MAX_SKILL)]
    return Pick("Stands in for an adventuring skill", [("", "No"), *costs])


class HobbyForm(SkillForm):
    title = "Any hobby"

    @classmethod
    def offered(cls, rulebook: Rulebook) -> bool:
        return any(skill.hobby for skill in rulebook.offered_skills)

    def subject_fields(self) -> dict[str, forms.Field]:
        hobbies = [(skill.key, skill.name) for skill in self.rulebook.offered_skills if skill.hobby]
        return {"key": Pick("Hobby", hobbies), "stand_in": _stand_in()}


class BookForm(SkillForm):
    title = "Book skill"

    @classmethod
    def offered(cls, rulebook: Rulebook) -> bool:
        return rulebook.ruleset.skill_variants

    def subject_fields(self) -> dict[str, forms.Field]:
        return {"key": _key("Book skill", [(topic, topic) for topic in self.sheet.tally.of(Kind.BOOK)])}

    def check(self, sheet: Sheet) -> tuple[Check, list[str]]:
        return book_check(sheet, self.cleaned_data["key"], **difficulty(self.cleaned_data)), []


class DamageForm(RollForm):
    title = "Damage"

    @cached_property
    def weapons(self) -> dict[str, Gear]:
        return {str(weapon.id): weapon for weapon in weapons_in(gear_of(self.character))}

    def weapon_fields(self) -> dict[str, forms.Field]:
        weapons = [(key, weapon.name) for key, weapon in self.weapons.items()]
        fields: dict[str, forms.Field] = {"key": Pick("Weapon", weapons)}
        if ways := sneak_attacks(self.rulebook):
            fields["sneak"] = Pick("Sneak Attack", [("", "No"), *ways.items()])
        fields["damage"] = DiceField(label="Other damage", required=False)
        fields["damage"].widget.attrs["placeholder"] = "like 1d8+1"
        return fields

    def protection_field(self) -> dict[str, forms.Field]:
        if not self.rulebook.ruleset.armour_protects:
            return {}
        return {"protection": figure_field("Target's Protection", required=False)}

    def own_fields(self) -> dict[str, forms.Field]:
        return {**self.weapon_fields(), **self.protection_field()}

    def attack(self, sheet: Sheet) -> Attack:
        chosen = self.cleaned_data
        terms = (chosen.get("modifier", 0), "modifier"), skill_bonus(sheet, chosen.get("skill", ""))
        attack = attack_with(sheet, self.weapons[chosen["key"]], *terms)
        if chosen["damage"]:
            attack = attack._replace(damage=chosen["damage"])
        return from_hiding(sheet, attack, chosen["sneak"]) if chosen.get("sneak") else attack

    def trial(self, sheet: Sheet) -> Trial:
        return trials.damage_trial(self.attack(sheet), self.cleaned_data.get("protection") or 0)


def figure_field(label: str, **kwargs: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=99, **kwargs)


class AttackForm(DamageForm):
    title = "Attack"
    folded, fold = ("armour_class", "hit_class", "protection"), "Against a known target"

    def own_fields(self) -> dict[str, forms.Field]:
        fields = {**self.weapon_fields(), "modifier": Modifier(label="Modifier to hit"), **self.bonus_field()}
        fields["armour_class"] = figure_field("Target's AC", required=False)
        if self.rulebook.ruleset.armour_protects:
            fields["hit_class"] = figure_field("Target's Hit Class", required=False)
            fields["hit_class"].widget.attrs["placeholder"] = self.rulebook.numbers["hit_class"]
        return fields | self.protection_field()

    def trial(self, sheet: Sheet) -> Trial:
        chosen = self.cleaned_data
        target = trials.known_target(
            sheet.rulebook, chosen["armour_class"], chosen.get("hit_class"), chosen.get("protection")
        )
        attack = self.attack(sheet)
        return trials.attack_trial(attack, target) if target else trials.blind_attack(sheet.rulebook, attack)


class InitiativeForm(RollForm):
    title = "Initiative"

    @classmethod
    def offered(cls, rulebook: Rulebook) -> bool:
        return rulebook.ruleset.armour_protects

    def own_fields(self) -> dict[str, forms.Field]:
        return {"modifier": Modifier()}

    def trial(self, sheet: Sheet) -> Trial:
        return trials.initiative_trial(sheet.combat["initiative"], self.cleaned_data["modifier"])


class GrappleForm(InitiativeForm):
    title = "Grapple"

    def own_fields(self) -> dict[str, forms.Field]:
        return {"opposing": Modifier(label="The opponent's Power"), "modifier": Modifier()}

    def trial(self, sheet: Sheet) -> Trial:
        return trials.grapple_trial(sheet.combat["power"], self.cleaned_data["modifier"], self.cleaned_data["opposing"])
