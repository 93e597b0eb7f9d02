"""Everything that is derived about a character on one day. Figures are worked out when first asked for."""

from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from typing import Literal, NamedTuple

from rules.basics.figures import Figure, figure
from rules.book.rulebook import Path, Rulebook, Skill, Spell
from rules.character.facts import MAX_LEVEL, MAX_SKILL, MAX_THIRDS, THIRDS, Change, Kind, Tally

UNTRAINED_ON_D20 = 18

Condition = Literal["well", "wounded", "incapacitated", "critical", "dead"]
ON_THEIR_FEET = ("well", "wounded")


class Boost(NamedTuple):
    key: str
    attribute: str
    amount: int
    last_day: int | None


class SkillLevel(NamedTuple):
    skill: Skill
    stored_as: str  # the key that gains go to: another skill's where two are merged
    thirds: int  # as trained, counting a demihuman's floor
    bonus: int  # whole levels
    bonus_label: str

    @property
    def trained(self) -> int:
        return 1 + self.thirds // THIRDS

    @property
    def level(self) -> int:
        return max(0, min(MAX_SKILL, self.trained + self.bonus))

    @property
    def figure(self) -> Figure:
        terms = (self.trained - 1, "trained"), (self.bonus, self.bonus_label)
        return figure(self.skill.name, 1, *terms, least=0, most=MAX_SKILL)


class Sheet:
    def __init__(self, book: Rulebook, tally: Tally, day: int = 0) -> None:
        self.rulebook = book
        self.tally = tally
        self.day = day
        self._skills: dict[str, SkillLevel] = {}

    @property
    def book(self) -> Rulebook:
        """The released name of `rulebook`."""
        return self.rulebook

    def after(self, changes: Iterable[Change]) -> "Sheet":
        return Sheet(self.rulebook, self.tally.plus(changes), self.day)

    def on(self, day: int) -> "Sheet":
        return Sheet(self.rulebook, self.tally, day)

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
        return scores

    def score(self, attribute: str) -> int:
        return self._scores.get(attribute, 0)

    def modifier(self, attribute: str) -> int:
        return self.rulebook.modifier(self._scores.get(attribute, 0)) + (attribute in self._favoured)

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

    def xp_needed(self, level: int) -> int:
        return self.rulebook.xp_needed(next(iter(self.levels), None), level)

    @property
    def least_xp(self) -> int:
        """Where levels come from XP, nobody has less than the level they hold."""
        return self.xp_needed(self.level) if self.rulebook.options.advancement == "experience" else 0

    @cached_property
    def xp(self) -> int:
        return max(self.tally.get(Kind.XP), self.least_xp)

    @property
    def levels_due(self) -> int:
        """Levels that XP has paid for. Level 1 is the referee's to grant."""
        if self.rulebook.options.advancement != "experience" or not self.level:
            return 0
        ahead = range(self.level + 1, MAX_LEVEL + 1)
        return len(list(takewhile(lambda level: self.xp >= self.xp_needed(level), ahead)))

    @property
    def owed_hit_dice(self) -> int:
        return sum(count for count in self.tally.of(Kind.OWED_DIE).values() if count > 0)

    # Health and money

    @property
    def max_hit_points(self) -> int:
        return self.tally.get(Kind.HIT_POINTS)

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
    def purse(self) -> int:
        return self.tally.get(Kind.COIN)

    # Saves and combat

    @cached_property
    def saves(self) -> dict[str, Figure]:
        return {key: self.rulebook.ruleset.save(self, key) for key in self.rulebook.ruleset.saves}

    @cached_property
    def combat(self) -> dict[str, Figure]:
        return self.rulebook.ruleset.combat(self)

    def correction(self, key: str) -> tuple[int, str]:
        return self.tally.get(Kind.ADJUST, key), "by the referee"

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
        skill = self.rulebook.skills[key]
        thirds = min(MAX_THIRDS, max(self.tally.get(Kind.SKILL, key), self._skill_floors.get(key, 0)))
        if skill.modifier:
            label = self.rulebook.ruleset.attributes[skill.modifier]
            return SkillLevel(skill, key, thirds, self.modifier(skill.modifier), label)
        if key == "arcana" and self.rulebook.ruleset.skill_variants:
            return SkillLevel(skill, key, thirds, self.role_level("mage") // 2, "Mage")
        return SkillLevel(skill, key, thirds, 0, "")

    @cached_property
    def _skill_floors(self) -> dict[str, int]:
        return {
            row["skill"]: (int(row["level"]) - 1) * THIRDS
            for path, level in self.levels.items()
            for row in self.rulebook.rows_with("demihuman_skills", "class", path.class_key)
            if int(row["from_level"]) <= level
        }

    @cached_property
    def skills(self) -> list[SkillLevel]:
        """What the sheet lists: every skill on offer, and the hobbies and retired skills that were raised."""
        raised = self.tally.of(Kind.SKILL)
        listed = [skill for skill in self.rulebook.offered_skills if not skill.hobby or skill.key in raised]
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
        keys = {*self.tally.of(Kind.SKILL), *self._skill_floors, *self.rulebook.skills_with_a_bonus}
        listed = (
            self.skill(key) for key in keys if key in self.rulebook.skills and not self.rulebook.skills[key].retired
        )
        return [held for held in listed if held.level > 1 or (held.thirds and self.rulebook.d20_skills)]

    def shown_skill(self, key: str) -> str:
        """As the campaign writes it: `3`, or `11+` under the d20 option."""
        return f"{self.d20_number(key).value}+" if self.rulebook.d20_skills else str(self.skill(key).level)

    def d20_number(self, key: str, attribute: str = "") -> Figure:
        """What a d20 must reach under the d20 option, with the skill's own attribute or another."""
        held = self.skill(key)
        attribute = attribute or held.skill.attribute
        return figure(
            held.skill.name,
            UNTRAINED_ON_D20,
            (-held.thirds, "points"),
            (-min(held.bonus * THIRDS, MAX_THIRDS - held.thirds), held.bonus_label),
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
        return not spell.retired and any(path.knows_all_spells for path in self.paths_that_cast(spell))

    @cached_property
    def known_spells(self) -> list[Spell]:
        spells = self.rulebook.spells
        known = {key: spells[key] for key, count in self.tally.of(Kind.SPELL).items() if count > 0 and key in spells}
        for path, slots in self.spells_per_day.items():
            if path.knows_all_spells:
                listed = self.rulebook.spell_lists.get(path.spell_list, ())
                known |= {spell.key: spell for spell in listed if spell.level <= len(slots)}
        return sorted(known.values(), key=lambda spell: (spell.level, spell.name, spell.key))
