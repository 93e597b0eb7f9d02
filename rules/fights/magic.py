"""Spells, items, turning undead, and whatever else the referee visits on several at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rules.basics.dice import Dice
from rules.basics.errors import Conflict, RuleError
from rules.basics.rolls import Rolled
from rules.book.behaviours import at_level
from rules.character.drawbacks import Drawback, missing_focus, roll_drawback
from rules.character.facts import Kind
from rules.character.gear import Gear, load_of
from rules.character.items import line_changes, name_in
from rules.character.magic_items import cast_from, spend_charge
from rules.character.sheet import Sheet
from rules.character.spells import Prepared, slot_holding, spend
from rules.fights.bout import Bout, Spent, die_of
from rules.fights.effects import Effect, afflict
from rules.fights.fight import TWO_DICE
from rules.fights.state import Combatant
from rules.monsters.experience import strength_of
from rules.monsters.listing import Monster
from rules.tables.draws import Deck, Struck, thrown_with

# Reasons on a sheet.
DRAWBACK, USED = "Drawback of casting in a fight", "Used in a fight"
TURNED = "turned"  # the key of the condition


def cast_prepared(
    sheet: Sheet, gear: Sequence[Gear], prepared: list[Prepared], wanted: Prepared, struck: Struck, dice: Dice
) -> tuple[list[Prepared], Drawback]:
    """Spends a slot, in a fight or on the sheet, and rolls what its tradition asks."""
    slot = slot_holding(sheet, prepared, wanted)
    left = spend(sheet, prepared, wanted, load_of(sheet, gear))
    if slot.spent or not wanted.spent:
        return left, Drawback()
    if reason := missing_focus(slot.path, gear):
        raise RuleError(reason)
    drawback = roll_drawback(sheet, slot.path, sheet.rulebook.spells[wanted.spell], dice)
    if drawback.table:
        deck = Deck(sheet.rulebook.random_tables, struck)
        drawback = drawback.with_draw(deck.draw(drawback.table, thrown_with(dice)))
    return left, drawback


@dataclass(frozen=True)
class Afflict:
    """A breath, a trap, or a creature's spell."""

    targets: Sequence[int]
    effect: Effect
    modifier: int = 0

    def play(self, bout: Bout) -> None:
        bout.require_open()
        save = self.effect.save and f"{bout.rulebook.ruleset.saves[self.effect.save]} save"
        bout.sum_up(save or "An effect")
        afflict(bout, self.effect, self.targets, "" if save else "In a fight", modifier=self.modifier)


@dataclass(frozen=True)
class Cast:
    caster: int
    spell: Prepared
    targets: Sequence[int] = ()
    effect: Effect = field(default_factory=Effect)
    typed: str = ""

    @property
    def involved(self) -> tuple[int, ...]:
        return self.caster, *self.targets

    @property
    def remembered_as(self) -> str:
        return f"spell:{self.spell.spell}"

    def play(self, bout: Bout) -> None:
        caster, wanted = bout.doer(self.caster), self.spell._replace(spent=True)
        figures, prepared = caster.as_adventurer("cast from prepared spells"), list(caster.prepared)
        name = bout.rulebook.spells[wanted.spell].name if wanted.spell in bout.rulebook.spells else ""
        if slot_holding(figures.sheet, prepared, wanted).spent:
            raise Conflict(f"{caster} has cast that {name} already.")
        left, drawback = cast_prepared(figures.sheet, figures.items, prepared, wanted, bout.state.struck, bout.dice)
        bout.combatants[self.caster] = replace(caster, prepared=tuple(left))
        bout.events.append(Spent(self.caster, wanted))
        bout.sum_up(f"{caster} casts {name}")
        _announce(bout, caster, f"casts {name}", self.targets)
        for rolled in drawback.rolls:
            bout.say(": ".join(filter(None, (rolled.label, rolled.outcome))), die=die_of(caster, rolled))
        afflict(bout, self.effect, self.targets, name if caster.seen else "In a fight", by=caster, typed=self.typed)
        # The spell may have struck its own caster, so what the drawback costs in hit points is taken afresh.
        lost = sum(change.amount for change in drawback.changes if change.kind is Kind.WOUNDS)
        others = [change for change in drawback.changes if change.kind is not Kind.WOUNDS]
        bout.record(self.caster, others, DRAWBACK)
        if lost:
            bout.wound(self.caster, lost, DRAWBACK)


