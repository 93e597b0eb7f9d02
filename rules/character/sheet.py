"""Everything that is derived about a character on one day. Figures are worked out when first asked for."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Literal, NamedTuple

from rules.basics.figures import Figure, Term, figure
from rules.book.behaviours import at_level
from rules.book.entries import ClassAbility, Perk, Spell
from rules.book.rulebook import Path, Rulebook
from rules.character.facts import MAX_LEVEL, MAX_THIRDS, THIRDS, Change, Kind, Tally
from rules.character.skill_levels import Percentage, SkillLevel

UNTRAINED_ON_D20 = 18

Condition = Literal["well", "wounded", "incapacitated", "critical", "dead"]
ON_THEIR_FEET = ("well", "wounded")

# Most changes leave a character's build alone, and the figures that follow from nothing else are handed on.
_BUILD = (Kind.LEVEL, Kind.UNSAVED, Kind.SCORE, Kind.BOOST, Kind.SAVE, Kind.PERK, Kind.MODIFIER, Kind.ADJUST)
_OF_THE_BUILD = (
    "levels", "level", "class_line", "_role_levels", "_only_class", "_favoured", "abilities", "_terms", "boosts",
    "_scores", "saves", "combat", "_class_skills", "spells_per_day",
)  # fmt: skip


class Giver(NamedTuple):
    """Modifiers that hold for the moment, such as a stance's."""

    name: str
    modifiers: Mapping[str, int]


class Boost(NamedTuple):
    key: str
    attribute: str
    amount: int
    last_day: int | None


