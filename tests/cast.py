"""The fixed cast, and quick ways to put characters before it."""

from dataclasses import replace

from django.test import Client
from django.urls import reverse

from campaigns.access import seat_of
from campaigns.models import Campaign, Membership, User
from characters.models import Character
from characters.queries.rulebook import rulebook_of
from characters.queries.sheets import sheet_of
from characters.services.recorder import open_recorder
from rules.basics.calendar import Calendar, Date
from tests.rules.sheets import opening_changes

PASSWORD = "a long test password"


def new_campaign(name, referee, ruleset="empress"):
    campaign = Campaign(name=name, ruleset=ruleset)
    campaign.calendar = Calendar(Date(1632, 4, 1))
    campaign.save()
    Membership.objects.create(campaign=campaign, user=referee, is_referee=True)
    return campaign


class Table:
    """A campaign with its `referee`, an owning `player` and a `fellow` player; `stranger` referees another."""

    def __init__(self, ruleset="empress"):
        self.referee, self.player, self.fellow, self.stranger = (
            User.objects.create_user(name, password=PASSWORD) for name in ("referee", "player", "fellow", "stranger")
        )
        self.campaign = new_campaign("The Salt Marches", self.referee, ruleset)
        self.other_campaign = new_campaign("Elsewhere", self.stranger)
        for user in (self.player, self.fellow):
            Membership.objects.create(campaign=self.campaign, user=user)

    def seat(self, user=None):
        return seat_of(user or self.referee, self.campaign.pk)

    def client(self, user=None):
        client = Client()
        client.force_login(user or self.referee)
        return client

    def url(self, name, *args):
        return reverse(name, args=[self.campaign.pk, *(getattr(arg, "pk", arg) for arg in args)])

    def set_options(self, **options):
        self.campaign.refresh_from_db()
        self.campaign.options = replace(self.campaign.options, **options)
        self.campaign.save()

    def add(self, name="Osric Vane", levels=None, *, scores=None, skills=None, silver=0, hit_points=6, **fields):
        """A character with every score 13 unless given; a Specialist 1 unless `levels` is given."""
        with open_recorder(self.seat()) as recorder:
            character = Character(campaign=self.campaign, **fields)
            character.rename(name)
            character.save()
            changes = opening_changes(recorder.rulebook, levels, scores, skills, silver, hit_points)
            recorder.record(character, changes, "Opening balance")
        return character

    def sheet(self, character):
        self.campaign.refresh_from_db()
        character.refresh_from_db()
        return sheet_of(self.campaign, character)

    @property
    def rulebook(self):
        self.campaign.refresh_from_db()
        return rulebook_of(self.campaign)
