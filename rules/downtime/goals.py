"""What a character can train, at what odds, and what a success gives."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from rules.basics.dice import Dice, Expression, Pool, Throw
from rules.basics.errors import RuleError
from rules.basics.money import SILVER_STANDARD, Coinage
from rules.basics.odds import chance_at_most, percent
from rules.basics.rolls import Rolled
from rules.book.activities import Activity
from rules.book.entries import Skill, Spell
from rules.book.rulebook import Path, Rulebook
from rules.character.advancement import gain_level, raise_skill, why_no_level
from rules.character.facts import MAX_SKILL, MAX_THIRDS, THIRDS, Change, Kind
from rules.character.items import name_in
from rules.character.magic_items import form_of, spells_in
from rules.character.sheet import Sheet
from rules.downtime.outcomes import Conclusion, Outcome, Roller

Step = Literal["combat", "casting", "level", "new_class", "skill", "spell"]

TUTOR, TOME, LIBRARY, LABORATORY = "tutor", "tome", "library", "laboratory"
ACTIVITY = "activity"


class Goal(NamedTuple):
    """A class (or tradition), skill, spell or activity. What a class goal means depends on the level held."""

    kind: str
    key: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.key}"


class Aid(NamedTuple):
    name: str
    bonus: int
    fee: int = 0  # copper an attempt
    kind: str = ""  # tutor, tome, library or laboratory; empty for the referee's own bonus
    worth: int = 0  # copper, of a library or laboratory


class Quote(NamedTuple):
    """The next attempt at training."""

    goal: Goal
    name: str
    title: str  # what a success would give, such as "Stealth → 4"
    step: Step
    held: int  # the level that the ability stands at
    dice: int  # 0 if it needs no roll
    attribute: str  # its label
    score: int
    days: int
    aids: tuple[Aid, ...] = ()
    barred: str = ""  # why no bonus could open this goal
    base_fee: int = 0  # copper an attempt, before any aid's
    ease: int = 0  # the goal's own bonus or penalty
    needs: Literal["", "tutor", "source"] = ""
    money: Coinage = SILVER_STANDARD

    @property
    def target(self) -> int:
        return self.score + self.ease + (sum(aid.bonus for aid in self.aids) if self.aids else 0)

    @property
    def expression(self) -> Expression:
        return Expression((Pool(self.dice, 6),))

    def met_by(self, throw: Throw) -> bool:
        return not self.dice or throw.total <= self.target

    @property
    def is_new(self) -> bool:
        """It brings something that the character lacks, and so has no levels to climb."""
        return self.step in ("spell", "new_class")

    @property
    def closed(self) -> str:
        """Why it cannot be attempted; empty if it can."""
        if self.barred or self.lacking:
            return self.barred or self.lacking
        if self.dice and self.dice > self.target:
            return f"{self.dice}d6 cannot come to {self.target} or less, so the chance is 0."
        return ""

    @property
    def lacking(self) -> str:
        """The aid that the campaign demands for it, if that is missing."""
        if self.needs == "tutor" and not any(aid.kind == TUTOR for aid in self.aids):
            return "In this campaign, it needs a tutor."
        if self.needs == "source" and not any(aid.kind for aid in self.aids):
            return (
                "In this campaign, a spell needs a source: a scroll of it, or a tutor, tome or library that teaches it."
            )
        return ""

    @property
    def chance(self) -> float:
        if self.barred:
            return 0.0
        return chance_at_most(self.dice, self.target) if self.dice else 1.0

    @property
    def fee(self) -> int:
        return self.base_fee + (sum(aid.fee for aid in self.aids) if self.aids else 0)

    @property
    def roll(self) -> str:
        return f"{self.dice}d6 ≤ {self.target}" if self.dice else "No roll"

    @property
    def odds(self) -> str:
        """Such as `4d6 ≤ 15 · 66%`."""
        return f"{self.roll} · {percent(self.chance)}" if self.dice else self.roll

    @property
    def working(self) -> str:
        if not self.dice:
            return ""
        bonuses = (Aid(f"for {self.name}", self.ease), *self.aids)
        aids = "".join(f" {'-' if a.bonus < 0 else '+'} {abs(a.bonus)} {a.name}" for a in bonuses if a.bonus)
        return f"{self.attribute} {self.score}{aids}"

    @property
    def outcomes(self) -> list[Outcome]:
        gain = Outcome(self.title, self.chance, success=True)
        return [gain, Outcome("No gain", 1 - gain.chance, success=False, place=1)] if self.dice else [gain]

    @property
    def judged(self) -> bool:
        """Whether it can succeed and fail."""
        return bool(self.dice)

    @property
    def has_roll(self) -> bool:
        return bool(self.dice)

    @property
    def steady(self) -> bool:
        """A success climbs one level, and a failure changes nothing."""
        return True

    @property
    def assumed(self) -> list[str]:
        return []

    @property
    def charge(self) -> str:
        return "Training"

    @property
    def cost(self) -> str:
        return self.money.show(self.fee) if self.fee else ""

    @property
    def on_average(self) -> str:
        return ""

    @property
    def purse_needed(self) -> int:
        return self.fee

    @property
    def dearest(self) -> int:
        return self.fee

    def suppose(self, sheet: Sheet, outcome: Outcome, hit_dice: Dice | None = None) -> list[Change]:
        return succeed(sheet, self.goal, hit_dice) if outcome.success else []

    def play(self, sheet: Sheet, roller: Roller) -> Conclusion:
        throw = Throw((), 0)
        if self.dice:
            throw = roller.throw("training", str(self.goal), self.expression, self.title, self.target)
        gains = succeed(sheet, self.goal, roller.hit_dice) if self.met_by(throw) else []
        return Conclusion(self.met_by(throw), gains, [attempt_rolled(self, throw, gains)], "Training")


def parse_goal(book: Rulebook, text: str) -> Goal:
    kind, _, key = text.partition(":")
    if key not in _lists(book).get(kind, ()):
        raise RuleError(f"“{text[:60]}” is not a class, skill or spell of this campaign, nor an activity.")
    return Goal(kind, key)


def goal_name(book: Rulebook, goal: Goal) -> str:
    return _lists(book)[goal.kind][goal.key].name


def _lists(book: Rulebook) -> Mapping[str, Mapping[str, Path | Skill | Spell | Activity]]:
    return {"class": book.paths, "skill": book.skills, "spell": book.spells, ACTIVITY: book.activities}


def quote(sheet: Sheet, goal: Goal, aids: tuple[Aid, ...] = (), attribute: str = "") -> Quote:
    """`attribute` replaces a skill's own."""
    if goal.kind == "skill":
        plain = _quote_skill(sheet, goal, attribute)
    else:
        plain = _quote_class(sheet, goal) if goal.kind == "class" else _quote_spell(sheet, goal)
    return plain._replace(aids=aids) if aids else plain


