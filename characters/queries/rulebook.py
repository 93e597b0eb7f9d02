from functools import lru_cache
from uuid import UUID

from campaigns.models import Campaign
from characters.models import Armour, CharacterClass, HouseSkill, RuleRow, Skill, Spell, Table, Tradition
from rules.data import Lists
from rules.options import Options
from rules.rulebook import Rulebook, build_rulebook

LISTS: dict[str, type[RuleRow]] = {
    "skills": Skill,
    "classes": CharacterClass,
    "traditions": Tradition,
    "spells": Spell,
    "armour": Armour,
    "tables": Table,
}


def site_lists() -> Lists:
    return {name: list(model._default_manager.order_by("pk").values()) for name, model in LISTS.items()}


def rulebook_of(campaign: Campaign) -> Rulebook:
    """Costs no query until the campaign's `rules_stamp` is renewed."""
    return _rulebook(campaign.pk, campaign.rules_stamp, campaign.ruleset, campaign.options)


@lru_cache(maxsize=64)
def _rulebook(campaign_id: int, stamp: UUID, ruleset: str, options: Options) -> Rulebook:
    return build_rulebook(ruleset, options, site_lists(), HouseSkill.objects.filter(campaign=campaign_id).values())
