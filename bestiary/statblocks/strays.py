"""Accounts for text that no known label claims, such as the attack in `14hp, claw 1d6`."""

import re

from bestiary.statblocks.remarks import Remarks, quote
from bestiary.statblocks.scanner import LABELLED, fold
from bestiary.statblocks.values import FIGHTING, Value

_FIGURES = ("hd", "hp", "level", "ac", "morale", "move", "size", "thac0", "to hit", "save", "alignment", "xp")
_HAVE_OTHER_DICE = ("hd", "hp", "appearing", "treasure", "actions")
_DICE = re.compile(r"(?<![a-z])d\d")
_RANGE = re.compile(r"\d-\d")
# Where a figure may end: at a comma, a full stop, or a space after its number.
_BREAK = re.compile(r"[()\[\]]|[,;] ?|\. |(?<=[\d\])'’′\"”*]) ")
_COUNTED_WORD = r"(?:\d\d? ?[×x]? ?)?(?!(?:ft|feet|hp|hit|d)(?![a-z]))[^\W\d]++(?: ?[-+]\d\d?)?"
_ATTACK = re.compile(
    rf"(?:{_COUNTED_WORD}[-,/:&+ ]{{0,3}}){{1,8}}?\(?(?:\d*d\d++(?! ?hp)|\d\d?-\d+(?![\d'’′])|\d+ (?:point|damage))"
    rf"|(?:{_COUNTED_WORD} ){{0,3}}?(?:\d\d? )?(?:attacks?|weapons?)\b"
)
_LATER_ATTACK = re.compile(r"\. (?=(?:they|it|he|she) attacks? )")
_ATTACK_LABEL = re.compile(r"[^:]{0,30}(?:attack|damage|dmg|weapon)[^:]{0,20}:")
_ONE_ACTION = re.compile(r"1?d\d+")
_MORALE = re.compile(r"\b(?:morale|ml)\b")
_ANOTHER_AC = re.compile(r"(?<![a-z])(?:ac|armou?r(?: class)?)\W{0,3}\d")
_ANOTHER_HD = re.compile(r"(?<![a-z])(?:hd|hit dice)\W{0,3}\d|\d ?(?:hd|hit dice)\b")


def take_strays(values: dict[str, Value], remarks: Remarks) -> list[str]:
    """Cuts off what follows each figure. An attack gets its label, and the rest is returned for Notes."""
    strays = []
    for field in [field for field in values if field in (*_FIGURES, *FIGHTING)]:
        value, rest = _cut(values[field], fighting=field in FIGHTING)
        values[field] = value
        if not values.keys() & FIGHTING and (later := _LATER_ATTACK.search(fold(rest))) and not LABELLED.match(rest):
            strays.append(rest[: later.start()])
            rest = rest[later.end() :]
        if rest and field in FIGHTING and _DICE.search(fold(rest)):
            remarks.warnings.append(f"{quote(Value('', 'After the attacks,', rest))} has dice, and went into Notes.")
        elif rest and _ATTACK.match(fold(rest)) and not LABELLED.match(rest) and field not in FIGHTING:
            attack, after = _cut(Value("", "Attacks", rest), fighting=True)
            if "attacks" not in values:
                values["attacks"], rest = attack, after
            elif "damage" not in values and values["attacks"].text.isdigit():
                values["damage"], rest = attack._replace(label="Damage"), after
            elif _DICE.search(fold(attack.text)):
                remarks.warnings.append(f"“{attack.text[:120]}” may be another attack. It went into Notes.")
        strays.append(rest)
    return list(filter(None, strays))


def _cut(value: Value, *, fighting: bool) -> tuple[Value, str]:
    text, folded, depth = value.text, fold(value.text), 0
    for found in _BREAK.finditer(folded):
        if found[0] in "()[]":
            depth = depth + 1 if found[0] in "([" else max(0, depth - 1)
        elif not depth:
            rest = folded[found.end() : found.end() + 200]
            attack = bool(_ATTACK.match(rest))
            capital = text[found.end() : found.end() + 1].isupper()
            shortened = folded.endswith("vs", 0, found.start()) or (
                folded.endswith("ft", 0, found.start()) and not capital
            )
            sentence = found[0] == ". " and not shortened
            labelled = found[0] != " " and capital and LABELLED.match(rest)
            if (not attack and (sentence or labelled)) if fighting else (attack or sentence or labelled):
                return value._replace(text=text[: found.start()].strip()), text[found.end() :]
    return value, ""


def _is_labelled_attack(note: str) -> bool:
    folded = fold(note)
    return bool(_ATTACK_LABEL.match(folded) and (_DICE.search(folded) or _RANGE.search(folded)))


def warn_of_strays(values: dict[str, Value], remarks: Remarks, *, has_attacks: bool) -> None:
    """Warns where what goes into Notes looks like a figure that was not read, or like another monster."""
    unread = [fold(note) for note in remarks.notes]
    if note := next(filter(_is_labelled_attack, remarks.notes), None):
        remarks.warnings.append(f"“{note[:120]}” may be another attack. It went into Notes.")
    elif not has_attacks and not values.keys() & {*FIGHTING, "missiles"}:
        rest = (value.text for field, value in values.items() if field not in _HAVE_OTHER_DICE)
        if any(_DICE.search(text) for text in (*unread, *map(fold, rest))):
            remarks.warnings.append("No attack was found, though the block has dice. It has one of average damage.")
    if "actions" in values and not _ONE_ACTION.fullmatch(fold(values["actions"].text)):
        remarks.warnings.append(f"{quote(values['actions'])} may mean more attacks a round than are listed.")
    if "morale" not in values and any(map(_MORALE.search, unread)):
        remarks.warnings.append("Morale is mentioned but was not understood, so none is set.")
    for text in (*remarks.notes, *(value.text for value in values.values() if not value.verbatim)):
        if has_figures(text):
            remarks.warnings.append("The figures of another monster seem to be in this block. Give it its own line.")
            break


def has_figures(text: str) -> bool:
    """Whether a text gives both an armour class and Hit Dice."""
    folded = fold(text)
    return bool(_ANOTHER_HD.search(folded) and _ANOTHER_AC.search(folded))
