from typing import Any

from django.apps import AppConfig, apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connection

from bestiary.models import LibraryListing
from characters.models import RuleRow

GROUP = "Rules editors"


def grant_rule_lists(app_config: AppConfig, **signal: Any) -> None:
    """Runs after each migration, so that a list added by a later release is theirs too. No campaign's data is."""
    models = [model for model in app_config.get_models() if issubclass(model, RuleRow | LibraryListing)]
    if models and Group._meta.db_table in connection.introspection.table_names():
        create_permissions(app_config, verbosity=0)
        permissions = Permission.objects.filter(
            content_type__app_label=app_config.label, content_type__model__in=[m._meta.model_name for m in models]
        )
        Group.objects.get_or_create(name=GROUP)[0].permissions.add(*permissions)


def lacks_rights() -> bool:
    """Whether the group, or any model's permissions, are missing."""
    granted = set(Permission.objects.values_list("content_type__app_label", "content_type__model"))
    models = {(model._meta.app_label, model._meta.model_name) for model in apps.get_models()}
    return bool(models - granted) or not Group.objects.filter(name=GROUP).exists()
