"""Walks through an imported house from its front door, to find the rooms that nobody could get to."""

from collections.abc import Iterator

from skirmish.formats.maps.dwelling_file import Storey
from skirmish.formats.maps.dwelling_plan import Site
from skirmish.geometry.battlefield import Battlefield
from skirmish.geometry.grid import Position
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Listing, Phrase, _, ngettext

ROOMS_NAMED = 5


def route_warnings(field: Battlefield, site: Site) -> Iterator[Phrase]:
    doorstep = [cell for cell in site.cells_in(site.house.front_door.beyond) if field.steps.can_stand(cell)]
    if not doorstep:
        yield _("There is no room to stand outside the front door.")
        return
    reached = _walked(field, site, doorstep)
    if cut_off := [title for storey in site.house.storeys for title in _rooms_missed(site, storey, reached)]:
        yield ngettext(
            "%(count)s room cannot be walked to from the front door: %(rooms)s.",
            "%(count)s rooms cannot be walked to from the front door, among them %(rooms)s.",
            len(cut_off),
            rooms=Listing(tuple(cut_off[:ROOMS_NAMED])),
        )


def _walked(field: Battlefield, site: Site, start: list[Position]) -> set[Position]:
    """The positions within a square of the house that can be reached by doors and stairs."""
    (x, y), (across, down) = site.middle_m, (each / 2 + site.square_m for each in site.size_m)
    reached, frontier = set(start), list(start)
    while frontier:
        for step in field.steps.leaving(frontier.pop()):
            if step.to not in reached and not step.windows and step.kind != "drop":
                at = field.grid.centre(step.to)
                if abs(at[0] - x) < across and abs(at[1] - y) < down:
                    reached.add(step.to)
                    frontier.append(step.to)
    return reached


def _rooms_missed(site: Site, storey: Storey, reached: set[Position]) -> Iterator[Phrase]:
    for room in storey.rooms or ():
        cells = (cell.on(storey.level) for each in room.cells for cell in site.cells_in(each.square))
        if room.cells and reached.isdisjoint(cells):
            name = (room.name or "").strip()[:40] or _("a room with no name")
            yield Phrase("%(room)s (%(level)s)", {"room": name, "level": level_name(storey.level)})