@dataclass(frozen=True)
class UseItem:
    """It spends a spell that the item holds, or else a charge, or else one of the item unless that is `kept`."""

    user: int
    item: str  # the key of its line
    spell: str = ""
    targets: Sequence[int] = ()
    effect: Effect = field(default_factory=Effect)
    kept: bool = False
    typed: str = ""

    @property
    def involved(self) -> tuple[int, ...]:
        return self.user, *self.targets

    @property
    def remembered_as(self) -> str:
        return f"spell:{self.spell}" if self.spell else f"item:{name_in(self.item).casefold()}"

    def play(self, bout: Bout) -> None:
        user, name = bout.doer(self.user), name_in(self.item)
        sheet = user.as_adventurer("use an item").sheet
        if (held := sheet.tally.get(Kind.ITEM, self.item)) < 1:
            raise RuleError(f"There is nothing left of {name}.")
        if self.spell:
            changes = cast_from(sheet, self.item, self.spell)
        elif sheet.tally.get(Kind.CHARGES, self.item):
            changes = spend_charge(sheet, self.item)
        else:
            changes = [] if self.kept else line_changes(self.item, -1, 0, f"Used {name} ({held - 1:,} left)")
        bout.record(self.user, changes, USED)
        bout.sum_up(f"{user} uses {name}")
        _announce(bout, user, f"uses {name}", self.targets)
        afflict(bout, self.effect, self.targets, name if user.seen else "In a fight", by=user, typed=self.typed)


def turning_row(sheet: Sheet | None) -> list[str]:
    """Empty for someone who cannot turn undead."""
    levels = sheet.levels.items() if sheet else ()
    return next((at_level(path.of_class.turning, level).split() for path, level in levels if path.of_class.turning), [])


def turning_cell(row: Sequence[str], monster: Monster) -> str:
    hd = monster.hd_low
    column = 0 if hd <= 1 else 1 if hd == 2 and not strength_of(monster).specials else min(hd, 7)
    return row[column] if hd <= 9 else "-"


@dataclass(frozen=True)
class TurnUndead:
    """Against the target's band. Players cannot tell a failure from a target that is not undead at all."""

    cleric: int
    target: int
    typed: str = ""

    @property
    def involved(self) -> tuple[int, ...]:
        return self.cleric, self.target

    def play(self, bout: Bout) -> None:
        cleric, target = bout.doer(self.cleric), bout[self.target]
        if not (row := turning_row(cleric.sheet)):
            raise RuleError(f"{cleric} cannot turn undead.")
        band = bout.bands[target.band].place if target.band else None
        cell = turning_cell(row, band.figures) if band and band.undead else "-"
        throw = TWO_DICE.thrown(bout.dice, self.typed)
        works = cell in ("T", "D") or (cell.isdigit() and throw.total >= int(cell))
        bout.sum_up(f"{cleric} tries to turn {target.kind}")
        die = die_of(cleric, Rolled("skill", "Turning undead", str(TWO_DICE), throw, success=works))
        bout.say_of(cleric, "turns the undead" if works else "tries to turn undead, and nothing happens", die)
        if not (band and works):
            return
        heads = max(1, bout.amount(TWO_DICE, "Hit Dice turned") // max(1, band.figures.hd_low))
        open_to_it = (each for each in bout.state.members_of(target.band) if TURNED not in each.place.conditions)
        for each in [each for each in open_to_it if each.standing and each.hidden == target.hidden][:heads]:
            if cell == "D":
                bout.kill(each.number, "")
            elif TURNED in bout.rulebook.conditions:
                bout.impose(each.number, TURNED, 0)
            else:
                bout.say_of(bout.place(each.number, gone=True), "flees")


def _announce(bout: Bout, doer: Combatant, did: str, numbers: Sequence[int]) -> None:
    targets = [bout[number] for number in numbers]

    def sentence(named: Sequence[Combatant]) -> str:
        return f"{doer} {did}" + (f" on {', '.join(map(str, named))}" if named else "")

    # A line can follow only two characters into hiding, so it names creatures alone.
    in_view = [each for each in targets if each.seen and (each.band or len(targets) == 1)]
    only = numbers[0] if len(in_view) == len(targets) == 1 else 0
    bout.say(sentence(targets), f"{sentence(in_view)}." if doer.seen else "", doer=doer.number, target=only)
