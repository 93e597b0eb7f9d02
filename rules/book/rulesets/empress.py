from typing import TYPE_CHECKING

from rules.basics.figures import Figure, figure
from rules.book.rulesets.interface import Ruleset
from rules.character.facts import Kind

if TYPE_CHECKING:
    from rules.character.sheet import Sheet


def _save(sheet: "Sheet", key: str) -> Figure:
    row = sheet.rulebook.rows_with("empress_saves", "save", key)[0]
    levels = sum(sheet.save_level(path) for path in sheet.levels if path.role == row["role"])
    return figure(
        EMPRESS.saves[key],
        sheet.rulebook.numbers["save_base"] + (sheet.level == 0),
        (-sheet.modifier(row["attribute"]), EMPRESS.attributes[row["attribute"]]),
        (-levels, row["role"].title()),
        (-sheet.tally.get(Kind.SAVE, key), "bonus"),
        least=2,
    )


def _combat(sheet: "Sheet") -> dict[str, Figure]:
    def modifier(key: str, name: str, attribute: str) -> Figure:
        return figure(
            name,
            None,
            (sheet.modifier(attribute), EMPRESS.attributes[attribute]),
            (sheet.role_level("warrior"), "Warrior"),
            (min(sheet.level, 1), "for having a level"),
            sheet.correction(key),
            signed=True,
        )

    return {
        "attack": modifier("attack", "Attack", "dexterity"),
        "power": modifier("power", "Power", "toughness"),
        "initiative": modifier("initiative", "Initiative", "agility"),
        "hit_class": figure("Hit Class", sheet.rulebook.numbers["hit_class"], sheet.correction("hit_class")),
    }


_ATTRIBUTES = ("toughness", "agility", "dexterity", "intellect", "perception", "nerve", "charisma")

EMPRESS = Ruleset(
    key="empress",
    name="Empress",
    attributes={key: key.title() for key in _ATTRIBUTES},
    saves={key: key.title() for key in ("fortitude", "reflexes", "will", "wits", "mind")},
    corrected=("attack", "power", "initiative", "hit_class", "armour_class", "protection"),
    hardiness="toughness",
    evasion="",
    mixes_classes=True,
    skill_variants=True,
    armour_protects=True,
    initiative_by_side=False,
    save=_save,
    combat=_combat,
)
