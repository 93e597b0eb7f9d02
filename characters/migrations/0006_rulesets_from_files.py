from django.db import migrations, models

import campaigns.models
import characters.models.history
import characters.models.lists


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0005_history_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="modifiers",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="item",
            name="weight",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="characterclass",
            name="attribute",
            field=models.CharField(
                choices=characters.models.lists.attribute_choices, help_text="Training rolls against it.", max_length=20
            ),
        ),
        migrations.AlterField(
            model_name="characterclass",
            name="favoured_attribute",
            field=models.CharField(
                blank=True,
                choices=characters.models.lists.attribute_choices,
                help_text="Its modifier is 1 higher.",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="characterclass",
            name="ruleset",
            field=models.CharField(choices=campaigns.models.ruleset_choices, default="empress", max_length=20),
        ),
        migrations.AlterField(
            model_name="fact",
            name="kind",
            field=models.CharField(choices=characters.models.history.kind_choices, max_length=12),
        ),
        migrations.AlterField(
            model_name="houseskill",
            name="attribute",
            field=models.CharField(blank=True, choices=characters.models.lists.attribute_choices, max_length=20),
        ),
        migrations.AlterField(
            model_name="skill",
            name="attribute",
            field=models.CharField(
                choices=characters.models.lists.attribute_choices, help_text="Training rolls against it.", max_length=20
            ),
        ),
        migrations.AlterField(
            model_name="skill",
            name="modifier",
            field=models.CharField(
                blank=True,
                choices=characters.models.lists.attribute_choices,
                help_text="Its modifier adds to the level.",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="skill",
            name="ruleset",
            field=models.CharField(choices=campaigns.models.ruleset_choices, default="empress", max_length=20),
        ),
    ]
