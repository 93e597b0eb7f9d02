"""The kinds of entry that house rules change. A kind is its words and a function that gives its fields.

A field is named for its key in a rules file, and is left out where it means nothing in the campaign's game.
"""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields
from typing import Any

from django import forms

from campaigns.fields import MoneyField, NoteField
from characters.forms.house_rules.activities import activity_fields
from characters.forms.house_rules.fields import (
    DamageField,
    Figure,
    ModifiersField,
    NamesField,
    ScoresField,
    Sections,
    SlotsField,
    SpellListField,
    Thac0,
    choice,
    choice_or_none,
    hidden,
    list_label,
    name_field,
    number,
    only_if,
    table_choice,
    tick,
)
from characters.forms.house_rules.grids import GridField, LevelsField
from characters.models import Item
from rules.basics.dice import MAX_SIDES
from rules.book import entries
from rules.book.activities import Activity
from rules.book.entries import LARGEST, LARGEST_XP, MAX_LEVEL, MAX_SKILL, MAX_SPELL_LEVEL
from rules.book.fighting import Condition, Stance
from rules.book.house import RulesInForce
from rules.book.layers import Entry, Layer
from rules.book.rulebook import Rulebook, options_of

Fields = dict[str, forms.Field]

HEAVIEST = 1_000_000
ROLES = {"warrior": "A warrior", "mage": "A spellcaster", "specialist": "A specialist", "other": "None of these"}


@dataclass(frozen=True)
class Kind:
    key: str  # of its list in a rules file
    one: str
    title: str
    entry_type: Any
    sections: Callable[[Rulebook], Sections]
    listed: tuple[str, ...] = ()  # the fields that its list shows
    order: tuple[str, ...] = ()  # the keys that its list is sorted by, before the name
    copied: bool = False  # a new one starts as a copy of another
    offered: Callable[[Rulebook], object] = lambda book: True
    can_add = True
    has_odds = False

    def fields(self, book: Rulebook) -> dict[str, Fields]:
        """By the heading that they stand under."""
        kept = {title: {key: each for key, each in part.items() if each} for title, part in self.sections(book).items()}
        return {title: part for title, part in kept.items() if part}

    def blank(self, book: Rulebook) -> Entry:
        entry = {each.name: each.default for each in fields(self.entry_type) if each.default is not MISSING}
        needs_attribute = any(each.name == "attribute" for each in fields(self.entry_type))
        return entry | ({"attribute": next(iter(book.ruleset.attributes))} if needs_attribute else {})

    def entries(self, rules: RulesInForce) -> dict[str, Entry]:
        return rules.entries(self.key)

    def entries_beneath(self, rules: RulesInForce) -> dict[str, Entry]:
        return rules.entries_beneath(self.key)

    def with_entry(self, rules: RulesInForce, entry: Entry) -> Layer:
        return rules.with_entries({self.key: [entry]})

    def without(self, rules: RulesInForce, key: str) -> Layer:
        return rules.without(self.key, key)


class Activities(Kind):
    has_odds = True

    def blank(self, book: Rulebook) -> Entry:
        return super().blank(book) | {"outcomes": []}


class TopKey(Kind):
    """A key of the file itself, edited as the only entry of its kind."""

    can_add = False

    def entries(self, rules: RulesInForce) -> dict[str, Entry]:
        return self._only_entry(rules.whole)

    def entries_beneath(self, rules: RulesInForce) -> dict[str, Entry]:
        return self._only_entry(rules.beneath) if rules.beneath else {}

    def with_entry(self, rules: RulesInForce, entry: Entry) -> Layer:
        return rules.changed({self.key: entry[self.key]})

    def without(self, rules: RulesInForce, key: str) -> Layer:
        return rules.without_key(self.key)

    def _only_entry(self, whole: Layer) -> dict[str, Entry]:
        return {self.key: {"key": self.key, "name": self.title, self.key: whole[self.key]}}


def _by_steps(book: Rulebook) -> bool:
    return "combat_days" in options_of(book.ruleset)


def _spell_list(book: Rulebook, blank: str = "") -> forms.Field:
    ruleset = book.ruleset
    named: list[entries.Spell | entries.Tradition | entries.CharacterClass]
    named = [*ruleset.spells, *ruleset.traditions, *ruleset.classes]
    lists = {each.spell_list: list_label(each.spell_list) for each in named if each.spell_list}
    return choice("Spell list", lists, "A new list begins with its first spell, under Spells.", blank=blank)


