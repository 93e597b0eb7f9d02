"""What a spell, an item or an attack's rider does to its targets, and the words in which a rider is written."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from rules.basics.dice import parse_expression
from rules.basics.errors import RuleError
from rules.book.layers import spelling
from rules.book.rulebook import Rulebook
from rules.fights.bout import REFEREE, Bout, die_of
from rules.fights.fight import damage_after_save
from rules.fights.state import Combatant
from rules.monsters.listing import ListedAttack, Monster

_SAVE = re.compile(r"(?:save (?:vs\.?|versus|against) (.+?)|(.+?) save),? or (.+)")
_DAMAGE = re.compile(r"(?:take )?([0-9d(][0-9d()+×x* -]*?)(?: damage)?(,? halved)?")
_CONDITION = re.compile(r"(?:be )?(.+?)(?: for (.+?) rounds?)?")

# What a book's words suggest: the saves that a game may have for it, and what a failure brings.
_SUGGESTIONS = (
    (r"poison|venom", ("poison", "death", "fortitude"), "death"),
    (r"paraly[sz]", ("paralyze", "paralysis", "fortitude"), "paralysed"),
    (r"petrif|to stone", ("paralyze", "paralysis", "fortitude"), "petrified"),
    (r"\bsleep", ("magic", "spells", "will"), "asleep"),
    (r"\bcharm", ("magic", "spells", "will"), "charmed"),
    (r"\bfear", ("magic", "spells", "will"), "frightened"),
    (r"\bstun", ("paralyze", "paralysis", "fortitude"), "stunned"),
    (r"\bblind(?:s|ing|ed|ness)", ("paralyze", "paralysis", "reflexes"), "blinded"),
    (r"\bwebs?\b|entangl", ("paralyze", "paralysis", "reflexes"), "entangled"),
)
_NOT_ITS_DOING = re.compile(r"immun|unaffected|not affected|resist|cannot be|never")
_ROUNDS = re.compile(r"for ([0-9]{0,2}d?[0-9]{1,2}) rounds?")
_EXTRA_DAMAGE = re.compile(r"or (?:take|suffer|lose) ([0-9]{1,2}d[0-9]{1,2})")


@dataclass(frozen=True)
class Effect:
    """Amounts are dice. A save that is made avoids all of it but the healing, or with `halves` half of the damage."""

    damage: str = ""
    healing: str = ""
    save: str = ""
    halves: bool = False
    condition: str = ""
    rounds: str = ""  # without any, until it is lifted
    death: bool = False


def afflict(
    bout: Bout,
    effect: Effect,
    targets: Iterable[int],
    cause: str = "",
    *,
    by: Combatant | str = REFEREE,
    modifier: int = 0,
    typed: str = "",
) -> None:
    """Each amount is rolled once for all. `typed` is the dice of the damage or, without any, of the healing."""
    harm = bout.amount(parse_expression(effect.damage or "0"), "Damage", by, typed)
    healing = bout.amount(parse_expression(effect.healing or "0"), "Healing", by, "" if effect.damage else typed)
    rounds = None
    for number in targets:
        made, reason = False, cause
        if effect.save:
            name, target = bout.rulebook.ruleset.saves[effect.save], bout[number]
            rolled = target.fighter.save(effect.save, modifier).roll(bout.dice, "Made", "Failed")
            made, reason = bool(rolled.success), cause or f"{name} save {rolled.outcome.lower()}"
            bout.say_of(target, f"{'makes' if made else 'fails'} a {name} save", die_of(target, rolled))
        if suffered := damage_after_save(harm, made=made, halves=effect.halves):
            bout.wound(number, suffered, reason)
        if healing and bout[number].condition != "dead":
            bout.wound(number, -healing, reason)
        if effect.death and not made:
            bout.kill(number, reason)
        if effect.condition and not made and not bout[number].fallen:
            if rounds is None:
                # By name, and so in secret: how long it lasts is for the referee to know.
                rounds = max(1, bout.amount(parse_expression(effect.rounds), "Rounds")) if effect.rounds else 0
            bout.impose(number, effect.condition, rounds)


def read_rider(book: Rulebook, text: str) -> Effect:
    """Such as `Poison save or death`, `Will save or asleep for 1d4 rounds`, or `Breath save or 3d6 damage, halved`."""
    words, effect = " ".join(text.casefold().split()).rstrip("."), Effect()
    if found := _SAVE.fullmatch(words):
        effect, words = Effect(save=_key(book.ruleset.saves, found[1] or found[2], "save")), found[3]
    for part in words.split(" and "):
        if part in ("death", "die", "dies"):
            effect = replace(effect, death=True)
        elif (found := _DAMAGE.fullmatch(part)) and not effect.damage:
            effect = replace(effect, damage=str(parse_expression(found[1])), halves=bool(found[2]))
        elif (found := _CONDITION.fullmatch(part)) and not effect.condition:
            names = {key: each.name for key, each in book.conditions.items()}
            rounds = str(parse_expression(found[2])) if found[2] else ""
            effect = replace(
                effect, condition=_key(names, found[1].replace("yzed", "ysed"), "condition"), rounds=rounds
            )
        else:
            raise RuleError("A rider brings death, one amount of damage, one condition, or several of those.")
    return effect


def _key(names: Mapping[str, str], given: str, what: str) -> str:
    for key, name in names.items():
        if spelling(given) in (spelling(key), spelling(name)):
            return key
    raise RuleError(f"“{given[:40]}” is no {what} of this game. It has {', '.join(names.values()) or 'none'}.")


def with_riders(monster: Monster, riders: Sequence[str]) -> Monster:
    if len(riders) != len(monster.attacks):
        raise RuleError("Its attacks have changed. Open the form again.")
    return replace(monster, attacks=tuple(replace(a, rider=r) for a, r in zip(monster.attacks, riders, strict=True)))


def suggested_riders(book: Rulebook, monster: Monster) -> list[str]:
    riders = ((attack, suggested_rider(book, monster, attack)) for attack in monster.attacks)
    return [f"{attack.bare_name}: {rider}" for attack, rider in riders if rider]


def suggested_rider(book: Rulebook, monster: Monster, attack: ListedAttack) -> str:
    """From the attack's own words, or from a sentence of the notes that could be about it. It needs confirming."""
    own = f"{attack.name} {attack.damage}".casefold()
    sentences = [each for each in re.split(r"[.;] ", monster.notes.casefold()) if not _NOT_ITS_DOING.search(each)]
    for pattern, saves, fate in () if attack.rider else _SUGGESTIONS:
        about = [each for each in sentences if re.search(pattern, each)]
        clauses = [clause for each in about for clause in each.split(",") if re.search(pattern, clause)]
        named = len(monster.attacks) == 1 or any(attack.bare_name.casefold() in each for each in clauses)
        save = next((book.ruleset.saves[key] for key in saves if key in book.ruleset.saves), "")
        if not save or not (re.search(pattern, own) or (about and named)):
            continue
        detail = " ".join([own, *about])
        if fate == "death":
            damage = _EXTRA_DAMAGE.search(detail)
            return f"{save} save or {f'{damage[1]} damage' if damage else 'death'}"
        if fate in book.conditions:
            term = _ROUNDS.search(detail)
            return f"{save} save or {book.conditions[fate].name.lower()}{f' for {term[1]} rounds' if term else ''}"
    return ""
