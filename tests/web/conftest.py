import pytest

from tests.web.tables import Party


@pytest.fixture
def party(db):
    return Party.at_tavern()
