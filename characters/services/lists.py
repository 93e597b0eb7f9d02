"""Changing the site's rule lists, and the released ways to change a campaign's skills."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.services.locking import lock_campaign, next_version, renew_all_rules
from characters.models import HouseSkill
from characters.queries.rulebook import check_site_lists, rules_in_force, site_lists
from characters.services.house_rules import renew_rules, save_house_rules
from rules.basics.errors import RuleError
from rules.book.layers import HOUSE, KEYED, new_key

__all__ = [
    "SkillSetting",
    "add_house_skill",
    "editing_site_lists",
    "new_key",
    "renew_rules",
    "set_house_skills",
    "use_site_rules",
]

MAX_HOUSE_SKILLS = 200


class SkillSetting(NamedTuple):
    attribute: str
    in_use: bool
    name: str = ""  # only a campaign's own skill can be renamed


@contextmanager
def editing_site_lists() -> Iterator[None]:
    """Edits made inside are kept only if every sheet can still be worked out, and then show at once."""
    with transaction.atomic():
        # Held to the end, so that nobody books a row between a look at its uses and its deletion.
        list(Campaign.objects.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        yield
        check_site_lists(site_lists())
        renew_all_rules()


@transaction.atomic
def add_house_skill(*, seat: Seat, name: str, attribute: str, hobby: bool = False) -> HouseSkill:
    """What is returned describes the skill, and is no stored row."""
    seat.require_referee()
    rules = rules_in_force(lock_campaign(seat))
    skills = rules.entries("skills")
    if len(skills) - len(rules.entries_beneath("skills")) >= MAX_HOUSE_SKILLS:
        raise RuleError(f"A campaign has at most {MAX_HOUSE_SKILLS} skills of its own.")
    skill = {"key": new_key(name, skills, HOUSE), "name": name, "attribute": attribute, "hobby": hobby}
    save_house_rules(seat=seat, layer=rules.with_entries({"skills": [skill]}))
    return HouseSkill(campaign=seat.campaign, **skill)


@transaction.atomic
def set_house_skills(*, seat: Seat, settings: Mapping[str, SkillSetting], version: int | None = None) -> None:
    seat.require_referee()
    campaign = lock_campaign(seat)
    next_version(campaign, version)
    campaign.save()
    rules = rules_in_force(campaign)
    held = rules.entries("skills")
    skills = [
        {"key": key, "name": name or held[key]["name"], "attribute": attribute, "retired": not in_use}
        for key, (attribute, in_use, name) in settings.items()
        if key in held
    ]
    save_house_rules(seat=seat, layer=rules.with_entries({"skills": skills}))


@transaction.atomic
def use_site_rules(*, seat: Seat) -> None:
    """Whatever the book has goes back to the book's, but for each skill's attribute and whether it is in use."""
    seat.require_referee()
    rules = rules_in_force(lock_campaign(seat))
    wanted = rules.beneath | {"name": rules.whole["name"]}
    for name in KEYED:
        book, kept = rules.entries_beneath(name), ("attribute", "retired") if name == "skills" else ()
        # Levels are stored per tradition or per class, so the two kinds of class cannot stand in for each other.
        wanted[name] = [
            book[key] | {part: entry[part] for part in kept}
            if key in book and book[key].get("by_tradition") == entry.get("by_tradition")
            else entry
            for key, entry in rules.entries(name).items()
        ]
    wanted["tables"] = rules.whole["tables"]  # the site has no list of them
    save_house_rules(seat=seat, layer=rules.changed(wanted))
