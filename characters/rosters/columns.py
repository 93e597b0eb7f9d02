"""What each heading of a roster stands for."""

import re
from typing import NamedTuple

from characters.rosters.files import Row
from characters.rosters.names import Names, fold

# Several columns may share these, as in `Skill 1` and `Skill 2`.
LISTS = ("class", "skills", "spells", "gear", "notes", "referee_notes", "perks", "bonuses")

_HEADINGS = {
    "name": "name, character, character name, char name, char, pc, pc name, full name, names",
    "class": "class, classes, class level, class levels, class and level, classes and levels, class lvl, race class",
    "level": "level, levels, lvl, lv, lev, total level, character level",
    "player": "player, player name, players name, played by, owner",
    "hit_points": "hit points, hp, hits, hps, health, hp current max",
    "current_hit_points": "current hit points, current hp, cur hp, hp current, hp now, hit points current",
    "max_hit_points": "max hit points, maximum hit points, max hp, hp max, maximum hp, hit points max, total hp",
    "xp": "xp, exp, experience, experience points, current xp, total xp",
    "sp": "silver, sp, silver pieces, money, purse, cash, coins, wealth",
    "gp": "gold, gp, gold pieces, money gp, purse gp, wealth gp, cash gp",
    "cp": "copper, cp, copper pieces, money cp, purse cp",
    "skills": "skills, skill, trained skills, skill levels, hobbies, hobby",
    "spells": "spells, spell, known spells, spells known, spellbook",
    "gear": "gear, equipment, items, item, inventory, possessions, weapons, weapon",
    "notes": "notes, note, comments, comment, description, remarks, background",
    "referee_notes": "referee notes, referees notes, gm notes, dm notes, secret notes, secrets, notes gm",
    "group": "group, party, team, company",
    "status": "status",
    "npc": "npc",
    "hidden": "hidden, secret",
    "share": "share, shares",
    "flat_hit_points": "flat hit points, flat hp",
    "unspent": "unspent points, unspent skill points",
    "bonuses": "bonuses, save bonuses",
    "perks": "perks, perk",
}
_OTHER_ATTRIBUTE_NAMES = {
    "toughness": "tou, tough, tgh, tgn, to",
    "agility": "agi, agl, agil, ag",
    "dexterity": "dex, dx",
    "intellect": "int, intelligence, intel",
    "perception": "per, perc, percep, pcp",
    "nerve": "ner, nrv, nerves, nerv",
    "charisma": "cha, chr, chs",
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence, intellect",
    "wis": "wisdom",
    "cha": "charisma, chr",
}
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]")


class Column(NamedTuple):
    kind: str  # one of the headings above; or `score`, `skill` or `levels_in`, with a key
    key: str = ""


class Headings:
    def __init__(self, names: Names) -> None:
        book = names.rulebook
        self.known = {name: Column("levels_in", path.key) for name, path in names.classes.entries.items() if name[2:]}
        self.known |= {
            f"{name}{suffix}": column for name, column in self.known.items() for suffix in ("level", "levels")
        }
        self.known |= {name: Column("skill", skill.key) for name, skill in names.skills.entries.items()}
        for kind, spellings in _HEADINGS.items():
            self.known |= {fold(spelling): Column(kind) for spelling in spellings.split(",")}
        for key, label in book.ruleset.attributes.items():
            for spelling in (key, label, *_OTHER_ATTRIBUTE_NAMES.get(key, key).split(",")):
                self.known |= dict.fromkeys((fold(spelling), fold(f"{spelling} score")), Column("score", key))

    def column(self, heading: str) -> Column | None:
        heading = heading[:100]
        if column := self.known.get(fold(heading)):
            return column
        if re.search(r"\bmod|\bbonus", heading, re.IGNORECASE):
            return None
        if column := self.known.get(fold(_ASIDE.sub("", heading))):
            return column
        numbered = self.known.get(fold(heading).rstrip("0123456789"))
        return numbered if numbered and numbered.kind in LISTS else None

    def count(self, row: Row) -> int:
        """How many of a row's cells are headings of the name or a score, which no roster is without."""
        columns = map(self.column, row.cells.values())
        return len({column for column in columns if column and column.kind in ("name", "score")})


def column_letters(index: int) -> str:
    """As a spreadsheet names it: 0 is A, and 26 is AA."""
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
