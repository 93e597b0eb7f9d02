"""Checks what a campaign keeps for speed, and what each turn wrote, against its history. Nothing is changed."""

from collections.abc import Iterator

from campaigns.models import Campaign
from campaigns.snapshot import snapshot
from characters.models import Character
from characters.queries.rule_uses import rules_used_by
from characters.queries.rulebook import rulebook_of, rules_in_force
from rules.basics.errors import RuleError
from whetstone.verification.company import company_faults
from whetstone.verification.deals import deal_faults
from whetstone.verification.fights import fight_faults
from whetstone.verification.notebook import notebook_faults
from whetstone.verification.sheets import sheet_faults
from whetstone.verification.turns import turn_faults


def faults_in(campaign_id: int) -> Iterator[str]:
    """Read as of one moment, so that play can go on meanwhile."""
    with snapshot():
        for campaign in Campaign.objects.filter(pk=campaign_id):
            for fault in _faults(campaign):
                yield " ".join(f"{campaign} (campaign {campaign.pk}): {fault}".split())


def _faults(campaign: Campaign) -> Iterator[str]:
    try:
        _ = rules_in_force(campaign).ruleset
    except (RuleError, ValueError, LookupError, TypeError) as error:
        yield f"the house rules cannot be read, so nothing else was checked: {error}"
        return
    for check in (rule_faults, sheet_faults, deal_faults, turn_faults, company_faults, fight_faults, notebook_faults):
        yield from check(campaign)


def rule_faults(campaign: Campaign) -> Iterator[str]:
    book = rulebook_of(campaign)
    held = {
        "paths": book.paths.keys(),
        "skills": book.skills.keys(),
        "spells": book.spells.keys(),
        "armour": book.armour.keys(),
        "activities": book.activities.keys(),
    }
    for name, key in sorted(rules_used_by(Character.with_holders.filter(campaign=campaign), book)):
        if key and name in held and key not in held[name]:
            yield f"“{key}” is in use, but is not among the {'classes' if name == 'paths' else name} of its rules."
