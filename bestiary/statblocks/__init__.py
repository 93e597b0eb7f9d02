"""Stat blocks as text, with no Django in them.

Reading goes through `markup` (plain lines), `scanner` (labels and their values), `blocks` (which labels
belong together, and under what name) and `reader` (values to a monster). `writer` writes the native formats.
"""
