"""Making a force larger or smaller in one step. Only the server makes this command, since nothing checks its sheets."""

from dataclasses import dataclass, field, replace

from skirmish.rules.commands.recruits import enlist
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.records.base import Json
from skirmish.rules.records.events import Wording
from skirmish.rules.records.orders import Orders
from skirmish.rules.words import _

CHANGED = Wording("force-changed", _("Ruling: the GM changes the enemy's force"))


@dataclass(frozen=True, kw_only=True)
class ChangeForce(Command):
    """Removes units, gives others new `sheets`, and adds `copies`: each the id of a unit to stand by, and a sheet."""

    verb = "change-force"

    removed: tuple[str, ...] = ()
    sheets: dict[str, Json] = field(default_factory=dict)
    copies: tuple[tuple[str, Json], ...] = ()

    def run(self, context: CommandContext) -> None:
        for unit_id, sheet in self.copies:
            model = context.own_unit(unit_id)
            name = model.name.rstrip("0123456789").rstrip() or model.name
            new = enlist(context, name, model.side, model.position, sheet, hidden=model.hidden, size=model.size)
            copy = replace(model, id=new.id, name=new.name, sheet=sheet, seat="", carrier="").at(new.position)
            context.put(copy.with_movement_restored())
            if orders := context.state.all(Orders).get(model.id):
                context.put(replace(orders, id=new.id))
        context.put(*(replace(context.own_unit(each), sheet=sheet) for each, sheet in self.sheets.items()))
        context.drop(*map(context.own_unit, self.removed))
        context.tell(CHANGED, to=ONLY_GM)
