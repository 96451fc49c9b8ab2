import pytest

from tests.support.tables import Party


@pytest.fixture
def party(db):
    return Party.at_tavern()