def quotes(sheet: Sheet) -> Iterator[Quote]:
    """Every goal worth showing, open or closed. Spells are those within the character's reach."""
    book = sheet.rulebook
    for path in book.paths.values():
        if path in sheet.levels or not why_no_level(sheet, path):
            yield quote(sheet, Goal("class", path.key))
    for skill in book.offered_skills:
        yield quote(sheet, Goal("skill", skill.key))
    if book.options.learn_spells and sheet.spells_per_day:
        for spell in book.spells.values():
            if not spell.retired and sheet.paths_that_cast(spell) and not sheet.knows(spell):
                yield quote(sheet, Goal("spell", spell.key))


def may_train_skills(sheet: Sheet) -> bool:
    return sheet.rulebook.options.skills_open_to_all or sheet.role_level("specialist") > 0


def succeed(sheet: Sheet, goal: Goal, hit_dice: Dice | None) -> list[Change]:
    """What a successful attempt gives. Without dice, hit points are flat."""
    book = sheet.rulebook
    if goal.kind == "class":
        return gain_level(sheet, book.paths[goal.key], hit_dice, "training")
    if goal.kind == "spell":
        return [Change(Kind.SPELL, goal.key, 1, f"Learnt {book.spells[goal.key].name}")]
    changes = [raise_skill(sheet, goal.key, THIRDS)]
    specialist = next((path for path in sheet.levels if path.role == "specialist"), None)
    if specialist and not book.skills[goal.key].hobby:
        changes.append(Change(Kind.STEPS, "", 1))
        needed = book.numbers["steps_per_specialist_level"]
        if sheet.tally.get(Kind.STEPS) + 1 >= needed and not why_no_level(sheet, specialist):
            changes += [Change(Kind.STEPS, "", -needed), *gain_level(sheet, specialist, hit_dice, "steps")]
    return changes


def attempt_rolled(attempt: Quote, throw: Throw, gains: Sequence[Change]) -> Rolled:
    """An attempt as the training log keeps it. One that needs no roll is kept too, without dice."""
    success = attempt.met_by(throw)
    if success:
        notes = (f"{gain.amount:+} hp" if gain.kind is Kind.HIT_POINTS else gain.note for gain in gains)
        outcome = ", ".join(filter(None, notes))
    elif attempt.is_new:
        outcome = f"{attempt.name} not learnt"
    else:
        outcome = f"{attempt.name} stays {max(0, attempt.held)}"
    if not attempt.dice:
        return Rolled("training", attempt.title, "", throw, str(attempt.goal), success=True, outcome=outcome)
    return Rolled(
        "training",
        attempt.title,
        f"{attempt.dice}d6",
        throw,
        subject=str(attempt.goal),
        target=attempt.target,
        under=True,
        success=success,
        chance=attempt.chance,
        working=attempt.working,
        outcome=outcome,
    )


