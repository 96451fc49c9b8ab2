"""The form that removes lasting effects."""

from collections.abc import Iterator
from dataclasses import replace

from skirmish.geometry.cell_sets import middle_cell
from skirmish.rules.commands.areas import RemoveAreas, described
from skirmish.rules.engine.action import Action, offer
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.areas import Area
from skirmish.rules.records.questions import Option
from skirmish.rules.words import _


def removal_actions(context: CommandContext) -> Iterator[Action]:
    if areas := context.state.all(Area):
        options = []
        for area in sorted(areas.values(), key=lambda each: (each.cells[0], each.id)):
            col, row, _level = middle_cell(context.state.battle.grid, area.cells)
            label = _("%(area)s (column %(col)s, row %(row)s)", area=described(area), col=col + 1, row=row + 1)
            options.append(Option(area.id, label))
        ticked = RemoveAreas(areas=tuple(areas) if len(areas) == 1 else ())
        action = offer(context, ticked, _("Remove lasting effects"), ask=["areas"], options={"areas": options})
        yield replace(action, caption=len(areas))
