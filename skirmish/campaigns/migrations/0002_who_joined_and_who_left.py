from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='chapter',
            name='struck_off',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name='member',
            name='brought',
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name='rosterunit',
            name='is_newcomer',
            field=models.BooleanField(default=False),
        ),
    ]
