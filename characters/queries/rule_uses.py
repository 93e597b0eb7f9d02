"""Which entries of the rules are named by characters and campaigns. They are named by key, so no foreign key tells."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from django.db.models import QuerySet

from campaigns.models import Campaign
from characters.models import Character, Fact, Item, Roll, RuleRow
from characters.queries.rulebook import house_ruled_campaigns, list_name, rules_in_force, site_lists
from rules.book.house import Use
from rules.book.layers import KEYED
from rules.book.rulebook import Rulebook
from rules.book.site import row_identity
from rules.character.facts import Kind
from rules.character.spells import Prepared
from rules.data import shipped_lists
from rules.downtime.particulars import INVENTED

# What a fact's key names, in the words of a goal.
_NAMED_BY = {
    Kind.LEVEL: "class",
    Kind.PEAK: "class",
    Kind.SKILL: "skill",
    Kind.SPELL: "spell",
    Kind.PERK: "perk",
    Kind.MODIFIER: "figure",
    Kind.ADJUST: "figure",
}


def rules_used_by(characters: QuerySet[Character], rulebook: Rulebook) -> set[Use]:
    """Gear finds its equipment and its shield by name, which takes the rulebook."""
    uses = {use for _, use in _character_uses(characters)}
    uses |= {("skills", key) for key in rulebook.skills if ("modified", key) in uses}
    items = Item.objects.filter(character__in=characters).values_list("name", "kind", "shield_size").distinct()
    for name, kind, size in items:
        if listed := rulebook.equipment_named(name):
            uses.add(("equipment", listed.key))
        if kind == "shield" and (shield := rulebook.shield(size)):
            uses.add(("shields", shield.key))
    return uses


def rules_used_in(campaign: Campaign, rulebook: Rulebook) -> set[Use]:
    holders = Character.with_holders.filter(campaign=campaign)
    return rules_used_by(holders, rulebook) | _taught_in(Campaign.objects.filter(pk=campaign.pk))


class Uses:
    """The whole site's, read once."""

    def __init__(self) -> None:
        characters = Character.with_holders.select_related("campaign").only(
            "name", "campaign__name", "campaign__ruleset"
        )
        self._characters = characters.in_bulk()
        self._users: defaultdict[Use, set[int | None]] = defaultdict(set)
        for character, use in _character_uses(Character.with_holders.all()):
            self._users[use].add(character)
        lists, house_ruled = site_lists(), set[Use]()
        for campaign in house_ruled_campaigns():
            rules = rules_in_force(campaign, lists)
            touched = [(name, entry) for name in KEYED for entry in rules.layer.get(name, ())]
            needs = rules.with_needs(
                (name, entry[part]) for name, entry in touched for part in entry.keys() & {"key", "like"}
            )
            house_ruled |= {use for use in needs if use[0] != "tables"}  # the site's tables are not random ones
        self._others: dict[str, set[Use]] = {
            "a campaign's tutors": _taught_in(Campaign.objects.all()),
            "a campaign's house rules": house_ruled,
            "a class or tradition": {("tables", row.get("chart", "")) for row in chain(*lists.values())},
        }

    def characters(self, row: RuleRow) -> list[Character]:
        """Those who name it in their sheet, history or orders, voided and finished ones included."""
        ruleset, users = getattr(row, "ruleset", None), self._users[list_name(row), row.key]
        found = (character for pk, character in self._characters.items() if pk in users)
        return [character for character in found if ruleset in (None, character.campaign.ruleset)]

    def others(self, row: RuleRow) -> list[str]:
        """What else would miss the row, in words that give away nothing of a campaign."""
        name = list_name(row)
        shipped = row_identity(vars(row)) in map(row_identity, shipped_lists()[name])
        users = [user for user, uses in self._others.items() if (name, row.key) in uses]
        return users + (["the rules as shipped"] if shipped else [])


def _character_uses(characters: QuerySet[Character]) -> Iterator[tuple[int | None, Use]]:
    facts = Fact.objects.filter(character__in=characters, kind__in=_NAMED_BY).values_list("character", "kind", "key")
    attempts = Roll.objects.filter(character__in=characters, kind="training")
    goals = [
        *((character, f"{_NAMED_BY[Kind(kind)]}:{key}") for character, kind, key in facts.distinct()),
        *characters.filter(orders__isnull=False).order_by().values_list("pk", "orders__goal").distinct(),
        *(
            (pk, ":".join(aim.split(":")[:2]))
            for pk, aims in characters.filter(orders__aim_names__0__isnull=False).values_list("pk", "orders__aim_names")
            for aim in aims
        ),
        *attempts.values_list("character", "subject").distinct(),
        *_named_by_orders(characters),
        *(
            (pk, f"spell:{Prepared(*slot).spell}")
            for pk, day in characters.values_list("pk", "prepared")
            for slot in day
        ),
    ]
    for character, goal in goals:
        yield from ((character, use) for use in _goal_uses(goal))
    for character, key in Item.with_gone.filter(character__in=characters).values_list("character", "armour").distinct():
        yield character, ("armour", key)


def _named_by_orders(characters: QuerySet[Character]) -> Iterator[tuple[int, str]]:
    """The skills and spells that activities are done with. A spell that is yet to be invented is in no rules."""
    naming = characters.filter(orders__particular_values__has_any_keys=["skill", "spells"])
    for pk, values in naming.order_by().values_list("pk", "orders__particular_values"):
        if "skill" in values:
            yield pk, f"skill:{values['skill']}"
        yield from ((pk, f"spell:{key}") for key in values.get("spells", ()) if not key.startswith(INVENTED))


def _taught_in(campaigns: QuerySet[Campaign]) -> set[Use]:
    taught = campaigns.filter(tutors__isnull=False).values_list("tutors__teaches", flat=True)
    return {use for goals in taught for goal in goals for use in _goal_uses(goal)}


def _goal_uses(goal: str) -> list[Use]:
    kind, _, key = goal.partition(":")
    if kind == "class":
        path = [("paths", key)]
        return path + list(zip(("classes", "traditions"), key.split("."), strict=False))
    if kind == "activity":
        return [("activities", key)]
    if kind == "figure":
        return [("modified", key.partition(":")[0])]
    return [(f"{kind}s", key.rpartition(":")[2])]
