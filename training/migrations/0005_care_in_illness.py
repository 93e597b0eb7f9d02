from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("training", "0004_activities"),
    ]

    operations = [
        migrations.AddField(
            model_name="care",
            name="for_illness",
            field=models.BooleanField(default=False),
        ),
    ]
