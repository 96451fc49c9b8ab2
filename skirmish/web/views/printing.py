"""Things to print: the plan, whole or in pages, and cards."""

from base64 import b64encode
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

from skirmish.pictures import store
from skirmish.rules.visibility.perspective import Perspective
from skirmish.web.access.requests import BattleAccess, open_battle
from skirmish.web.access.viewpoints import chosen_viewpoint, open_viewpoints
from skirmish.web.downloads import download
from skirmish.web.forms.printing import PrintForm
from skirmish.web.presenters.printouts import MAX_PAGES, Tiling, drawing, notes_for_key, well_formed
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
        form = PrintForm(request.GET, perspective.setting.grid, open_viewpoints(access), perspective.viewpoint)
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
    def plan(self) -> dict[str, object]:
        with_units = self.form.cleaned_data["units"]
        return drawing(self.access.battle.uid, self.perspective, with_units=with_units) | {"area": self.form.area()}

    def faces(self, *, embedded: bool) -> list[tuple[str, str]]:
        """Each portrait and emblem on the plan once, with its address."""
        units = self.perspective.units.values() if self.form.cleaned_data["units"] else ()
        addresses = {}
        for file in {unit.portrait for unit in units if unit.portrait}:
            link = reverse("portrait", args=[self.access.battle.uid, file])
            addresses[file] = _embedded(store.path_of(file)) if embedded else link
        for emblem in {unit.emblem for unit in units if not unit.portrait}:
            path = settings.ASSETS_DIR / "static" / emblem_file(emblem)
            addresses[emblem] = _embedded(path, "svg+xml") if embedded else static(emblem_file(emblem))
        return sorted(addresses.items())

    def page(self, request: HttpRequest, template: str, **context: object) -> HttpResponse:
        return render(request, template, self.context | context, status=400 if self.form.errors else 200)


@require_safe
def show_pages(request: HttpRequest, battle_id: str) -> HttpResponse:
    job = PrintJob.asked_for(request, battle_id)
    form, setting = job.form, job.perspective.setting
    if not form.is_valid():
        return job.page(request, "print/pages.html")
    tiling = Tiling(setting.grid, form.area(), form.cleaned_data["paper"], form.cleaned_data["cell_mm"])
    if tiling.count > MAX_PAGES:
        advice = _(
            "That would take %(count)s pages, and the limit is %(limit)s. Choose smaller cells or fewer of them."
        )
        return job.page(request, "print/pages.html", too_many=advice % {"count": tiling.count, "limit": MAX_PAGES})
    picture = setting.picture and reverse("picture", args=[battle_id, setting.picture.file])
    notes = notes_for_key(job.perspective)
    return job.page(
        request,
        "print/pages.html",
        tiling=tiling,
        picture_address=picture,
        notes=notes,
        faces=job.faces(embedded=False),
        **job.plan,
    )


@require_safe
def download_plan(request: HttpRequest, battle_id: str) -> HttpResponse:
    job = PrintJob.asked_for(request, battle_id)
    form, setting = job.form, job.perspective.setting
    if not form.is_valid():
        return job.page(request, "print/pages.html")
    area, mm_per_m = form.area(), form.cleaned_data["cell_mm"] / setting.grid.cell_m
    context = {
        "size_mm": (area.width * mm_per_m, area.height * mm_per_m),
        "styles": (settings.ASSETS_DIR / "static/css/plan.css").read_text(encoding="utf-8"),
        "picture_address": setting.picture and _embedded(store.path_of(setting.picture.file)),
        "faces": job.faces(embedded=True),
    }
    document = well_formed(render_to_string("print/document.svg", job.context | job.plan | context))
    title = _("%(battle)s GM") % {"battle": setting.name} if job.perspective.is_gm else setting.name
    return download(document, "image/svg+xml; charset=utf-8", title, "svg")


@require_safe
def show_cards(request: HttpRequest, battle_id: str) -> HttpResponse:
    job = PrintJob.asked_for(request, battle_id)
    return job.page(request, "print/cards.html", cards=job.perspective.cards)


def _embedded(path: Path, kind: str = "webp") -> str:
    return f"data:image/{kind};base64,{b64encode(path.read_bytes()).decode()}" if path.is_file() else ""
