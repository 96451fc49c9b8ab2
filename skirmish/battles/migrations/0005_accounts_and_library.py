"""Hands two models over to the apps `accounts` and `library`. Their tables stay as they are."""

from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('battles', '0004_submissions'),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.DeleteModel(name='SignInToken'),
            migrations.DeleteModel(name='LibraryUnit'),
        ]),
    ]
