"""The log, with the chat in its place among the events."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter

from django.template.loader import render_to_string

from skirmish.battles.chat import ChatItem
from skirmish.battles.log_item import LogItem
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenSide, Setting
from skirmish.web.presenters.effects import effect_json, level_of
from skirmish.web.rendering.frames import Layer, Part, Section


def log_section(perspective: Perspective, log: Sequence[LogItem], chat: Sequence[ChatItem] = ()) -> Section:
    return Section(_log, log, chat, perspective.setting, perspective.sides)


def newest_first(log: Sequence[LogItem], chat: Sequence[ChatItem]) -> list[LogItem | ChatItem]:
    """Events and messages in one list. A message follows the events of the revision it was sent at."""
    lines: list[LogItem | ChatItem] = [*chat, *log]
    return sorted(lines, key=attrgetter("revision"), reverse=True)


def written_out(line: LogItem | ChatItem, perspective: Perspective) -> str:
    """A line's HTML, under an id of its own so that pushes to the table's log leave it alone."""
    part = _part(perspective.setting, perspective.sides, line)
    return render_to_string(part.template, {"id": f"past-{part.id}", **part.data})


def _log(
    log: Sequence[LogItem], chat: Sequence[ChatItem], setting: Setting, sides: Mapping[str, SeenSide]
) -> Iterator[Layer[LogItem | ChatItem]]:
    yield Layer("log", newest_first(log, chat), partial(_part, setting, sides), (setting, sides))


def _part(setting: Setting, sides: Mapping[str, SeenSide], line: LogItem | ChatItem) -> Part:
    return _event(line, setting, sides) if isinstance(line, LogItem) else _message(line, sides)


def _event(item: LogItem, setting: Setting, sides: Mapping[str, SeenSide]) -> Part:
    event = item.event
    data = {
        "event": event,
        "is_undone": item.is_undone,
        "trail": [setting.grid.centre(position) for position in event.path],
        "level": level_of(event),
        "effect": effect_json(event, setting, sides),
        "measure": setting.measure,
    }
    return Part(f"line-{item.id}", "table/log/line.html", data)


def _message(message: ChatItem, sides: Mapping[str, SeenSide]) -> Part:
    return Part(
        f"said-{message.id}",
        "table/log/message.html",
        {"said": message, "side": sides.get(message.side), "to": sides.get(message.to)},
    )