def _weight(*, blank: bool = False) -> forms.Field:
    return number("Weight in coins", 0, HEAVIEST, "Blank for small gear." if blank else "", blank=blank)


def _class_levels(book: Rulebook) -> LevelsField:
    ruleset = book.ruleset
    saves = {f"saves.{key}": Figure(name) for key, name in ruleset.saves.items() if key in ruleset.level_0.saves}
    skills = {
        f"skills.{skill.key}": Figure(skill.name, most=MAX_SKILL if skill.scale == "in_6" else LARGEST)
        for skill in ruleset.skills
    }
    attack = Thac0(ruleset.numbers.descending_from) if book.descends else Figure("Attack", -LARGEST)
    columns = {"xp": Figure("XP", most=LARGEST_XP), "attack": attack, **saves, **skills, "slots": SlotsField()}
    needed = [*saves, *([] if ruleset.xp else ["xp"]), *(["attack"] if book.class_rule.per_character == 1 else [])]
    ending = "Without XP it goes by the XP table." if ruleset.xp else "The last level with XP is the highest."
    hint = f"{ending} Write spells a day like 2/1, from spell level 1 up."
    return LevelsField(columns, hint, needed=needed, extra=list(skills), usual_levels=len(ruleset.xp))


def _class(book: Rulebook) -> Sections:
    ruleset, by_steps = book.ruleset, _by_steps(book)
    attributes, late = ruleset.attributes, ruleset.numbers.late_hit_points_from
    by_items = book.load_rule.item_field == "bulk"
    ability = {
        "name": name_field(),
        "level": number("From level", 0, MAX_LEVEL),
        "modifiers": ModifiersField(book),
        "text": NoteField(label="Text", rows=2),
    }
    bonus = {"percent": number("Percent", -100, 100), "least": ScoresField("With scores of at least", attributes)}
    whole_list = {True: "Every spell of the list", False: "Those that it has learnt"}
    return {
        "": {
            "name": name_field(),
            "attribute": choice("Trains against", attributes),
            "role": only_if(
                by_steps or ruleset.save_roles, choice("Counts as", ROLES, "It decides what it can train.")
            ),
            "least_scores": ScoresField("Needs scores of", attributes),
            "soldier": only_if(ruleset.stances, tick("Has the stances that are for soldiers")),
        },
        "Hit points": {
            "hit_die": number("Hit die", 2, MAX_SIDES, "Its sides: 8 for a d8."),
            "first_die": number("Hit die at level 1", 2, MAX_SIDES, "If it is another.", blank=True),
            "least_first_hit_points": number("Least at level 1"),
            "late_hit_points": only_if(
                late <= MAX_LEVEL, number(f"Fixed from level {late}", help_text="Blank to go on rolling.", blank=True)
            ),
            "late_modifier": only_if(
                late <= MAX_LEVEL, tick(f"{attributes[ruleset.hardiness]} adds to the fixed ones")
            ),
        },
        "Levels": {"levels": _class_levels(book)},
        "Abilities": {"abilities": GridField("Abilities", ability, 100, "Write modifiers like +1 AC and saves.")},
        "Spells": {
            "spell_list": _spell_list(book, "None"),
            "knows_all_spells": choice_or_none("Knows", whole_list, "As others with that list"),
            "casting_attribute": choice("Learns spells against", attributes, blank="What it trains against"),
            "casting_load": only_if(
                by_items, number("Casts up to encumbrance", help_text="Blank for any.", blank=True)
            ),
            "by_tradition": only_if(
                ruleset.traditions, tick("Each level belongs to a tradition, which gives the spells")
            ),
        },
        "Training": {
            "combat_limit": only_if(by_steps, number("Combat training ends at level", 0, MAX_LEVEL)),
            "casting_limit": only_if(by_steps, number("Casting training ends at level", 0, MAX_LEVEL)),
            "first_points": only_if(by_steps, number("Skill points at level 1", 0, MAX_LEVEL)),
            "later_points": only_if(by_steps, number("Skill points at later levels", 0, MAX_LEVEL)),
            "favoured_attribute": choice("Has a modifier 1 higher in", attributes, blank="Nothing"),
        },
        "XP bonus": {"xp_bonus": GridField("XP bonus", bonus, 20, "The first row that fits counts.")},
        "Gear": {
            "kit": NamesField("Starts with", "One a line."),
            "forbidden": NamesField("May not use", "Weapons, armour and shields, one a line."),
            "only_weapons": NamesField("May use only these weapons", "One a line. Blank for any."),
            "free_items": only_if(by_items, number("Items carried free")),
        },
        "In use": hidden(),
    }


