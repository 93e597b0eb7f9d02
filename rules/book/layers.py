"""A layer holds what differs from the rules beneath it, in the shape of a rules file."""

import json
import re
import unicodedata
import zlib
from collections.abc import Container, Iterable, Mapping
from typing import Any

from rules.basics.errors import RuleError
from rules.book.activities import ROLLS

Layer = dict[str, Any]
Entry = dict[str, Any]

# Lists whose entries are changed one by one. Any other list is replaced whole.
KEYED = (
    "classes", "traditions", "skills", "spells", "armour", "shields", "perks", "equipment",
    "figures", "sneak_attacks", "mixes", "activities", "tables", "stances", "conditions",
)  # fmt: skip
# Keys of an entry that may be without a value, which a file writes as "".
_OPTIONAL = {
    "first_die", "late_hit_points", "knows_all_spells", "casting_load", "grows_with", "against_missiles",
    "weight", "price", "rural_price",
}  # fmt: skip
# Keeps a campaign's own entry apart from any that the site adds later.
HOUSE = "house_"
MAX_BYTES = 2**20
TOO_BIG = "A rules file is at most 1 MB."


def as_text(layer: Mapping[str, Any]) -> str:
    """JSON that any database can hold."""
    try:
        text = json.dumps(layer, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        size = len(text.encode())
    except (TypeError, ValueError, RecursionError):
        raise RuleError("A rules file holds text, numbers, true and false, and lists and tables of them.") from None
    if "\\u0000" in text.replace("\\\\", ""):
        raise RuleError("A rules file cannot hold a null character.")
    if size > MAX_BYTES:
        raise RuleError(TOO_BIG)
    return text


def slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "_".join(re.sub(r"[^\w\s-]", "", plain).replace("-", " ").split())[:60]


def new_key(name: str, taken: Container[str], prefix: str = "") -> str:
    # A name in another script leaves no slug, but must not share a key with another site's when a character moves.
    stem = prefix + (slug(name) if slug(name).islower() else f"{zlib.crc32(name.casefold().encode()):08x}")
    key, count = stem, 1
    while key in taken:
        count += 1
        key = f"{stem}_{count}"
    return key


def spelling(name: object) -> str:
    """The same whatever the letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name).casefold()) or str(name)


def called(entry: Mapping[str, Any]) -> tuple[str, str]:
    """What tells an entry from the others, to a reader. Spells of two lists may share a name."""
    return spelling(entry.get("name")), spelling(entry.get("spell_list")) if "level" in entry else ""


def with_keys(layer: Mapping[str, Any], beneath: Mapping[str, Any], prefix: str = HOUSE) -> Layer:
    """Each entry gets its key: that of the entry beneath with its name, or a new one. `like` becomes a key too."""
    keyed = dict(layer)
    for name in KEYED:
        if name in layer:
            keyed[name] = _keyed_entries(name, layer[name], beneath.get(name, ()), prefix)
    return keyed


def _keyed_entries(list_name: str, entries: object, beneath: Iterable[Entry], prefix: str) -> list[Entry]:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise RuleError(f"{list_name}: each entry begins with a line [[{list_name}]].")
    named: dict[str, list[Entry]] = {}
    for entry in beneath:
        named.setdefault(spelling(entry["name"]), []).append(entry)
    known = {entry["key"] for entry in beneath}
    keyed: dict[str, Entry] = {}
    for number, given in enumerate(entries, 1):
        entry, label = dict(given), str(given.get("name") or given.get("key") or "")
        where = f"{list_name}, {label[:80] or f'entry {number}'}"
        if not label:
            raise RuleError(f"{where}: it needs a name.")
        if "key" not in entry:
            same = [each for each in named.get(spelling(label), ()) if _same_list(each, entry)]
            if len(same) > 1:
                raise RuleError(f"{where}: more than one has that name. Say which by its spell_list or key.")
            entry["key"] = same[0]["key"] if same else new_key(label, known, prefix)
        key = entry["key"] = str(entry["key"])
        if key in keyed:
            raise RuleError(f"{where}: it is there twice.")
        if "like" in entry and str(entry["like"]) not in known:
            if not (models := named.get(spelling(entry["like"]))):
                raise RuleError(f"{where}, like: nothing before it is named “{str(entry['like'])[:80]}”.")
            entry["like"] = models[0]["key"]
        if key not in known:
            named.setdefault(spelling(label), []).append(entry)
        known.add(key)
        keyed[key] = entry
    return list(keyed.values())


def _same_list(entry: Entry, other: Entry) -> bool:
    """Spells of two lists may share a name."""
    if "level" not in entry or "spell_list" not in other:
        return True
    return spelling(entry.get("spell_list")) == spelling(other["spell_list"])


def apply(beneath: Mapping[str, Any], layer: Mapping[str, Any]) -> Layer:
    """Both have their keys."""
    laid = _merged(beneath, {name: value for name, value in layer.items() if name not in (*KEYED, "extends")})
    for name in KEYED:
        entries = {entry["key"]: entry for entry in beneath.get(name, ())}
        for entry in layer.get(name, ()):
            start = entries.get(entry["key"], {})
            if "like" in entry:
                if entry["like"] not in entries:
                    raise RuleError(f"{name}, {entry.get('name')}, like: “{entry['like']}” is no longer there.")
                start = entries[entry["like"]] | {"retired": False, "name": start.get("name")}
            entries[entry["key"]] = _changed_entry(start, entry)
        if entries:
            laid[name] = list(entries.values())
    return laid


def _changed_entry(start: Entry, entry: Entry) -> Entry:
    """A class with a shorter XP table takes over only as many levels as it has, and an activity only one roll."""
    if "outcomes" in start and any(entry.get(name) for name in ROLLS):
        start = start | dict.fromkeys(ROLLS, "")
    if isinstance(entry.get("xp"), list) and (levels := len(entry["xp"])):
        start = start | {name: start[name][:levels] for name in ("attack", "slots") if name in start}
        for name in start.keys() & {"saves", "skills"}:
            start[name] = {key: column[:levels] for key, column in start[name].items()}
    given = {name: None if value == "" and name in _OPTIONAL else value for name, value in entry.items()}
    return _merged(start, {name: value for name, value in given.items() if name != "like"})


def _merged(beneath: Mapping[str, Any], layer: Mapping[str, Any]) -> Layer:
    merged = dict(beneath)
    for name, value in layer.items():
        both = isinstance(value, dict) and isinstance(merged.get(name), dict)
        merged[name] = _merged(merged[name], value) if both and value else value
    return merged


def difference(wanted: Mapping[str, Any], beneath: Mapping[str, Any]) -> Layer:
    """The layer that makes `wanted` of what is beneath. Entries are never taken away, only retired."""
    layer = differing({name: value for name, value in wanted.items() if name not in KEYED}, beneath)
    for name in KEYED:
        held = {entry["key"]: entry for entry in beneath.get(name, ())}
        changes = ((entry["key"], differing(entry, held.get(entry["key"], {}))) for entry in wanted.get(name, ()))
        if entries := [{"key": key, **change} for key, change in changes if change]:
            layer[name] = entries
    return layer


def differing(wanted: Mapping[str, Any], beneath: Mapping[str, Any]) -> Layer:
    """The keys of one entry or table that differ. An empty list, 0 or empty text takes a table's key away."""
    changes = {}
    for name, value in wanted.items():
        held = beneath.get(name)
        if isinstance(value, dict) and isinstance(held, dict) and value and value != held:
            changes[name] = {key: type(held[key])() for key in held.keys() - value.keys()} | differing(value, held)
        elif name not in beneath or value != held:
            changes[name] = value
    return changes
