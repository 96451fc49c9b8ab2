"""The content security policy, secure cookies, the checks of host and origin, and logs without tokens."""

import logging
import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.request import split_domain_port, validate_host
from django.middleware.common import CommonMiddleware

from skirmish.server.environment import ORIGIN

logger = logging.getLogger(__name__)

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


def secure_cookies(get_response: View) -> View:
    """One server may be reached by HTTPS through a tunnel and by plain HTTP at home, so no setting can say this."""

    def mark_cookies(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for cookie in response.cookies.values() if request.is_secure() else ():
            cookie["secure"] = True
        return response

    return mark_cookies


class TemporaryRedirects(CommonMiddleware):
    """A browser would remember a permanent one, and a tunnel's address may be someone else's tomorrow."""

    response_redirect_class = HttpResponseRedirect


def is_own_origin(headers: Mapping[str, str], *, is_secure: bool) -> bool:
    """Whether a socket was opened by one of our own pages: the same scheme, host and port."""
    host = headers.get("host", "")
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        log_unknown_host(host[:100])
        return False
    origin = headers.get("origin", "")
    is_own = origin in (f"{'https' if is_secure else 'http'}://{host}", settings.PUBLIC_URL or False)
    if origin and not is_own:
        log_wrong_origin(origin[:100])
    return is_own


@lru_cache(256)
def log_unknown_host(host: str) -> None:
    """Logs each host once, since a public server is asked for the same wrong names all day."""
    advice = "Any other name of this server goes in SKIRMISH_HOSTS."
    logger.warning("Refused a request for the host %r. %s %s", host, _advice(f"https://{host}"), advice)


@lru_cache(256)
def log_wrong_origin(origin: str) -> None:
    logger.warning("Refused a request from a page at %r. %s", origin, _advice(origin))


def _advice(address: str) -> str:
    """The address is a stranger's text, and is offered for pasting into a shell only if it is plain."""
    address = address if ORIGIN.fullmatch(address) else "ADDRESS"
    how = f"set SKIRMISH_URL={address}" if settings.IS_SHARED_HOST else f"start with --public-url {address}"
    return f"If that is your tunnel or proxy, {how}."


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return TOKEN_IN_PATH.sub(r"\1…", super().format(record))
