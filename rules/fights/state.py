"""A fight at one moment. `Clock`, `BandPlace` and `Place` are all that an action changes, besides the sheets."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from rules.basics.combat import Defence
from rules.basics.errors import RuleError
from rules.book.fighting import Condition, Stance
from rules.book.rulebook import Rulebook
from rules.character.sheet import ON_THEIR_FEET, Giver, Sheet
from rules.character.spells import Prepared
from rules.fights.fight import FEARLESS, morale_checks_due, place_in_order
from rules.fights.fighters import Adventurer, Fighter
from rules.monsters.in_play import creature_condition, has_figure
from rules.monsters.listing import Monster
from rules.tables.draws import NONE_STRUCK, Struck

PREPARED, RUNNING, OVER = "prepared", "running", "over"
UNSEEN = "something unseen"
MAX_COMBATANTS = 300
MAX_BANDS = 30
MAX_ROUNDS = 999  # that a condition lasts


@dataclass(frozen=True)
class Clock:
    stage: str = PREPARED
    day: int = 0  # when it started
    round: int = 0
    acting: int = 0
    shown_acting: int = 0  # for players, who never see a hidden combatant's turn
    awarded: bool = False  # its XP has been given, so no expedition counts it


@dataclass(frozen=True)
class BandPlace:
    name: str
    figures: Monster
    rolled_hit_points: bool = False
    allied: bool = False
    commander: int = 0
    in_contact: bool = True
    cohesive: bool = True
    broken: bool = False
    morale_checks: int = 0  # of those that have fallen due, how many are answered
    undead: bool = False
    reaction: str = ""

    @property
    def may_break(self) -> bool:
        return not self.broken and self.figures.morale is not None and self.figures.morale < FEARLESS


@dataclass(frozen=True)
class Band:
    number: int
    source: Monster  # the listing, which may be generic
    place: BandPlace

    def __str__(self) -> str:
        return self.place.name


@dataclass(frozen=True)
class Place:
    allied: bool = False
    mark: str = ""  # what tells it from others of its name: a number once players have met it, and a letter until then
    met: bool = False
    hidden: bool = False
    gone: bool = False
    hit_points: int = 0  # a creature's. A character's are on the sheet
    max_hit_points: int = 0
    die: int = 0
    initiative: int = 0
    held_by: int = 0
    shift: int = 0  # what the referee has added to its initiative
    acted_in: int = 0  # the latest round in which its turn has come
    owed: bool = False  # its turn was passed over, so that players would not notice it
    surprised: bool = False
    stance: str = ""
    aimed: int = 0  # to hit with a missile in this turn
    conditions: dict[str, int] = field(default_factory=dict)  # rounds left by key; 0 until it is lifted


@dataclass(frozen=True)
class Combatant:
    number: int
    kind: str  # its name without the mark
    plain: Fighter  # before any stance or condition
    rulebook: Rulebook
    place: Place = field(default_factory=Place)
    band: int = 0
    character: int = 0  # whatever the caller knows the character by
    unseen: bool = False  # players know nothing of the character at all
    npc: bool = False
    prepared: tuple[Prepared, ...] = ()

    def __str__(self) -> str:
        return f"{self.kind} {self.place.mark}".rstrip()

    def placed(self, **changes: object) -> "Combatant":
        return replace(self, place=replace(self.place, **changes))  # type: ignore[arg-type]

    @property
    def sheet(self) -> Sheet | None:
        return self.plain.sheet if isinstance(self.plain, Adventurer) else None

    @cached_property
    def fighter(self) -> Fighter:
        givers = [Giver(each.name, each.modifiers) for each, _ in self.conditions]
        if stance := self.stance:
            givers.append(Giver(stance.name, stance.modifiers))
            if self.soldier:
                givers.append(Giver(f"{stance.name}, as a soldier", stance.soldiers_add))
        return self.plain.under(givers) if givers else self.plain

    def as_adventurer(self, deed: str) -> Adventurer:
        if not isinstance(self.fighter, Adventurer):
            raise RuleError(f"Only a character can {deed}.")
        return self.fighter

    @property
    def conditions(self) -> list[tuple[Condition, int]]:
        """With the rounds left. One that house rules have since dropped counts for nothing."""
        known = self.rulebook.conditions
        return [(known[key], rounds) for key, rounds in sorted(self.place.conditions.items()) if key in known]

    @property
    def stance(self) -> Stance | None:
        return self.rulebook.stances.get(self.place.stance)

    @property
    def soldier(self) -> bool:
        return self.sheet is not None and any(path.of_class.soldier for path in self.sheet.levels)

    @property
    def stances(self) -> list[Stance]:
        offered = (each for each in self.rulebook.ruleset.stances if not each.retired)
        return [each for each in offered if self.soldier or not each.soldiers_only]

    @property
    def hit_points(self) -> int:
        return self.sheet.hit_points if self.sheet else self.place.hit_points

    @property
    def max_hit_points(self) -> int:
        return self.sheet.max_hit_points if self.sheet else self.place.max_hit_points

    @cached_property
    def condition(self) -> str:
        if self.sheet:
            return self.sheet.condition
        return creature_condition(self.hit_points, self.max_hit_points, self.rulebook)

    @property
    def fallen(self) -> bool:
        return self.condition not in ON_THEIR_FEET

    @property
    def standing(self) -> bool:
        return not self.place.gone and not self.fallen

    @property
    def hindrance(self) -> str:
        """Why it cannot act, such as `asleep`; empty if it can."""
        if not self.standing:
            return "gone" if self.place.gone else self.condition
        if self.place.surprised:
            return "surprised"
        return next((each.name.lower() for each, _ in self.conditions if each.loses_turns), "")

    @property
    def present(self) -> bool:
        """Whoever left before players met them was never there."""
        return self.place.met or not self.place.gone

    @property
    def hidden(self) -> bool:
        return self.place.hidden or self.unseen

    @property
    def seen(self) -> bool:
        """Whether players have it in their view."""
        return self.place.met and not self.hidden

    @property
    def public_name(self) -> str:
        return str(self) if self.seen else UNSEEN

    @property
    def rank(self) -> tuple[int, bool, int]:
        return place_in_order(self.place.initiative, self.place.allied, self.number)

    @cached_property
    def defence(self) -> Defence:
        return self.fighter.defence(surprised=self.place.surprised)


@dataclass(frozen=True)
class State:
    rulebook: Rulebook
    clock: Clock = Clock()
    combatants: Mapping[int, Combatant] = field(default_factory=dict)
    bands: Mapping[int, Band] = field(default_factory=dict)
    initiative_die: bool = False
    struck: Struck = NONE_STRUCK  # for a casting whose drawback draws on a table

    @property
    def running(self) -> bool:
        return self.clock.stage == RUNNING

    @property
    def by_side(self) -> bool:
        """In a game without a figure for Initiative, each side rolls a die every round."""
        return not has_figure(self.rulebook, "initiative")

    @property
    def has_command(self) -> bool:
        return "command" in self.rulebook.skills and not self.by_side

    @property
    def in_order(self) -> list[Combatant]:
        return sorted((each for each in self.combatants.values() if each.present), key=lambda each: each.rank)

    @property
    def contested(self) -> bool:
        return len({each.place.allied for each in self.combatants.values() if each.standing}) == 2

    @property
    def acting(self) -> Combatant | None:
        return self.combatants.get(self.clock.acting) if self.running else None

    def combatant(self, number: int) -> Combatant:
        if number not in self.combatants:
            raise RuleError("That combatant is no longer in this encounter.")
        return self.combatants[number]

    def band(self, number: int) -> Band:
        if number not in self.bands:
            raise RuleError("Those creatures are no longer in this encounter.")
        return self.bands[number]

    def members_of(self, band: int) -> list[Combatant]:
        return [each for each in self.combatants.values() if each.band == band and each.present]

    def targets_of(self, doer: Combatant) -> list[Combatant]:
        """The other side, with those still standing first."""
        others = (each for each in self.in_order if each.place.allied != doer.place.allied and not each.place.gone)
        return sorted((each for each in others if each.standing or each.character), key=lambda each: each.fallen)

    def troops_under(self, commander: int) -> int:
        led = {number for number, band in self.bands.items() if band.place.commander == commander}
        return sum(each.standing for each in self.combatants.values() if each.band in led)

    def morale_checks_due(self, band: int) -> int:
        members = self.members_of(band)
        if not members:
            return 0
        losses = sum(each.fallen for each in members)
        return morale_checks_due(len(members), losses, members[0].hit_points, members[0].max_hit_points)

    def morale_is_due(self, band: int) -> bool:
        place = self.bands[band].place
        if not self.running or not place.may_break:
            return False
        return place.morale_checks < self.morale_checks_due(band) and any(m.standing for m in self.members_of(band))
