"""Fights without a database."""

from dataclasses import replace

from rules.basics.dice import ScriptedDice, parse_expression
from rules.book.rulebook import build_rulebook
from rules.character.facts import Tally
from rules.character.gear import Gear
from rules.character.sheet import Sheet
from rules.fights.bout import Said
from rules.fights.fighters import Adventurer
from rules.fights.joining import AddBand, ChooseParty
from rules.fights.state import Combatant, State
from rules.fights.step import step
from rules.monsters.listing import ListedAttack
from tests.bestiary.cast import AVERAGES, ogre
from tests.rules.sheets import opening_changes

SWORD, BOW = Gear("Sword", kind="melee", damage="1d8"), Gear("Bow", kind="missile", damage="1d6")
CHAIN = Gear("Mail", kind="armour", armour="chain")
WARRIORS = {"empress": "warrior", "lotfp": "fighter", "bx": "fighter"}


def monster(hd=4, damage="1d8", rider="", **changes):
    """At 4 HD, the young adult Ogre: 18 hp, Initiative 3, +3 to hit, HC 10 and AC 14."""
    return replace(ogre().at(hd, AVERAGES), attacks=(ListedAttack("club", damage, rider=rider),), **changes)


class Skirmish:
    def __init__(self, game="empress", **options):
        self.book = build_rulebook(game)
        self.state, self.events = State(self.book, **options), []

    def join(self, name="Maud", levels=None, gear=(SWORD, BOW, CHAIN), hit_points=20, prepared=(), changes=(), **sheet):
        levels = levels or {WARRIORS[self.book.ruleset.key]: 2}
        opening = opening_changes(self.book, levels, sheet.get("scores"), sheet.get("skills"), 0, hit_points)
        fighter = Adventurer(Sheet(self.book, Tally().plus([*opening, *changes])), gear)
        number = len(self.state.combatants) + 1
        joining = Combatant(0, name, fighter, self.book, character=number, prepared=tuple(prepared))
        return self.do(ChooseParty(range(number), [joining]))

    def add(self, count=1, listing=None, *faces, **ways):
        return self.do(AddBand(listing or monster(), parse_expression(str(count)), **ways), *faces)

    def do(self, action, *faces):
        dice = ScriptedDice(faces)
        self.state, self.events = step(self.state, action, dice)
        assert not dice._faces, "some dice were not rolled"
        return self

    def __getitem__(self, number):
        return self.state.combatants[number]

    @property
    def turn(self):
        return self.state.clock.round, str(self.state.acting)

    @property
    def told(self):
        return [event.told for event in self.events if isinstance(event, Said) and event.told]

    @property
    def rolls(self):
        return [event.die.rolled for event in self.events if isinstance(event, Said) and event.die]
