"""A campaign's house rules beside the rules beneath them, and the layer that each kind of change makes."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rules.basics.errors import RuleError
from rules.book.files import check_layer, write_house_rules, write_ruleset
from rules.book.layers import KEYED, Entry, Layer, called, difference, differing, spelling
from rules.book.options import Options
from rules.book.rulebook import build_rulebook, laid_ruleset, options_of, rules_beneath
from rules.book.ruleset import Ruleset
from rules.book.rulesets import RULESETS
from rules.book.site import table_gaps
from rules.book.validation import as_layer, ruleset_from, slips
from rules.data import Lists, Row

Use = tuple[str, str]  # a list's name, and a key in it


def without_secrets(layer: Layer) -> Layer:
    """For a player: only the tables that an activity or a tradition draws on, and of those only the name."""
    named = [outcome.get("table") for each in layer.get("activities", ()) for outcome in each.get("outcomes", ())]
    named += [each.get("failure_table") for each in layer.get("traditions", ())]
    spelt = set(map(spelling, named))
    told = ({part: table[part] for part in ("key", "name") if part in table} for table in layer.get("tables", ()))
    tables = [table for table in told if spelt & set(map(spelling, table.values()))]
    return {name: value for name, value in layer.items() if name != "tables"} | ({"tables": tables} if tables else {})


@dataclass(frozen=True)
class RulesInForce:
    key: str  # of the shipped ruleset
    lists: Lists | None = None  # the site's
    layer: Layer = field(default_factory=dict)

    @cached_property
    def ruleset(self) -> Ruleset:
        return laid_ruleset(self.key, self.lists, self.layer)

    @cached_property
    def whole(self) -> Layer:
        """With every key of every entry."""
        return as_layer(self.ruleset)

    @cached_property
    def beneath(self) -> Layer:
        """Likewise, without the house rules. Empty if they are a whole game."""
        laid = rules_beneath(self.key, self.lists, self.layer)
        return as_layer(ruleset_from(laid)) if laid else {}

    def entries(self, list_name: str) -> dict[str, Entry]:
        return {entry["key"]: entry for entry in self.whole[list_name]}

    def entries_beneath(self, list_name: str) -> dict[str, Entry]:
        return {entry["key"]: entry for entry in self.beneath.get(list_name, ())}

    def under(self, layer: Layer) -> "RulesInForce":
        return RulesInForce(self.key, self.lists, layer)

    def layer_for(self, wanted: Ruleset) -> Layer:
        """Only what differs is held, so that an admin's later edits to the rest still come through."""
        brief = as_layer(wanted, defaults=False)
        if not self.beneath:
            return brief
        layer = difference(as_layer(wanted), self.beneath)
        for name in layer.keys() & KEYED:
            held = self.entries_beneath(name)
            own = {entry["key"]: entry for entry in brief[name] if entry["key"] not in held}
            layer[name] = [own.get(entry["key"], entry) for entry in layer[name]]
        return {"extends": self.key, **layer} if layer else {}

    def changed(self, values: Mapping[str, Any]) -> Layer:
        """With other values for some of a file's top keys."""
        return self.layer_for(ruleset_from(self.whole | dict(values)))

    def with_entries(self, entries: Mapping[str, Iterable[Entry]]) -> Layer:
        """Each, by its list, changes the entry with its key or joins the end."""
        lists = {}
        for name, given in entries.items():
            held = self.entries(name)
            lists[name] = list((held | {each["key"]: held.get(each["key"], {}) | each for each in given}).values())
        return self.changed(lists)

    def without(self, list_name: str, key: str) -> Layer:
        """The entry goes back to the book's or, if the book has none, goes."""
        if original := self.entries_beneath(list_name).get(key):
            return self.with_entries({list_name: [original]})
        return self.changed({list_name: [entry for entry in self.whole[list_name] if entry["key"] != key]})

    def without_key(self, name: str) -> Layer:
        """One of a file's top keys goes back to the book's."""
        return self.changed({name: self.beneath[name]}) if name in self.beneath else self.layer

    def as_file(self, name: str, options: Options) -> str:
        """With those of a campaign's settings that are not the game's usual ones."""
        if not self.beneath:
            return write_ruleset(replace(self.ruleset, options=options))
        settings = differing({key: vars(options)[key] for key in options_of(self.ruleset)}, self.beneath["options"])
        return write_house_rules(self.key, {"name": name, **self.layer, "options": settings or None}, self.lists)

    def gaps(self) -> list[str]:
        """In the site's tables, unless the house rules fill them."""
        filled = {(entry["key"], name) for entry in self.layer.get("classes", ()) for name in entry}
        found = table_gaps(RULESETS[self.key], self.lists) if self.lists and self.beneath else ()
        return [gap for key, name, gap in found if (key, name) not in filled]

    def names_twice(self) -> set[tuple[str, str]]:
        """The list and name of each entry of the house rules that shares its name with another."""
        found = set()
        for name in self.layer.keys() & KEYED:
            entries = self.entries(name)
            counts = Counter(map(called, entries.values()))
            own = (entries[entry["key"]] for entry in self.layer[name])
            found |= {(name, entry["name"]) for entry in own if counts[called(entry)] > 1}
        return found

    def taking_in(self, their_lists: Lists | None, house_skills: Collection[Row] = ()) -> Layer:
        """The layer that gives the game which these house rules, with released house skills, give over other lists."""
        if not house_skills and rules_beneath(self.key, their_lists, {}) == rules_beneath(self.key, self.lists, {}):
            return self.layer
        return self.layer_for(build_rulebook(self.key, None, their_lists, house_skills, self.layer).ruleset)

    def replaced_by(self, layer: Mapping[str, Any], used: Collection[Use]) -> "RulesInForce":
        """Checked. An entry in use that the new rules lack stays, retired."""
        # An import, or an admin's later edit, can leave a slip. It must not bar every other change.
        known_slips = set(slips(self.ruleset, self.layer))
        new = self.under(check_layer(self.key, layer, self.lists, known_slips))
        lost = new.lacking(self, self.with_needs(used))
        kept = {name: [entry | {"retired": True} for entry in entries] for name, entries in lost.items()}
        if not kept:
            return new
        try:
            return self.under(check_layer(self.key, new.with_entries(kept), self.lists, known_slips))
        except RuleError as error:
            raise RuleError(f"What characters use has to stay, and does not fit these rules: {error}") from None

    def lacking(self, other: "RulesInForce", uses: Container[Use]) -> dict[str, list[Entry]]:
        """Those of `uses` that only the other rules have, whole and by list."""
        lists = {}
        for name in KEYED:
            held = self.entries(name)
            if new := [each for key, each in other.entries(name).items() if (name, key) in uses and key not in held]:
                lists[name] = new
        return lists

    def with_needs(self, used: Iterable[Use]) -> set[Use]:
        """Those of `used` that these rules have, and the entries that they name in turn."""
        held = {(name, entry["key"]): entry for name in KEYED for entry in self.whole[name]}
        uses = held.keys() & set(used)
        for activity in [held[use] for use in uses if use[0] == "activities"]:
            spells = (activity["needs_spell"], *(outcome["spell"] for outcome in activity["outcomes"]))
            uses.update(("spells", key) for key in spells)
            uses.update(("skills", activity[name]) for name in ("skill", "needs_skill"))
            uses.update(("classes", key) for key in activity["classes"])
        for entry in [held[use] for use in uses & held.keys()]:
            uses.add(("armour", entry.get("armour", "")))
            uses.add(("tables", entry.get("failure_table", "")))
            uses.update(("tables", outcome["table"]) for outcome in entry.get("outcomes", ()))
            for part in (entry, *entry.get("abilities", ())):
                uses.update(("skills", key) for key in (*part.get("skills", ()), *part.get("modifiers", ())))
        return uses & held.keys()
