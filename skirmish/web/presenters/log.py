"""The log, with the chat in its place among the events."""

from collections.abc import Sequence

from skirmish.battles.history import LOG_LINES, Told
from skirmish.battles.talking import Said
from skirmish.rules.perspective import Perspective
from skirmish.web.live.frames import Layer, Part


def log_layer(perspective: Perspective, log: Sequence[Told], chat: Sequence[Said] = ()) -> Layer:
    """Newest first. A message follows the events of the revision it was sent at."""
    lines = [(said.revision, 1, _message(said, perspective)) for said in chat]
    lines += [(told.revision, 0, _event(told, perspective)) for told in log]
    lines.sort(key=lambda line: line[:2], reverse=True)
    return Layer("log", [part for *_order, part in lines[: 2 * LOG_LINES]])


def _event(told: Told, perspective: Perspective) -> Part:
    setting, event = perspective.setting, told.event
    data = {
        "event": event,
        "is_undone": told.is_undone,
        "trail": [setting.grid.centre(position) for position in event.path],
        "measure": setting.measure,
    }
    return Part(f"line-{told.revision}-{told.number}", "table/log_line.html", data)


def _message(said: Said, perspective: Perspective) -> Part:
    sides = perspective.sides
    return Part(
        f"said-{said.id}", "table/message.html", {"said": said, "side": sides.get(said.side), "to": sides.get(said.to)}
    )
