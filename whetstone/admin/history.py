"""Play, to look at only: changes go through the pages, which keep sheets and history in step."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from campaigns.access import signed_in
from campaigns.models import Campaign
from characters.models import Fact, Roll


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    show_full_result_count = False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return signed_in(request).is_superuser

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Campaign)
class CampaignAdmin(ReadOnlyAdmin):
    list_display = ["name", "id", "ruleset", "day", "archived", "created"]
    fields = ["name", "ruleset", "day", "archived", "created", "option_values"]
    list_filter = ["ruleset", "archived"]
    search_fields = ["name"]
    view_on_site = False


@admin.register(Fact)
class FactAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "character", "day", "kind", "key", "amount", "reason", "voided"]
    list_filter = ["character__campaign", "kind", "voided"]
    list_select_related = ["character"]
    search_fields = ["character__name", "note", "reason"]


@admin.register(Roll)
class RollAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "day", "dice", "faces", "comparison", "outcome", "voided"]
    list_filter = ["campaign", "success", "typed", "voided"]
    search_fields = ["who", "label"]
