"""The content security policy, the socket's origin check, and logs without tokens."""

import logging
import re
from collections.abc import Callable, Mapping

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host

POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
TOKEN_IN_PATH = re.compile(r"(/(?:sign-in|join|seat|watch)/)[\w-]+")

View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: View) -> View:
    def add_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    return add_policy


def is_own_origin(headers: Mapping[str, str], *, is_secure: bool) -> bool:
    """Whether a socket was opened by one of our own pages: the same scheme, host and port."""
    host = headers.get("host", "")
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return False
    return headers.get("origin") in (f"{'https' if is_secure else 'http'}://{host}", settings.PUBLIC_URL or False)


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return TOKEN_IN_PATH.sub(r"\1…", super().format(record))
