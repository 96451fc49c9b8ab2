"""The log, with the chat in its place among the events."""

from collections.abc import Sequence
from operator import attrgetter

from skirmish.battles.history import Told
from skirmish.battles.talking import Said
from skirmish.rules.perspective import Perspective
from skirmish.web.live.frames import Layer, Part


def log_layer(perspective: Perspective, log: Sequence[Told], chat: Sequence[Said] = ()) -> Layer[Told | Said]:
    """Newest first. A message follows the events of the revision it was sent at."""

    def line(source: Told | Said) -> Part:
        return _event(source, perspective) if isinstance(source, Told) else _message(source, perspective)

    lines: list[Told | Said] = [*chat, *log]
    lines.sort(key=attrgetter("revision"), reverse=True)
    return Layer("log", lines, line, (perspective.setting, perspective.sides))


def _event(told: Told, perspective: Perspective) -> Part:
    setting, event = perspective.setting, told.event
    data = {
        "event": event,
        "is_undone": told.is_undone,
        "trail": [setting.grid.centre(position) for position in event.path],
        "measure": setting.measure,
    }
    return Part(f"line-{told.id}", "table/log_line.html", data)


def _message(said: Said, perspective: Perspective) -> Part:
    sides = perspective.sides
    return Part(
        f"said-{said.id}", "table/message.html", {"said": said, "side": sides.get(said.side), "to": sides.get(said.to)}
    )
