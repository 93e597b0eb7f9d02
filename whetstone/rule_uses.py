"""Which rule rows are named by characters and campaigns. They are named by key, so no foreign key can tell."""

from collections.abc import Iterator

from django.db.models import QuerySet

from campaigns.models import Campaign
from characters.models import Character, Fact, HouseSkill, ImportedRule, Item, Roll, RuleRow
from characters.queries.rulebook import LISTS, site_lists
from rules.data import shipped_lists
from rules.facts import Kind
from rules.spells import Prepared
from training.models import Order, Tutor

Use = tuple[str, str]  # a list's name, and a key in it

# What a fact's key names, in the words of a goal.
_NAMED_BY = {Kind.LEVEL: "class", Kind.PEAK: "class", Kind.SKILL: "skill", Kind.SPELL: "spell"}


def rules_used_by(character: Character) -> set[Use]:
    return {use for _, use in _character_uses(Character.objects.filter(pk=character.pk))}


def characters_using(row: RuleRow) -> QuerySet[Character]:
    """In their sheet, their history or their orders, voided and finished ones included."""
    wanted = _use_of(row)
    characters = Character.objects.filter(campaign__in=_campaigns_of(row))
    return characters.filter(pk__in={user for user, use in _character_uses(characters) if use == wanted})


def other_uses(row: RuleRow) -> list[str]:
    """What else would miss the row, in words that give away nothing of a campaign."""
    name, key = wanted = _use_of(row)
    ruleset, campaigns = getattr(row, "ruleset", None), _campaigns_of(row)
    taught = Tutor.objects.filter(campaign__in=campaigns).values_list("teaches", flat=True)
    rows = [*ImportedRule.objects.values_list("row", flat=True), *(r for rows in site_lists().values() for r in rows)]
    uses = {
        "the rules as shipped": any(
            each["key"] == key and each.get("ruleset") == ruleset for each in shipped_lists()[name]
        ),
        "a campaign's tutors": any(wanted in _goal_uses(goal) for goals in taught for goal in goals),
        "a campaign's settings": name == "skills"
        and HouseSkill.objects.filter(campaign__in=campaigns, key=key).exists(),
        "a class or tradition": name == "tables" and any(each.get("chart") == key for each in rows),
    }
    return [user for user, used in uses.items() if used]


def _use_of(row: RuleRow) -> Use:
    return next(name for name, model in LISTS.items() if isinstance(row, model)), row.key


def _campaigns_of(row: RuleRow) -> QuerySet[Campaign]:
    ruleset = getattr(row, "ruleset", None)
    return Campaign.objects.filter(ruleset=ruleset) if ruleset else Campaign.objects.all()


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
