"""A map that is only a picture."""

from skirmish.formats.maps.draft import Draft, cell_for
from skirmish.formats.maps.options import Options
from skirmish.formats.maps.source import MapSource
from skirmish.formats.signatures import Kind, kind_of
from skirmish.rules.records.base import Json
from skirmish.rules.words import _

PICTURE_WANTED = _("A picture can be PNG, JPEG, WebP, GIF, BMP, TIFF or AVIF.")


def is_picture(data: bytes) -> bool:
    return kind_of(data) is Kind.PICTURE


class PlainPicture(MapSource):
    """The reader of a map that is only a picture."""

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
