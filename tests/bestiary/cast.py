"""Monsters for tests."""

from dataclasses import replace
from pathlib import Path

from bestiary.statblocks.reader import read_one, read_text
from rules.monsters.averages import averages_of
from rules.rulebook import build_rulebook

SAMPLES = Path(__file__).parent / "samples"
AVERAGES = averages_of(build_rulebook("empress"))


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def ogre(**changes):
    """The generic Ogre, of 3 to 6 HD."""
    return replace(read_one(sample("ogre-generic.txt"), AVERAGES), **changes)


def read(text, ac_system=None):
    return read_text(text, AVERAGES, ac_system).readings
