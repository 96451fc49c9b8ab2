"""From a map file and the GM's answers to a battle that is ready for its units."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from skirmish.formats.maps.deployment import zone_outlines
from skirmish.formats.maps.draft import Draft
from skirmish.formats.maps.grid_fit import made_passable
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.source import MapSource
from skirmish.geometry.shapes import Points
from skirmish.rules import limits
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.new_battle import new_battle
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle, Picture
from skirmish.rules.records.forces import Side
from skirmish.rules.records.plan import Floor, Label, Light, Opening, Thing, Zone
from skirmish.rules.records.state import State
from skirmish.rules.words import Phrase, Say, _, in_english

SIDES = _("Heroes"), _("Villains")
UNLIT = _("No light burns on this map. Place some in the Draw tab, or hand them to units.")


@dataclass(frozen=True)
class ImportedMap:
    """The battle that a map file came to, and what the GM should be warned of."""

    state: State
    warnings: tuple[Phrase, ...]


@dataclass(frozen=True)
class FittedMap:
    """A map on its grid, with the outlines of its deployment zones. Working this out is the slow part of an import."""

    draft: Draft
    battle: Battle
    zones: tuple[Points, Points]


def set_up(
    source: MapSource, options: Options, chance: Chance, picture_file: str = "", say: Say = in_english
) -> ImportedMap:
    """`say` puts the names of the sides and the map's captions into the GM's language."""
    return battle_on(fit_map(source, options), options, chance, picture_file, say)


def fit_map(source: MapSource, options: Options) -> FittedMap:
    draft, state = made_passable(source.draft(options), options)
    return FittedMap(draft, state.battle, draft.zones or zone_outlines(state, draft))


def battle_on(
    fitted: FittedMap,
    options: Options,
    chance: Chance,
    picture_file: str,
    say: Say,
    floor_files: Mapping[str, str] | None = None,
) -> ImportedMap:
    """`floor_files` has the stored file of each floor's picture, by the draft's name for it."""
    draft = fitted.draft
    battle = replace(
        fitted.battle, name=options.name, ground=draft.ground, light=options.light, unexplored=options.unexplored
    )
    if picture_file and draft.picture_m:
        x_m, y_m, width_m, height_m = draft.picture_m
        battle = replace(
            battle, picture=Picture(file=picture_file, x_m=x_m, y_m=y_m, width_m=width_m, height_m=height_m)
        )
    things = [_with_stored_picture(thing, floor_files or {}) for thing in finished_things(draft, chance, say)]
    state = new_battle(battle, [*things, *_sides(fitted.zones, chance, say)], chance)
    is_unlit = battle.light == "dark" and not any(light.lit for light in draft.all(Light))
    return ImportedMap(state, (*draft.warnings, UNLIT) if is_unlit else tuple(draft.warnings))


def finished_things(draft: Draft, chance: Chance, say: Say) -> list[Thing]:
    """A draft's things with lasting ids, and its captions as labels."""
    return [*_with_ids(draft.things, chance), *_labels(draft, chance, say)]


def _with_stored_picture(thing: Thing, files: Mapping[str, str]) -> Thing:
    if not isinstance(thing, Floor) or thing.picture is None:
        return thing
    file = files.get(thing.picture.file)
    return replace(thing, picture=replace(thing.picture, file=file) if file else None)


def _with_ids(things: list[Thing], chance: Chance) -> Iterator[Thing]:
    ids = {thing.id: chance.new_id() for thing in things}
    for thing in things:
        match thing:
            case Opening():
                yield replace(thing, id=ids[thing.id], host=ids[thing.host])
            case Floor():
                yield replace(thing, id=ids[thing.id], building=ids[thing.building])
            case _:
                yield replace(thing, id=ids[thing.id])


def _labels(draft: Draft, chance: Chance, say: Say) -> Iterator[Label]:
    for caption in draft.captions:
        x, y = (round(min(max(0, at), most), 3) for at, most in zip(caption.point, draft.size_m, strict=True))
        if text := one_line(say(caption.text), limits.NOTE_LENGTH):
            yield Label(id=chance.new_id(), points=((x, y),), text=text, secret=caption.secret, level=caption.level)


def _sides(outlines: tuple[Points, Points], chance: Chance, say: Say) -> list[Record]:
    sides = [Side(id=chance.new_id(), name=say(name), rank=rank) for rank, name in enumerate(SIDES)]
    zones = (Zone(id=chance.new_id(), points=each, side=side.id) for side, each in zip(sides, outlines, strict=True))
    return [*sides, *zones]
