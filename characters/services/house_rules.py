"""Storing a campaign's one layer of house rules."""

import uuid
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Case, Value, When

from campaigns.access import Seat
from campaigns.models import Campaign, User
from campaigns.services.campaigns import create_campaign
from campaigns.services.locking import next_version
from campaigns.services.names import note_rename
from characters.models import HouseRules, Item
from characters.queries.house_rules import Proposal, propose
from characters.queries.rulebook import rulebook_of, rules_in_force, with_released_rows
from characters.services.recorder import open_recorder
from rules.basics.calendar import Calendar
from rules.book.layers import Layer, as_text
from rules.book.options import Options
from rules.character.comparison import renamed_shields


def save_house_rules(
    *, seat: Seat, layer: Mapping[str, Any], version: int | None = None, options: Mapping[str, Any] | None = None
) -> Proposal:
    """`layer` takes the place of all the house rules. An entry in use that it lacks stays, retired.

    `options` are settings that change with it, as a file's do.
    """
    seat.require_referee()
    with open_recorder(seat) as recorder:
        campaign = recorder.campaign
        wanted = replace(campaign.options, **(options or {}))
        proposal = propose(campaign, layer, wanted)
        if wanted != campaign.options:
            campaign.options = wanted
            next_version(campaign, None)
        store_layer(campaign, proposal.rules.layer, version)
        for key, table in rulebook_of(campaign).random_tables.items():
            note_rename(campaign, "table", recorder.rulebook.random_tables.get(key, table).name, table.name)
        if sizes := renamed_shields(recorder.rulebook, rulebook_of(campaign)):
            shields = Item.objects.filter(character__campaign=campaign, shield_size__in=sizes)
            shields.update(shield_size=Case(*(When(shield_size=old, then=Value(new)) for old, new in sizes.items())))
        for character, _, perks, changes in proposal.effects:
            if perks != character.perks:
                character.perks = perks
                character.save(update_fields=["perks"])
            if changes:
                recorder.record(character, changes, "House rules")
    return proposal


@transaction.atomic
def create_campaign_from_rules(
    *, user: User, name: str, calendar: Calendar, ruleset: str, layer: Mapping[str, Any], options: Options
) -> Seat:
    seat = create_campaign(user=user, name=name, calendar=calendar, ruleset=ruleset, options=options)
    save_house_rules(seat=seat, layer=layer)
    return seat


def store_layer(campaign: Campaign, layer: Layer, version: int | None = None) -> None:
    """For a layer that is already checked, in a campaign that is locked or new."""
    stored = HouseRules.objects.filter(campaign=campaign).first() or HouseRules(campaign=campaign)
    next_version(stored, version)
    stored.layer = as_text(layer)
    stored.save()
    campaign.house_skills.all().delete()
    campaign.imported_rules.all().delete()
    renew_rules(campaign)


def absorb_released_rows() -> None:
    """After an older release's backup is restored."""
    for campaign in list(Campaign.objects.filter(with_released_rows())):
        store_layer(campaign, rules_in_force(campaign).layer)


def renew_rules(campaign: Campaign) -> None:
    campaign.rules_stamp = uuid.uuid4()
    campaign.save()
