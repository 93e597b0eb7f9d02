"""A monster's figures as the campaign's ruleset uses them."""

from typing import NamedTuple

from rules.basics.combat import Defence
from rules.book.rulebook import Rulebook
from rules.character.facts import Change, Kind, Tally
from rules.character.sheet import Sheet
from rules.monsters.listing import SAVE_LABELS, Monster

ORDINARY_SCORE = 10


class Stat(NamedTuple):
    label: str
    shown: str


def defence_of(monster: Monster, book: Rulebook) -> Defence:
    if book.ruleset.armour_protects:
        return Defence(monster.hc, monster.ac, monster.protection)
    return Defence.plain(book.numbers["hit_class"] + monster.coverage)


def saves_of(monster: Monster, book: Rulebook) -> dict[str, int]:
    """Its own or, where the ruleset has other saves, those of a Fighter of its Hit Dice."""
    if book.ruleset.saves.keys() == SAVE_LABELS.keys():
        return {key: int(monster.saves[key]) for key in book.ruleset.saves}
    scores = [Change(Kind.SCORE, attribute, ORDINARY_SCORE) for attribute in book.ruleset.attributes]
    levels = [Change(Kind.LEVEL, path.key, monster.hd_low) for path in book.paths.values() if path.role == "warrior"]
    return {key: save.value for key, save in Sheet(book, Tally().plus(scores + levels[:1])).saves.items()}


def armour_of(defence: Defence) -> str:
    armour_class = f"AC {defence.armour_class}"
    return armour_class if defence.hit_class == defence.armour_class else f"HC {defence.hit_class}, {armour_class}"


def creature_condition(hit_points: int, most: int) -> str:
    return "down" if hit_points <= 0 else "wounded" if hit_points < most else "well"


def stat_rows(monster: Monster, book: Rulebook) -> list[list[Stat]]:
    """The rows of one creature's block."""
    defence = defence_of(monster, book)
    body = [
        Stat("HD", f"{monster.hd_low}{monster.hp_modifier:+}" if monster.hp_modifier else str(monster.hd_low)),
        Stat("HP", str(monster.hp)),
        Stat("Morale", "–" if monster.morale is None else str(monster.morale)),
        Stat("Move", monster.move or "–"),
    ]
    armour, fighting = [Stat("AC", str(defence.armour_class))], [Stat("Attack", f"{monster.attack:+}")]
    if book.ruleset.armour_protects:
        armour = [Stat("HC", str(defence.hit_class)), *armour, Stat("Protection", str(defence.protection))]
        fighting = [Stat("Initiative", str(monster.initiative)), *fighting, Stat("Power", f"{monster.power:+}")]
    if monster.shield:
        armour.append(Stat("Shield", monster.shield))
    if monster.armed is not None:
        fighting.append(Stat("Counts as", "armed" if monster.armed else "unarmed"))
    if monster.reach:
        fighting.append(Stat("Reach", monster.reach))
    saves = [Stat(book.ruleset.saves[key], str(number)) for key, number in saves_of(monster, book).items()]
    return [body, armour, fighting, saves]