def _quote_skill(sheet: Sheet, goal: Goal, attribute: str) -> Quote:
    options, held = sheet.rulebook.options, sheet.skill(goal.key)
    name = held.skill.name
    barred = ""
    if options.advancement != "training":
        barred = "In this campaign, skills come with levels."
    elif held.skill.retired:
        barred = f"{name} is no longer in use."
    elif held.skill.scale == "percent":
        barred = "A percentage comes with levels, and is not trained."
    elif not may_train_skills(sheet):
        barred = "Training a skill needs a Specialist level."
    elif held.level >= MAX_SKILL or held.thirds >= MAX_THIRDS:
        barred = f"{name} can go no higher."
    label, score = _score(sheet, attribute or held.skill.attribute)
    shown = held.trained + held.bonus
    title = f"{name} → {max(0, shown + 1)}"
    return Quote(
        *(goal, name, title, "skill", shown, held.trained + 1, label, score),
        days=held.skill.days or options.skill_days,
        barred=barred,
        base_fee=options.skill_fee,
        ease=held.skill.bonus,
        needs="tutor" if held.skill.needs_tutor else "",
        money=sheet.rulebook.money,
    )


def _quote_class(sheet: Sheet, goal: Goal) -> Quote:
    book, options = sheet.rulebook, sheet.rulebook.options
    path = book.paths[goal.key]
    held = sheet.levels.get(path, 0)
    barred = why_no_level(sheet, path)
    attribute, dice = path.attribute, sheet.class_level(path) + 1
    step, title = _class_step(sheet, path), f"{path.name} → {held + 1}"
    if step == "new_class":
        dice, title = 1, f"New class: {path.name}"
    elif step == "combat":
        attack = sheet.combat["attack"].value
        title = f"Attack {attack:+} → {attack + 1:+}"
        if held >= path.combat_limit:
            barred = barred or f"Combat training ends at {path.name} {path.combat_limit}."
    elif step == "casting":
        title = f"Casting → {path.name + ' ' if len(sheet.spells_per_day) > 1 else ''}{held + 1}"
        attribute, dice = path.casting_attribute, max(1, len(book.slots(path, held + 1)))
        if held >= book.chart_end(path):
            barred = barred or "The spell chart goes no further."
    elif step == "level" and options.advancement == "training" and path.role == "specialist":
        barred = f"A {path.name} level comes with every {book.numbers['steps_per_specialist_level']} skill steps."
    days, fee = getattr(options, f"{step}_days"), getattr(options, f"{step}_fee")
    if options.advancement == "experience":
        barred = "In this campaign, levels come from XP."
    elif options.by_experience:
        barred = barred or _xp_lacking(sheet)
        days, fee = options.xp_level_days * (sheet.level + 1), options.xp_level_fee * (sheet.level + 1)
        dice = dice if options.xp_level_roll else 0
    label, score = _score(sheet, attribute)
    return Quote(goal, path.name, title, step, held, dice, label, score, days, (), barred, fee, money=book.money)


def _xp_lacking(sheet: Sheet) -> str:
    if not sheet.level:
        return "Level 1 is the referee's to grant."
    if sheet.next_level_xp is None:
        return f"The table of XP ends at level {sheet.top_level}."
    if not sheet.levels_paid_for:
        return f"Level {sheet.level + 1} needs {sheet.next_level_xp:,} XP, and there are {sheet.xp:,}."
    return ""


def _class_step(sheet: Sheet, path: Path) -> Step:
    if path not in sheet.levels:
        return "new_class"
    if sheet.rulebook.options.advancement == "training":
        if path.role == "warrior":
            return "combat"
        if path.chart:
            return "casting"
    return "level"


def _quote_spell(sheet: Sheet, goal: Goal) -> Quote:
    book, spell = sheet.rulebook, sheet.rulebook.spells[goal.key]
    attributes = [path.casting_attribute for path in sheet.paths_that_cast(spell)]
    known = sheet.knows(spell)
    barred = ""
    if not book.options.learn_spells:
        barred = "In this campaign, spells are not learnt by training."
    elif known:
        barred = f"{spell.name} is already known."
    elif spell.retired:
        barred = f"{spell.name} is no longer in use."
    elif not attributes:
        barred = f"{spell.name} needs a caster of its list who has level {spell.level} spells."
    label, score = _score(sheet, max(attributes, key=sheet.score)) if attributes else ("", 0)
    return Quote(
        *(goal, spell.name, f"Learn {spell.name}", "spell", int(known), spell.level, label, score),
        days=book.options.spell_days,
        barred=barred,
        base_fee=book.options.spell_fee,
        needs="source" if book.options.spell_needs_source and not _holds_a_scroll_of(sheet, spell) else "",
        money=book.money,
    )


def _holds_a_scroll_of(sheet: Sheet, spell: Spell) -> bool:
    names = (name_in(key) for key, quantity in sheet.tally.of(Kind.ITEM).items() if quantity > 0)
    scrolls = (spells_in(sheet.rulebook, name) for name in names if form_of(name) == "scroll")
    return any(each.name == spell.name for scroll in scrolls for each in scroll)


def _score(sheet: Sheet, attribute: str) -> tuple[str, int]:
    return sheet.rulebook.ruleset.attributes[attribute], sheet.score(attribute)
