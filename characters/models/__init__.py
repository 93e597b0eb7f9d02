from characters.models.character import Character, Item, Portrait
from characters.models.history import Fact, Roll
from characters.models.lists import (
    Armour,
    CharacterClass,
    HouseRules,
    HouseSkill,
    ImportedRule,
    RuleRow,
    Skill,
    Spell,
    Table,
    Tradition,
)
from characters.models.retainers import Offer, Retainer, Wage

__all__ = [
    "Armour",
    "Character",
    "CharacterClass",
    "Fact",
    "HouseRules",
    "HouseSkill",
    "ImportedRule",
    "Item",
    "Offer",
    "Portrait",
    "Retainer",
    "Roll",
    "RuleRow",
    "Skill",
    "Spell",
    "Table",
    "Tradition",
    "Wage",
]
