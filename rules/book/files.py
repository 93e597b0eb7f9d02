"""Rules files: reading one as a layer, checking it, and writing one."""

import re
import tomllib
from collections.abc import Container, Mapping
from typing import Any

import tomlkit

from rules.basics.errors import RuleError
from rules.book.layers import HOUSE, KEYED, MAX_BYTES, TOO_BIG, Layer, as_text, called, new_key, spelling, with_keys
from rules.book.rulebook import laid_ruleset, rules_beneath
from rules.book.ruleset import MAX_ACTIVITIES, MAX_CLASSES, MAX_TABLES, Ruleset
from rules.book.rulesets import DEFAULT, RULESETS
from rules.book.validation import as_layer, slips
from rules.data import Lists

__all__ = ["MAX_BYTES", "TOO_BIG", "check_layer", "read_rules", "shipped_key", "write_house_rules", "write_ruleset"]


def read_rules(text: str, lists: Lists | None = None, replacing: Layer | None = None) -> tuple[str, Layer]:
    """The key of the shipped ruleset that a file builds on, and the file as a checked layer with its keys.

    An entry takes the key of the one with its name in the house rules that it is `replacing`, so sheets keep it.
    """
    if len(text) > MAX_BYTES:
        raise RuleError(TOO_BIG)
    try:
        layer = tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise RuleError(f"This is not a rules file that can be read: {error}.{_line_at_fault(text, error)}") from None
    except (ValueError, RecursionError):
        raise RuleError("This is not a rules file that can be read: a number or a list in it is too large.") from None
    as_text(layer)
    if "extends" in layer:
        key = layer["extends"] = shipped_key(str(layer["extends"]), "extends: ")
    elif "attributes" in layer:
        key = str(layer.setdefault("key", "house")) if str(layer.get("key")) in RULESETS else DEFAULT
        layer.setdefault("key", key)
    else:
        raise RuleError(
            f'extends: it is missing. Begin with a line like extends = "{DEFAULT}" ({", ".join(RULESETS)}).'
        )
    for name in layer.keys() & (replacing or {}).keys() & set(KEYED):
        held = {called(entry): entry["key"] for entry in (replacing or {})[name] if "name" in entry}
        for entry in layer[name] if isinstance(layer[name], list) else ():
            if isinstance(entry, dict) and called(entry) in held:
                entry.setdefault("key", held[called(entry)])
    return key, check_layer(key, layer, lists)


def _line_at_fault(text: str, error: tomllib.TOMLDecodeError) -> str:
    if not (found := re.search(r"\(at line ([0-9]+)", str(error))):
        return ""
    line = text.split("\n")[int(found[1]) - 1]
    copied = " It has curly quotes or no-break spaces: type plain ones." if set(line) & set("“”‘’\xa0") else ""
    return f" That line is: {line.strip()[:80]}{copied}"


def shipped_key(name: str, where: str = "") -> str:
    for key, ruleset in RULESETS.items():
        if spelling(name) in (spelling(key), spelling(ruleset.name)):
            return key
    raise RuleError(f"{where}“{name[:40]}” is none of {', '.join(RULESETS)}.")


def check_layer(
    key: str, layer: Mapping[str, Any], lists: Lists | None = None, known_slips: Container[str] = ()
) -> Layer:
    """House rules with their keys, if they make a whole game with what is beneath them."""
    for name, most in (("classes", MAX_CLASSES), ("activities", MAX_ACTIVITIES), ("tables", MAX_TABLES)):
        if isinstance(layer.get(name), list) and len(layer[name]) > most:
            raise RuleError(f"House rules have at most {most} {name}.")
    beneath = rules_beneath(key, lists, layer)
    keyed = with_keys(layer, beneath, HOUSE if beneath else "")
    for slip in slips(laid_ruleset(key, lists, keyed), keyed):
        if slip not in known_slips:
            raise RuleError(slip)
    return keyed


def write_ruleset(ruleset: Ruleset) -> str:
    """The whole game, as a file that needs nothing beneath it."""
    return tomlkit.dumps(_without_nones(as_layer(ruleset, defaults=False)))


def write_house_rules(key: str, layer: Mapping[str, Any], lists: Lists | None = None) -> str:
    """As a referee would write them: by name, with a key only where the name would not find it."""
    beneath = rules_beneath(key, lists, layer)
    if not beneath:
        return write_ruleset(laid_ruleset(key, lists, layer))
    written = {"name": layer.get("name"), "extends": key} | dict(layer)
    for name in layer.keys() & KEYED:
        held = {entry["key"]: entry for entry in beneath.get(name, ())}
        names = {entry["key"]: entry["name"] for entry in (*layer[name], *held.values()) if "name" in entry}
        written[name] = [_by_name(entry, held.get(entry["key"]), names) for entry in layer[name]]
    return tomlkit.dumps(_without_nones(written))


def _by_name(entry: Mapping[str, Any], beneath: Mapping[str, Any] | None, names: Mapping[str, str]) -> Layer:
    first: Layer = {
        "name": names[entry["key"]],
        "like": None,
        "spell_list": beneath and "level" in beneath and beneath["spell_list"],
    }
    written = {name: value or None for name, value in first.items()} | dict(entry)
    # TOML has no null. Empty text takes away a value that the entry would otherwise get from beneath.
    written |= {name: "" for name, value in entry.items() if value is None and (beneath or "like" in entry)}
    if "like" in entry:
        written["like"] = names[entry["like"]]
    if beneath:
        found_by_name = all(
            written.get(name, beneath[name]) in (None, beneath[name])
            for name in beneath.keys() & {"name", "spell_list"}
        )
    else:
        found_by_name = entry["key"] == new_key(names[entry["key"]], (), HOUSE)
    if found_by_name:
        del written["key"]
    return written


def _without_nones(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nones(each) for key, each in value.items() if each is not None}
    return [_without_nones(each) for each in value] if isinstance(value, list) else value
