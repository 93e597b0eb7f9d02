"""Reading and writing rosters. Nothing here needs a database.

`files` and `workbooks` turn a file into `rows`, `columns` finds the headings, `layout` undoes merged cells, `cells`,
`skills` and `gear` read single values, and `reader` puts them together as opening balances. `writer` writes what
`reader` reads.
"""
