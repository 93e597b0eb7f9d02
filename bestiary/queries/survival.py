"""Simulated odds, worked out once for each state of an encounter."""

from typing import NamedTuple

from bestiary.queries.fights import Fight
from campaigns.caching import remembered
from rules.fights.fighters import Adventurer
from rules.fights.state import Band
from rules.fights.survival import Variant, survival_in, variants
from rules.fights.usual import Survival


class Prospects(NamedTuple):
    survival: Survival
    variants: list[Variant]


def prospects(fight: Fight, band: Band | None) -> Prospects:
    """With variants of one band, before the fight starts."""
    state, campaign = fight.state, fight.encounter.campaign
    party = [(each.sheet.tally.totals, each.items) for c in state.in_order if isinstance(each := c.plain, Adventurer)]
    places = [each.place for each in state.in_order]
    went_in = campaign.rules_stamp, campaign.day, party, places, state.bands, state.initiative_die
    survival = remembered(("survival", fight.encounter.pk), went_in, lambda: survival_in(state))
    if not band or not fight.prepared:
        return Prospects(survival, [])
    own = Variant(len(state.members_of(band.number)), band.place.figures.hd_low, survival)
    others = remembered(("variants", fight.encounter.pk, band.number), went_in, lambda: list(variants(state, band)))
    return Prospects(survival, sorted([own, *others], key=lambda each: (each.hd != own.hd, each.hd, each.heads)))
