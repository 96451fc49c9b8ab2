"""Battles in the read-only admin. It leaves out links and seats' tokens, which would let their reader into a battle."""

from django.contrib import admin
from django.db.models import Model
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.text import capfirst

from skirmish.accounts.admin import ReadOnlyAdmin, site
from skirmish.battles import models

# The models that belong to a battle, and the columns of each one's list.
COLUMNS: dict[type[Model], tuple[str, ...]] = {
    models.Side: ("rank", "run_by_players"),
    models.Unit: ("side", "col", "row", "level", "move_limit_m", "fate"),
    models.Building: ("roof_height_m", "roofed"),
    models.Floor: ("building", "level", "height_m"),
    models.Wall: ("height_m",),
    models.Door: ("building", "floor", "wall", "state", "width_m"),
    models.Window: ("building", "floor", "wall", "state", "width_m"),
    models.Ladder: ("building",),
    models.Stairs: ("kind", "level", "to_level"),
    models.Terrain: ("kind",),
    models.Prop: ("blocks",),
    models.Light: ("kind", "level", "bright_m", "dim_m", "lit"),
    models.Label: ("secret",),
    models.Zone: ("side",),
    models.PlayRecord: ("changed_in",),
    models.Entry: ("kind", "round", "sender_name", "made_at"),
    models.Seat: (),
}


@admin.register(models.Battle, site=site)
class BattleAdmin(ReadOnlyAdmin):
    list_display = ("name", "owner", "ruleset", "move_limit_m", "revision", "played_at", "deleted_at")
    list_filter = ("ruleset", "owner")
    search_fields = ("name", "uid")
    readonly_fields = ("contents", "played_at")

    def contents(self, battle: models.Battle) -> str:
        """A link to the battle's rows of each model."""
        lists = (
            (reverse(f"admin:battles_{meta.model_name}_changelist"), battle.pk, capfirst(meta.verbose_name_plural))
            for meta in (model._meta for model in COLUMNS)
        )
        return format_html_join(" · ", '<a href="{}?battle__id__exact={}">{}</a>', lists)


for model, columns in COLUMNS.items():
    site.register(
        model,
        ReadOnlyAdmin,
        list_display=("__str__", "battle", *columns),
        list_filter=("battle",),
        list_select_related=("battle", *(name for name in columns if model._meta.get_field(name).is_relation)),
        exclude=("token",),
    )
