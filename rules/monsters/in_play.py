"""A monster's figures as the campaign's ruleset uses them."""

import re
from collections.abc import Collection
from typing import NamedTuple

from rules.basics.combat import Defence
from rules.book.rulebook import Rulebook
from rules.book.ruleset import MonsterRow
from rules.character.facts import Change, Kind, Tally
from rules.character.npcs import Creature, natural_weapon
from rules.character.sheet import Sheet
from rules.monsters.listing import MAX_NAME, SAVE_LABELS, Monster

ORDINARY_SCORE = 10
_UNDEAD = re.compile(r"\b(undead|skeleton|zombie|ghoul|ghast|wight|wraith|mummy|spectre|specter|vampire|ghost|lich)")


class Stat(NamedTuple):
    label: str
    shown: str


def has_figure(book: Rulebook, key: str) -> bool:
    """Whether the game has a combat figure, such as `power` or `initiative`."""
    return any(each.key == key for each in book.ruleset.figures)


def has_hit_class(book: Rulebook) -> bool:
    return "hit_class" in book.armour_rule.target_figures


def has_listed_saves(book: Rulebook) -> bool:
    """Whether the five saves of a listing are the game's own."""
    return not book.ruleset.monsters and book.ruleset.saves.keys() == SAVE_LABELS.keys()


def defence_of(monster: Monster, book: Rulebook, *, surprised: bool = False) -> Defence:
    return book.armour_rule.of_monster(Defence(monster.hc, monster.ac, monster.protection), surprised=surprised)


def attack_of(monster: Monster, book: Rulebook) -> int:
    """By the game's table, where extra hit points count as one more Hit Die, or else as listed."""
    row = _row_for(book, monster.hd_low + 1 if monster.hp_modifier > 0 else monster.hd_low)
    return monster.overrides.get("attack", row.attack) if row else monster.attack


def saves_of(monster: Monster, book: Rulebook) -> dict[str, int]:
    """Its own or, in a game with other saves, those of its table or of a Fighter of its Hit Dice."""
    if has_listed_saves(book):
        return {key: int(monster.saves[key]) for key in book.ruleset.saves}
    row = _row_for(book, monster.hd_low)
    usual = row.saves if row else _fighters_saves(book, monster.hd_low)
    return {key: monster.overrides.get(f"save_{key}", usual[key]) for key in book.ruleset.saves}


def _row_for(book: Rulebook, hd: int) -> MonsterRow | None:
    rows = sorted(book.ruleset.monsters, key=lambda row: row.from_hd)
    return next((row for row in reversed(rows) if row.from_hd <= hd), rows[0]) if rows else None


def _fighters_saves(book: Rulebook, level: int) -> dict[str, int]:
    scores = [Change(Kind.SCORE, attribute, ORDINARY_SCORE) for attribute in book.ruleset.attributes]
    levels = [Change(Kind.LEVEL, path.key, level) for path in book.paths.values() if path.role == "warrior"]
    return {key: save.value for key, save in Sheet(book, Tally().plus(scores + levels[:1])).saves.items()}


def armour_of(defence: Defence, book: Rulebook | None = None) -> str:
    """With a rulebook, as that campaign writes it."""
    armour_class = f"AC {book.shown_armour_class(defence.armour_class) if book else defence.armour_class}"
    return armour_class if defence.hit_class == defence.armour_class else f"HC {defence.hit_class}, {armour_class}"


def creature_condition(hit_points: int, most: int, book: Rulebook | None = None) -> str:
    if hit_points <= 0:
        return "dead" if book and book.ruleset.numbers.dead_at == 0 else "down"
    return "wounded" if hit_points < most else "well"


def seems_undead(monster: Monster, tags: Collection[str]) -> bool:
    return "undead" in tags or bool(_UNDEAD.search(monster.name.casefold())) or "undead:" in monster.notes.casefold()


def attack_stat(monster: Monster, book: Rulebook) -> Stat:
    bonus = attack_of(monster, book)
    return Stat("THAC0", str(book.shown_armour_class(bonus))) if book.descends else Stat("Attack", f"{bonus:+}")


def save_stats(monster: Monster, book: Rulebook) -> list[Stat]:
    return [Stat(book.ruleset.saves[key], str(number)) for key, number in saves_of(monster, book).items()]


def stat_rows(monster: Monster, book: Rulebook) -> list[list[Stat]]:
    """The rows of one creature's block."""
    defence = defence_of(monster, book)
    body = [
        Stat("HD", f"{monster.hd_low}{monster.hp_modifier:+}" if monster.hp_modifier else str(monster.hd_low)),
        Stat("HP", str(monster.hp)),
        Stat("Morale", "–" if monster.morale is None else str(monster.morale)),
        Stat("Move", monster.move or "–"),
    ]
    armour, fighting = [Stat("AC", str(book.shown_armour_class(defence.armour_class)))], [attack_stat(monster, book)]
    if has_hit_class(book):
        armour = [Stat("HC", str(defence.hit_class)), *armour, Stat("Protection", str(defence.protection))]
    if has_figure(book, "initiative"):
        fighting.insert(0, Stat("Initiative", str(monster.initiative)))
    if has_figure(book, "power"):
        fighting.append(Stat("Power", f"{monster.power:+}"))
    if monster.shield:
        armour.append(Stat("Shield", monster.shield))
    if monster.armed is not None:
        fighting.append(Stat("Counts as", "armed" if monster.armed else "unarmed"))
    if monster.reach:
        fighting.append(Stat("Reach", monster.reach))
    return [body, armour, fighting, save_stats(monster, book)]


def as_creature(monster: Monster, book: Rulebook) -> Creature:
    """For a sheet of its own. Each attack that has dice becomes a weapon."""
    defence, attack = defence_of(monster, book), attack_of(monster, book)
    weapons = [
        natural_weapon(each.bare_name[:MAX_NAME].capitalize() or "Attack", str(each.dice), missile=bool(each.range))
        for each in monster.attacks
        if each.dice
    ]
    figures = saves_of(monster, book) | {"attack": attack, "power": monster.power, "initiative": monster.initiative}
    if has_hit_class(book):
        figures |= {"hit_class": defence.hit_class, "protection": defence.protection}
    return Creature(monster.hp or 1, weapons, figures | {"armour_class": defence.armour_class})
