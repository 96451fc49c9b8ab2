import gc
from pathlib import Path

import pytest
from django.utils import translation

from tests.hosting.services import Postgres, Redis
from tests.support.server import Server, SharedServer

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"
# These start first, so that no worker is left with a long file at the end. Browser tests then share a browser.
SLOWEST = tuple(
    f"tests/{path}" for path in ("web/rendering/test_oracle", "web/test_secrets", "browser", "cli", "hosting", "server")
)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items):
    def rank(item):
        return next((place for place, path in enumerate(SLOWEST) if item.nodeid.startswith(path)), len(SLOWEST))

    yield
    items.sort(key=rank)
    # Or the collector would keep searching every module and test for cycles.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def no_language_left_active():
    """The test client leaves its last language active, and tests come in any order."""
    yield
    translation.deactivate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by the tests that neither stop it nor mind other battles on it."""
    with SharedServer(tmp_path_factory.mktemp("data")) as running:
        yield running
        assert "Traceback" not in running.log, running.log


@pytest.fixture
def links(server):
    """Those of a fresh tavern on the shared server."""
    return server.demo()


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    """Shared: take a `new_database()`, and start it again if you stop it."""
    with Postgres() as running:
        yield running


@pytest.fixture
def redis():
    with Redis() as running:
        yield running


@pytest.fixture
def samples():
    """Other people's map and character files, which are not part of the project."""
    if not SAMPLES.is_dir():
        pytest.skip("no real sample files in ../shared/samples")
    return SAMPLES
