"""Reads the environment variables of docs/hosting.md. A bad value stops start-up with one line that names it.

No error repeats the address of a database, which may hold a password.
"""

import os
import re
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

SWITCHES = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(("", "0", "false", "no", "off"), False)
HOST = r"\.?\w[\w.-]*|\[[0-9a-f:.]+\]"
ORIGIN = re.compile(rf"(?P<scheme>https?)://(?P<host>{HOST})(?::(?P<port>\d{{1,5}}))?/*", re.ASCII)
USUAL_PORTS = {"http": 80, "https": 443}

# Shorter than a browser's timeout, so that a player hears why a command failed.
LOCK_WAIT_SECONDS = 10
CONNECT_SECONDS = 5
POSTGRESQL_CONNECTIONS = 10
# A command waits for the shared cache, and can do without it.
CACHE_WAIT_SECONDS = 1
# On macOS a plain fsync leaves the data in the drive's cache.
SYNC_EACH_COMMIT = "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON"


def switch(name: str) -> bool:
    value = _read(name)
    if value.lower() not in SWITCHES:
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not {value!r}.")
    return SWITCHES[value.lower()]


def origin(name: str, example: str) -> str:
    """A variable's address, spelled as a browser spells it in the Origin header, or blank."""
    return as_origin(value, name, example) if (value := _read(name)) else ""


def origins(name: str, example: str) -> list[str]:
    return list(dict.fromkeys(as_origin(value, name, example) for value in _read_list(name)))


def as_origin(value: str, name: str, example: str) -> str:
    found = ORIGIN.fullmatch(value.lower())
    if not found or not 0 < (port := int(found["port"] or USUAL_PORTS[found["scheme"]])) <= 65535:
        raise ImproperlyConfigured(f"{name} must be a scheme and a host with no path, such as {example}.")
    return f"{found['scheme']}://{found['host']}" + ("" if port == USUAL_PORTS[found["scheme"]] else f":{port}")


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    return [as_network(value, name) for value in _read_list(name)]


def as_network(value: str, name: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(value, strict=False)
    except ValueError:
        raise ImproperlyConfigured(f"{name} takes an address or a network such as 10.0.0.0/8, not {value!r}.") from None


def hosts(*origins: str) -> list[str]:
    """The host names in SKIRMISH_HOSTS and in the origins given."""
    names = _read_list("SKIRMISH_HOSTS")
    for name in names:
        if "*" in name:
            raise ImproperlyConfigured("SKIRMISH_HOSTS must name each host: * is not allowed.")
        if not re.fullmatch(HOST, name):
            raise ImproperlyConfigured(f"SKIRMISH_HOSTS takes host names with no scheme or port, not {name!r}.")
    return names + [found["host"] for each in origins if (found := ORIGIN.fullmatch(each))]


def database(default_file: Path) -> dict[str, Any]:
    """The database's settings. Options in the query of DATABASE_URL replace those given here."""
    given: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": default_file}
    if url := _read("DATABASE_URL"):
        try:
            given = dict(dj_database_url.parse(url))
        except ValueError:
            given = {}
    match given.get("ENGINE"):
        case "django.db.backends.sqlite3" if given["NAME"] not in ("", ":memory:"):
            return _sqlite(given)
        case "django.db.backends.postgresql" if given["NAME"]:
            _require_hosting_extra("DATABASE_URL", "psycopg", "psycopg_pool")
            return _postgresql(given)
    raise ImproperlyConfigured("DATABASE_URL must name a PostgreSQL database, as in postgres://user@host/name.")


def _sqlite(given: dict[str, Any]) -> dict[str, Any]:
    # SQLite has no row locks: an immediate transaction is what serialises commands.
    options = {"transaction_mode": "IMMEDIATE", "init_command": f"PRAGMA journal_mode=WAL; {SYNC_EACH_COMMIT}"}
    timeout = given.get("OPTIONS", {}).get("timeout", LOCK_WAIT_SECONDS)
    if not isinstance(timeout, int):
        raise ImproperlyConfigured("The timeout in DATABASE_URL must be a whole number of seconds.")
    # Closing the last connection would also write the whole log back to the database, so connections are kept.
    return given | {"CONN_MAX_AGE": None, "OPTIONS": options | {"timeout": timeout}}


def _postgresql(given: dict[str, Any]) -> dict[str, Any]:
    # Without a pool, each of a worker's threads would take one of the few connections that PostgreSQL allows.
    pool = {"min_size": 1, "max_size": POSTGRESQL_CONNECTIONS, "timeout": CONNECT_SECONDS, "reconnect_timeout": 2}
    options = {
        "connect_timeout": CONNECT_SECONDS,
        "tcp_user_timeout": LOCK_WAIT_SECONDS * 1000,
        "options": f"-c lock_timeout={LOCK_WAIT_SECONDS}s",
    }
    return given | {
        "ENGINE": "skirmish.server.postgresql",
        "OPTIONS": options | given.get("OPTIONS", {}) | {"pool": pool},
    }


def channel_layer() -> dict[str, Any]:
    if not (url := _redis_url()):
        return {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    return {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": url, "socket_connect_timeout": CONNECT_SECONDS}]},
    }


def shared_cache() -> dict[str, Any]:
    """The entry in CACHES for what several workers share, if there is a Redis."""
    if not (url := _redis_url()):
        return {}
    options = {"socket_connect_timeout": CACHE_WAIT_SECONDS, "socket_timeout": CACHE_WAIT_SECONDS}
    backend = "django.core.cache.backends.redis.RedisCache"
    return {"shared": {"BACKEND": backend, "LOCATION": [url], "KEY_PREFIX": "skirmish", "OPTIONS": options}}


def _redis_url() -> str:
    if url := _read("REDIS_URL"):
        if not _is_redis_address(url):
            raise ImproperlyConfigured("REDIS_URL must be an address such as redis://127.0.0.1:6379/0.")
        _require_hosting_extra("REDIS_URL", "channels_redis")
    return url


def _is_redis_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        if parts.scheme == "unix":
            return bool(parts.path)
        return parts.scheme in ("redis", "rediss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _require_hosting_extra(name: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise ImproperlyConfigured(f"{name} needs the hosting extra. Install Skirmish again as skirmish[hosting].")


def _read_list(name: str) -> list[str]:
    return _read(name).lower().replace(",", " ").split()


def _read(name: str) -> str:
    return os.environ.get(name, "").strip()
