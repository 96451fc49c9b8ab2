"""The admin site. It is for the host's owner, and read-only, since an edit there would bypass history."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver
from django.views.decorators.http import require_safe

from skirmish.accounts.sign_in import is_owner


class OwnerSite(admin.AdminSite):
    """An admin site that takes no POST, and leaves signing in to the application's own pages."""

    site_header = site_title = "Skirmish"

    def has_permission(self, request: HttpRequest) -> bool:
        return is_owner(request.user)

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        return require_safe(super().admin_view(view, cacheable))

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return require_safe(_sign_in_elsewhere)(request)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [each for each in super().get_urls() if "password" not in str(each.pattern)]


def _sign_in_elsewhere(request: HttpRequest) -> HttpResponse:
    if is_owner(request.user):
        return redirect("admin:index")
    if request.user.is_authenticated:
        raise PermissionDenied
    return redirect("sign-in")


site = OwnerSite()


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Lets whoever the site admits see everything and change nothing, whatever Django's permissions say."""

    actions = None

    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(User, site=site)
class UserAdmin(ReadOnlyAdmin):
    fields = list_display = ("username", "is_active", "date_joined", "last_login")
    search_fields = ("username",)
