"""Monsters and encounters for tests."""

from dataclasses import replace
from inspect import signature
from pathlib import Path

from bestiary.models import Encounter
from bestiary.queries.fights import Fight
from bestiary.services import acts, preparing
from bestiary.services.listings import save_listing
from bestiary.statblocks.reader import read_one, read_text
from characters.models import Item
from rules.basics.dice import RandomDice, ScriptedDice, parse_expression
from rules.book.rulebook import build_rulebook
from rules.monsters.averages import averages_of

SAMPLES = Path(__file__).parent / "samples"
AVERAGES = averages_of(build_rulebook("empress"))


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def ogre(**changes):
    """The generic Ogre, of 3 to 6 HD."""
    return replace(read_one(sample("ogre-generic.txt"), AVERAGES), **changes)


def read(text, ac_system=None):
    return read_text(text, AVERAGES, ac_system).readings


def listed(table, monster=None, tags=()):
    return save_listing(seat=table.seat(), listing_id=None, monster=monster or ogre(), tags=tags)


class Battle:
    """An encounter with Maud, a Warrior 2 in chain with a sword, who is combatant 1."""

    def __init__(self, table, levels=None, **details):
        self.table = table
        skills = {
            key: level
            for key, level in (("stealth", 3), ("sneak_attack", 2), ("command", 2))
            if key in table.rulebook.skills
        }
        self.maud = table.add("Maud", levels or {"warrior": 2}, skills=skills, hit_points=20, owner=table.player)
        Item.objects.create(character=self.maud, name="Sword", kind="melee", damage="1d8")
        Item.objects.create(character=self.maud, name="Mail", kind="armour", armour="chain")
        self.pk = preparing.prepare_encounter(seat=table.seat(), name="Toll", dice=RandomDice(1), **details).pk

    def do(self, service, *faces, **arguments):
        """Calls a service, whose dice show these faces."""
        if "dice" in signature(service).parameters:
            arguments["dice"] = ScriptedDice(faces)
        return service(seat=self.table.seat(), encounter_id=self.pk, **arguments)

    def add(self, count="1", *faces, monster=None, hd=4, **arguments):
        listing = listed(self.table, monster)
        self.do(
            preparing.add_creatures, *faces, listing_id=listing.pk, count=parse_expression(count), hd=hd, **arguments
        )
        return listing

    def take_back(self):
        return self.do(acts.take_back, seen=self.fight.encounter.version)

    def url(self, name, *args):
        return self.table.url(name, self.pk, *args)

    @property
    def fight(self):
        return Fight(Encounter.objects.get(pk=self.pk))

    @property
    def order(self):
        return [str(member) for member in self.fight.members]

    @property
    def hit_points(self):
        return {str(member): member.hit_points for member in self.fight.members}
