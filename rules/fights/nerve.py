"""How a band takes to the party, and whether it holds."""

from dataclasses import dataclass

from rules.basics.dice import Expression
from rules.basics.figures import Figure, figure
from rules.basics.odds import chances_of
from rules.basics.rolls import Rolled
from rules.book.rulebook import Rulebook
from rules.fights.bout import Bout, die_of
from rules.fights.fight import TWO_DICE, morale_check
from rules.fights.state import Combatant


def reaction_bonus(speaker: Combatant | None, modifier: int) -> Figure:
    sheet = speaker and speaker.sheet
    charm = sheet.attribute_term(sheet.rulebook.ruleset.hiring.attribute) if sheet else (0, "")
    return figure("Reaction", None, charm, (modifier, "modifier"), signed=True)


def reaction_to(book: Rulebook, total: int) -> str:
    rows = sorted(book.ruleset.fighting.reactions, key=lambda row: row.from_total)
    return next((row for row in reversed(rows) if row.from_total <= total), rows[0]).text


def reaction_odds(book: Rulebook, bonus: int) -> dict[str, float]:
    odds = dict.fromkeys((row.text for row in book.ruleset.fighting.reactions), 0.0)
    for total, chance in chances_of(TWO_DICE).items():
        odds[reaction_to(book, total + bonus)] += chance
    return odds


@dataclass(frozen=True)
class React:
    """For the referee alone, who plays it out."""

    band: int
    speaker: int = 0
    modifier: int = 0
    typed: str = ""

    def play(self, bout: Bout) -> None:
        bout.require_open()
        band = bout.state.band(self.band)
        bonus = reaction_bonus(bout[self.speaker] if self.speaker else None, self.modifier)
        dice = Expression(TWO_DICE.pools, bonus.value)
        throw = dice.thrown(bout.dice, self.typed)
        reaction = reaction_to(bout.rulebook, throw.total)
        bout.place_band(self.band, reaction=reaction)
        rolled = Rolled("reaction", "Reaction", str(dice), throw, working=bonus.working, outcome=reaction)
        bout.say(f"{band}: reaction", die=die_of(str(band), rolled))
        bout.sum_up(f"{band}: {reaction.lower()}")


@dataclass(frozen=True)
class CheckMorale:
    """A band that breaks stays on the field, for the referee to say whether it flees or yields."""

    band: int
    morale: int | None  # None waives the check
    modifier: int = 0
    typed: str = ""

    def play(self, bout: Bout) -> None:
        bout.require_running()
        band = bout.state.band(self.band)
        bout.place_band(self.band, morale_checks=bout.state.morale_checks_due(self.band))
        if self.morale is None:
            bout.sum_up(f"{band}: no morale check")
            return
        rolled = morale_check(self.morale, self.modifier).roll(bout.dice, "Holds", "Breaks", self.typed)
        bout.place_band(self.band, broken=not rolled.success)
        bout.sum_up(f"{band}: morale {rolled.outcome.lower()}")
        in_view = any(each.seen for each in bout.state.members_of(self.band))
        told = f"{band}: morale breaks." if in_view and not rolled.success else ""
        bout.say(f"{band}: morale", told, die=die_of(str(band), rolled))
