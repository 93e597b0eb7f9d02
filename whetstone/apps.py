from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import post_migrate

from campaigns.signals import turn_changed
from whetstone.checks import check_settings


class WhetstoneConfig(AppConfig):
    name = "whetstone"

    def ready(self) -> None:
        # These need the models loaded.
        from whetstone.discord.outbox import announce
        from whetstone.rules_editors import grant_rule_lists

        checks.register(check_settings)
        turn_changed.connect(announce)
        post_migrate.connect(grant_rule_lists)
