"""Battle files and a database as each format version stored them. They must always open, and are never remade.

`uv run python -m tests.kept` adds the folder of a new version.
"""

from pathlib import Path

KEPT = Path(__file__).parent
# A campaign file of each version, in a folder of their own: they hold battle files, and are none.
KEPT_CAMPAIGNS = KEPT / "campaigns" / "files"
