"""What a view's exception becomes."""

import errno
import shutil
from types import SimpleNamespace

import pytest
from django.db import DataError, IntegrityError

from skirmish.web.views import commands


@pytest.mark.parametrize(
    ("error", "status", "saying"),
    [
        (DataError("unsupported Unicode escape sequence"), 400, "cannot store"),
        (OSError(errno.ENOSPC, "No space left on device"), 503, "disk may be full"),
        (IntegrityError("a fault of ours"), 500, "written it to its log"),
    ],
)
def test_the_sender_is_told_which_kind_it_was(party, monkeypatch, error, status, saying):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(commands, "perform", fail)
    party.gm.client.raise_request_exception = False
    reply = party.gm.send("undo")
    assert (reply.status_code, saying in reply.text) == (status, True)


def test_a_disk_that_is_nearly_full_degrades_the_health(db, client, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=10**6))
    assert client.get("/health/").json() == {
        "status": "degraded",
        "database": True,
        "channel_layer": True,
        "disk": False,
    }


@pytest.mark.parametrize(
    ("path", "accept", "kind"),
    [
        ("commands/", "*/*", "application/json"),
        ("commands/upload/", "", "application/json"),
        ("state.json", "*/*", "application/json"),
        ("state.json", "text/html,*/*;q=0.8", "text/html"),
        ("report/", "*/*", "text/html"),
        ("report/", "application/json", "application/json"),
    ],
)
def test_an_error_comes_in_the_form_that_its_route_answers_in(db, client, path, accept, kind):
    send = client.post if "commands" in path else client.get
    reply = send(f"/battles/gone/{path}", headers={"Accept": accept})
    assert (reply.status_code, reply["Content-Type"].partition(";")[0]) == (404, kind)


def test_an_unknown_host_is_named_in_the_log_once(client, caplog):
    replies = [client.get("/", headers={"Host": "attic.test:8000"}) for _twice in range(2)]
    assert all(reply.status_code == 400 and "SKIRMISH_HOSTS" in reply.text for reply in replies)
    (line,) = caplog.messages
    assert "'attic.test:8000'" in line
    assert "SKIRMISH_HOSTS" in line
