"""Gives the rows of forces and plan foreign keys, and folds the five tables of play into one.

The rows' primary keys change type, so their tables are made anew. Meanwhile every record waits in `PlayRecord`. It is
one migration so that it is one transaction.
"""

from typing import Any

import django.core.validators
import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models

ROW_KINDS = ("side", "unit", "building", "wall", "opening", "terrain", "ladder", "prop", "label", "zone")
PLAY_KINDS = ("turn", "agenda", "knowledge", "lastmove", "question")
# By kind and field: the foreign key for each kind that the field may name.
REFERENCES = {
    "unit": {"side": {"side": "side_id"}, "carrier": {"unit": "carrier_id"}},
    "opening": {"host": {"building": "building_id", "wall": "wall_id"}},
    "ladder": {"building": {"building": "building_id"}},
    "zone": {"side": {"side": "side_id"}},
}
LIMIT_RANGE = (10.0, 20.0)
BATCH = 500


def fold_all_rows(apps: Apps, schema_editor: object) -> None:
    PlayRecord = apps.get_model("battles", "PlayRecord")
    for battle_id in apps.get_model("battles", "Battle").objects.values_list("pk", flat=True):
        records = []
        for kind in (*ROW_KINDS, *PLAY_KINDS):
            for data in apps.get_model("battles", kind).objects.filter(battle_id=battle_id).values():
                del data["id"]
                shared = {name: data.pop(name) for name in ("battle_id", "uid", "changed_in")}
                records.append(PlayRecord(kind=kind, data=data, **shared))
        PlayRecord.objects.bulk_create(records, BATCH)


def unfold_forces_and_plan(apps: Apps, schema_editor: object) -> None:
    waiting = apps.get_model("battles", "PlayRecord").objects.filter(kind__in=ROW_KINDS)
    for battle_id in apps.get_model("battles", "Battle").objects.values_list("pk", flat=True):
        records = list(waiting.filter(battle_id=battle_id))
        present = {(record.kind, record.uid) for record in records}
        for kind in ROW_KINDS:
            model = apps.get_model("battles", kind)
            rows = [model(**columns_of(record, present)) for record in records if record.kind == kind]
            model.objects.bulk_create(rows, BATCH)
    waiting.delete()


def columns_of(record: Any, present: set[tuple[str, str]]) -> dict[str, Any]:
    values, invalid = dict(record.data), {}
    for name, keys in REFERENCES.get(record.kind, {}).items():
        uid = values.pop(name)
        if column := next((column for kind, column in keys.items() if (kind, uid) in present), None):
            values[column] = f"{record.battle_id}-{uid}"
        elif uid or name != "carrier":
            invalid[name] = uid
    if (limit := values.get("move_limit_m")) is not None and not LIMIT_RANGE[0] <= limit <= LIMIT_RANGE[1]:
        invalid["move_limit_m"] = values.pop("move_limit_m")
    return {
        **values,
        "id": f"{record.battle_id}-{record.uid}",
        "battle_id": record.battle_id,
        "uid": record.uid,
        "changed_in": record.changed_in,
        "invalid_values": invalid or None,
    }


def set_aside_invalid_round_limits(apps: Apps, schema_editor: object) -> None:
    battles = apps.get_model("battles", "Battle").objects
    invalid = battles.exclude(round_limit_m=None).exclude(round_limit_m__range=LIMIT_RANGE)
    for pk, limit in invalid.values_list("pk", "round_limit_m"):
        battles.filter(pk=pk).update(round_limit_m=None, invalid_values={"round_limit_m": limit})


