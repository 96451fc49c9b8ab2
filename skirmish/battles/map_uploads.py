"""The files of one map, read and with their pictures re-encoded."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from skirmish.formats.files import bad_file, read_json
from skirmish.formats.maps.file_set import FileSet, check_file_count
from skirmish.formats.maps.kinds import MAP_WANTED, read_map
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.picture import PlainPicture, is_picture
from skirmish.formats.maps.source import MapSource
from skirmish.formats.maps.stacking import about
from skirmish.formats.maps.traced import TracedMap
from skirmish.pictures import store
from skirmish.rules.engine.inputs import one_line
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.limits import NAME_LENGTH
from skirmish.rules.records.base import Json
from skirmish.rules.words import _, in_english


@dataclass(frozen=True)
class MapFile:
    """One file. A plain picture has no document."""

    name: str
    document: Json | None
    picture: store.Encoded | None = None


@dataclass(frozen=True)
class Upload:
    """A map's files, in the order in which they came."""

    files: tuple[MapFile, ...]

    @property
    def file_name(self) -> str:
        return ", ".join(file.name for file in self.files)

    @cached_property
    def source(self) -> MapSource:
        if len(self.files) > 1:
            source = _file_set(self.files)
            source.picture_sizes = {floor: (each.width, each.height) for floor, each in _loose(self.files, source)}
            return source
        if (file := self.files[0]).document is not None:
            return read_map(file.document)
        assert file.picture is not None
        return PlainPicture(file.picture.width, file.picture.height)

    @cached_property
    def pictures(self) -> dict[str, store.Encoded]:
        """By the draft's name for each, which is the index of its floor."""
        if not isinstance(self.source, FileSet):
            return {"0": picture} if (picture := self.files[0].picture) else {}
        maps = (file for file in self.files if file.document is not None)
        own = ((floor, file.picture) for floor, file in enumerate(maps) if file.picture)
        return {str(floor): picture for floor, picture in (*own, *_loose(self.files, self.source))}

    @property
    def takes_more(self) -> bool:
        return isinstance(self.source, TracedMap | PlainPicture)

    @property
    def floor_names(self) -> list[str]:
        """Those of a map with several floors, each of which the GM gives a level."""
        floors = self.source.floors if isinstance(self.source, TracedMap) else ()
        return [floor.name for floor in floors] if len(floors) > 1 else []

    @property
    def defaults(self) -> Options:
        first = next((file for file in self.files if file.document is not None), self.files[0])
        stem = PurePath(first.name).stem.replace("_", " ").replace("-", " ").strip()
        name = one_line(self.source.title, NAME_LENGTH) or one_line(stem[:1].upper() + stem[1:], NAME_LENGTH)
        return replace(self.source.defaults, name=name or in_english(self.source.format_title))

    def ground_picture(self, options: Options) -> str:
        return str(self.source.ground_floor(options)) if isinstance(self.source, TracedMap) else "0"


def read_upload(file_name: str, data: bytes) -> Upload:
    return read_uploads([(file_name, data)])


def read_uploads(sent: Sequence[tuple[str, bytes]], earlier: Sequence[MapFile] = ()) -> Upload:
    """Files, each after its name, added to any `earlier` ones. One that comes twice counts once.

    Pictures are slow to decode, so that waits until all else has been checked.
    """
    sent = list(dict.fromkeys(sent))
    check_file_count(count := len(earlier) + len(sent))
    read = []
    for name, data in sent:
        with _naming(name, among=count):
            read.append(_read(name, data))
    if count > 1:
        files = _distinct([*earlier, *(file for file, _picture in read)])
        if len(files) > 1:
            _file_set(files).floors_for([file.name for file in files if file.document is None])
    encoded = []
    for file, picture in read:
        with _naming(file.name, among=count):
            encoded.append(replace(file, picture=store.re_encode(picture)) if picture else file)
    return Upload(_distinct([*earlier, *encoded]))


def _read(name: str, data: bytes) -> tuple[MapFile, bytes | None]:
    """The file, and its picture as yet undecoded."""
    if is_picture(data):
        return MapFile(name, None), data
    document = read_json(data, MAP_WANTED)
    source = read_map(document)
    return MapFile(name, source.lightened(document)), source.picture


def _distinct(files: Sequence[MapFile]) -> tuple[MapFile, ...]:
    """Of two with one name and the same walls, or two pictures with one name, the later is kept."""
    keys = [(file.name, file.document) for file in files]
    return tuple(file for index, file in enumerate(files) if keys[index] not in keys[index + 1 :])


def _file_set(files: Sequence[MapFile]) -> FileSet:
    maps = [(file.name, read_map(file.document)) for file in files if file.document is not None]
    if not maps:
        raise bad_file(
            "no-map", _("These are all pictures. Import one alone, or add the map file that they belong to.")
        )
    return FileSet(maps)


def _loose(files: Sequence[MapFile], source: FileSet) -> Iterable[tuple[int, store.Encoded]]:
    """The pictures that are files of their own, each after its floor's index."""
    pictures = [(file.name, file.picture) for file in files if file.document is None and file.picture]
    floors = source.floors_for([name for name, _picture in pictures])
    return zip(floors, (picture for _name, picture in pictures), strict=True)


@contextmanager
def _naming(name: str, *, among: int) -> Iterator[None]:
    """Among several files, a refusal says which one it is about."""
    try:
        yield
    except Refusal as refusal:
        if among == 1:
            raise
        raise bad_file(refusal.code, about(name, refusal.reason)) from None