def _tradition(book: Rulebook) -> Sections:
    saves = book.ruleset.saves
    hint = "Write spells a day like 2/1, from spell level 1 up."
    return {
        "": {
            "name": name_field(),
            "attribute": choice("Trains against", book.ruleset.attributes),
            "spell_list": _spell_list(book),
            "casting_limit": only_if(_by_steps(book), number("Casting training ends at level", 0, MAX_LEVEL)),
            "knows_all_spells": tick("Knows every spell of the list"),
        },
        "Drawbacks": {
            "drawbacks": NoteField(label="In words", rows=2),
            "focus": forms.CharField(label="Needs in hand", max_length=80, required=False, help_text="An item."),
            "casting_save": choice(
                "Save at each casting", saves, blank=f"{[*saves.values()][-1]}, if a failure has a price"
            ),
        },
        "When that save fails": {
            "failure_text": forms.CharField(label="What happens", max_length=300, required=False),
            "failure_damage": DamageField(label="Hit points lost", required=False, help_text="Like 2 or 1d4."),
            "failure_attribute": choice("Score lowered", book.ruleset.attributes, blank="None"),
            "failure_loss": DamageField(label="Lowered by", required=False, help_text="Like 1 or 1d4."),
            "failure_days": number("Lowered for days", help_text="At 0, for good."),
            "failure_table": table_choice("Table to roll on", book),
        },
        "Levels": {"levels": LevelsField({"slots": SlotsField()}, hint, needed=["slots"])},
        "In use": hidden(),
    }


def _skill(book: Rulebook) -> Sections:
    attributes, trained = book.ruleset.attributes, "skill_days" in options_of(book.ruleset)
    grows = choice_or_none("Rises every two levels as", ROLES, "It does not")
    return {
        "": {
            "name": name_field(),
            "scale": choice("Rolled as", {"in_6": "A chance in 6", "percent": "A percentage"}),
            "base": number("Anyone has", help_text="At 0, only a class that gives it in its levels has it."),
            "modifier": choice("Adds the modifier of", attributes, blank="Nothing"),
            "grows_with": only_if(book.class_rule.per_character > 1, grows),
            "hobby": only_if("hobby" in book.skill_rule.fields, tick("A hobby", "A point buys two levels.")),
        },
        "Training": {
            "attribute": only_if(trained, choice("Trained against", attributes)),
            "days": only_if(trained, number("Days for an attempt", 0, 365, "0 for the campaign's usual.")),
            "bonus": only_if(trained, number("Bonus to the roll", -99, 99, "Below 0 makes it harder.")),
            "needs_tutor": only_if(trained, tick("Needs a tutor")),
        },
        "In use": hidden(),
    }


def _spell(book: Rulebook) -> Sections:
    lists = ", ".join(map(list_label, book.spell_lists))
    return {
        "": {
            "name": name_field(),
            "spell_list": SpellListField(label="Spell list", max_length=80, help_text=f"{lists}, or a new one."),
            "level": number("Level", 1, MAX_SPELL_LEVEL),
            "text": NoteField(label="Text", help_text="Shown on the sheets of those who know it. Markdown works."),
            **hidden(),
        }
    }


def _armour(book: Rulebook) -> Sections:
    loads = {"encumbrance": number("Encumbrance points"), "weight": _weight()}
    columns = {key: number(label) for key, label in book.armour_rule.armour_columns.items()}
    load = book.load_rule.armour_field
    return {"": {"name": name_field(), **columns, load: loads[load], **hidden()}}


def _shield(book: Rulebook) -> Sections:
    return {
        "": {
            "name": name_field(20),
            "bonus": number("AC bonus"),
            "against_missiles": number("Against missiles", help_text="If it is another.", blank=True),
            "weight": only_if("weight" in book.load_rule.shield_fields, _weight()),
            **hidden(),
        }
    }


