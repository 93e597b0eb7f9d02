"""Characters as rows that the reader takes back. Temporary changes and history are not part of a roster."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import cycle

from characters.models import Character
from characters.rosters.gear import write_gear
from characters.rosters.names import Names
from rules.book.rulebook import Rulebook
from rules.character.facts import THIRDS, Kind, Tally
from rules.character.gear import Gear
from rules.character.sheet import Sheet


def template_rows(book: Rulebook) -> list[list[object]]:
    """Headings, and one made-up character to write over."""
    path = next((path for path in book.offered_paths if path.first_points), next(iter(book.offered_paths), None))
    plain = [skill for skill in book.offered_skills if skill.key not in book.skills_with_a_bonus]
    suits = [suit.name for suit in book.armour.values() if not suit.retired]
    example: dict[str, object] = {
        "Name": "Example Smith",
        "Player": "",
        "Class": f"{path.name} 1" if path else "",
        **dict(zip(book.ruleset.attributes.values(), cycle((13, 11, 14, 9, 12, 10, 8)))),
        "Max HP": 6,
        "Current HP": 4,
        "XP": 0,
        _purse_heading(book): 120,
        "Skills": "; ".join(f"{skill.name} 3" for skill in plain[:2]) if path and path.first_points else "",
        "Spells": "",
        "Gear": "; ".join(["Sword (1d8)", *suits[:1], "3 torches"]),
        "Notes": "",
    }
    return [list(example), list(example.values())]


def roster_rows(
    book: Rulebook, characters: Iterable[Character], gear: Mapping[int, Sequence[Gear]], players: Mapping[int, str]
) -> Iterator[list[object]]:
    names, headed = Names(book), False
    for character in characters:
        sheet = Sheet(book, Tally(character.totals))
        row = {
            "Name": character.name,
            "Player": players.get(character.owner_id or 0, character.player_name),
            "Class": sheet.class_line,
            **{label: sheet.tally.get(Kind.SCORE, key) for key, label in book.ruleset.attributes.items()},
            "Max HP": sheet.max_hit_points,
            "Current HP": sheet.hit_points,
            "XP": sheet.xp,
            _purse_heading(book): _purse(sheet),
            "Skills": "; ".join(_skills(sheet)),
            "Unspent points": sheet.unspent_points or "",
            "Bonuses": "; ".join(f"{name} {bonus:+}" for name, bonus in _bonuses(sheet) if bonus),
            "Perks": "\n".join(
                f"{slot}: {' '.join(perk.split())}" for slot in sheet.perk_slots if (perk := character.perks.get(slot))
            ),
            "Spells": "; ".join(spell.name for spell in sheet.known_spells if sheet.tally.get(Kind.SPELL, spell.key)),
            "Gear": write_gear(gear[character.pk], names),
            "Group": character.group,
            "Status": "dead" if sheet.condition == "dead" else character.status,
            "NPC": _yes(character.npc),
            "Hidden": _yes(character.hidden),
            "Share": float(character.share),
            "Flat HP": _yes(character.flat_hit_points),
            "Notes": character.notes,
            "Referee notes": character.referee_notes,
        }
        if not headed:
            yield list(row)
            headed = True
        yield list(row.values())


def _yes(true: bool) -> str:
    return "yes" if true else ""


def _purse_heading(book: Rulebook) -> str:
    return book.money.coin.name.capitalize()


def _purse(sheet: Sheet) -> Decimal | str:
    """A number where two decimals hold it."""
    money = sheet.rulebook.money
    return money.show(sheet.purse) if sheet.purse * 100 % money.coin.worth else Decimal(sheet.purse) / money.coin.worth


def _skills(sheet: Sheet) -> Iterator[str]:
    for key, thirds in sorted(sheet.tally.of(Kind.SKILL).items()):
        if key in sheet.rulebook.skills and thirds > 0:
            yield f"{sheet.rulebook.skills[key].name} {f'{thirds} points' if thirds % THIRDS else 1 + thirds // THIRDS}"


def _bonuses(sheet: Sheet) -> Iterator[tuple[str, int]]:
    """Levels that left the saves alone come back as ordinary levels, so they are written as penalties."""
    plain = {kind: sums for kind, sums in sheet.tally.totals.items() if kind not in (Kind.SAVE, Kind.UNSAVED)}
    for key, save in Sheet(sheet.rulebook, Tally(plain)).saves.items():
        yield save.name, save.unbounded - sheet.saves[key].unbounded
    for key, name in sheet.rulebook.figure_names.items():
        if key not in sheet.saves:
            yield name, sheet.tally.get(Kind.ADJUST, key)
