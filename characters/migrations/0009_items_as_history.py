from itertools import groupby
from typing import Any

from django.db import migrations, models

from rules.character.items import free_key


def bring_forward(apps: Any, schema_editor: Any) -> None:
    """Each line of gear gets a key, and a fact for what it holds."""
    item, fact = apps.get_model("characters", "Item"), apps.get_model("characters", "Fact")
    items = list(item.objects.select_related("character").order_by("character", "pk"))
    characters = []
    for character, lines in groupby(items, lambda line: line.character):
        held: dict[str, int] = {}
        for line in lines:
            line.key = free_key(line.name, held)
            held[line.key] = line.quantity
        if any(held.values()):
            character.totals["item"] = {key: quantity for key, quantity in held.items() if quantity}
            characters.append(character)
    item.objects.bulk_update(items, ["key"], 500)
    opening = {"kind": "item", "reason": "Brought forward", "day": 0, "revision": 0}
    facts = (fact(character_id=line.character_id, key=line.key, amount=line.quantity, **opening) for line in items)
    fact.objects.bulk_create(facts, 500)
    apps.get_model("characters", "Character").objects.bulk_update(characters, ["totals"], 500)


class Migration(migrations.Migration):
    dependencies = [("characters", "0008_absorb_house_skills")]
    operations = [
        migrations.AddField("item", "key", models.CharField(blank=True, max_length=200)),
        migrations.AddField("item", "charges", models.PositiveIntegerField(default=0)),
        migrations.AddField("item", "gone", models.BooleanField(default=False)),
        migrations.AddConstraint(
            "item",
            models.UniqueConstraint(fields=["character", "key"], condition=~models.Q(key=""), name="one_line_a_key"),
        ),
        migrations.RunPython(bring_forward),
    ]
