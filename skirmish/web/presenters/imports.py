"""The preview of an import, drawn with the table's own layers."""

from collections import Counter
from dataclasses import replace

from skirmish.formats.maps.setup import ImportedMap
from skirmish.rules.actor import GM
from skirmish.rules.commands.plan_checks import segment_count
from skirmish.rules.records.plan import THING_KINDS, Floor, Light
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.presenters.floor_sketches import floor_sketches
from skirmish.web.presenters.plan import plan_layers
from skirmish.web.rendering.frames import Frame


def import_preview(imported: ImportedMap) -> dict[str, object]:
    """The context of an imported map's preview.

    Pictures are left out of the layers and drawn under them, since no battle serves them yet.
    """
    state = imported.state
    floors = (replace(floor, picture=None) for floor in state.all(Floor).values())
    perspective = Perspective(state.having(replace(state.battle, picture=None), *floors), GM)
    plan, setting = perspective.plan, perspective.setting
    return {
        "layers": Frame(plan_layers("", perspective)).html,
        "picture": state.battle.picture,
        "grid": setting.grid,
        "measure": setting.measure,
        "segments": segment_count(state),
        "buildings": len(plan.buildings),
        "openings": dict(Counter(opening.kind for opening in plan.openings)),
        "lights": len(state.all(Light)),
        "sketches": floor_sketches([each for each in state if isinstance(each, THING_KINDS)], state.battle.picture)
        if state.all(Floor)
        else [],
        "warnings": imported.warnings,
    }
