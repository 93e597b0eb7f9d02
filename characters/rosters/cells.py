"""Single values as referees write them. What cannot be read for sure is a `RuleError` that quotes it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal

from characters.rosters.names import Names, fold, quoted
from characters.rosters.rows import DATE
from rules.basics.errors import RuleError
from rules.basics.money import Coinage
from rules.book.rulebook import Path
from rules.character.facts import MAX_HIT_POINTS, MAX_LEVEL
from rules.character.health import LOWEST_HIT_POINTS

_DASHES = str.maketrans("−–—", "---")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([,. '’])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_PLAIN = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?")
_SUM = re.compile(r"(-? ?[0-9][0-9,. '’]*?) ?([^\W\d]*)")
_MODIFIER = re.compile(r" ?(?:[(\[] ?[-+±]?[0-9]+ ?[)\]]|[ /] ?[-+][0-9]+)$")
_LIST = re.compile(r"[;\n]+")
_BLANKS = {"", "-", "--", "–", "—", "n/a", "na", "none", "null", "nil"}
_NO_CLASS = {
    "0",
    "level0",
    "lvl0",
    "l0",
    "0level",
    "0thlevel",
    "zerolevel",
    "commoner",
    "hireling",
    "normalman",
    "normalhuman",
    "npc",
}
_YES, _NO = {"yes", "y", "true", "x", "1", "✓", "✔"}, {"no", "n", "false", "0"}
_STANDINGS = {
    **dict.fromkeys(("active", "alive", "ok"), "active"),
    **dict.fromkeys(("benched", "inactive", "reserve"), "benched"),
    **dict.fromkeys(("dead", "deceased", "killed", "rip"), "dead"),
    "retired": "retired",
}


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANKS


def plain_text(text: str) -> str:
    if text.startswith(DATE):
        raise RuleError(f"The spreadsheet has turned this into {text}. Format the column as text, and type it again.")
    return " ".join(unicodedata.normalize("NFKC", text[:100]).translate(_DASHES).casefold().split())


def read_decimal(text: str) -> Decimal:
    """Thousands and decimals as any country marks them."""
    plain = plain_text(text)
    if grouped := _GROUPED.fullmatch(plain):
        if re.fullmatch(r"[-+]?[0-9]+\.[0-9]{3}", plain):
            raise RuleError(f"{quoted(text)} may mean thousands or a fraction. Write it without the point.")
        plain = plain.replace(grouped[1], "")
    if not _PLAIN.fullmatch(plain):
        raise RuleError(f"{quoted(text)} is not a number.")
    return Decimal(plain.replace(",", "."))


def read_number(text: str, least: int, most: int) -> int:
    number = read_decimal(text)
    if not least <= number <= most:
        raise RuleError(f"{quoted(text)} is outside the limits of {least:,} to {most:,}.")
    if number % 1:
        raise RuleError(f"{quoted(text)} is not a whole number.")
    return int(number)


def read_score(text: str, least: int, most: int) -> int:
    """A modifier beside it, as in `15 (+1)`, is worked out afresh."""
    return read_number(_MODIFIER.sub("", plain_text(text)) or text, least, most)


def read_xp(text: str, most: int) -> int:
    """`2,500/4,000` is XP and what the next level needs."""
    return read_number(plain_text(text).partition("/")[0].strip().removesuffix("xp").strip() or text, 0, most)


def read_money(text: str, coin: str, money: Coinage) -> int:
    """`coin` is the column's own, for a bare number."""
    plain = re.sub(r"(?<=[a-z])(?:\.| pieces?| coins?)|(?<=[a-z]) ?(?:[;+&]|and\b)", "", plain_text(text))
    if single := _SUM.fullmatch(plain):
        plain = f"{read_decimal(single[1].replace('- ', '-')):f} {single[2] or coin}"
    return money.parse(plain)


def read_hit_points(text: str) -> list[int]:
    """One number, or those of `4/9`."""
    parts = re.split(
        r" ?(?:/|of) ?", plain_text(text.replace("\n", "/")).removesuffix("hp").strip() or text, maxsplit=1
    )
    return [read_number(part, LOWEST_HIT_POINTS, MAX_HIT_POINTS) for part in parts]


def read_share(text: str) -> Decimal:
    named = {"half": "0.5", "1/2": "0.5", "½": "0.5", "1/4": "0.25", "¼": "0.25", "full": "1"}
    plain = named.get(text.casefold(), text)
    share = read_decimal(plain.removesuffix("%")) / (100 if plain.endswith("%") else 1)
    if not 0 <= share < 100 or share * 100 % 1:
        raise RuleError(f"{quoted(text)} is not a share. Write it like 1 or 0.5.")
    return share


