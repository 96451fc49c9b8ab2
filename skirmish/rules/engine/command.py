"""What every command is: a frozen dataclass whose fields say how they are read from a form."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, replace
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Final, NamedTuple, Self, TypeVar, get_args

from skirmish.geometry.area_shapes import Aim
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Route
from skirmish.rules import limits
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Input, Ref, Whole
from skirmish.rules.engine.refusals import Malformed
from skirmish.rules.words import Phrase, _

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

D = TypeVar("D", bound="DataclassInstance")


class Keep(Enum):
    """The default of an editing command's fields: one that is not sent leaves its value as it is."""

    KEEP = "keep"


KEEP: Final = Keep.KEEP

UnitId = Annotated[str, Ref(_("Unit"))]
# Any whole number is a well-formed cell; the rules say when it is off the map.
Col = Annotated[int, Whole(_("Column"), -(10**9), 10**9)]
Row = Annotated[int, Whole(_("Row"), -(10**9), 10**9)]
Level = Annotated[int | None, Whole(_("Level"), *limits.LEVEL.in_forms, optional=True)]
SIZE = Whole(_("Size"), *limits.UNIT_SIZE.in_forms, hint=_("1 to 4 squares a side, or 1, 7 or 19 hexes."))
Size = Annotated[int, SIZE]


class AimedArea(NamedTuple):
    """An area with the cells that it would cover, and the ids of the units in sight that it would catch."""

    aim: Aim
    cells: tuple[Position, ...]
    caught: tuple[str, ...]


@dataclass(frozen=True)
class Preview:
    """What a command would come to, from what its sender knows: a few lines, and perhaps a route or an area to draw."""

    lines: tuple[Phrase, ...] = ()
    route: Route | None = None
    area: AimedArea | None = None


@dataclass(frozen=True, kw_only=True)
class Command:
    """One thing that a person can ask for.

    `verb` is its name in forms, and unless it is `for_players` only the GM may send it.
    """

    verb: ClassVar[str]
    for_players: ClassVar[bool] = False
    # Whether its button belongs with End turn, which is always in view.
    ends_turn: ClassVar[bool] = False

    def check(self, context: CommandContext) -> None:
        """Raises the refusal, if any, that the sender could foresee. It changes nothing and betrays no secret."""

    def run(self, context: CommandContext) -> None:
        """Carries the command out, once `check` has passed. A refusal from here also leaves nothing changed."""
        raise NotImplementedError

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        return Preview()

    @classmethod
    def read(cls, form: Mapping[str, str]) -> Self:
        """The command that a form's fields describe."""
        values, inputs = {}, inputs_of(cls)
        for each in fields(cls):
            if each.name in form or each.default is MISSING:
                try:
                    values[each.name] = inputs[each.name].read(form.get(each.name, ""))
                except Malformed as fault:
                    raise Malformed(fault.code, fault.reason, each.name) from None
        return cls(**values)

    def as_form(self) -> dict[str, str]:
        inputs = inputs_of(type(self))
        return {name: inputs[name].show(value) for name, value in self.given().items()}

    def given(self) -> dict[str, Any]:
        """The values of the fields that were sent."""
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) is not KEEP}

    def amend(self, original: D) -> D:
        """A record or sheet with this command's values in its fields of the same names."""
        names = {each.name for each in fields(original)}
        return replace(original, **{name: value for name, value in self.given().items() if name in names})

    @classmethod
    def describing(cls, original: "DataclassInstance", **values: Any) -> Self:
        """The editing command that would leave a record or sheet as it is, to fill a form with."""
        shared = {each.name for each in fields(original)} & {each.name for each in fields(cls)}
        return cls(**{name: getattr(original, name) for name in shared} | values)


def inputs_of(kind: type[Command]) -> dict[str, Input]:
    """How each field of a command is read, by its name."""
    made: type = kind
    return dict(_inputs_of(made))


@cache
def _inputs_of(kind: type) -> Mapping[str, Input]:
    return {each.name: get_args(each.type)[1] for each in fields(kind)}
