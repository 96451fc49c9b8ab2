"""A perspective as JSON, for scripts and bots. Lengths are in the battle's unit; points on the plan are in metres."""

from typing import Any

import msgspec

from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.records.storeys import level_name
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenUnit
from skirmish.web.presenters.plan import GridView
from skirmish.web.rendering.wording import as_text


def state_json(revision: int, perspective: Perspective, seat_actions: SeatActions) -> dict[str, Any]:
    setting, progress = perspective.setting, perspective.progress
    grid, measure = setting.grid, setting.measure

    def length(metres: float | None) -> float | None:
        return None if metres is None else round(metres / measure.metres, 3)

    def unit_json(unit: SeenUnit) -> dict[str, Any]:
        explores = seat_actions.explores(unit.id)
        return {
            "id": unit.id,
            "name": unit.name,
            "side": unit.side.name,
            **unit.position._asdict(),
            "size": unit.size,
            "cells": [[cell.col, cell.row] for cell in grid.body(unit.position, unit.body_size)],
            "elevation": length(unit.elevation_m),
            "move_left": None if explores else length(unit.move_left_m),
            "can_act": unit.id in seat_actions.movable,
            "acting": unit.is_acting,
            "exploring": explores,
            "hidden": unit.hidden,
            **perspective.light.about(unit.id)._asdict(),
            "fate": unit.fate or None,
            "sheet": msgspec.to_builtins(unit.sheet),
        }

    return {
        "revision": revision,
        "name": setting.name,
        "ruleset": setting.ruleset,
        "phase": progress.phase,
        "winner": perspective.winner and perspective.winner.id,
        "paused": seat_actions.actor.is_paused,
        "round": progress.round,
        "length_unit": measure.key,
        "move_limit": length(progress.limit_m),
        "grid": {"kind": GridView(grid).kind, "cols": grid.cols, "rows": grid.rows, "cell": length(grid.cell_m)},
        "levels": [{"level": level, "name": as_text(level_name(level))} for level in perspective.plan.levels],
        "sides": [{"id": side.id, "name": side.name} for side in perspective.sides.values()],
        "units": [unit_json(unit) for unit in perspective.units.values()],
        "departed": [unit_json(unit) for unit in perspective.departed.values()],
        "markers": [
            {"unit": each.unit, "name": each.name, **each.position._asdict(), "size": each.size}
            for each in perspective.markers
        ],
        "noises": [{"noise": as_text(each.words), "point": each.point} for each in perspective.noises],
        "aims": [
            {"id": aim.id, "side": aim.side, "aim": as_text(aim.words), "counted": aim.counted, "met": aim.is_met}
            for aim in perspective.aims
        ],
        "queue": [
            {"label": as_text(place.label, measure), "unit": place.unit or None, "status": place.status}
            for place in perspective.queue
        ],
        "questions": [
            {
                "id": asked.id,
                "prompt": as_text(asked.prompt, measure),
                "options": {option.value: as_text(option.label, measure) for option in asked.options},
                "dice": asked.dice,
            }
            for asked in seat_actions.questions
        ],
        "light": perspective.light.daylight,
        "lights": msgspec.to_builtins(perspective.light.lights),
        "plan": msgspec.to_builtins(perspective.plan),
    }