def is_yes_or_no(text: str) -> bool:
    return text.casefold() in _YES | _NO | _BLANKS


def read_yes(text: str) -> bool:
    if text.casefold() not in _YES | _NO:
        raise RuleError(f"{quoted(text)} is neither yes nor no.")
    return text.casefold() in _YES


def read_standing(text: str) -> str:
    if fold(text) not in _STANDINGS:
        raise RuleError(f"{quoted(text)} is not a status. Write active, benched, retired or dead.")
    return _STANDINGS[fold(text)]


def read_stated_levels(text: str) -> list[int]:
    """A Level column: `3`, `3rd`, `Level 3`, or `1/2` beside `Warrior/Mage`."""
    bare = re.sub(r"level|lvl|lv|^l|(?<=[0-9])(?:st|nd|rd|th)", "", plain_text(text))
    return [read_number(part.strip() or text, 0, MAX_LEVEL) for part in bare.split("/")]


def read_classes(text: str, stated: Sequence[int], names: Names) -> dict[Path, int]:
    """Such as `Warrior 1 / Mage (Priest) 2`, or `Fighter` with its level `stated` in another column."""
    paths: list[Path] = []
    numbers: list[int] = []
    if re.search(r"(?:^|\s)-[0-9]", text):
        raise RuleError(f"{quoted(text)} has a level under 0.")
    one_name = fold(text).rstrip("0123456789") in names.classes.entries  # such as a house class `Fighter/Thief`
    for part in [text] if one_name else re.split(r"[/;+,\n]", "" if fold(text) in _NO_CLASS else text):
        found = list(names.classes.scan(part))
        own = [each for each in found if isinstance(each, Path)]
        numbers += [each for each in found if isinstance(each, int)]
        one_class = len(own) == 2 and len(found) <= 3 and own[0].class_key == own[1].class_key
        # As in `Mage 2 (Priest)`, where the tradition says more than the class.
        paths += [max(own, key=lambda path: len(path.name))] if one_class else own
    if not numbers and paths:
        numbers = list(stated) or ([1] if len(paths) == 1 else [])
    if len(paths) != len(numbers) and (paths or any(numbers)):
        raise RuleError(f"{quoted(text)} needs one level for each class, like Warrior 1 / Mage 2.")
    if len(set(paths)) < len(paths):
        raise RuleError(f"{quoted(text)} names a class twice.")
    if stated and sum(stated) != sum(numbers):
        if not paths:
            raise RuleError(f"Level {sum(stated)} needs a class.")
        raise RuleError(f"{quoted(text)} comes to level {sum(numbers)}, but the Level column says {sum(stated)}.")
    return {path: level for path, level in zip(paths, numbers, strict=False) if level}


def read_spells(text: str, names: Names, levels: Mapping[Path, int]) -> list[str]:
    """Where two lists have a spell of that name, it is the one that the character has to learn."""
    lists = {
        path.spell_list: not path.knows_all_spells for path in sorted(levels, key=lambda p: not p.knows_all_spells)
    }
    found = (each for part in _LIST.split(text) for each in names.spells.scan(part) if not isinstance(each, int))
    return [max(same, key=lambda spell: lists.get(spell.spell_list, -1)).key for same in found]


def read_bonuses(text: str, names: Names) -> dict[str, int]:
    """Such as `Fortitude +1; Attack -1`. Plus is always better."""
    bonuses: dict[str, int] = {}
    for part in filter(str.strip, re.split(r"[;,\n]", text.translate(_DASHES))):
        match list(names.figures.scan(part)):
            case [str(key), int(amount)] if amount <= 999 and re.search(r"[-+] ?[0-9]", part):
                bonuses[key] = bonuses.get(key, 0) + (-amount if re.search(r"- ?[0-9]", part) else amount)
            case _:
                example = next(iter(names.rulebook.ruleset.saves.values()))
                raise RuleError(f"{quoted(part)} is not a bonus. Write it like {example} +1.")
    return bonuses


def read_perks(text: str, slots: Sequence[str]) -> dict[str, str]:
    """One to a line, in the order of the slots, unless a line starts with its slot: `Warrior 3: Cleave`."""
    perks: dict[str, str] = {}
    unplaced = []
    for line in filter(str.strip, text.splitlines()):
        slot, _, perk = line.partition(":")
        if slot.strip() in slots:
            perks[slot.strip()] = perk.strip()
        else:
            unplaced.append(line.strip())
    free = [slot for slot in slots if slot not in perks]
    if len(unplaced) > len(free):
        raise RuleError(f"These levels earn {len(slots)} perks, so {quoted(unplaced[-1])} belongs under Notes.")
    return perks | dict(zip(free, unplaced, strict=False))
