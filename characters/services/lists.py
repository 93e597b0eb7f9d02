"""Changing the rule lists: the site's, and a campaign's own."""

import uuid
import zlib
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.utils.text import slugify

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.services.locking import lock_campaign, next_version, renew_all_rules
from characters.models import HouseSkill
from characters.queries.rulebook import campaign_lists, row_identity, rulebook_of, site_lists
from rules.basics.errors import RuleError
from rules.book.listcheck import check_lists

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
        check_lists(site_lists())
        renew_all_rules()


def new_key(name: str, taken: Container[str], prefix: str = "") -> str:
    slug = slugify(name).replace("-", "_")[:60]
    # A name in another script leaves no slug, but must not share a key with another site's when a character moves.
    stem = prefix + (slug if slug.islower() else f"{zlib.crc32(name.casefold().encode()):08x}")
    key, count = stem, 1
    while key in taken:
        count += 1
        key = f"{stem}_{count}"
    return key


@transaction.atomic
def add_house_skill(*, seat: Seat, name: str, attribute: str, hobby: bool = False) -> HouseSkill:
    seat.require_referee()
    campaign = lock_campaign(seat)
    skills = rulebook_of(campaign).skills
    if any(skill.name.casefold() == name.casefold() for skill in skills.values()):
        raise RuleError(f"There already is a skill named {name}.")
    if campaign.house_skills.exclude(name="").count() >= MAX_HOUSE_SKILLS:
        raise RuleError(f"A campaign has at most {MAX_HOUSE_SKILLS} skills of its own.")
    # The prefix keeps it apart from any skill that the site adds later.
    skill = campaign.house_skills.create(
        key=new_key(name, skills, "house_"), name=name, attribute=attribute, hobby=hobby
    )
    renew_rules(campaign)
    return skill


@transaction.atomic
def set_house_skills(*, seat: Seat, settings: Mapping[str, SkillSetting], version: int | None = None) -> None:
    """Stores only what differs from the site's list, so that an admin's later edits still come through."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    next_version(campaign, version)
    listed = {row["key"]: row for row in campaign_lists(campaign.pk)["skills"] if row["ruleset"] == campaign.ruleset}
    house = {skill.key: skill for skill in campaign.house_skills.all()}
    for key, (attribute, in_use, name) in settings.items():
        skill = house.get(key) or HouseSkill(campaign=campaign, key=key)
        own_attribute = "" if key in listed and listed[key]["attribute"] == attribute else attribute
        wanted = (name or skill.name, own_attribute, not in_use)
        if wanted != (skill.name, skill.attribute, skill.retired):
            skill.name, skill.attribute, skill.retired = wanted
            skill.save()
    renew_rules(campaign)
    names = [skill.name.casefold() for skill in rulebook_of(campaign).offered_skills]
    for setting in settings.values():
        if names.count(setting.name.casefold()) > 1:
            raise RuleError(f"Two skills would be named {setting.name}.")


@transaction.atomic
def use_site_rules(*, seat: Seat) -> None:
    """Drop the imported rule rows for which the site has one of its own. The others may be on sheets, and stay."""
    seat.require_referee()
    campaign = lock_campaign(seat)
    on_site = {(name, row_identity(row)): row for name, rows in site_lists().items() for row in rows}
    for rule in campaign.imported_rules.all():
        twin = on_site.get((rule.list_name, row_identity(rule.row)))
        # Levels are stored per tradition or per class, so the two kinds of class cannot stand in for each other.
        if twin and twin.get("by_tradition") == rule.row.get("by_tradition"):
            rule.delete()
    renew_rules(campaign)


def renew_rules(campaign: Campaign) -> None:
    campaign.rules_stamp = uuid.uuid4()
    campaign.save()
