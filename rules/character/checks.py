"""Saves and skill checks. Each knows its exact chance before it is rolled."""

from math import comb
from typing import NamedTuple

from rules.basics.dice import Dice, Expression, Pool, Throw
from rules.basics.errors import RuleError
from rules.basics.figures import Figure, figure
from rules.basics.odds import chance_at_most, chance_on_d20
from rules.basics.rolls import Rolled
from rules.book.behaviours import FEATS, Feat
from rules.character.facts import MAX_SKILL, THIRDS, Kind
from rules.character.sheet import UNTRAINED_ON_D20, Sheet
from rules.character.skill_levels import Percentage

MAX_MODIFIER = 99
BEYOND_THREE_YARDS = -2

_D6, _2D6, _D100 = Expression((Pool(1, 6),)), Expression((Pool(2, 6),)), Expression((Pool(1, 100),))


class Check(NamedTuple):
    """Some d6 or a d100 at or under a target, or a d20 and its bonus at or over one."""

    kind: str
    label: str
    dice: Expression
    target: int
    under: bool
    subject: str = ""
    working: str = ""
    feat: Feat = FEATS["ordinary"]

    @property
    def chance(self) -> float:
        bare = self.target - self.dice.bonus
        if self.dice.pools == _D100.pools:
            once = min(100, max(0, bare)) / 100
        else:
            once = chance_at_most(self.dice.pools[0].count, bare) if self.under else chance_on_d20(bare)
        _, needed, tries = self.feat
        if tries == 1:
            return once
        return sum(comb(tries, made) * once**made * (1 - once) ** (tries - made) for made in range(needed, tries + 1))

    @property
    def needs(self) -> str:
        """Such as `1d6 ≤ 3`."""
        once = f"{self.dice} {'≤' if self.under else '≥'} {self.target}"
        return once if self.feat.tries == 1 else f"{once}, {self.feat.needed} of {self.feat.tries} times"

    def roll(self, dice: Dice, made: str = "", failed: str = "", typed: str = "") -> Rolled:
        """`made` and `failed` word the outcome. A feat is one roll, whose total counts its successes."""
        throws = [self.dice.thrown(dice, typed) for _ in range(self.feat.tries)]
        successes = sum(throw.total <= self.target if self.under else throw.total >= self.target for throw in throws)
        success = successes >= self.feat.needed
        rolled = Rolled(
            self.kind,
            self.label,
            str(self.dice),
            throws[0],
            self.subject,
            self.target,
            self.under,
            success,
            self.chance,
            self.working,
            made if success else failed,
        )
        if self.feat.tries == 1:
            return rolled
        return rolled._replace(
            label=f"{self.label}, {self.feat.name}",
            dice=f"successes on {self.dice} {'≤' if self.under else '≥'} {self.target}",
            throw=Throw(tuple(face for throw in throws for face in throw.faces), successes),
            target=self.feat.needed,
            under=False,
        )


def d20_check(kind: str, label: str, number: int, modifier: int = 0, *, subject: str = "", working: str = "") -> Check:
    return Check(kind, label, Expression((Pool(1, 20),), modifier), number, False, subject, working)


def d6_check(label: str, level: int, *, subject: str = "", working: str = "") -> Check:
    """At the highest level only two sixes fail."""
    if level >= MAX_SKILL:
        return Check("skill", label, _2D6, 11, True, subject, working)
    return Check("skill", label, _D6, max(0, level), True, subject, working)


def plain_save(name: str, number: int, modifier: int = 0) -> Check:
    """For someone without a sheet, such as a monster."""
    return d20_check("save", f"{name} save", number, modifier)


def skill_bonus(sheet: Sheet, key: str) -> tuple[int, str]:
    """A skill's level as a term of an attack or a save; nothing if no skill is named."""
    if not key:
        return 0, ""
    held = sheet.skill(key)
    return held.level, held.skill.name


def save_check(sheet: Sheet, save: str, modifier: int = 0, skill: str = "") -> Check:
    number = sheet.saves[save]
    terms = [term for term in ((modifier, "modifier"), skill_bonus(sheet, skill)) if term[0]]
    bonus = sum(amount for amount, _ in terms)
    return d20_check("save", f"{number.name} save", number.value, bonus, subject=save, working=_worked(number, terms))


