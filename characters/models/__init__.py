from characters.models.character import Character, Item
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

__all__ = [
    "Armour",
    "Character",
    "CharacterClass",
    "Fact",
    "HouseRules",
    "HouseSkill",
    "ImportedRule",
    "Item",
    "Roll",
    "RuleRow",
    "Skill",
    "Spell",
    "Table",
    "Tradition",
]
