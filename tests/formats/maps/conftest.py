from dataclasses import replace

import pytest

from skirmish.rules.freeform.ruleset import Freeform
from skirmish.rules.ruleset import YARD_M
from skirmish.rules.rulesets import RULESETS


class OnYardHexes(Freeform):
    key = "yard-hexes"

    def fit(self, battle):
        return replace(battle, grid_kind="hex", cell_m=YARD_M)


@pytest.fixture
def yard_hexes(monkeypatch):
    """The key of a ruleset that insists on its own grid."""
    monkeypatch.setitem(RULESETS, OnYardHexes.key, OnYardHexes())
    return OnYardHexes.key
