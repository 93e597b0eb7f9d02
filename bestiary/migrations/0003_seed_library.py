from typing import Any

from django.db import migrations

from bestiary.library import shipped_library
from bestiary.models.listings import entry_columns


def seed(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("bestiary", "LibraryListing")
    model.objects.bulk_create(model(**entry_columns(monster, tags)) for monster, tags in shipped_library())


class Migration(migrations.Migration):
    dependencies = [("bestiary", "0002_fight_lines")]
    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
