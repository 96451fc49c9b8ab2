"""The health check, for a monitor. It needs no sign-in, so it says what is wrong and leaves why to the log."""

import logging
import shutil

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from skirmish.rules import limits
from skirmish.server.health import channel_layer_fault, database_is_locked
from skirmish.server.outages import Outage

logger = logging.getLogger(__name__)

# Enough for the largest upload, and the battle made from it.
AMPLE_BYTES = 2 * limits.UPLOAD_BYTES


@require_safe
def show_health(request: HttpRequest) -> JsonResponse:
    """The server's health, as JSON.

    Only a lost database is a 503: with the other faults play goes on or soon will, so the worker is of use.
    """
    outage = _database_outage()
    checks = {"database": not outage, "channel_layer": _channel_layer_answers(), "disk": _disk_has_room()}
    status = "down" if outage is Outage.UNREACHABLE else "ok" if all(checks.values()) else "degraded"
    return JsonResponse({"status": status, **checks}, status=503 if status == "down" else 200)


def _database_outage() -> Outage | None:
    try:
        if database_is_locked():
            logger.warning("The database is locked.")
            return Outage.BUSY
    except Error as error:
        logger.warning("The database does not answer: %s", error)
        return Outage.UNREACHABLE
    return None


def _channel_layer_answers() -> bool:
    if fault := channel_layer_fault():
        logger.warning("The channel layer does not answer: %s", fault)
    return not fault


def _disk_has_room() -> bool:
    try:
        return shutil.disk_usage(settings.DATA_DIR).free >= AMPLE_BYTES
    except OSError:
        return False
