from typing import Any

from django.db import migrations


def gather(apps: Any, schema_editor: Any) -> None:
    """Adventures with the same title and first day that came home together were one expedition."""
    adventures = apps.get_model("training", "Absence").objects.filter(kind="adventure")
    expeditions = apps.get_model("training", "Expedition").objects
    companies = adventures.values_list("character__campaign", "title", "first_day", "revision").distinct()
    for campaign_id, title, first_day, revision in list(companies.order_by("first_day", "title")):
        same = {"title": title, "first_day": first_day, "revision": revision}
        expedition = expeditions.create(campaign_id=campaign_id, **same)
        adventures.filter(character__campaign=campaign_id, **same).update(expedition=expedition)


class Migration(migrations.Migration):
    dependencies = [("training", "0007_expeditions")]

    operations = [migrations.RunPython(gather, migrations.RunPython.noop)]
