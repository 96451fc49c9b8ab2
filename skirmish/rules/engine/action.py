"""Actions: commands laid out as buttons and forms, each with its refusal if it cannot be used now."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from skirmish.rules.engine.command import Command, inputs_of
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Choice, Input
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.questions import Option
from skirmish.rules.words import Phrase, Value, in_english


@dataclass(frozen=True)
class ActionField:
    """One field of a form, for the viewer to fill in."""

    name: str
    input: Input
    value: str
    options: tuple[Option, ...] = ()

    @property
    def is_wide(self) -> bool:
        """Whether it holds more than a word or a number."""
        return self.input.widget in ("text", "file") or any(len(in_english(each.label)) > 18 for each in self.options)


@dataclass(frozen=True)
class Action:
    """A button, or with `fields` a form.

    `notes` are the command's preview, such as odds. An action with a `target` is brought up by picking that unit on the
    map. With `picks_cell`, clicks on the map fill the form's `col`, `row`, `level` and `via`. A form's
    `caption` stays in view when it is folded. An `inline` form is never folded, and its label is its button's.
    """

    verb: str
    label: Value
    fixed: tuple[tuple[str, str], ...] = ()
    fields: tuple[ActionField, ...] = ()
    notes: tuple[Phrase, ...] = ()
    refusal: Phrase | None = None
    target: str = ""
    primary: bool = False
    picks_cell: bool = False
    previews: bool = False
    caption: Value = ""
    inline: bool = False
    ends_turn: bool = False


def offer(
    context: CommandContext,
    command: Command,
    label: Value,
    *,
    ask: Sequence[str] = (),
    options: Mapping[str, Iterable[Option]] | None = None,
    target: str = "",
    primary: bool = False,
    picks_cell: bool = False,
) -> Action:
    """The action for a command, with the fields named in `ask` left open. `options` gives or narrows their choices."""
    try:
        notes, refusal = command.preview(context).lines, None
    except Refusal as refused:
        notes, refusal = (), refused.reason
    form, inputs = command.as_form(), inputs_of(type(command))
    chosen = {name: tuple(each) for name, each in (options or {}).items()}
    return Action(
        verb=command.verb,
        label=label,
        fixed=tuple((name, text) for name, text in form.items() if name not in ask),
        fields=tuple(
            ActionField(name, inputs[name], form.get(name, ""), chosen.get(name, _own_options(inputs[name])))
            for name in ask
        ),
        notes=notes,
        refusal=refusal,
        target=target,
        primary=primary,
        picks_cell=picks_cell,
        previews=type(command).preview is not Command.preview,
        ends_turn=command.ends_turn,
    )


def allowed(actions: Iterable[Action]) -> list[Action]:
    return [each for each in actions if each.refusal is None]


def side_options(context: CommandContext) -> list[Option]:
    return [Option(side.id, side.name) for side in context.state.sides]


def _own_options(kind: Input) -> tuple[Option, ...]:
    return tuple(Option(str(value), label) for value, label in kind.options.items()) if isinstance(kind, Choice) else ()
