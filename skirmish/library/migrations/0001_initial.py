"""Takes over a table that the migrations of `battles` make."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('battles', '0005_accounts_and_library'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.CreateModel(
                name='LibraryUnit',
                fields=[
                    ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                    ('uid', models.CharField(max_length=32, unique=True)),
                    ('ruleset', models.CharField(max_length=20)),
                    ('name', models.CharField(max_length=80)),
                    ('version', models.PositiveSmallIntegerField()),
                    ('sheet', models.JSONField()),
                    ('deleted_at', models.DateTimeField(blank=True, null=True)),
                    ('owner', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='library', to=settings.AUTH_USER_MODEL)),
                ],
                options={
                    'db_table': 'battles_libraryunit',
                    'constraints': [models.UniqueConstraint(condition=models.Q(('deleted_at', None)), fields=('owner', 'ruleset', 'name'), name='library_name')],
                },
            ),
        ]),
    ]