class Sheet:
    def __init__(self, book: Rulebook, tally: Tally, day: int = 0, passing: Sequence[Giver] = ()) -> None:
        self.rulebook = book
        self.tally = tally
        self.day = day
        self.passing = passing
        self._skills: dict[str, SkillLevel] = {}

    @property
    def book(self) -> Rulebook:
        """The released name of `rulebook`."""
        return self.rulebook

    def after(self, changes: Iterable[Change]) -> "Sheet":
        return self.followed_by(self.tally.plus(changes), self.day)

    def on(self, day: int) -> "Sheet":
        return self.followed_by(self.tally, day)

    def followed_by(self, tally: Tally, day: int) -> "Sheet":
        sheet, old, new = Sheet(self.rulebook, tally, day), self.tally.totals, tally.totals
        may_lapse = day != self.day and Kind.BOOST in new
        if not self.passing and not may_lapse and [*map(old.get, _BUILD)] == [*map(new.get, _BUILD)]:
            known = vars(self)
            vars(sheet).update({name: known[name] for name in _OF_THE_BUILD if name in known})
            if old.get(Kind.SKILL) == new.get(Kind.SKILL):
                sheet._skills = self._skills
        return sheet

    # Modifiers

    @cached_property
    def abilities(self) -> list[ClassAbility]:
        classes = {path.class_key: path for path in self.levels if path.of_class.abilities}
        return [
            each
            for path in classes.values()
            for each in path.of_class.abilities
            if each.level <= self.class_level(path)
        ]

    @property
    def perks(self) -> dict[str, Perk]:
        """Those from the ruleset's list, by the slots that are still held."""
        taken = (key.rpartition(":") for key, count in self.tally.of(Kind.PERK).items() if count > 0)
        listed = self.rulebook.perks
        return {slot: listed[key] for slot, _, key in taken if key in listed and slot in self.perk_slots}

    @cached_property
    def _terms(self) -> dict[str, list[Term]]:
        terms: dict[str, list[Term]] = {}
        givers: list[ClassAbility | Perk | Giver] = [*self.abilities, *self.perks.values(), *self.passing]
        for giver in givers:
            for key, amount in giver.modifiers.items():
                terms.setdefault(key, []).append((amount, giver.name))
        for place, amount in sorted(self.tally.of(Kind.MODIFIER).items()):
            key, _, item = place.partition(":")
            terms.setdefault(key, []).append((amount, item))
        for key in self.tally.of(Kind.ADJUST):
            terms.setdefault(key, []).append(self.correction(key))
        return terms

    def terms(self, key: str) -> list[Term]:
        """Every modifier on a figure, the referee's correction among them."""
        return self._terms.get(key, [])

    def total(self, key: str) -> int:
        return sum(amount for amount, _ in self._terms[key]) if key in self._terms else 0

    def correction(self, key: str) -> Term:
        return self.tally.get(Kind.ADJUST, key), "by the referee"

    # Attributes

    @cached_property
    def boosts(self) -> list[Boost]:
        """The temporary changes that still hold."""
        boosts = []
        for key, amount in self.tally.of(Kind.BOOST).items():
            attribute, _, last_day = key.partition(":")
            if not last_day or int(last_day) >= self.day:
                boosts.append(Boost(key, attribute, amount, int(last_day) if last_day else None))
        return boosts

    @cached_property
    def _scores(self) -> dict[str, int]:
        scores = dict(self.tally.of(Kind.SCORE))
        for boost in self.boosts:
            scores[boost.attribute] = scores.get(boost.attribute, 0) + boost.amount
        for key in self._terms:
            if key in self.rulebook.ruleset.attributes:
                scores[key] = scores.get(key, 0) + self.total(key)
        return scores

    def score(self, attribute: str) -> int:
        return self._scores.get(attribute, 0)

    def modifier(self, attribute: str) -> int:
        return self.rulebook.modifier(self._scores.get(attribute, 0)) + (attribute in self._favoured)

    def attribute_term(self, attribute: str) -> Term:
        """Its modifier with its label; nothing if no attribute is named."""
        return (self.modifier(attribute), self.rulebook.ruleset.attributes[attribute]) if attribute else (0, "")

    @property
    def unmet_demands(self) -> list[str]:
        """The referee may let them be."""
        labels = self.rulebook.ruleset.attributes
        return [
            f"The {path.class_name} class needs {labels[key]} {least} or more."
            for path in self.levels
            for key, least in path.of_class.least_scores.items()
            if self.tally.get(Kind.SCORE, key) < least
        ]

    @cached_property
    def _favoured(self) -> set[str]:
        return {path.favoured_attribute for path in self.levels}

    # Levels

    @cached_property
    def levels(self) -> dict[Path, int]:
        held = self.tally.of(Kind.LEVEL)
        return {path: held[key] for key, path in self.rulebook.paths.items() if held.get(key, 0) > 0}

    @cached_property
    def level(self) -> int:
        return sum(self.levels.values())

    def role_level(self, role: str) -> int:
        return self._role_levels.get(role, 0)

    @cached_property
    def _role_levels(self) -> dict[str, int]:
        levels: dict[str, int] = {}
        for path, level in self.levels.items():
            levels[path.role] = levels.get(path.role, 0) + level
        return levels

    def class_level(self, path: Path) -> int:
        """Levels in the path's class, over all of its traditions."""
        return sum(level for held, level in self.levels.items() if held.class_key == path.class_key)

    def save_level(self, path: Path) -> int:
        return max(0, self.levels[path] - self.tally.get(Kind.UNSAVED, path.key))

    @cached_property
    def class_line(self) -> str:
        return " / ".join(f"{path.name} {level}" for path, level in self.levels.items()) or "Level 0"

    @property
    def perk_slots(self) -> list[str]:
        """Labels such as `Warrior 3`, one for each perk earned."""
        every = self.rulebook.numbers["levels_per_perk"]
        classes = {path.class_name: self.class_level(path) for path in self.levels} if every else {}
        return [f"{name} {at}" for name, level in classes.items() for at in range(every, level + 1, every)]

    @cached_property
    def _only_class(self) -> Path | None:
        return next(iter(self.levels)) if len({path.class_key for path in self.levels}) == 1 else None

    def xp_needed(self, level: int) -> int:
        return self.rulebook.xp_needed(self._only_class, level)

    @property
    def top_level(self) -> int:
        """The last level of the character's XP table."""
        return self._only_class.top_level if self._only_class else len(self.rulebook.ruleset.xp) or MAX_LEVEL

    @property
    def next_level_xp(self) -> int | None:
        return self.xp_needed(self.level + 1) if 0 < self.level < self.top_level else None

    @property
    def xp_bonus_percent(self) -> int:
        """For prime requisites, by the lasting scores."""
        for row in self._only_class.of_class.xp_bonus if self._only_class else ():
            if all(self.tally.get(Kind.SCORE, key) >= least for key, least in row.least.items()):
                return row.percent
        return 0

    @property
    def least_xp(self) -> int:
        """Where levels need XP, nobody has less than the level they hold."""
        return self.xp_needed(self.level) if self.rulebook.options.by_experience else 0

    @cached_property
    def xp(self) -> int:
        return max(self.tally.get(Kind.XP), self.least_xp)

    @property
    def levels_paid_for(self) -> int:
        """Levels for which the XP is there. Level 1 is the referee's to grant."""
        if not self.rulebook.options.by_experience or not self.level:
            return 0
        ahead = range(self.level + 1, self.top_level + 1)
        return len(list(takewhile(lambda level: self.xp >= self.xp_needed(level), ahead)))

    @property
    def levels_due(self) -> int:
        """Those that can be taken at once, with no training."""
        return self.levels_paid_for if self.rulebook.options.advancement == "experience" else 0

    @property
    def owed_hit_dice(self) -> int:
        return sum(count for count in self.tally.of(Kind.OWED_DIE).values() if count > 0)

    # Health and money

    @property
    def max_hit_points(self) -> int:
        rolled, added = self.tally.get(Kind.HIT_POINTS), self.total("hit_points")
        return max(1, rolled + added) if added else rolled

    @property
    def wounds(self) -> int:
        return max(0, self.tally.get(Kind.WOUNDS))

    @property
    def hit_points(self) -> int:
        return self.max_hit_points - self.wounds

    @property
    def condition(self) -> Condition:
        hit_points = self.hit_points
        if self.tally.get(Kind.DEATH) > 0 or hit_points <= self.rulebook.numbers["dead_at"]:
            return "dead"
        if hit_points <= self.rulebook.numbers["critical_at"]:
            return "critical"
        if hit_points <= 0:
            return "incapacitated"
        return "wounded" if self.wounds else "well"

    @property
    def stabilised(self) -> bool:
        return self.condition == "critical" and self.tally.get(Kind.STABILISED) > 0

    @property
    def purse(self) -> int:
        return self.tally.get(Kind.COIN)

    # Saves and combat

    @cached_property
    def saves(self) -> dict[str, Figure]:
        ruleset, saves = self.rulebook.ruleset, {}
        levels = [(path.of_class, self.save_level(path)) for path in self.levels]
        for key, name in ruleset.saves.items():
            base, by_level = self.rulebook.save_rule.parts(key, levels)
            modifier, label = self.attribute_term(ruleset.save_attributes.get(key, ""))
            helps = (self.tally.get(Kind.SAVE, key), "bonus"), *self.terms("saves"), *self.terms(key)
            saves[key] = figure(name, base, (-modifier, label), *by_level, *((-n, why) for n, why in helps), least=2)
        return saves

    @cached_property
    def combat(self) -> dict[str, Figure]:
        """Always has `attack`."""
        book, figures = self.rulebook, dict[str, Figure]()
        classes = {path.class_name: (path.of_class.attack, self.class_level(path)) for path in self.levels}
        by_class = [
            (at_level(attack, level), book.class_rule.label(name, level))
            for name, (attack, level) in classes.items()
            if attack
        ]
        for each in book.ruleset.figures:
            earlier = figures.get(each.builds_on)
            terms = [(earlier.value, earlier.name)] if earlier else []
            terms.append(self.attribute_term(each.attribute))
            if each.class_attack:
                terms += by_class if classes else [(book.ruleset.level_0.attack, "at level 0")]
            terms.append((each.with_a_level if classes else 0, "for having a level"))
            figures[each.key] = figure(each.name, None, *terms, *self.terms(each.key), signed=True)
        return figures | book.armour_rule.own_figures(self.terms("hit_class"))

    # Skills

    def skill(self, key: str) -> SkillLevel:
        if held := self._skills.get(key):
            return held
        held = self._skill(key)
        if key == "arcana" and self.rulebook.merges_naturalism:
            other = self._skill("naturalism")
            if other.thirds > held.thirds + held.bonus * THIRDS:
                held = other._replace(skill=held.skill)
        self._skills[key] = held
        return held

    def _skill(self, key: str) -> SkillLevel:
        skill, modifiers = self.rulebook.skills[key], tuple(self.terms(key))
        floor, source = max((skill.base, "for anyone"), self._class_skills.get(key, (0, "")), key=lambda each: each[0])
        if skill.scale == "percent":
            return Percentage(skill, key, 0, floor + self.total(key), source, modifiers)
        bonus, label = self.attribute_term(skill.modifier)
        if skill.grows_with and not skill.modifier:
            bonus, label = self.role_level(skill.grows_with) // 2, skill.grows_with.title()
        thirds, stored = (floor - 1) * THIRDS, self.tally.get(Kind.SKILL, key)
        if stored and stored > thirds:
            thirds, source = stored, "trained"
        return SkillLevel(skill, key, min(MAX_THIRDS, thirds), bonus + self.total(key), label, modifiers, source)

    @cached_property
    def _class_skills(self) -> dict[str, Term]:
        given: dict[str, Term] = {}
        for path, level in self.levels.items():
            for key, column in path.of_class.skills.items():
                given[key] = max(given.get(key, (0, "")), (at_level(column, level), f"for {path.name} {level}"))
        return given

    @cached_property
    def skills(self) -> list[SkillLevel]:
        """What the sheet lists: the skills that everyone has, and any other that the character does."""
        raised = self.tally.of(Kind.SKILL)
        listed = [
            skill
            for skill in self.rulebook.offered_skills
            if skill.key in raised
            or skill.key in self._terms
            or (not skill.hobby and self.skill(skill.key).level >= 1 - skill.base)
        ]
        listed += [
            skill
            for key in raised
            if (skill := self.rulebook.skills.get(key))
            and skill.retired
            and (key != "naturalism" or self.rulebook.options.naturalism == "own")
        ]
        return [self.skill(skill.key) for skill in listed]

    @property
    def notable_skills(self) -> list[SkillLevel]:
        """Those that are better than untrained, found without working out all the others."""
        book = self.rulebook
        keys = {*self.tally.of(Kind.SKILL), *self._class_skills, *self._terms, *book.skills_with_a_bonus}
        listed = (self.skill(key) for key in keys if key in book.skills and not book.skills[key].retired)
        return [held for held in listed if held.level > held.skill.base or (held.thirds > 0 and book.d20_skills)]

    def on_d20(self, key: str) -> bool:
        return self.rulebook.d20_skills and self.rulebook.skills[key].scale == "in_6"

    def shown_skill(self, key: str) -> str:
        """As the campaign writes it: `3`, `30%`, or `11+` under the d20 option."""
        return f"{self.d20_number(key).value}+" if self.on_d20(key) else self.skill(key).shown

    def d20_number(self, key: str, attribute: str = "") -> Figure:
        """What a d20 must reach under the d20 option, with the skill's own attribute or another."""
        held = self.skill(key)
        attribute = attribute or held.skill.attribute
        terms, room = [(-held.thirds, "points")], MAX_THIRDS - held.thirds
        for levels, label in held.bonus_terms:
            terms.append((-min(levels * THIRDS, room), label))
            room += terms[-1][0]
        return figure(
            held.skill.name,
            UNTRAINED_ON_D20,
            *terms,
            (-self.modifier(attribute), self.rulebook.ruleset.attributes[attribute]),
            least=2,
        )

    @cached_property
    def unspent(self) -> dict[str, int]:
        """Thirds left to spend, by the Specialist level that brought them, lowest first."""
        left = dict(sorted(self.tally.of(Kind.POINTS).items(), key=lambda grant: int(grant[0])))
        for key, thirds in self.tally.of(Kind.SPENT).items():
            grant = key.partition(":")[0]
            left[grant] = left.get(grant, 0) - thirds
        return {grant: thirds for grant, thirds in left.items() if thirds > 0}

    @property
    def point_size(self) -> int:
        """Thirds in one skill point."""
        return 1 if self.rulebook.d20_skills else THIRDS

    @property
    def unspent_points(self) -> int:
        return sum(thirds // self.point_size for thirds in self.unspent.values())

    # Spells

    @cached_property
    def spells_per_day(self) -> dict[Path, tuple[int, ...]]:
        return {path: self.rulebook.slots(path, level) for path, level in self.levels.items() if path.chart}

    def paths_that_cast(self, spell: Spell) -> list[Path]:
        return [
            path
            for path, slots in self.spells_per_day.items()
            if path.spell_list == spell.spell_list and spell.level <= len(slots)
        ]

    def knows(self, spell: Spell) -> bool:
        if self.tally.get(Kind.SPELL, spell.key) > 0:
            return True
        listed = not (spell.retired or spell.invented)
        return listed and any(path.knows_all_spells for path in self.paths_that_cast(spell))

    @cached_property
    def known_spells(self) -> list[Spell]:
        spells = self.rulebook.spells
        known = {key: spells[key] for key, count in self.tally.of(Kind.SPELL).items() if count > 0 and key in spells}
        for path, slots in self.spells_per_day.items():
            if path.knows_all_spells:
                listed = self.rulebook.spell_lists.get(path.spell_list, ())
                known |= {spell.key: spell for spell in listed if spell.level <= len(slots)}
        return sorted(known.values(), key=lambda spell: (spell.level, spell.name, spell.key))
