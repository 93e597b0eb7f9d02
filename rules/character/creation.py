"""New characters, built level by level as the rules would have built them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import NamedTuple, TypeVar

from rules.basics.dice import Dice, Expression, Pool
from rules.basics.errors import RuleError
from rules.basics.money import SILVER_STANDARD, Coinage
from rules.basics.rolls import KeptDice, Rolled, hit_dice_from
from rules.book.entries import Spell
from rules.book.rulebook import Path, Rulebook
from rules.character.advancement import gain_level, level_0_hit_points
from rules.character.facts import MAX_LEVEL, Change, Kind, Tally
from rules.character.gear import Gear, gear_from
from rules.character.opening import check_levels, set_scores
from rules.character.points import room_for, spend_on_skill, spend_points
from rules.character.sheet import Sheet

Choice = TypeVar("Choice")

COINS_PER_PIP = 10
AVERAGE_SCORE = 10

_THREE_D6 = Expression((Pool(3, 6),))

_GIVEN_NAMES = (
    "Agnes", "Aldous", "Anke", "Barnaby", "Beatrix", "Caspar", "Cecily", "Dietrich", "Dorcas", "Edmund", "Elspeth",
    "Fulke", "Greta", "Griffin", "Hester", "Humphrey", "Ines", "Jasper", "Joan", "Kit", "Lettice", "Lorenz", "Mabel",
    "Matthias", "Nell", "Odo", "Prudence", "Quentin", "Ralph", "Sabine", "Tobias", "Ursula", "Valentin", "Winifred",
)  # fmt: skip
_SURNAMES = (
    "Ashdown", "Blackett", "Brandt", "Carver", "Crake", "Dunmow", "Eberle", "Fenwick", "Garrod", "Hawtrey", "Holt",
    "Ingram", "Jessop", "Kessler", "Larkin", "Marrable", "Nettles", "Oakes", "Pruitt", "Quarles", "Rudd", "Sallow",
    "Thorne", "Underhay", "Voss", "Wicken", "Yelland", "Zeller",
)  # fmt: skip


@dataclass(frozen=True)
class Blueprint:
    """What was chosen for a new character."""

    scores: Mapping[str, int]
    levels: Mapping[Path, int]
    flat_hit_points: bool = False
    skills: Mapping[str, int] = field(default_factory=dict)  # points
    saves: Mapping[str, int] = field(default_factory=dict)
    spells: Sequence[str] = ()
    purse: int | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for path, level in self.levels.items() for _ in range(level)]


class Mix(NamedTuple):
    """A starting mix: the order in which its levels are taken, repeated as far as need be."""

    name: str
    order: tuple[str, ...]
    skills: tuple[str, ...] = ()

    def paths(self, book: Rulebook, level: int) -> list[Path]:
        return [book.paths[key] for key in islice(cycle(self.order), level)]


def starting_mixes(book: Rulebook) -> list[Mix]:
    offered = {path.key for path in book.offered_paths}
    return [Mix(mix.name, mix.order, mix.skills) for mix in book.ruleset.mixes if offered.issuperset(mix.order)]


def roll_scores(book: Rulebook, dice: Dice, given: Mapping[str, int]) -> tuple[dict[str, int], list[Rolled]]:
    """3d6 for each attribute that is not given."""
    rolls = {
        key: Rolled("creation", f"Starting {label}", str(_THREE_D6), _THREE_D6.roll(dice))
        for key, label in book.ruleset.attributes.items()
        if key not in given
    }
    return {**given, **{key: rolled.throw.total for key, rolled in rolls.items()}}, list(rolls.values())


def roll_purse(dice: Dice, money: Coinage = SILVER_STANDARD) -> int:
    return _THREE_D6.roll(dice).total * COINS_PER_PIP * money.coin.worth


def starting_purse(copper: int, money: Coinage = SILVER_STANDARD) -> Change:
    return Change(Kind.COIN, "", copper, money.show(copper))


def build(book: Rulebook, scores: Mapping[str, int], paths: Sequence[Path], hit_dice: Dice | None) -> list[Change]:
    """Scores, then a level for each entry of `paths`. Without dice, hit points are flat. Skill points are left."""
    changes = set_scores(book, scores)
    sheet = Sheet(book, Tally().plus(changes))
    if not paths:
        changes.append(level_0_hit_points(sheet, hit_dice))
    for path in paths:
        gained = gain_level(sheet, path, hit_dice)
        sheet = sheet.after(gained)
        changes += gained
    return changes


def carry_out(book: Rulebook, plan: Blueprint, dice: Dice) -> tuple[list[Change], list[Rolled]]:
    """Whatever the plan leaves open is rolled. The rolls are returned for the log."""
    scores, rolls = roll_scores(book, dice, plan.scores)
    hit_dice, coin_dice = _kept_dice(book, dice, in_tens=True)
    changes = build(book, scores, plan.paths, None if plan.flat_hit_points else hit_dice)
    sheet = Sheet(book, Tally().plus(changes))
    changes += spend_points(sheet, plan.skills, plan.saves)
    changes += starting_spells(sheet, plan.spells, dice)
    changes.append(starting_purse(roll_purse(coin_dice, book.money) if plan.purse is None else plan.purse, book.money))
    return changes, [*rolls, *hit_dice.rolls, *coin_dice.rolls]


def _kept_dice(book: Rulebook, dice: Dice, *, in_tens: bool) -> tuple[KeptDice, KeptDice]:
    """For hit points, and for money."""
    label = f"Starting {book.money.coin.name}{', in tens' if in_tens else ''}"
    return hit_dice_from(dice), KeptDice(dice, "creation", label)


def outline(book: Rulebook, scores: Mapping[str, int], levels: Mapping[Path, int]) -> Sheet:
    """The sheet that choices are made on, before any roll: average where a score is open, with flat hit points."""
    check_levels(book, levels)
    scores = dict.fromkeys(book.ruleset.attributes, AVERAGE_SCORE) | dict(scores)
    return Sheet(book, Tally().plus(build(book, scores, Blueprint(scores, levels).paths, None)))


def check_starting_level(book: Rulebook, level: int, top_level: int = MAX_LEVEL) -> None:
    """What a player may make; the referee may make any level. `top_level` is where the chosen class ends."""
    starting = book.options.starting_level
    if level not in (0, min(starting, top_level)):
        raise RuleError(f"These classes come to level {level}, and new characters here start at level {starting}.")


def spells_on_offer(sheet: Sheet) -> list[Spell]:
    """What a new caster may pick from."""
    spells = (spell for listed in sheet.rulebook.spell_lists.values() for spell in listed if not sheet.knows(spell))
    return sorted(filter(sheet.paths_that_cast, spells), key=lambda spell: (spell.level, spell.name))


def spell_allowance(sheet: Sheet) -> int:
    return len(_spell_draws(sheet))


def starting_spells(sheet: Sheet, picked: Sequence[str], dice: Dice) -> list[Change]:
    """The picked spells, and the rest of the allowance drawn at random."""
    offer = {spell.key: spell for spell in spells_on_offer(sheet)}
    draws = _spell_draws(sheet)
    if not offer.keys() >= set(picked):
        raise RuleError("A starting spell must be one that the character can cast.")
    spells = [offer.pop(key) for key in dict.fromkeys(picked)]
    if len(spells) > len(draws):
        raise RuleError(f"That is {len(spells)} spells, and this character starts with {len(draws)}.")
    for spell in spells:
        own = (spell.spell_list, spell.level)
        draws.remove(own if own in draws else draws[0])
    for draw in draws:
        if fitting := [spell for spell in offer.values() if (spell.spell_list, spell.level) == draw]:
            spells.append(offer.pop(pick(fitting, dice).key))
    return [Change(Kind.SPELL, spell.key, 1, spell.name) for spell in spells]


def _spell_draws(sheet: Sheet) -> list[tuple[str, int]]:
    """The list and level of each starting spell: a few on first casting, then one of the highest at each level."""
    book, draws = sheet.rulebook, []
    for path, held in sheet.levels.items():
        highest = [len(slots) for level in range(1, held + 1) if (slots := book.slots(path, level))]
        if not path.knows_all_spells:
            levels = highest[:1] * book.numbers["first_level_spells"] + highest[1:]
            draws += [(path.spell_list, level) for level in levels]
    return draws


def pick(choices: Sequence[Choice], dice: Dice) -> Choice:
    return choices[dice.roll(1, len(choices))[0] - 1]


def random_name(dice: Dice) -> str:
    return f"{pick(_GIVEN_NAMES, dice)} {pick(_SURNAMES, dice)}"


class Wanted(NamedTuple):
    """What a random character is not to leave to chance."""

    path: Path | None = None
    skills: Sequence[str] = ()  # these get their points first
    scores: Mapping[str, int] = {}


ANYONE = Wanted()


def random_character(
    book: Rulebook, dice: Dice, level: int | None = None, wanted: Wanted = ANYONE
) -> tuple[list[Change], list[Rolled]]:
    """A whole, legal character of the campaign's starting level, unless another is given. Also its rolls."""
    level = book.options.starting_level if level is None else level
    scores, rolls = roll_scores(book, dice, wanted.scores)
    hit_dice, coin_dice = _kept_dice(book, dice, in_tens=bool(level))
    mixes = starting_mixes(book)
    favoured: Sequence[str]
    if wanted.path and level:
        check_levels(book, {wanted.path: level})
        scores |= {key: max(scores[key], least) for key, least in wanted.path.of_class.least_scores.items()}
        paths, favoured = [wanted.path] * level, ()
    elif 1 < level <= min(path.top_level for path in book.paths.values()) and mixes and dice.roll(1, 3)[0] == 1:
        mix = pick(mixes, dice)
        paths, favoured = mix.paths(book, level), mix.skills
    else:
        suited = [_suited_path(book, scores, dice)] if level else []
        paths, favoured = [path for path in suited for _ in range(min(level, path.top_level))], ()
    changes = build(book, scores, paths, hit_dice)
    sheet = Sheet(book, Tally().plus(changes))
    changes += _spend_at_random(sheet, favoured, dice, first=wanted.skills)
    changes += starting_spells(sheet, (), dice)
    # A hireling without a level has a tenth of an adventurer's savings.
    changes.append(starting_purse(roll_purse(coin_dice, book.money) // (1 if level else COINS_PER_PIP), book.money))
    return changes, [*rolls, *hit_dice.rolls, *coin_dice.rolls]


def starting_kit(sheet: Sheet) -> list[Gear]:
    """Enough for a random character to be played at once."""
    main = max(sheet.levels, key=sheet.levels.__getitem__, default=None)
    names = dict.fromkeys((*(main.of_class.kit if main else ()), *sheet.rulebook.ruleset.kit))
    return [
        gear_from(listed, name) if (listed := sheet.rulebook.equipment_named(name)) else Gear(name) for name in names
    ]


def _suited_path(book: Rulebook, scores: Mapping[str, int], dice: Dice) -> Path:
    """One of the classes that train on the character's best score, and whose demands are met."""
    if not book.offered_paths:
        raise RuleError("Every class has been retired.")
    allowed = [
        path
        for path in book.offered_paths
        if all(scores[key] >= least for key, least in path.of_class.least_scores.items())
    ] or book.offered_paths
    best = max(scores[path.attribute] for path in allowed)
    return pick([path for path in allowed if scores[path.attribute] == best], dice)


def _spend_at_random(sheet: Sheet, favoured: Sequence[str], dice: Dice, first: Sequence[str] = ()) -> list[Change]:
    changes: list[Change] = []
    for key in first:
        while sheet.unspent_points and room_for(sheet, key):
            spent = spend_on_skill(sheet, key)
            sheet = sheet.after(spent)
            changes += spent
    keys = [skill.key for skill in sheet.rulebook.offered_skills if not skill.hobby]
    # Points draw more points, which makes a specialist and not a dabbler.
    weights = Counter(keys) + Counter(dict.fromkeys(set(favoured) & set(keys), len(keys)))
    while sheet.unspent_points and weights:
        key = pick([key for key in keys for _ in range(weights[key])], dice)
        if room_for(sheet, key):
            spent = spend_on_skill(sheet, key)
            sheet = sheet.after(spent)
            changes += spent
            weights[key] += len(keys) // 3
        else:
            del weights[key]
    return changes
