"""How hard the properties are tried.

By default each gets its stated number of examples, the same on every run. `SKIRMISH_FUZZ=50` gives each fifty times
as many, and new ones every time.
"""

import os

from hypothesis import HealthCheck, Phase, settings

TIMES = int(os.environ.get("SKIRMISH_FUZZ") or 0)


def tried(examples):
    return settings(
        max_examples=examples * max(1, TIMES),
        derandomize=not TIMES,
        database=None,
        deadline=None,
        phases=(Phase.explicit, Phase.generate, *[Phase.shrink] * ("SKIRMISH_SHRINK" in os.environ)),
        suppress_health_check=list(HealthCheck),
    )


def seeds(count):
    """For a test that takes a seed as a parameter. Workers must agree on them, so these are never new."""
    return range(count * max(1, TIMES))
