from typing import Any

from django.db import migrations

from rules.book.house import RulesInForce
from rules.book.layers import as_text
from rules.book.site import with_rows

MODELS = {
    "skills": "Skill",
    "classes": "CharacterClass",
    "traditions": "Tradition",
    "spells": "Spell",
    "armour": "Armour",
    "tables": "Table",
}


def absorb(apps: Any, schema_editor: Any) -> None:
    """Each campaign's house skills and imported rules become its one layer of house rules."""
    lists = {
        name: list(apps.get_model("characters", model).objects.order_by("pk").values())
        for name, model in MODELS.items()
    }
    for campaign in list(apps.get_model("campaigns", "Campaign").objects.all()):
        skills, imported = campaign.house_skills.order_by("pk"), campaign.imported_rules.order_by("pk")
        if skills.exists() or imported.exists():
            theirs = with_rows(lists, imported.values_list("list_name", "row"))
            layer = RulesInForce(campaign.ruleset, lists).taking_in(theirs, skills.values())
            apps.get_model("characters", "HouseRules").objects.create(campaign=campaign, layer=as_text(layer))
            skills.delete()
            imported.delete()


class Migration(migrations.Migration):
    dependencies = [("characters", "0007_house_rules")]
    operations = [migrations.RunPython(absorb)]
