import pytest

from tests.support.tables import Party


@pytest.fixture
def party(db):
    return Party.at_tavern()


@pytest.fixture
def no_heartbeat(settings):
    """A heartbeat would make up for a change that was never announced, and so hide the fault."""
    settings.HEARTBEAT_SECONDS = 3600
