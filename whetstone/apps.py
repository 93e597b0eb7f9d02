from django.apps import AppConfig
from django.core import checks

from whetstone.checks import check_settings


class WhetstoneConfig(AppConfig):
    name = "whetstone"

    def ready(self) -> None:
        checks.register(check_settings)
