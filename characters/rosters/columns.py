"""What each heading of a roster stands for."""

import re
from typing import NamedTuple

from characters.rosters.names import Names, fold, words_of
from characters.rosters.rows import Row

# Several columns may share these, as in `Skill 1` and `Skill 2`.
LISTS = (
    "class",
    "skills",
    "spells",
    "gear",
    "notes",
    "referee_notes",
    "perks",
    "bonuses",
    "armour_class",
    "worked_out",
)


class Column(NamedTuple):
    kind: str  # one of the headings below; or `score`, `skill`, `levels_in` or `money`, with a key
    key: str = ""  # for gear, the kind that the column holds; for notes, the label that they get


# The first spelling is what the preview calls it.
_HEADINGS = {
    "name": "name, character, character name, char name, char, pc, pc name, full name, names",
    "class": "class, classes, class level, class levels, class and level, classes and levels, class lvl, race class",
    "level": "level, levels, lvl, lv, lev, total level, character level",
    "player": "player, player name, players name, played by, owner",
    "hit_points": "hit points, hp, hits, hps, health, hp current max",
    "current_hit_points": "current hit points, current hp, cur hp, hp cur, hp current, hp now, hit points current, "
    "hit points cur, hit points now",
    "max_hit_points": "maximum hit points, max hit points, max hp, hp max, maximum hp, hp maximum, hit points max, "
    "hit points maximum, total hp, hp total",
    "armour_class": "armour class, armor class, ac, aac",
    "xp": "XP, exp, experience, experience points, current xp, total xp",
    "skills": "skills, skill, trained skills, skill levels, hobbies, hobby, thief skills",
    "spells": "spells, spell, known spells, spells known, spellbook",
    "gear": "gear, equipment, equip, items, item, inventory, possessions, belongings, kit, pack, backpack, carried, "
    "magic items, magic item, other gear, other equipment, other items, ammo, ammunition, "
    "weapons and armour, weapons and armor, arms and armour, arms and armor, armour and weapons, armor and weapons",
    "gear melee": "weapons, weapon, arms, melee weapon, melee weapons, main weapon, primary weapon, secondary weapon",
    "gear missile": "missile weapons, missile weapon, ranged weapon, ranged weapons",
    "gear armour": "armour, armor, armour worn, armor worn, armour type, armor type, armour and shield, "
    "armor and shield, armour shield, armor shield",
    "gear shield": "shield",
    "notes": "notes, note, comments, comment, description, remarks, background, player notes, public notes",
    "referee_notes": "the referee’s notes",
    "group": "group, party, team, company",
    "status": "status",
    "npc": "NPC",
    "hidden": "hidden, secret",
    "share": "share, shares",
    "flat_hit_points": "flat hit points, flat hp",
    "unspent": "unspent points, unspent skill points",
    "bonuses": "bonuses, save bonuses",
    "perks": "perks, perk",
    "worked_out": "worked out afresh, thac0, thaco, ab, bab, to hit, attack bonus, saves, saving throws, encumbrance, "
    "enc, move, movement, mv, xp next, xp needed, next level, next level xp, xp to next level, xp for next level",
}
_OTHER_ATTRIBUTE_NAMES = {
    "toughness": "tough, tgh, tgn, to",
    "agility": "agl, agil, ag",
    "dexterity": "dx",
    "intellect": "intelligence, intel",
    "perception": "perc, percep, pcp",
    "nerve": "nrv, nerves, nerv",
    "charisma": "chr, chs",
    "str": "strength",
    "dex": "dexterity",
    "con": "constitution",
    "int": "intelligence, intellect",
    "wis": "wisdom",
    "cha": "charisma, chr",
}
_MONEY = {"money", "purse", "cash", "coin", "coins", "wealth", "funds"}
_BESIDE_A_COIN = {*_MONEY, "treasure", "piece", "pieces", "in", "total", "carried"}
_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]")
_SECRET = re.compile(
    r"\b(?:[gd]m|ref|referee|judge|keeper|(?:game|games|dungeon) ?master|secret|private|hidden|confidential|spoiler)"
    r"s?(?:only|notes?|info)?\b|\b(?:not|no|never|don t) (?:\w+ ){0,2}(?:players?|share|show|tell|reveal)|eyes only"
)
_OPEN_ASIDES = {"public", "shared", "player", "players", "optional", "all", "general", "misc", "other", "ifany"}


