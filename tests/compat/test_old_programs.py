import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "script",
    [
        "imports_in_order",
        "imports_in_reverse",
        "every_forwarded_name_exists",
        "the_project_uses_no_old_name",
        "the_benchmark_town",
        "attributes_and_keywords",
        "overridden_hooks",
        "an_added_ruleset",
    ],
)
def test_in_a_fresh_process(script, tmp_path):
    own = {name: value for name, value in os.environ.items() if not name.startswith(("SKIRMISH_", "DATABASE_"))}
    result = subprocess.run(
        [sys.executable, "-m", "tests.compat.scripts", script],
        cwd=Path(__file__).parents[2],
        env=own | {"DJANGO_SETTINGS_MODULE": "skirmish.settings", "SKIRMISH_DATA": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
