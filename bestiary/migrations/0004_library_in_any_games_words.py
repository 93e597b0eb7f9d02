from typing import Any

from django.db import migrations

REWORDED = {
    "ignores its Protection": "ignores its armour",
    "takes Toughness 18 or more": "takes great strength: a score of 18 or more",
}


def reword(apps: Any, schema_editor: Any) -> None:
    for entry in apps.get_model("bestiary", "LibraryListing").objects.filter(name__in=("Dragon", "Ogre")):
        for old, new in REWORDED.items():
            entry.figures["notes"] = entry.figures["notes"].replace(old, new)
        entry.save(update_fields=["figures"])


class Migration(migrations.Migration):
    dependencies = [("bestiary", "0003_seed_library")]
    operations = [migrations.RunPython(reword, migrations.RunPython.noop)]
