"""Things to print: the plan, whole or in pages, and cards."""

from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from skirmish.geometry.grid import GROUND
from skirmish.pictures import store
from skirmish.pictures.squares import NotCut
from skirmish.pictures.tiles import encoded, tiles_of
from skirmish.rules.records.battle import Picture
from skirmish.rules.visibility.explored_ground import ExploredGround
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.seen import SeenUnit
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.access.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.downloads import download
from skirmish.web.forms.printing import PrintForm
from skirmish.web.presenters.printed_levels import PrintedLevel, grid_lines, levels_to_print, printed_level
from skirmish.web.presenters.printouts import MAX_PAGES, Tiling, stacked, well_formed
from skirmish.web.presenters.tiles import tile_address
from skirmish.web.rendering.faces import emblem_file


@dataclass(frozen=True)
class PrintJob:
    """A request for a printout: its options, and the perspective to draw."""

    access: BattleAccess
    perspective: Perspective
    form: PrintForm

    @classmethod
    def asked_for(cls, request: HttpRequest, battle_id: str) -> "PrintJob":
        access = open_battle(request, battle_id)
        perspective = Perspective(access.loaded.state, chosen_viewpoint(access, request.GET.get("view", "")))
        form = PrintForm(request.GET, perspective, open_viewpoints(access))
        return cls(access, perspective, form)

    @property
    def context(self) -> dict[str, object]:
        return {
            **self.access.about,
            "viewpoint": self.perspective.viewpoint,
            "is_gm_version": self.perspective.is_gm,
            "form": self.form,
        }

    @property
    def levels(self) -> list[PrintedLevel]:
        options = self.form.cleaned_data
        levels = levels_to_print(self.perspective.plan, options["level"], with_roofs=options["roofs"])
        uid = self.access.battle.uid
        return [printed_level(uid, self.perspective, level, with_units=options["units"]) for level in levels]

    def plan(self, levels: Sequence[PrintedLevel], *, embedded: bool) -> dict[str, object]:
        """What the drawings of these levels share. Pictures are `embedded` in a file, and linked from a page."""
        setting = self.perspective.setting
        return grid_lines(setting.grid) | {
            "area": self.form.area(),
            "buildings": self.perspective.plan.buildings,
            "faces": self._faces([unit for each in levels for unit, *_drawn in each.tokens], embedded),
            **self._pictures(levels, embedded),
        }

    def _pictures(self, levels: Sequence[PrintedLevel], embedded: bool) -> dict[str, object]:
        """Whole or in tiles: where each image goes, and its address."""

        def whole(picture: Picture | None) -> list[tuple[Picture, str]]:
            return [(picture, self._address("picture", picture.file, embedded))] if picture else []

        has_ground = any(not each.floors for each in levels)
        if ground := self.perspective.explored:
            storeys = [each.level for each in levels if each.floors]
            return {
                "ground_images": self._tiles(ground, GROUND, embedded) if has_ground else [],
                "storey_tiles": [(level, self._tiles(ground, level, embedded)) for level in storeys],
            }
        floors = [floor for each in levels for floor in each.floors if floor.picture]
        return {
            "ground_images": whole(self.perspective.setting.picture) if has_ground else [],
            "floor_images": [(floor, whole(floor.picture)) for floor in floors],
        }

    def _tiles(self, ground: ExploredGround, level: int, embedded: bool) -> list[tuple[Picture, str]]:
        pictures = (laid for laid in self.perspective.masked_pictures if laid.level == level)
        tiles = [tile for laid in pictures for tile in tiles_of(laid, ground)]
        if not embedded:
            return [(tile.picture, tile_address(self.access.battle.uid, tile)) for tile in tiles]
        with suppress(NotCut):
            return [(tile.picture, _data_address(encoded(tile))) for tile in tiles]
        return []

    def _faces(self, units: Sequence[SeenUnit], embedded: bool) -> list[tuple[str, str]]:
        """Each portrait and emblem once, with its address."""
        portraits = {unit.portrait for unit in units if unit.portrait}
        addresses = {file: self._address("portrait", file, embedded) for file in portraits}
        for emblem in {unit.emblem for unit in units if not unit.portrait}:
            path = settings.ASSETS_DIR / "static" / emblem_file(emblem)
            addresses[emblem] = _embedded(path, "svg+xml") if embedded else static(emblem_file(emblem))
        return sorted(addresses.items())

    def _address(self, route: str, file: str, embedded: bool) -> str:
        return _embedded(store.path_of(file)) if embedded else reverse(route, args=[self.access.battle.uid, file])

    def page(self, request: HttpRequest, template: str, **context: object) -> HttpResponse:
        return render(request, template, self.context | context, status=400 if self.form.errors else 200)


@require_safe
def show_pages(request: HttpRequest, battle_id: str) -> HttpResponse:
    job = PrintJob.asked_for(request, battle_id)
    form, setting = job.form, job.perspective.setting
    if not form.is_valid():
        return job.page(request, "print/pages.html")
    tiling = Tiling(setting.grid, form.area(), form.cleaned_data["paper"], form.cleaned_data["cell_mm"])
    places = [(each, tiling.places(each.floors)) for each in job.levels]
    places = [(each, found) for each, found in places if found] or places
    if (count := sum(len(found) for _each, found in places)) > MAX_PAGES:
        advice = _(
            "That would take %(count)s pages, and the limit is %(limit)s. Choose smaller cells or fewer of them."
        )
        return job.page(request, "print/pages.html", too_many=advice % {"count": count, "limit": MAX_PAGES})
    pages = [(each, [tiling.tile(*place) for place in found]) for each, found in places]
    plan = job.plan([each for each, _tiles in pages], embedded=False)
    return job.page(request, "print/pages.html", tiling=tiling, pages=pages, page_count=count, **plan)


@require_safe
def download_plan(request: HttpRequest, battle_id: str) -> HttpResponse:
    job = PrintJob.asked_for(request, battle_id)
    form, setting = job.form, job.perspective.setting
    if not form.is_valid():
        return job.page(request, "print/pages.html")
    levels, mm_per_m = job.levels, form.cleaned_data["cell_mm"] / setting.grid.cell_m
    whole, places = stacked(form.area(), len(levels), setting.grid)
    context = job.plan(levels, embedded=True) | {
        "whole": whole,
        "stack": list(zip(levels, places, strict=True)),
        "size_mm": (whole.width * mm_per_m, whole.height * mm_per_m),
        "styles": (settings.ASSETS_DIR / "static/css/plan.css").read_text(encoding="utf-8"),
    }
    document = well_formed(render_to_string("print/document.svg", job.context | context))
    title = _("%(battle)s GM") % {"battle": setting.name} if job.perspective.is_gm else setting.name
    return download(document, "image/svg+xml; charset=utf-8", title, "svg")


@require_safe
def show_cards(request: HttpRequest, battle_id: str) -> HttpResponse:
    job = PrintJob.asked_for(request, battle_id)
    return job.page(request, "print/cards.html", cards=job.perspective.cards)


def _embedded(path: Path, kind: str = "webp") -> str:
    return _data_address(path.read_bytes(), kind) if path.is_file() else ""


def _data_address(image: bytes, kind: str = "webp") -> str:
    return f"data:image/{kind};base64,{b64encode(image).decode()}"
