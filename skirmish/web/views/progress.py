"""The progress of this browser's long request."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from skirmish.web.progress import share_done


@require_safe
def show_progress(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"done": share_done(request)})
