from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_discord"),
    ]

    operations = [
        migrations.AddField(
            model_name="announcement",
            name="corrected",
            field=models.BooleanField(default=False),
        ),
    ]
