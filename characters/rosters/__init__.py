"""Reading and writing rosters. Nothing here needs a database.

`files` turns a file into rows, `columns` finds the headings, `cells` and `gear` read single values, and `reader`
puts them together as opening balances. `writer` writes what `reader` reads.
"""
