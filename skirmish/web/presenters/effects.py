"""The fight on the map: each event's effect, the links between fighters, and the marks where someone fell."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from django.utils.text import Truncator

from skirmish.geometry.grid import GROUND, Grid
from skirmish.geometry.shapes import Point, between
from skirmish.rules.records.effects import Effect
from skirmish.rules.records.events import Event
from skirmish.rules.records.knowledge import Marker
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenLink, SeenSide, Setting
from skirmish.rules.words import Mention, leaves
from skirmish.web.presenters.plan import GridView
from skirmish.web.rendering.frames import Layer, Part, Section
from skirmish.web.rendering.wording import as_text

CAPTION_LENGTH = 40


class Placed(NamedTuple):
    """A unit that an event names, where it stood."""

    id: str
    side: str
    centre: Point


def effect_sections(perspective: Perspective) -> list[Section]:
    setting = perspective.setting
    return [
        Section(_falls, setting, perspective.fallen, perspective.sides),
        Section(_links, setting, perspective.links),
    ]


def effect_json(event: Event, setting: Setting, sides: Mapping[str, SeenSide]) -> str:
    """What `map/effects.js` draws for an event that has been redacted. It is empty if no place is known."""
    grid, effect = setting.grid, event.effect
    if not event.places:
        return ""
    drawn: dict[str, object] = {"units": {each: _centre(grid.centre(at)) for each, at in sorted(event.places.items())}}
    if effect:
        if arrows := _arrows(event, effect, grid):
            ranks = {side.id: side.rank for side in sides.values()}
            drawn |= {"shape": effect.shape, "arrows": [(a.id, b.id, ranks.get(a.side, 0)) for a, b in arrows]}
        if effect.caption and (targets := _placed(event, effect.at, grid)):
            caption = as_text(effect.caption.saying({**effect.caption.values, **event.values}), setting.measure)
            short = Truncator(caption).chars(CAPTION_LENGTH)
            drawn |= {"caption": short, "tone": effect.tone, "over": [each.id for each in targets]}
    return json.dumps(drawn, ensure_ascii=False, separators=(",", ":"))


def level_of(event: Event) -> int:
    """Where it happened: at the end of a move, or else where its first target stood."""
    if event.path:
        return event.path[-1].level
    targets = leaves([event.values.get(event.effect.at, "")]) if event.effect else ()
    ids = [*(each.id for each in targets if isinstance(each, Mention)), *sorted(event.places)]
    return next((event.places[each].level for each in ids if each in event.places), GROUND)


def _centre(point: Point) -> Point:
    return round(point[0], 3), round(point[1], 3)


def _placed(event: Event, name: str, grid: Grid) -> list[Placed]:
    named = (each for each in leaves([event.values.get(name, "")]) if isinstance(each, Mention))
    return [Placed(each.id, each.side, grid.centre(event.places[each.id])) for each in named if each.id in event.places]


def _arrows(event: Event, effect: Effect, grid: Grid) -> list[tuple[Placed, Placed]]:
    """Who acts on whom. In a crowd, each unit is paired with the nearest of the other party."""
    sources, targets = _placed(event, effect.by, grid), _placed(event, effect.at, grid)
    pairs = [(a, b) for a in sources for b in targets if effect.by != effect.at or a.side != b.side]
    pairs.sort(key=lambda pair: math.dist(pair[0].centre, pair[1].centre), reverse=True)
    # Later pairs are nearer, and overwrite earlier ones.
    return sorted({*{a: (a, b) for a, b in pairs}.values(), *{b: (a, b) for a, b in pairs}.values()})


def _falls(setting: Setting, fallen: Sequence[Marker], sides: Mapping[str, SeenSide]) -> Iterator[Layer[Any]]:
    def part(fall: Marker) -> Part:
        grid = setting.grid
        data = {
            "paper": GridView(grid),
            "fall": fall,
            "centre": grid.middle(fall.position, fall.size),
            "side": sides[fall.side],
        }
        return Part(f"fall-{fall.unit}", "map/fall.html", data)

    yield Layer("falls", fallen, part, (setting, sides), key=attrgetter("unit"), is_svg=True)


def _links(setting: Setting, links: Sequence[SeenLink]) -> Iterator[Layer[Any]]:
    def part(link: SeenLink) -> Part:
        (*way, end), (size, end_size) = link.line, link.sizes
        line = [*(setting.grid.middle(each, size) for each in way), setting.grid.middle(end, end_size)]
        line = line[-2:] if link.shape == "aim" else line
        (x0, y0), (x1, y1) = line[-2:]
        data = {
            "paper": GridView(setting.grid),
            "link": link,
            "level": end.level,
            "line": line,
            "middle": between(line[0], line[-1], 0.5),
            "end": line[-1],
            "degrees": round(math.degrees(math.atan2(y1 - y0, x1 - x0))),
        }
        return Part(f"link-{link.id}", "map/link.html", data)

    yield Layer("links", links, part, setting, is_svg=True, is_translated=False)
