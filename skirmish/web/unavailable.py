"""The answer of any route whose battle or library needs a ruleset that cannot be used."""

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from skirmish.rules.records.base import NewerData
from skirmish.rules.registry import RulesetUnavailable
from skirmish.web.error_page import error_page
from skirmish.web.rendering.wording import as_text


class UnavailableRulesetMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, RulesetUnavailable | NewerData):
            # Not 503, which browsers and scripts take as a reason to try again.
            return error_page(request, 409, _("Unavailable"), as_text(exception.reason))
        return None
