"""Commands laid out as buttons and forms: what a viewer could do, and why not when they cannot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from skirmish.rules.command import Command, inputs_of
from skirmish.rules.inputs import Choice, Input
from skirmish.rules.memory import Option
from skirmish.rules.refusals import Refusal
from skirmish.rules.table import Table
from skirmish.rules.words import Phrase, Value, in_english


@dataclass(frozen=True)
class Blank:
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
class Offer:
    """A button, or with `blanks` a form.

    `notes` are the command's preview, such as odds. An offer with a `target` is brought up by picking that unit on the
    map. With `picks_cell`, clicks on the map fill the form's `col`, `row`, `level` and `via`. A form's
    `caption` stays in view when it is folded.
    """

    verb: str
    label: Value
    fixed: tuple[tuple[str, str], ...] = ()
    blanks: tuple[Blank, ...] = ()
    notes: tuple[Phrase, ...] = ()
    refusal: Phrase | None = None
    target: str = ""
    primary: bool = False
    picks_cell: bool = False
    previews: bool = False
    caption: Value = ""


def offer(
    table: Table,
    command: Command,
    label: Value,
    *,
    ask: Sequence[str] = (),
    options: Mapping[str, Iterable[Option]] | None = None,
    target: str = "",
    primary: bool = False,
    picks_cell: bool = False,
) -> Offer:
    """Offers a command, with the fields named in `ask` left open. `options` gives or narrows their choices."""
    try:
        notes, refusal = command.preview(table).lines, None
    except Refusal as refused:
        notes, refusal = (), refused.reason
    form, inputs = command.as_form(), inputs_of(type(command))
    chosen = {name: tuple(each) for name, each in (options or {}).items()}
    return Offer(
        verb=command.verb,
        label=label,
        fixed=tuple((name, text) for name, text in form.items() if name not in ask),
        blanks=tuple(
            Blank(name, inputs[name], form.get(name, ""), chosen.get(name, _own_options(inputs[name]))) for name in ask
        ),
        notes=notes,
        refusal=refusal,
        target=target,
        primary=primary,
        picks_cell=picks_cell,
        previews=type(command).preview is not Command.preview,
    )


def allowed(offers: Iterable[Offer]) -> list[Offer]:
    return [each for each in offers if each.refusal is None]


def side_options(table: Table) -> list[Option]:
    return [Option(side.id, side.name) for side in table.state.sides]


def _own_options(kind: Input) -> tuple[Option, ...]:
    return tuple(Option(str(value), label) for value, label in kind.options.items()) if isinstance(kind, Choice) else ()
