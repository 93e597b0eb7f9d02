"""Crowds, kills and outages. docs/checking.md gives the method."""
