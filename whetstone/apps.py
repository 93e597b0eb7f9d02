from django.apps import AppConfig
from django.core import checks

from campaigns.signals import clock_moved
from whetstone.checks import check_settings


class WhetstoneConfig(AppConfig):
    name = "whetstone"

    def ready(self) -> None:
        from whetstone.discord.outbox import announce  # needs the models loaded

        checks.register(check_settings)
        clock_moved.connect(announce)
