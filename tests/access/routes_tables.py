from characters.services.tables import roll_on_table, save_table, strike_rows
from rules.basics.dice import ScriptedDice
from rules.tables.reader import read_table
from tests.access.world import MARKER, Access

_OF_ONE = ["table", "edit_table", "remove_table", "roll_table", "strike_rows", "api:draw_on_table"]
ROUTES = dict.fromkeys(["tables", "new_table", "api:list_tables", *_OF_ONE], Access.REFEREE)


def furnish(table, values):
    rows = read_table(f"A plain omen // {MARKER}\n{MARKER} stirs\n{MARKER} sleeps\n{MARKER} waits")
    key = save_table(seat=table.seat(), name="Omens", reading=rows, strikes=True)
    roll_on_table(seat=table.seat(), key=key, dice=ScriptedDice([1]))
    roll_on_table(seat=table.seat(), key=key, dice=ScriptedDice([2]), secret=True)
    strike_rows(seat=table.seat(), key=key, marks=[[*table.rulebook.random_tables[key].marked][2]], struck=True)
    save_table(seat=table.seat(), name=f"The plans of {MARKER}", reading=None)
    return {f"{name}.key": key for name in _OF_ONE}
