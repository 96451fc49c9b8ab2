"""A map that is only a picture."""

from skirmish.formats.maps.draft import Draft, cell_for
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.source import MapSource
from skirmish.rules.record import Json
from skirmish.rules.words import _


def is_picture(data: bytes) -> bool:
    """Whether it begins as a PNG, JPEG or WebP does."""
    return data.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")) or (data[:4], data[8:12]) == (b"RIFF", b"WEBP")


class PlainPicture(MapSource):
    format = "picture"
    format_title = _("Picture")
    questions = ("picture_width_m",)

    def __init__(self, width: int, height: int) -> None:
        self._aspect = height / width

    @property
    def defaults(self) -> Options:
        return Options(picture_width_m=max(2, round(Options.picture_width_m / max(1, self._aspect))))

    def draft(self, options: Options) -> Draft:
        size_m = options.picture_width_m, options.picture_width_m * self._aspect
        return Draft(size_m=size_m, cell_m=cell_for(max(size_m)), picture_m=(0, 0, *size_m))

    def figures(self, draft: Draft) -> Json:
        return {"size_cells": draft.size_cells}
