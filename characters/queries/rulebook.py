import json
from functools import lru_cache
from uuid import UUID

from django.db.models import Q, QuerySet

from campaigns.models import Campaign
from characters.models import (
    Armour,
    CharacterClass,
    HouseRules,
    HouseSkill,
    ImportedRule,
    RuleRow,
    Skill,
    Spell,
    Table,
    Tradition,
)
from rules.basics.errors import RuleError
from rules.book.house import RulesInForce
from rules.book.listcheck import check_lists
from rules.book.options import Options
from rules.book.rulebook import Rulebook, build_rulebook
from rules.book.site import with_rows
from rules.data import Lists

LISTS: dict[str, type[RuleRow]] = {
    "skills": Skill,
    "classes": CharacterClass,
    "traditions": Tradition,
    "spells": Spell,
    "armour": Armour,
    "tables": Table,
}


def list_name(row: RuleRow) -> str:
    return next(name for name, model in LISTS.items() if isinstance(row, model))


def site_lists() -> Lists:
    return {name: list(model._default_manager.order_by("pk").values()) for name, model in LISTS.items()}


def rules_in_force(campaign: Campaign, lists: Lists | None = None) -> RulesInForce:
    return _rules_in_force(campaign.pk, campaign.ruleset, lists or site_lists())


def _rules_in_force(campaign_id: int, ruleset: str, lists: Lists) -> RulesInForce:
    layer = HouseRules.objects.filter(campaign=campaign_id).values_list("layer", flat=True).first()
    rules = RulesInForce(ruleset, lists, json.loads(layer or "{}"))
    skills = list(HouseSkill.objects.filter(campaign=campaign_id).order_by("pk").values())
    imported = ImportedRule.objects.filter(campaign=campaign_id).order_by("pk").values_list("list_name", "row")
    return rules.under(rules.taking_in(with_rows(lists, imported), skills)) if skills or imported else rules


def house_rules_version(campaign: Campaign) -> int:
    return HouseRules.objects.filter(campaign=campaign).values_list("version", flat=True).first() or 0


def with_released_rows() -> Q:
    """A filter for the campaigns whose house rules are not all in their layer yet."""
    return Q(pk__in=HouseSkill.objects.values("campaign")) | Q(pk__in=ImportedRule.objects.values("campaign"))


def house_ruled_campaigns() -> QuerySet[Campaign]:
    return Campaign.objects.filter(Q(house_rules__isnull=False) | with_released_rows()).order_by("pk")


def check_site_lists(lists: Lists) -> None:
    """They must make a whole game by themselves, and under every campaign's house rules."""
    check_lists(lists)
    for campaign in house_ruled_campaigns():
        try:
            _ = rules_in_force(campaign, lists).ruleset
        except RuleError as error:
            # By number, as a rules editor may not know of the campaign.
            raise RuleError(f"That would break the house rules of campaign {campaign.pk}: {error}") from None


def names_taken_twice(before: Lists, after: Lists) -> list[str]:
    """Where an edit of the site's lists would give an entry the name of one of a campaign's own."""
    found = []
    for campaign in house_ruled_campaigns():
        if twice := rules_in_force(campaign, after).names_twice():
            new = twice - rules_in_force(campaign, before).names_twice()
            found += [f"Campaign {campaign.pk} has “{name}” among its own {kind}." for kind, name in sorted(new)]
    return found


def rulebook_of(campaign: Campaign) -> Rulebook:
    """Costs no query until the campaign's `rules_stamp` is renewed."""
    return _rulebook(campaign.pk, campaign.rules_stamp, campaign.ruleset, campaign.options)


@lru_cache(maxsize=64)
def _rulebook(campaign_id: int, stamp: UUID, ruleset: str, options: Options) -> Rulebook:
    rules = _rules_in_force(campaign_id, ruleset, site_lists())
    return build_rulebook(ruleset, options, rules.lists, house_rules=rules.layer)
