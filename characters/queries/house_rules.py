"""What other house rules would do to a campaign, before they are stored."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from campaigns.models import Campaign
from characters.models import Character
from characters.queries.gear import gear_by_character
from characters.queries.rule_uses import rules_used_in
from characters.queries.rulebook import rulebook_of, rules_in_force
from characters.queries.sheets import with_sheets
from rules.basics.errors import RuleError
from rules.book.house import RulesInForce
from rules.book.layers import KEYED
from rules.book.options import Options
from rules.book.rulebook import build_rulebook
from rules.character.comparison import Difference, renamed_perks, sheet_differences
from rules.character.facts import Change, Kind
from rules.character.modifiers import perk_changes
from rules.character.sheet import Sheet


class Effect(NamedTuple):
    character: Character
    differences: list[Difference]
    perks: dict[str, str]  # the text of each slot, afterwards
    perk_changes: list[Change]


class Proposal(NamedTuple):
    rules: RulesInForce
    entries: dict[str, list[str]]  # the names of those that differ, by what becomes of them
    effects: list[Effect]

    @property
    def changed_sheets(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.differences]


def propose(campaign: Campaign, layer: Mapping[str, Any], options: Options | None = None) -> Proposal:
    """A RuleError if they are no whole game, or would lose something that is in use."""
    now, old_book = rules_in_force(campaign), rulebook_of(campaign)
    used = rules_used_in(campaign, old_book)
    rules = now.replaced_by(layer, used)
    book = build_rulebook(rules.key, options or campaign.options, rules.lists, house_rules=rules.layer)
    for key, path in old_book.paths.items():
        if ("paths", key) in used and key not in book.paths:
            raise RuleError(f"{path.class_name} is in use, so whether it goes by tradition cannot change.")
    characters = with_sheets(campaign, campaign.characters.order_by("search_name", "pk"))
    gear, effects = gear_by_character(character.pk for character, _ in characters), []
    for character, before in characters:
        for key, label in old_book.ruleset.attributes.items():
            if before.tally.get(Kind.SCORE, key) and key not in book.ruleset.attributes:
                raise RuleError(f"{character} has a score in {label}, and these rules have no such attribute.")
        after = Sheet(book, before.tally, before.day)
        perks = renamed_perks(before, after, character.perks)
        changes = perk_changes(after, perks)
        differences = sheet_differences(before, after.after(changes), gear[character.pk])
        effects.append(Effect(character, differences, perks, changes))
    return Proposal(rules, _fates(now, rules), effects)


def _fates(now: RulesInForce, new: RulesInForce) -> dict[str, list[str]]:
    fates: dict[str, list[str]] = {"New": [], "Changed": [], "Hidden": [], "Removed": []}
    for name in KEYED:
        before, after = now.entries(name), new.entries(name)
        fates["Removed"] += [entry["name"] for key, entry in before.items() if key not in after]
        for key, entry in after.items():
            if key not in before:
                fates["New"].append(entry["name"])
            elif entry != before[key]:
                hidden = entry.get("retired") and not before[key]["retired"]
                fates["Hidden" if hidden else "Changed"].append(entry["name"])
    others = (name for name in new.whole if name not in (*KEYED, "name", "key", "options"))
    fates["Changed"] += [top_key_label(name) for name in others if new.whole[name] != now.whole[name]]
    return {fate: names for fate, names in fates.items() if names}


def top_key_label(name: str) -> str:
    return "XP table" if name == "xp" else name.replace("_", " ").capitalize()
