from collections.abc import Iterable
from functools import lru_cache
from uuid import UUID

from campaigns.models import Campaign
from characters.models import Armour, CharacterClass, HouseSkill, ImportedRule, RuleRow, Skill, Spell, Table, Tradition
from rules.book.options import Options
from rules.book.rulebook import Rulebook, build_rulebook
from rules.data import Lists, Row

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


def row_identity(row: Row) -> tuple[str, str]:
    return row.get("ruleset", ""), row["key"]


def with_rows(lists: Lists, rows: Iterable[tuple[str, Row]]) -> Lists:
    """Each of `rows` names its list, where it replaces the row with its key or joins the end."""
    keyed = {name: {row_identity(row): row for row in held} for name, held in lists.items()}
    for name, row in rows:
        keyed[name][row_identity(row)] = row
    return {name: list(held.values()) for name, held in keyed.items()}


def campaign_lists(campaign_id: int) -> Lists:
    imported = ImportedRule.objects.filter(campaign=campaign_id).order_by("pk")
    return with_rows(site_lists(), imported.values_list("list_name", "row"))


def rulebook_of(campaign: Campaign) -> Rulebook:
    """Costs no query until the campaign's `rules_stamp` is renewed."""
    return _rulebook(campaign.pk, campaign.rules_stamp, campaign.ruleset, campaign.options)


@lru_cache(maxsize=64)
def _rulebook(campaign_id: int, stamp: UUID, ruleset: str, options: Options) -> Rulebook:
    house_skills = HouseSkill.objects.filter(campaign=campaign_id).order_by("pk").values()
    return build_rulebook(ruleset, options, campaign_lists(campaign_id), house_skills)
