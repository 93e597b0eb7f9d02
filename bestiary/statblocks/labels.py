"""What the books call each figure. To read another book, add its labels here."""

import re
from functools import lru_cache

SYNONYMS = {
    "hd": "hit dice, hit die, hd, h.d.",
    "hp": "hit points, hit point, hp, hps, h.p.",
    "level": "level, lvl, lv",
    "ac": "armor class, armour class, armor, armour, ac, a.c., aac, dac, ascending ac, descending ac, ac [aac]",
    "morale": "morale, morale rating, morale score, ml, mor, mrl",
    "move": "movement, movement rate, move, mv, mov, mvt, speed",
    "attacks": "attacks, attack, no. of attacks, number of attacks, no. attacks, # of attacks, # attacks, "
    "att, atk, atks, #a, #at, #att, #atk, attacks (damage), attack (damage), no. of att, attack(s), "
    "melee attacks, melee attack, melee, attack routine, attacks/round, attacks per round, at",
    "missiles": "missile attacks, missile attack, ranged attacks, ranged attack, missile, ranged",
    "damage": "damage, damage/attacks, damage/attack, damage per attack, "
    "damage/att, dam/attack, dmg/attack, dmg/att, dam, dmg, dg, d",
    "size": "size, sz",
    "reach": "reach",
    "armed": "counts as",
    "tags": "tags",
    "notes": "notes, note",
    "name": "name, monster, monster name",
    # Found only in the native formats.
    "hc": "hit class, hc",
    "extra": "extra hp",
    "protection": "protection",
    "shield": "shield",
    "initiative": "initiative, init",
    "attack": "attack modifier, am",
    "power": "power modifier, pm",
    "reflexes": "reflexes, ref",
    "fortitude": "fortitude, fort, for",
    "will": "will",
    "wits": "wits",
    "mind": "mind",
    # These have no field of their own, and go into Notes.
    "thac0": "thac0, thaco",
    "to hit": "attack bonus, to hit, to-hit, ab, bhb",
    "save": "saving throws, saving throw, save as, saves, save, sv, sav, st",
    "alignment": "alignment, al",
    "xp": "xp, xp value, experience, exp, challenge level/xp, cl/xp, hde/xp, level/xp, level/xp value, "
    "level/x.p. value, level/x.p., x.p. value, x.p.",
    "challenge": "challenge level, cl",
    "appearing": "number appearing, no. appearing, number encountered, no. encountered, "
    "no. enc, enc, na, #app, #enc, #e",
    "encounters": "dungeon enc, wilderness enc",
    "treasure": "treasure type, treasure, hoard class, treasure class, tt, tc",
    "special": "special, special abilities, sp",
    "special attacks": "special attacks, special attack, sa",
    "special defences": "special defenses, special defences, sd",
    "resistance": "magic resistance, mr",
    "frequency": "frequency, rarity",
    "lair": "% in lair, lair probability",
    "intelligence": "intelligence, int",
    "dexterity": "dx",
    "actions": "action dice, act",
    "shock": "shock",
    "instinct": "instinct, inst",
    "equipment": "equipment, gear",
    "other": "other",
}

# These are no ordinary words, so before a number they are labels even with no comma before them.
UNMISTAKABLE = {"hitdice", "hd", "hp", "armorclass", "armourclass", "ac", "aac", "thac0", "mv", "ml", "morale"}
UNMISTAKABLE |= {"att", "atk", "#at", "dmg", "dg", "sv", "xp", "cl/xp", "hc"}
# These are too common as words to be labels without a colon, outside a native block.
NEEDS_COLON = {"protection", "shield", "fortitude", "will", "wits", "mind", "attack", "power"}
NEEDS_COLON |= {"name", "notes", "other", "equipment", "to hit", "frequency", "missiles", "armed", "tags", "extra"}
# These labels are, though their fields have others that are not.
WORDS = {"at", "melee"}
# Without a colon, these are labels only before a number.
NUMERIC = {"hd", "hp", "level", "ac", "hc", "morale", "thac0", "xp", "initiative", "challenge", "reach"}
NUMERIC |= {"actions", "shock", "instinct"}
# These may follow their number, as in `3 Hit Dice, 14hp`.
MAY_FOLLOW = {"hd", "hp", "level"}

_FILLER = str.maketrans("", "", " \t\n.:")


@lru_cache(maxsize=1024)
def label_key(label: str) -> str:
    return label.lower().translate(_FILLER)


def _pattern(label: str) -> str:
    spaced = re.escape(label).replace(r"\ ", r"\s?").replace(r"\.", r"\.?")
    return spaced.replace("/", r" ?/\s?").replace(r"\#a", r"\# ?a")


_LABELS = {label: field for field, labels in SYNONYMS.items() for label in labels.split(", ")}
FIELD_BY_LABEL = {label_key(label): field for label, field in _LABELS.items()}
# Matches lower-case text. The second group is the colon or cell gap, if there is one.
LABEL = re.compile(
    rf"(?<![^\W\d½¼])({'|'.join(map(_pattern, sorted(_LABELS, key=len, reverse=True)))})"
    r"(?![^\W\d½¼])(\.? ?[:=]|\.?\t)?"
)