def skill_check(
    sheet: Sheet,
    key: str,
    modifier: int = 0,
    *,
    feat: str = "ordinary",
    attribute: str = "",
    capped_by: str = "",
    stand_in: int = 0,
) -> Check:
    """On d6, `modifier` is in levels, and on d100 in points. On d20 it adds to the die, and `attribute` may replace
    the skill's own.

    `capped_by` names a skill that counts instead if it is lower. `stand_in` is the levels that a hobby loses
    for doing an adventuring skill's work.
    """
    own = counted = sheet.skill(key)
    label = own.skill.name
    if capped_by:
        cap = sheet.skill(capped_by)
        if cap.thirds + cap.bonus * THIRDS < own.thirds + own.bonus * THIRDS:
            counted, label = cap, f"{label}, held to {cap.skill.name}"
    if isinstance(own, Percentage):
        working = _worked(own.figure, [(modifier, "modifier")] if modifier else [])
        return Check("skill", label, _D100, own.level + modifier, True, key, working, FEATS[feat])
    if sheet.rulebook.d20_skills:
        number = sheet.d20_number(counted.skill.key, attribute or own.skill.attribute)
        return _on_d20(label, key, number, feat, (modifier, "modifier"), (-stand_in * THIRDS, "standing in"))
    return _on_d6(label, key, counted.figure, feat, (modifier, "modifier"), (-stand_in, "standing in"))


def book_check(sheet: Sheet, topic: str, modifier: int = 0, *, feat: str = "ordinary", attribute: str = "") -> Check:
    """A book skill rolls like a skill of its level, on Scholarship's attribute."""
    level = sheet.tally.get(Kind.BOOK, topic)
    if level < 1:
        raise RuleError(f"Nothing is remembered about “{topic[:60]}”. A day with the books brings it back.")
    if not sheet.rulebook.d20_skills:
        return _on_d6(topic, topic, figure(topic, None, (level, "from study")), feat, (modifier, "modifier"))
    attribute = attribute or sheet.rulebook.skills["scholarship"].attribute
    ability = (-sheet.modifier(attribute), sheet.rulebook.ruleset.attributes[attribute])
    number = figure(topic, UNTRAINED_ON_D20, ((1 - level) * THIRDS, "from study"), ability, least=2)
    return _on_d20(topic, topic, number, feat, (modifier, "modifier"))


def _on_d6(label: str, subject: str, level: Figure, feat: str, *terms: tuple[int, str]) -> Check:
    changed = level.value + sum(amount for amount, _ in terms)
    check = d6_check(label, changed, subject=subject, working=_worked(level, [term for term in terms if term[0]]))
    return check if feat == "ordinary" else check._replace(feat=FEATS[feat])


def _on_d20(label: str, subject: str, number: Figure, feat: str, *terms: tuple[int, str]) -> Check:
    if feat != "ordinary":
        raise RuleError("With d20 skills, difficulty is a modifier and not extra rolls.")
    working = _worked(number, [term for term in terms if term[0]])
    return d20_check("skill", label, number.value, sum(amount for amount, _ in terms), subject=subject, working=working)


def _worked(number: Figure, terms: list[tuple[int, str]]) -> str:
    own = number.working if number.terms else f"{number.name} {number.shown}"
    return own + "".join(f"; {amount:+} {label}" for amount, label in terms)


class Observer(NamedTuple):
    """Someone who may notice a sneak."""

    wits: Check  # the save, before distance and distraction
    vigilant: bool = False
    far: bool = False  # beyond three yards
    distraction: int = 0  # 0, or -2 to -4

    @property
    def save(self) -> Check:
        terms = (BEYOND_THREE_YARDS if self.far else 0, "distance"), (self.distraction, "distraction")
        notes = [self.wits.working, *(f"{amount:+} {label}" for amount, label in terms if amount)]
        dice = Expression(self.wits.dice.pools, self.wits.dice.bonus + sum(amount for amount, _ in terms))
        return self.wits._replace(dice=dice, working="; ".join(filter(None, notes)))

    def notices(self, *, sneaked: bool, saved: bool) -> bool:
        return (saved or not sneaked) if self.vigilant else (saved and not sneaked)


def chance_unnoticed(stealth: Check, *observers: Observer) -> float:
    """One Stealth roll serves against all observers, each of whom saves alone."""
    total = 0.0
    for sneaked, chance in ((True, stealth.chance), (False, 1 - stealth.chance)):
        for observer in observers:
            saves = observer.save.chance
            outcomes = (True, saves), (False, 1 - saves)
            chance *= sum(odds for saved, odds in outcomes if not observer.notices(sneaked=sneaked, saved=saved))
        total += chance
    return total


class Sneak(NamedTuple):
    stealth: Rolled
    saves: list[Rolled]  # in the observers' order
    noticed_by: list[bool]


def sneak_past(stealth: Check, observers: list[Observer], dice: Dice) -> Sneak:
    sneaking = stealth.roll(dice)
    saves, noticed_by = [], []
    for observer in observers:
        save = observer.save.roll(dice)
        noticed_by.append(observer.notices(sneaked=bool(sneaking.success), saved=bool(save.success)))
        verdict = "notices" if noticed_by[-1] else "notices nothing"
        joint = "and" if noticed_by[-1] == save.success else "but"
        manner = "vigilant" if observer.vigilant else "unwary"
        outcome = f"{'Made' if save.success else 'Failed'}, {joint} {verdict}"
        saves.append(save._replace(label=f"{save.label}, {manner}", outcome=outcome))
    return Sneak(sneaking, saves, noticed_by)
