"""Monsters: the table of averages, and listings that scale by Hit Dice."""
