"""The GM's forms for drawing, for the properties of what is drawn, and for the battle's settings."""

from collections.abc import Iterator, Sequence

from skirmish.geometry.grid import Position
from skirmish.rules.actor import Actor
from skirmish.rules.commands import drawing
from skirmish.rules.commands.arrangement import Delete, Duplicate, Rotate
from skirmish.rules.commands.plan_checks import summary
from skirmish.rules.commands.properties import EditThings, properties_of
from skirmish.rules.commands.setup import Configure, ResizeMap
from skirmish.rules.commands.sides import AddSide, EditSide, RemoveSide
from skirmish.rules.engine.action import Action, offer, side_options
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.execution import authorise
from skirmish.rules.engine.pending_questions import ruling_warnings
from skirmish.rules.records.battle import FULL_VIEW, SHARED_VIEW
from skirmish.rules.records.plan import OPENING_KINDS, TERRAIN_KINDS, Opening, Thing
from skirmish.rules.records.questions import Option
from skirmish.rules.records.state import State
from skirmish.rules.ruleset import ruleset_of
from skirmish.rules.words import Listing, Phrase, _


class EditorForms:
    """The GM's forms for one state. Anyone else is refused."""

    def __init__(self, state: State, actor: Actor) -> None:
        authorise(actor, for_players=False)
        self._state = state
        self._context = CommandContext(state, actor)

    def ruling_warnings(self, unit_id: str) -> tuple[Phrase, ...]:
        return tuple(ruling_warnings(self._state, unit_id))

    def drawing_actions(self) -> dict[str, Action]:
        """Each drawing tool's form, by verb. The map supplies its `points`."""
        context, cell_m = self._context, self._state.battle.cell_m
        forms: Sequence[tuple[Command, tuple[str, ...]]] = (
            (drawing.DrawBuilding(points=()), ("name", "roof_height_m", "roofed")),
            (drawing.DrawWall(points=()), ("height_m",)),
            (drawing.AddDoor(points=(), width_m=cell_m), ("state", "width_m")),
            (drawing.AddWindow(points=(), width_m=cell_m), ("state", "width_m")),
            (drawing.AddLadder(points=()), ()),
            (drawing.DrawTerrain(points=()), ("kind",)),
            (drawing.AddProp(points=()), ("drawing", "name", "length_cells", "width_cells", "blocks")),
            (drawing.AddLabel(points=(), text=""), ("text", "secret")),
            (drawing.DrawZone(points=(), side=self._state.sides[0].id), ("side",)),
        )
        options = {"side": side_options(context)}
        return {command.verb: offer(context, command, "", ask=ask, options=options) for command, ask in forms}

    def recruit_actions(self) -> list[Action]:
        return list(ruleset_of(self._state).recruit_actions(self._context))

    def describe(self, thing_ids: Sequence[str]) -> Listing:
        return summary(self._things(thing_ids))

    def thing_actions(self, thing_ids: Sequence[str]) -> Iterator[Action]:
        """What can be done with the things selected.

        Several share a form for the properties in which they are alike.
        """
        context, things = self._context, self._things(thing_ids)
        if not things:
            return
        ids, first = tuple(thing.id for thing in things), things[0]
        alike = [name for name in properties_of(first) if len({getattr(each, name, None) for each in things}) == 1]
        if alike:
            kinds = OPENING_KINDS.items() if isinstance(first, Opening) else TERRAIN_KINDS.items()
            options = {"side": side_options(context), "kind": [Option(kind, label) for kind, label in kinds]}
            command = EditThings(things=ids, **{name: getattr(first, name) for name in alike})
            yield offer(context, command, _("Properties"), ask=alike, options=options, primary=True)
        (x0, y0), (x1, y1) = map(self._state.battle.grid.centre, (Position(0, 0), Position(1, 1)))
        yield offer(context, Duplicate(things=ids, dx=x1 - x0, dy=y1 - y0), _("Duplicate"))
        if not all(isinstance(thing, Opening) for thing in things):
            yield offer(context, Rotate(things=ids, degrees=90), _("Turn 90°"))
            yield offer(context, Rotate(things=ids, degrees=15), _("Turn by…"), ask=["degrees"])
        yield offer(context, Delete(things=ids), _("Delete"))

    def settings_actions(self) -> Iterator[Action]:
        context, state = self._context, self._state
        limits = ("move_limit_m", "round_limit_m") if state.ruleset.has_move_limit else ()
        views = [
            Option(SHARED_VIEW, _("What every player side sees")),
            Option(FULL_VIEW, _("Everything not hidden")),
            *(Option(side.id, _("What %(side)s sees", side=side.name)) for side in state.sides),
        ]
        ask = ("name", *limits, "sight_range_m", "spectators_see", "ground", "fog", "sheets_open", "real_dice")
        yield offer(
            context,
            Configure.describing(state.battle),
            _("Battle"),
            ask=ask,
            options={"spectators_see": views},
            primary=True,
        )
        yield offer(
            context, ResizeMap.describing(state.battle), _("Map size"), ask=("cols", "rows", "cell_m", "grid_kind")
        )
        yield from ruleset_of(state).settings_actions(context)

    def side_actions(self) -> Iterator[Action]:
        context, ask = self._context, ("name", "run_by_players")
        for side in self._state.sides:
            yield offer(context, EditSide.describing(side, side=side.id), side.name, ask=ask)
            removal = offer(context, RemoveSide(side=side.id), _("Remove %(side)s", side=side.name))
            if removal.refusal is None:
                yield removal
        yield offer(context, AddSide(name=""), _("Add a side"), ask=ask)

    def _things(self, thing_ids: Sequence[str]) -> list[Thing]:
        return [thing for thing_id in thing_ids if (thing := self._state.thing(thing_id))]
