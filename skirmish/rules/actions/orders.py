"""The GM's forms for orders, tactics and aims."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from skirmish.geometry.grid import Position
from skirmish.rules.commands import orders as commands
from skirmish.rules.commands.aims import AIM_KINDS, AddAim, RemoveAim
from skirmish.rules.commands.orders import GiveOrders, SetTactics
from skirmish.rules.engine.action import Action, offer, side_options
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.orders import has_simple_tactics
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.questions import Option
from skirmish.rules.visibility import seen_aims
from skirmish.rules.words import Phrase, Value, _


class Standing(NamedTuple):
    """Orders that have been given: in words, their places, the rank of their side, and the button that cancels them."""

    words: Phrase
    places: tuple[Position, ...]
    rank: int
    cancel: Action


def standing_orders(context: CommandContext) -> Iterator[Standing]:
    state = context.state
    everyone: list[Side | Unit] = [*state.sides, *state.fielded]
    for whose in everyone:
        if (orders := state.all(Orders).get(whose.id)) and orders.kind:
            words = Phrase("%(name)s: %(orders)s", {"name": whose.name, "orders": commands.described(state, orders)})
            side = whose if isinstance(whose, Side) else context.side(whose.side)
            cancel = replace(offer(context, GiveOrders(to=whose.id, kind=""), _("Cancel")), notes=())
            yield Standing(words, orders.places, side.rank, cancel)


def order_actions(context: CommandContext, picked: str) -> Iterator[Action]:
    """The form is for the picked unit, until the GM chooses another or a side."""
    state = context.state
    units = [Option(unit.id, unit.name) for unit in state.fielded]
    sides = [Option(side.id, _("All of: %(side)s", side=side.name)) for side in state.sides]
    command = GiveOrders(to=picked if picked in state.standing else state.sides[-1].id, kind="guard")
    options = {"to": [*sides, *units], "target": [Option("", _("No: guard a place")), *units]}
    yield offer(context, command, _("Give orders"), ask=("to", "kind", "target"), options=options, picks_cell=True)
    for side in state.sides:
        is_simple = has_simple_tactics(state, side.id)
        label = _("%(side)s: back to the usual tactics") if is_simple else _("%(side)s: use simple tactics")
        yield offer(context, SetTactics(side=side.id, simple=not is_simple), label.saying({"side": side.name}))


def aim_actions(context: CommandContext) -> Iterator[Action]:
    state, sides = context.state, side_options(context)
    for _id, aim in sorted(state.all(BattleAim).items()):
        words: Value = seen_aims.described(state, aim)
        label = _("Remove the aim. %(side)s: %(aim)s", side=context.side(aim.side).name, aim=words)
        yield offer(context, RemoveAim(aim=aim.id), label)
    options = {
        "side": sides,
        "who": [Option("", _("Anyone on the side")), *(Option(u.id, u.name) for u in state.fielded)],
    }
    asks = {"hold": ("name", "radius_m", "rounds"), "escape": ("who",), "last": ("rounds",)}
    for kind, label in AIM_KINDS.items():
        command, ask = AddAim(side=sides[0].value, kind=kind), ("side", *asks[kind], "secret")
        yield offer(context, command, label, ask=ask, options=options, picks_cell=kind == "hold")
