from typing import TYPE_CHECKING

from rules.basics.figures import Figure, figure
from rules.book.rulesets.interface import Ruleset
from rules.character.facts import Kind

if TYPE_CHECKING:
    from rules.character.sheet import Sheet


def _save(sheet: "Sheet", key: str) -> Figure:
    row = sheet.rulebook.tables["saves"][0]  # level 0, which also serves a class that the table leaves out
    for path in sheet.levels:
        level = max(1, sheet.save_level(path))
        reached = [
            r for r in sheet.rulebook.rows_with("saves", "class", path.class_key) if int(r["from_level"]) <= level
        ]
        row = reached[-1] if reached else row
    attribute = "int" if key == "magic" else "wis"
    return figure(
        LOTFP.saves[key],
        int(row[key]),
        (-sheet.modifier(attribute), LOTFP.attributes[attribute]),
        (-sheet.tally.get(Kind.SAVE, key), "bonus"),
        least=2,
    )


def _combat(sheet: "Sheet") -> dict[str, Figure]:
    table = sheet.rulebook.tables["attack_bonus"]
    row = table[min(sheet.level, len(table) - 1)]
    bonus = (int(row["fighter" if sheet.role_level("warrior") else "all_others"]), sheet.class_line)
    attack = figure("Attack", None, bonus, sheet.correction("attack"), signed=True)

    def modifier(key: str, attribute: str) -> Figure:
        own = (sheet.modifier(attribute), LOTFP.attributes[attribute])
        return figure(key.title(), None, (attack.value, "Attack"), own, sheet.correction(key), signed=True)

    return {"attack": attack, "melee": modifier("melee", "str"), "missile": modifier("missile", "dex")}


LOTFP = Ruleset(
    key="lotfp",
    name="LotFP",
    attributes={key: key.upper() for key in ("str", "dex", "con", "int", "wis", "cha")},
    saves={key: key.title() for key in ("paralyze", "poison", "breath", "device", "magic")},
    corrected=("attack", "melee", "missile", "armour_class"),
    hardiness="con",
    evasion="dex",
    mixes_classes=False,
    skill_variants=False,
    armour_protects=False,
    initiative_by_side=True,
    save=_save,
    combat=_combat,
)
