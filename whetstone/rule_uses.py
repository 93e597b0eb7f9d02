"""Which rule rows are named by characters and campaigns. They are named by key, so no foreign key can tell."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from django.db.models import QuerySet

from characters.models import Character, Fact, HouseSkill, ImportedRule, Item, Roll, RuleRow
from characters.queries.rulebook import list_name, row_identity, site_lists
from rules.character.facts import Kind
from rules.character.spells import Prepared
from rules.data import shipped_lists
from training.models import Order, Tutor

Use = tuple[str, str]  # a list's name, and a key in it

# What a fact's key names, in the words of a goal.
_NAMED_BY = {Kind.LEVEL: "class", Kind.PEAK: "class", Kind.SKILL: "skill", Kind.SPELL: "spell"}


def rules_used_by(character: Character) -> set[Use]:
    return {use for _, use in _character_uses(Character.objects.filter(pk=character.pk))}


class Uses:
    """The whole site's, read once."""

    def __init__(self) -> None:
        characters = Character.objects.select_related("campaign").only("name", "campaign__name", "campaign__ruleset")
        self._characters = characters.in_bulk()
        self._users: defaultdict[Use, set[int | None]] = defaultdict(set)
        for character, use in _character_uses(Character.objects.all()):
            self._users[use].add(character)
        taught = Tutor.objects.values_list("teaches", flat=True)
        rows = [*ImportedRule.objects.values_list("row", flat=True), *chain(*site_lists().values())]
        self._others: dict[str, set[Use]] = {
            "a campaign's tutors": {use for goals in taught for goal in goals for use in _goal_uses(goal)},
            "a campaign's settings": {("skills", key) for key in HouseSkill.objects.values_list("key", flat=True)},
            "a class or tradition": {("tables", row.get("chart", "")) for row in rows},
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
        *Order.objects.filter(character__in=characters).values_list("character", "goal").distinct(),
        *attempts.values_list("character", "subject").distinct(),
        *(
            (pk, f"spell:{Prepared(*slot).spell}")
            for pk, day in characters.values_list("pk", "prepared")
            for slot in day
        ),
    ]
    for character, goal in goals:
        yield from ((character, use) for use in _goal_uses(goal))
    for character, key in Item.objects.filter(character__in=characters).values_list("character", "armour").distinct():
        yield character, ("armour", key)


def _goal_uses(goal: str) -> list[Use]:
    kind, _, key = goal.partition(":")
    if kind == "class":
        return list(zip(("classes", "traditions"), key.split("."), strict=False))
    return [(f"{kind}s", key)]
