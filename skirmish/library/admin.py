"""Library units in the read-only admin."""

from django.contrib import admin

from skirmish.accounts.admin import ReadOnlyAdmin, site
from skirmish.library.models import LibraryUnit


@admin.register(LibraryUnit, site=site)
class LibraryUnitAdmin(ReadOnlyAdmin):
    list_display = ("name", "owner", "ruleset", "deleted_at")
    list_filter = ("ruleset", "owner")
    search_fields = ("name",)