def _perk(book: Rulebook) -> Sections:
    text = NoteField(label="Text", rows=3)
    return {"": {"name": name_field(), "modifiers": ModifiersField(book), "text": text, **hidden()}}


def _condition(book: Rulebook) -> Sections:
    ends = {"loses_turns": tick("Its bearer loses their turns"), "until_hurt": tick("A wound ends it")}
    return {"": {"name": name_field(), "modifiers": ModifiersField(book), **ends, **hidden()}}


def _stance(book: Rulebook) -> Sections:
    added = ModifiersField(book)
    added.label = "Soldiers add"
    return {
        "": {
            "name": name_field(),
            "modifiers": ModifiersField(book),
            "soldiers_add": added,
            "multiplier": number("Damage in melee, times", 1, 10),
            "aim": number("To hit with a missile next turn"),
            "no_attack": tick("It is taken instead of an attack"),
            "soldiers_only": tick("Only soldiers have it"),
            **hidden(),
        }
    }


def _equipment(book: Rulebook) -> Sections:
    loads = {"bulk": choice("Bulk", dict(Item.Bulk.choices)), "weight": _weight(blank=True)}
    suits = {key: suit.name for key, suit in book.armour.items()}
    rural = any(item.rural_price is not None for item in book.ruleset.equipment)
    return {
        "": {
            "name": name_field(),
            "kind": choice("Kind", dict(Item.Kind.choices) | {"beast": "Beast", "vehicle": "Vehicle"}),
            "damage": DamageField(label="Damage", required=False, max_length=100, help_text="Of a weapon, like 1d8."),
            "armour": choice("Worn as", suits, "For armour.", blank="Nothing"),
            book.load_rule.item_field: loads[book.load_rule.item_field],
            "price": MoneyField(book.money, label="Price", required=False),
            "rural_price": only_if(rural, MoneyField(book.money, label="Price in the country", required=False)),
            "pack": number("How many for that price", 1, 1000, "Several go on the sheet by the first other name."),
            "aliases": NamesField("Also called", "One a line. Rosters and Add gear know it by these too."),
            **hidden(),
        }
    }


def _xp(book: Rulebook) -> Sections:
    hint = "For every class without XP of its own, and whoever has several. The last level is the highest."
    return {"Levels": {"levels": LevelsField({"xp": Figure("XP", most=LARGEST_XP)}, hint, needed=["xp"])}}


_KINDS = (
    Kind("classes", "class", "Classes", entries.CharacterClass, _class, ("hit_die", "spell_list"), copied=True),
    Kind(
        "traditions",
        "tradition",
        "Traditions",
        entries.Tradition,
        _tradition,
        ("attribute", "spell_list"),
        copied=True,
        offered=lambda book: book.ruleset.traditions,
    ),
    TopKey("xp", "XP table", "XP table", None, _xp, offered=lambda book: book.ruleset.xp),
    Kind("skills", "skill", "Skills", entries.Skill, _skill, ("scale", "attribute", "needs_tutor"), ("hobby",)),
    Kind("spells", "spell", "Spells", entries.Spell, _spell, ("spell_list", "level"), ("spell_list", "level")),
    Kind(
        "perks",
        "perk",
        "Perks",
        entries.Perk,
        _perk,
        ("modifiers",),
        offered=lambda book: book.ruleset.numbers.levels_per_perk,
    ),
    Kind(
        "armour",
        "kind of armour",
        "Armour",
        entries.Armour,
        _armour,
        ("coverage", "protection", "encumbrance", "weight"),
        ("coverage",),
    ),
    Kind("shields", "shield", "Shields", entries.Shield, _shield, ("bonus", "against_missiles"), ("bonus",)),
    Kind("equipment", "item", "Equipment", entries.Equipment, _equipment, ("kind", "damage", "price"), ("kind",)),
    Kind("conditions", "condition", "Conditions", Condition, _condition, ("modifiers", "loses_turns")),
    Kind("stances", "stance", "Stances", Stance, _stance, ("modifiers", "soldiers_only")),
    Activities("activities", "activity", "Activities", Activity, activity_fields, ("days", "cost", "roll")),
)


def kinds_of(book: Rulebook) -> dict[str, Kind]:
    return {kind.key: kind for kind in _KINDS if kind.offered(book)}
