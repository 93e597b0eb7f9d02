from typing import Any

from django.db import migrations

from rules.data import shipped_lists

MODELS = {
    "skills": "Skill",
    "classes": "CharacterClass",
    "traditions": "Tradition",
    "spells": "Spell",
    "armour": "Armour",
    "tables": "Table",
}


def seed(apps: Any, schema_editor: Any) -> None:
    for name, model_name in MODELS.items():
        model = apps.get_model("characters", model_name)
        # The shipped lists may gain columns that later migrations add.
        columns = {field.name for field in model._meta.fields}
        model.objects.bulk_create(
            model(**{key: row[key] for key in columns & row.keys()}) for row in shipped_lists()[name]
        )


class Migration(migrations.Migration):
    dependencies = [("characters", "0001_initial")]
    operations = [migrations.RunPython(seed, migrations.RunPython.noop)]
