from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('battles', '0014_lasting_effects'),
    ]

    operations = [
        migrations.AddField(
            model_name='battle',
            name='noise',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='playrecord',
            name='kind',
            field=models.CharField(choices=[('turn', 'Turn'), ('agenda', 'Turn Order'), ('knowledge', 'Knowledge'), ('lastmove', 'Last Move'), ('explored', 'Explored'), ('exploration', 'Exploration'), ('question', 'Question'), ('area', 'Area'), ('orders', 'Orders'), ('aim', 'Aim'), ('heard', 'Heard')], max_length=20),
        ),
    ]
