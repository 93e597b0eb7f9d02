"""Monsters: the table of averages, listings that scale by Hit Dice, and the rules of a fight."""
