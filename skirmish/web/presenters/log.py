"""The log, with the chat in its place among the events."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from django.template.loader import render_to_string

from skirmish.battles.chat import ChatItem
from skirmish.battles.log_item import LogItem
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.rendering.frames import Layer, Part


def log_layer(
    perspective: Perspective, log: Sequence[LogItem], chat: Sequence[ChatItem] = ()
) -> Layer[LogItem | ChatItem]:
    part = partial(_part, perspective=perspective)
    return Layer("log", newest_first(log, chat), part, (perspective.setting, perspective.sides))


def newest_first(log: Sequence[LogItem], chat: Sequence[ChatItem]) -> list[LogItem | ChatItem]:
    """Events and messages in one list. A message follows the events of the revision it was sent at."""
    lines: list[LogItem | ChatItem] = [*chat, *log]
    return sorted(lines, key=attrgetter("revision"), reverse=True)


def written_out(line: LogItem | ChatItem, perspective: Perspective) -> str:
    """A line's HTML, under an id of its own so that pushes to the table's log leave it alone."""
    part = _part(line, perspective)
    return render_to_string(part.template, {"id": f"past-{part.id}", **part.data})


def _part(line: LogItem | ChatItem, perspective: Perspective) -> Part:
    return _event(line, perspective) if isinstance(line, LogItem) else _message(line, perspective)


def _event(item: LogItem, perspective: Perspective) -> Part:
    setting, event = perspective.setting, item.event
    data = {
        "event": event,
        "is_undone": item.is_undone,
        "trail": [setting.grid.centre(position) for position in event.path],
        "measure": setting.measure,
    }
    return Part(f"line-{item.id}", "table/log/line.html", data)


def _message(message: ChatItem, perspective: Perspective) -> Part:
    sides = perspective.sides
    return Part(
        f"said-{message.id}",
        "table/log/message.html",
        {"said": message, "side": sides.get(message.side), "to": sides.get(message.to)},
    )
