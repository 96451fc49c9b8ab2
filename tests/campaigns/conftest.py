import pytest

from tests.support.campaigns import Group


@pytest.fixture
def group(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return Group()
