from django.db import migrations, models

import campaigns.models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0005_presses"),
    ]

    operations = [
        migrations.AlterField(
            model_name="campaign",
            name="ruleset",
            field=models.CharField(choices=campaigns.models.ruleset_choices, default="empress", max_length=20),
        ),
    ]
