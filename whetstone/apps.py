from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import post_migrate
from tablib.formats import registry

from campaigns.signals import expedition_changed, turn_changed
from whetstone.checks import check_settings

# The admin's lists are CSV only. Merely to see that XLSX is at hand, its library would load openpyxl, and with it
# NumPy and Pillow, into every worker.
registry.register("xlsx", object)


class WhetstoneConfig(AppConfig):
    name = "whetstone"

    def ready(self) -> None:
        # These need the models loaded.
        from whetstone.discord.outbox import announce, announce_return
        from whetstone.rules_editors import grant_rule_lists

        checks.register(check_settings)
        turn_changed.connect(announce)
        expedition_changed.connect(announce_return)
        post_migrate.connect(grant_rule_lists)
