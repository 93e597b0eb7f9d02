"""The rules engine: pure Python, with no database and no clock. Dice are passed in."""

from rules import moves

moves.install()
