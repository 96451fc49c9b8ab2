"""What a shot gives away in the dark."""

from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.forces import Unit
from skirmish.rules.visibility.darkness import watchers
from skirmish.rules.visibility.known_state import sides_behind, viewpoints


def flash(context: CommandContext, shooter: Unit) -> None:
    """Shows a shooter for a moment to those with a line to him. It leaves a marker where they do not see him."""
    state = context.state
    if state.battle.light == "day" or not state.battle.fog or shooter.hidden:
        return
    sides = {
        side.id
        for side in state.sides
        if side.id == shooter.side or any(state.clear_lines(each, shooter) for each in watchers(state, side.id))
    }
    shown = state.units.get(shooter.carrier, shooter)
    for viewpoint in viewpoints(state):
        if (behind := sides_behind(state, viewpoint)) and behind != [shooter.side] and sides.issuperset(behind):
            context.glimpses[viewpoint].units.update(dict.fromkeys((shooter.id, shown.id), shooter.position))
