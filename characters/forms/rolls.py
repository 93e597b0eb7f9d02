"""One form for each thing that can be rolled on a sheet. A form only gathers choices; the rules make the trial."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

from django import forms

from campaigns.access import Seat
from campaigns.fields import DiceField
from characters.models import Character
from characters.queries.gear import gear_of
from rules.basics.combat import Attack
from rules.basics.words import counted
from rules.book.rulebook import Rulebook
from rules.character import trials
from rules.character.checks import MAX_MODIFIER, Check, book_check, save_check, skill_bonus, skill_check
from rules.character.facts import MAX_SKILL, Change, Kind
from rules.character.gear import Gear, attack_with, from_hiding, sneak_attacks_of, weapons_in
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


def difficulty_fields(rulebook: Rulebook, skill: str = "") -> dict[str, forms.Field]:
    """How a skill check is made harder or easier under the campaign's options."""
    in_percent = skill in rulebook.skills and rulebook.skills[skill].scale == "percent"
    if rulebook.d20_skills and not in_percent:
        attributes = [("", "The skill's own"), *rulebook.ruleset.attributes.items()]
        return {"modifier": Modifier(label="Modifier to the d20"), "attribute": Pick("Attribute", attributes)}
    modifier = Modifier(label="Modifier, in percent" if in_percent else "Modifier, in levels")
    feats = [(key, feat.name.capitalize()) for key, feat in rulebook.skill_rule.feats.items()]
    if not feats:
        return {"modifier": modifier}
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

    @property
    def gives(self) -> Callable[[Sheet], list[Change]] | None:
        """What a success does for the other."""
        return None

    def bonus_field(self) -> dict[str, forms.Field]:
        lenders = self.rulebook.skill_rule.lenders([held.skill for held in self.sheet.skills])
        in_six = [self.sheet.skill(skill.key) for skill in lenders if skill.scale == "in_6"]
        levels = [(held.skill.key, f"{held.skill.name} {held.level:+}") for held in in_six]
        return {"skill": Pick("Skill bonus, if allowed", [("", "None"), *levels])} if levels else {}


def _key(label: str, choices: Choices) -> Pick:
    errors = {"invalid_choice": f"This character has no such {label.lower()}. Look at the sheet again."}
    return Pick(label, choices, widget=forms.HiddenInput, error_messages=errors)


class SaveForm(RollForm):
    title = "Save"
    folded, fold = ("again",), "Against illness"

    def own_fields(self) -> dict[str, forms.Field]:
        saves = list(self.rulebook.ruleset.saves.items())
        fields = {"key": _key("Save", saves), "modifier": Modifier(), **self.bonus_field()}
        if "medicine" in self.rulebook.procedures:
            fields["again"] = forms.BooleanField(label="A second save, as long care is helping", required=False)
        return fields

    def trial(self, sheet: Sheet) -> Trial:
        chosen = self.cleaned_data
        save = save_check(sheet, chosen["key"], chosen["modifier"], chosen.get("skill", ""))
        if chosen.get("again"):
            return trials.check_then_save(save, save._replace(label=f"Second {save.label}"), rescue=True)
        return trials.check_trial(save)


