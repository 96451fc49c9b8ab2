"""What must hold of any battle that a command or a file has been allowed to make."""

import json
import random

from django.template.loader import render_to_string

from skirmish.autopilot.pilot import Pilot
from skirmish.battles.log_item import LogItem
from skirmish.battles.models import ROW_MODELS, Battle
from skirmish.battles.storage import to_columns
from skirmish.formats.battle_file import BattleFile, read_battle_file, write_battle_file
from skirmish.formats.history import BattleHistory, HistoryEntry
from skirmish.rules.actions.editor_forms import EditorForms
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import A_SPECTATOR, THE_GM, Actor
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import to_json
from skirmish.rules.records.record_set import Change
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import in_english
from skirmish.web.presenters.cards import unit_card
from skirmish.web.presenters.layers import seat_layers, shared_layers
from skirmish.web.presenters.log import log_section
from skirmish.web.presenters.state_json import state_json
from skirmish.web.rendering.frames import Frame

_last_frames = {}


def assert_clear(refusal):
    assert refusal.code
    assert str(refusal).strip()
    str(refusal).encode()


def assert_storable(value):
    """PostgreSQL takes no NUL and no lone surrogate, in a column or in JSON, and no NaN."""
    text = json.dumps(to_json({"value": value}), ensure_ascii=False, allow_nan=False)
    assert "\\u0000" not in text.replace("\\\\", "")


def as_postgresql_would(execute, sql, parameters, many, context):
    """It refuses a NUL even in what is only searched for."""
    assert_storable([each for each in parameters or () if isinstance(each, str)])
    return execute(sql, parameters, many, context)


def assert_fit(state, events=(), changes=None):
    """It can be stored, shown to everyone, exported and played on. `changes` are what is new since it last was."""
    records = list(state) if changes is None else [change.after for change in changes if change.after]
    assert_storable([records, events])
    for record in records:
        if model := ROW_MODELS.get(record.record_kind):
            for name, value in to_columns(Battle(pk=1), state, record).items():
                model._meta.get_field(name).run_validators(value)
    try:
        _show(state, events, [record.id for record in records if record.id in state.units][:6])
        assert not read_battle_file(as_battle_file(state, events)).history.state.changes_since(state)
        play_on(state)
    except Refusal as refusal:
        raise AssertionError(f"Accepted at first, and then refused: {refusal}") from refusal


def _show(state, events, unit_ids):
    players = (Actor("player", "Player", side.id, "seat") for side in state.sides)
    for rank, actor in enumerate((A_SPECTATOR, THE_GM, *players)):
        view, choices = Perspective(state, actor.viewpoint), SeatActions(state, actor)
        told = [
            LogItem(1, number, each, False)
            for number, each in enumerate(events)
            if actor.viewpoint in (each.audience or ())
        ]
        layers = [*shared_layers("battle", view), *seat_layers(view, choices), log_section(view, told)]
        _last_frames[rank] = Frame(layers, *filter(None, [_last_frames.get(rank)]))
        json.dumps(state_json(1, view, choices), allow_nan=False)
        for unit_id in unit_ids:
            card = unit_card(view, choices, unit_id, ())
            if actor.is_gm:
                render_to_string(
                    "table/panel/card.html", {**card, "battle_id": "battle", "measure": view.setting.measure}
                )
    assert len(Perspective(state, THE_GM.viewpoint).cards) == len(state.units)
    assert list(EditorForms(state, THE_GM).settings_actions())


def as_battle_file(state, events=()):
    first = HistoryEntry(
        kind="set-up", command={}, changes=tuple(Change(None, each) for each in state), events=tuple(events)
    )
    history = BattleHistory(state, (first,))
    return write_battle_file(BattleFile(history, dict.fromkeys(history.pictures, b"")))


def play_on(state, steps=3):
    pilot, chance = Pilot(), Chance(random.Random("playing on"))
    for _step in range(steps):
        command = pilot.for_sides(state, {side.id for side in state.sides}) if state.turn.phase == "play" else None
        if command is None:
            break
        outcome = execute(state, THE_GM, command, chance)
        assert all(in_english(event.phrase) for event in outcome.events)
        state = outcome.state
    return state
