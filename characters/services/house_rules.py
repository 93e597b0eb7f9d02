"""Storing a campaign's one layer of house rules."""

import uuid
from collections.abc import Mapping
from typing import Any

from campaigns.access import Seat
from campaigns.models import Campaign
from campaigns.services.locking import next_version
from characters.models import HouseRules
from characters.queries.house_rules import Proposal, propose
from characters.queries.rulebook import rules_in_force, with_released_rows
from characters.services.recorder import open_recorder
from rules.book.layers import Layer, as_text


def save_house_rules(*, seat: Seat, layer: Mapping[str, Any], version: int | None = None) -> Proposal:
    """`layer` takes the place of all the house rules. An entry in use that it lacks stays, retired."""
    seat.require_referee()
    with open_recorder(seat) as recorder:
        proposal = propose(recorder.campaign, layer)
        store_layer(recorder.campaign, proposal.rules.layer, version)
        for character, _, perks, changes in proposal.effects:
            if perks != character.perks:
                character.perks = perks
                character.save(update_fields=["perks"])
            if changes:
                recorder.record(character, changes, "House rules")
    return proposal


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
