"""Every text column holds hostile text at once. A new column joins in unless it is named here as the program's own."""

import re

from django.apps import apps
from django.db import models

from campaigns.models import Announcement, Campaign, Secrecy, Webhook
from campaigns.services.locking import renew_all_rules
from characters.models import Character
from rules.basics.calendar import Calendar, Date
from tests.hostile.reading import AS_TEXT, HOSTILE, body_of, harm_in
from whetstone.discord.messages import message_for

APPS = ("campaigns", "characters", "training", "bestiary", "notebook")
# Keys, codes and secrets, which no one types freely.
NOT_FREE_TEXT = {
    *("key", "kind", "goal", "subject", "dice", "damage", "attribute", "casting_attribute", "risk"),
    *("username", "password", "digest", "token", "setup_token", "share_token", "secret_key"),
    *("Table.rows", "HouseRules.layer"),
}


def spoil_every_text(table):
    for model in (model for app in APPS for model in apps.get_app_config(app).get_models()):
        for field in model._meta.concrete_fields:
            free = not field.choices and not {field.name, f"{model.__name__}.{field.name}"} & NOT_FREE_TEXT
            if free and type(field) in (models.CharField, models.TextField):
                model.objects.update(**{field.name: HOSTILE[: field.max_length]})
    campaign = Campaign.objects.get(pk=table.campaign.pk)
    campaign.calendar = Calendar(Date(1632, 1, 1), ((HOSTILE, 30), (f"{HOSTILE}2", 30)), (HOSTILE,) * 7)
    campaign.save()
    Character.objects.update(perks={"Warrior 3": HOSTILE})
    renew_all_rules()


def test_stored_text_stays_text_in_every_page_file_and_header(any_world):
    world = any_world
    spoil_every_text(world.table)
    harms, shown, files = {}, 0, 0
    for address in world.addresses():
        for who in world.clients:
            for answer in world.ask("GET", address, who=who):
                harms[address, who] = harms.get((address, who)) or harm_in(answer)
                main = body_of(answer).partition("<main")[2]
                shown += AS_TEXT in main
                files += "csv" in answer.get("Content-Type", "") and "'=1" in body_of(answer)
    assert not {place: harm for place, harm in harms.items() if harm}
    assert shown > 100
    assert files >= 2


def test_stored_text_stays_text_in_discord(world):
    spoil_every_text(world.table)
    world.table.campaign.rolls.update(secrecy=Secrecy.PUBLIC)
    message = message_for(Announcement(webhook=Webhook.objects.get(), turn=world.table.campaign.turns.get()))
    [embed] = message["embeds"]
    assert message["allowed_mentions"] == {"parse": []}
    for text in (message["content"], embed["title"], embed["description"]):
        assert "everyone" in text
        assert not re.search(r"(?<!\\)[@<>]|\r|\nX-Evil", text)