class Headings:
    def __init__(self, names: Names) -> None:
        self.rulebook = book = names.rulebook
        self.coins = {
            fold(word): Column("money", coin.short) for coin in book.money.coins for word in (coin.short, coin.name)
        }
        self.coins |= {fold(f"{coin.name}s"): Column("money", coin.short) for coin in book.money.coins}
        figures = [*book.ruleset.saves.values(), *(each.name for each in book.ruleset.figures)]
        self.known = {fold(name + suffix): Column("worked_out") for name in figures for suffix in ("", " save")}
        for name, path in names.classes.entries.items():
            for suffix in ("", "level", "levels") if len(name) > 2 else ():
                self.known[name + suffix] = Column("levels_in", path.key)
        self.known |= {name: Column("skill", skill.key) for name, skill in names.skills.entries.items()}
        self.known |= dict.fromkeys(_MONEY, Column("money", book.money.main))
        for kind, spellings in _HEADINGS.items():
            self.known |= {fold(spelling): Column(*kind.split()) for spelling in spellings.split(",")}
        attributes = book.ruleset.attributes
        self.known = {fold(label)[:3]: Column("score", key) for key, label in attributes.items()} | self.known
        for key, label in attributes.items():
            for spelling in (key, label, *_OTHER_ATTRIBUTE_NAMES.get(key, key).split(",")):
                self.known |= dict.fromkeys((fold(spelling), fold(f"{spelling} score")), Column("score", key))

    def column(self, heading: str) -> Column:
        """What has no field goes in the notes, and in the referee's wherever the heading hints at a secret."""
        if not (column := self.field(heading)):
            return Column("referee_notes" if is_secret(heading) else "notes", " ".join(heading.split()).rstrip(":"))
        if column.kind == "notes" and not _OPEN_ASIDES.issuperset(map(fold, _ASIDE.findall(heading))):
            return Column("referee_notes")
        return column

    def field(self, heading: str) -> Column | None:
        if column := self.known.get(fold(heading[:100])):
            return column
        plain = self.known.get(fold(_ASIDE.sub("", heading[:100])))
        if plain != Column("hidden") and is_secret(heading):
            only_notes = not fold(re.sub(r"\b(?:notes?|only|for|s)\b", "", _SECRET.sub("", _spoken(heading))))
            return Column("referee_notes") if only_notes else None
        words = words_of(heading[:100])
        if {"mod", "mods", "modifier", "bonus"} & set(words):
            of_a_score = any(self.known.get(word, Column("")).kind == "score" for word in words)
            return Column("worked_out") if of_a_score or len(words) == 1 else None
        return self._money(heading[:100]) or plain or self._numbered(heading[:100])

    def count(self, row: Row) -> int:
        """How many of a row's cells are headings of the name or a score, which no roster is without."""
        columns = map(self.field, row.cells.values())
        return len({column for column in columns if column and column.kind in ("name", "score")})

    def meaning(self, column: Column) -> str:
        book, (kind, key) = self.rulebook, column
        match kind:
            case "score":
                return book.ruleset.attributes[key]
            case "skill":
                return f"the skill {book.skills[key].name}"
            case "levels_in":
                return f"levels as {book.paths[key].name}"
            case "money":
                return f"the purse, in {next(coin.name for coin in book.money.coins if coin.short == key)}"
            case "armour_class":
                return "a check on the AC that the gear gives"
            case "notes":
                return "notes, which players can read"
        return _HEADINGS.get(f"{kind} {key}", _HEADINGS[kind]).partition(",")[0]

    def _money(self, heading: str) -> Column | None:
        """`Money (gold)`, `Wealth in gp` or `Gold (sp)`: the last coin named is the unit."""
        words, outside = words_of(heading), words_of(_ASIDE.sub("", heading))
        coins = [self.coins[word] for word in words if word in self.coins]
        is_money = outside and all(word in self.coins or word in _BESIDE_A_COIN for word in outside)
        if len(set(coins)) > 1 and not _ASIDE.search(heading):
            return Column("money", self.rulebook.money.main) if is_money else None
        return coins[-1] if coins and is_money else None

    def _numbered(self, heading: str) -> Column | None:
        column = self.known.get(fold(heading).rstrip("0123456789"))
        return column if column and column.kind in LISTS else None


def is_secret(heading: str) -> bool:
    return bool(_SECRET.search(_spoken(heading))) or "🔒" in heading


def _spoken(heading: str) -> str:
    return " ".join(words_of(heading[:300].replace(".", "")))


def column_letters(index: int) -> str:
    """As a spreadsheet names it: 0 is A, and 26 is AA."""
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
