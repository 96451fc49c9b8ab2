from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("library", "0002_faces")]

    operations = [
        migrations.AddField(model_name="libraryunit", name="size", field=models.PositiveSmallIntegerField(default=1)),
    ]