class SkillForm(RollForm):
    title = "Skill check"
    folded, fold = ("follow", "save", "save_modifier"), "Follow the check with a save"

    def own_fields(self) -> dict[str, forms.Field]:
        fields = {**self.subject_fields(), **difficulty_fields(self.rulebook, self.key)}
        if ways := self.rulebook.skill_rule.saves_after:
            fields["follow"] = Pick("The save", [("", "No save"), *ways.items()])
            fields["save"] = Pick("Which save", list(self.rulebook.ruleset.saves.items()))
            fields["save_modifier"] = Modifier(label="Modifier to the save")
        return fields

    def subject_fields(self) -> dict[str, forms.Field]:
        skills = self.rulebook.skills
        fields: dict[str, forms.Field] = {"key": _key("Skill", [(key, key) for key in skills])}
        if self.key in skills and skills[self.key].hobby:
            fields["stand_in"] = _stand_in()
        if self.key in CAPS and self.key in self.rulebook.procedures and CAPS[self.key][0] in skills:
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
        return "book_topics" in rulebook.skill_rule.options and "scholarship" in rulebook.skills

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
        if ways := sneak_attacks_of(self.sheet):
            skills = [way.multiplier for way in self.rulebook.ruleset.sneak_attacks if way.multiplier]
            label = self.rulebook.skills[skills[0]].name if skills else "Striking unseen"
            fields["sneak"] = Pick(label, [("", "No"), *ways.items()])
        fields["damage"] = DiceField(label="Other damage", required=False)
        fields["damage"].widget.attrs["placeholder"] = "like 1d8+1"
        return fields

    def target_fields(self, *keys: str) -> dict[str, forms.Field]:
        """Those of the figures that the game has."""
        labels = self.rulebook.armour_rule.target_figures
        return {key: figure_field(f"Target's {labels[key]}", required=False) for key in keys if key in labels}

    def own_fields(self) -> dict[str, forms.Field]:
        return self.weapon_fields() | self.target_fields("protection")

    def attack(self, sheet: Sheet) -> Attack:
        chosen = self.cleaned_data
        terms = (chosen.get("modifier", 0), "modifier"), skill_bonus(sheet, chosen.get("skill", ""))
        attack = attack_with(sheet, self.weapons[chosen["key"]], *terms)
        if chosen["damage"]:
            attack = attack._replace(damage=chosen["damage"])
        return from_hiding(sheet, attack, chosen["sneak"]) if chosen.get("sneak") else attack

    def trial(self, sheet: Sheet) -> Trial:
        return trials.damage_trial(self.attack(sheet), self.cleaned_data.get("protection") or 0)


def figure_field(label: str, least: int = 0, **kwargs: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=99, **kwargs)


class AttackForm(DamageForm):
    title = "Attack"
    folded, fold = ("armour_class", "hit_class", "protection"), "Against a known target"

    def own_fields(self) -> dict[str, forms.Field]:
        fields = {**self.weapon_fields(), "modifier": Modifier(label="Modifier to hit"), **self.bonus_field()}
        fields |= self.target_fields(*self.folded)
        if self.rulebook.descends:
            fields["armour_class"] = figure_field("Target's AC, descending", least=-99, required=False)
        if "hit_class" in fields:
            fields["hit_class"].widget.attrs["placeholder"] = self.rulebook.numbers["hit_class"]
        return fields

    def trial(self, sheet: Sheet) -> Trial:
        chosen, rulebook, attack = self.cleaned_data, sheet.rulebook, self.attack(sheet)
        typed = chosen["armour_class"]
        armour_class = None if typed is None else rulebook.shown_armour_class(typed)
        target = trials.known_target(rulebook, armour_class, chosen.get("hit_class"), chosen.get("protection"))
        if not target:
            return trials.blind_attack(rulebook, attack)
        trial = trials.attack_trial(attack, target)
        if rulebook.descends:
            needed = target.armour_class - attack.bonus
            on_the_die = f"{rulebook.shown_attack(attack.bonus)} against AC {typed} needs {needed} on the die."
            trial = trial._replace(notes=[on_the_die, *trial.notes])
        return trial


class InitiativeForm(RollForm):
    title, figure = "Initiative", "initiative"

    @classmethod
    def offered(cls, rulebook: Rulebook) -> bool:
        return any(each.key == cls.figure for each in rulebook.ruleset.figures)

    def own_fields(self) -> dict[str, forms.Field]:
        return {"modifier": Modifier()}

    def trial(self, sheet: Sheet) -> Trial:
        return trials.initiative_trial(sheet.combat[self.figure], self.cleaned_data["modifier"])


class GrappleForm(InitiativeForm):
    title, figure = "Grapple", "power"

    def own_fields(self) -> dict[str, forms.Field]:
        return {"opposing": Modifier(label="The opponent's Power"), "modifier": Modifier()}

    def trial(self, sheet: Sheet) -> Trial:
        chosen = self.cleaned_data
        return trials.grapple_trial(sheet.combat[self.figure], chosen["modifier"], chosen["opposing"])