class Migration(migrations.Migration):

    dependencies = [
        ('battles', '0005_accounts_and_library'),
    ]

    operations = [
        migrations.CreateModel(
            name='PlayRecord',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='play_records', to='battles.battle')),
                ('kind', models.CharField(choices=[('turn', 'Turn'), ('agenda', 'Turn Order'), ('knowledge', 'Knowledge'), ('lastmove', 'Last Move'), ('question', 'Question')], max_length=20)),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('data', models.JSONField()),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('battle', 'kind', 'uid'), name='playrecord_uid')],
            },
        ),
        migrations.RunPython(fold_all_rows),
        *(migrations.DeleteModel(kind) for kind in (*ROW_KINDS, *PLAY_KINDS)),
        migrations.CreateModel(
            name='Side',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('name', models.CharField(max_length=80)),
                ('rank', models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(7)])),
                ('run_by_players', models.BooleanField(default=True)),
                ('real_dice_seats', models.JSONField(blank=True, default=list)),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='side_uid')],
            },
        ),
        migrations.CreateModel(
            name='Unit',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('name', models.CharField(max_length=80)),
                ('side', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to='battles.side')),
                ('col', models.IntegerField(validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(499)])),
                ('row', models.IntegerField(validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(499)])),
                ('level', models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(1)])),
                ('spent_m', models.FloatField(default=0.0, validators=[django.core.validators.MinValueValidator(0)])),
                ('move_limit_m', models.FloatField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(10.0), django.core.validators.MaxValueValidator(20.0)])),
                ('hidden', models.BooleanField(default=False)),
                ('seat', models.CharField(blank=True, max_length=80)),
                ('carrier', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='carried', to='battles.unit')),
                ('fate', models.CharField(blank=True, choices=[('escaped', 'Escaped'), ('captured', 'Captured'), ('scattered', 'Scattered'), ('fallen', 'Fallen')], max_length=20)),
                ('sheet', models.JSONField(blank=True, default=dict)),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='unit_uid'), models.CheckConstraint(condition=models.Q(('move_limit_m__range', (10.0, 20.0))), name='unit_limit_in_range'), models.CheckConstraint(condition=models.Q(('invalid_values__isnull', False), ('side__isnull', False), _connector='OR'), name='unit_has_side')],
            },
        ),
        migrations.CreateModel(
            name='Building',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('points', models.JSONField()),
                ('name', models.CharField(blank=True, max_length=80)),
                ('roof_height_m', models.FloatField(default=4.0, validators=[django.core.validators.MinValueValidator(5e-324), django.core.validators.MaxValueValidator(100.0)])),
                ('roofed', models.BooleanField(default=True)),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='building_uid')],
            },
        ),
        migrations.CreateModel(
            name='Wall',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('points', models.JSONField()),
                ('height_m', models.FloatField(default=3.0, validators=[django.core.validators.MinValueValidator(5e-324), django.core.validators.MaxValueValidator(100.0)])),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='wall_uid')],
            },
        ),
        migrations.CreateModel(
            name='Opening',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('building', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='battles.building')),
                ('wall', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='battles.wall')),
                ('edge', models.PositiveIntegerField(default=0)),
                ('along', models.FloatField(default=0.5)),
                ('width_m', models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(5e-324)])),
                ('kind', models.CharField(choices=[('door', 'Door'), ('window', 'Window')], default='door', max_length=10)),
                ('state', models.CharField(choices=[('open', 'Open'), ('closed', 'Closed'), ('locked', 'Locked'), ('barred', 'Barred'), ('secret', 'Secret')], default='closed', max_length=10)),
                ('bar_side', models.SmallIntegerField(default=0, validators=[django.core.validators.MinValueValidator(-1), django.core.validators.MaxValueValidator(1)])),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='opening_uid'), models.CheckConstraint(condition=models.Q(('invalid_values__isnull', False), models.Q(('building__isnull', False), ('wall__isnull', True)), models.Q(('building__isnull', True), ('wall__isnull', False)), _connector='OR'), name='opening_has_host')],
            },
        ),
        migrations.CreateModel(
            name='Terrain',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('points', models.JSONField()),
                ('kind', models.CharField(choices=[('road', 'Road'), ('rough', 'Rough'), ('water', 'Water'), ('woods', 'Woods'), ('impassable', 'Impassable'), ('smoke', 'Smoke')], default='rough', max_length=20)),
            ],
            options={
                'verbose_name_plural': 'terrain',
                'default_related_name': 'terrain',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='terrain_uid')],
            },
        ),
        migrations.CreateModel(
            name='Ladder',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('points', models.JSONField()),
                ('building', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to='battles.building')),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='ladder_uid'), models.CheckConstraint(condition=models.Q(('invalid_values__isnull', False), ('building__isnull', False), _connector='OR'), name='ladder_has_building')],
            },
        ),
        migrations.CreateModel(
            name='Prop',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('points', models.JSONField()),
                ('name', models.CharField(blank=True, max_length=80)),
                ('blocks', models.BooleanField(default=False)),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='prop_uid')],
            },
        ),
        migrations.CreateModel(
            name='Label',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('points', models.JSONField()),
                ('text', models.TextField()),
                ('secret', models.BooleanField(default=False)),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='label_uid')],
            },
        ),
        migrations.CreateModel(
            name='Zone',
            fields=[
                ('id', models.CharField(editable=False, max_length=64, primary_key=True, serialize=False)),
                ('battle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='battles.battle')),
                ('uid', models.CharField(max_length=32)),
                ('changed_in', models.PositiveIntegerField(default=0)),
                ('invalid_values', models.JSONField(blank=True, null=True)),
                ('points', models.JSONField()),
                ('side', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to='battles.side')),
            ],
            options={
                'default_related_name': '%(class)ss',
                'constraints': [models.UniqueConstraint(fields=('battle', 'uid'), name='zone_uid'), models.CheckConstraint(condition=models.Q(('invalid_values__isnull', False), ('side__isnull', False), _connector='OR'), name='zone_has_side')],
            },
        ),
        migrations.CreateModel(
            name='Door',
            fields=[
            ],
            options={
                'proxy': True,
            },
            bases=('battles.opening',),
        ),
        migrations.CreateModel(
            name='Window',
            fields=[
            ],
            options={
                'proxy': True,
            },
            bases=('battles.opening',),
        ),
        migrations.RunPython(unfold_forces_and_plan),
        migrations.AddField(
            model_name='battle',
            name='invalid_values',
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.RunPython(set_aside_invalid_round_limits),
        migrations.AddConstraint(
            model_name='battle',
            constraint=models.CheckConstraint(condition=models.Q(('round_limit_m__range', (10.0, 20.0))), name='round_limit_in_range'),
        ),
        # Defaults, choices and validators are not in the database, but SQLite would copy the table for each.
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.AlterField(
                model_name='battle',
                name='cell_m',
                field=models.FloatField(default=1.0, validators=[django.core.validators.MinValueValidator(0.5), django.core.validators.MaxValueValidator(5.0)]),
            ),
            migrations.AlterField(
                model_name='battle',
                name='cols',
                field=models.PositiveSmallIntegerField(default=40, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(500)]),
            ),
            migrations.AlterField(
                model_name='battle',
                name='fog',
                field=models.BooleanField(default=True),
            ),
            migrations.AlterField(
                model_name='battle',
                name='grid_kind',
                field=models.CharField(choices=[('square', 'Square'), ('hex', 'Hex')], default='square', max_length=10),
            ),
            migrations.AlterField(
                model_name='battle',
                name='house_rules',
                field=models.JSONField(blank=True, default=dict),
            ),
            migrations.AlterField(
                model_name='battle',
                name='move_limit_m',
                field=models.FloatField(default=15.0, validators=[django.core.validators.MinValueValidator(10.0), django.core.validators.MaxValueValidator(20.0)]),
            ),
            migrations.AlterField(
                model_name='battle',
                name='real_dice',
                field=models.BooleanField(default=False),
            ),
            migrations.AlterField(
                model_name='battle',
                name='rows',
                field=models.PositiveSmallIntegerField(default=30, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(500)]),
            ),
            migrations.AlterField(
                model_name='battle',
                name='ruleset',
                field=models.CharField(default='freeform', max_length=20),
            ),
            migrations.AlterField(
                model_name='battle',
                name='sheets_open',
                field=models.BooleanField(default=False),
            ),
            migrations.AlterField(
                model_name='battle',
                name='sight_range_m',
                field=models.FloatField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(0)]),
            ),
            migrations.AlterField(
                model_name='battle',
                name='spectators_see',
                field=models.CharField(default='shared', max_length=32),
            ),
        ]),
    ]
