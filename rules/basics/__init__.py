"""Dice, odds, money and days: what any game is counted in."""
