import django.db.models.deletion
import skirmish.accounts.tokens
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('battles', '0014_lasting_effects'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Campaign',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(max_length=32, unique=True)),
                ('name', models.CharField(max_length=80)),
                ('ruleset', models.CharField(max_length=20)),
                ('players_token', models.CharField(default=skirmish.accounts.tokens.new_token, max_length=64, unique=True)),
                ('tv_token', models.CharField(default=skirmish.accounts.tokens.new_token, max_length=64, unique=True)),
                ('owner', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='campaigns', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ('-id',),
            },
        ),
        migrations.CreateModel(
            name='Chapter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('prepared', 'Prepared'), ('current', 'Current'), ('left', 'Left')], default='prepared', max_length=10)),
                ('party_side', models.CharField(blank=True, max_length=32)),
                ('joined_here', models.BooleanField(default=False)),
                ('arrival', models.PositiveIntegerField(default=0)),
                ('rounds', models.PositiveIntegerField(blank=True, null=True)),
                ('winner', models.CharField(blank=True, max_length=80)),
                ('battle', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='chapter', to='battles.battle')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='chapters', to='campaigns.campaign')),
            ],
            options={
                'ordering': ('id',),
            },
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(max_length=32, unique=True)),
                ('name', models.CharField(max_length=80)),
                ('side', models.CharField(blank=True, default='', max_length=80)),
                ('token', models.CharField(default=skirmish.accounts.tokens.new_token, max_length=64, unique=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='campaigns.campaign')),
                ('seats', models.ManyToManyField(blank=True, related_name='members', to='battles.seat')),
            ],
            options={
                'ordering': ('id',),
            },
        ),
        migrations.CreateModel(
            name='Handout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(max_length=32, unique=True)),
                ('title', models.CharField(max_length=80)),
                ('text', models.TextField(blank=True, max_length=10000)),
                ('picture', models.CharField(blank=True, max_length=40)),
                ('is_private', models.BooleanField(default=False)),
                ('shown_at', models.DateTimeField(blank=True, null=True)),
                ('is_on_show', models.BooleanField(default=False)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='handouts', to='campaigns.campaign')),
                ('member', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='handouts', to='campaigns.member')),
            ],
            options={
                'ordering': ('-id',),
            },
        ),
        migrations.CreateModel(
            name='RosterUnit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('uid', models.CharField(max_length=32)),
                ('side', models.CharField(blank=True, default='', max_length=80)),
                ('fate', models.CharField(blank=True, max_length=20)),
                ('stays_behind', models.BooleanField(default=False)),
                ('name', models.CharField(max_length=80)),
                ('portrait', models.CharField(blank=True, max_length=40)),
                ('version', models.PositiveSmallIntegerField()),
                ('record', models.JSONField()),
                ('sheet_before_rest', models.JSONField(blank=True, null=True)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='units', to='campaigns.campaign')),
                ('chapter', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='units', to='campaigns.chapter')),
                ('member', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='units', to='campaigns.member')),
            ],
        ),
        migrations.CreateModel(
            name='SeatRequest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=skirmish.accounts.tokens.new_token, max_length=64, unique=True)),
                ('code', models.CharField(max_length=4)),
                ('is_approved', models.BooleanField(default=False)),
                ('made_at', models.DateTimeField(auto_now_add=True)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='requests', to='campaigns.member')),
            ],
            options={
                'ordering': ('id',),
            },
        ),
        migrations.AddConstraint(
            model_name='chapter',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'current')), fields=('campaign',), name='one_current'),
        ),
        migrations.AddConstraint(
            model_name='rosterunit',
            constraint=models.UniqueConstraint(fields=('campaign', 'uid'), name='roster_unit_uid'),
        ),
    ]
