"""Stat blocks as text, with no Django in them.

Reading goes through `markup` (plain lines), `scanner` (labels and their values), `blocks` (which labels belong
together, and under what name) or `tables` (a monster to a row), and `reader` (values to a monster). An attack line goes
through `items`, `attacks` and `pairing`. `writer` writes a monster in a campaign's `styles`.
"""
