"""Battle files and a database as each format version stored them. They must always open, and are never remade.

`uv run python -m tests.kept` adds the folder of a new version.
"""

from pathlib import Path

KEPT = Path(__file__).parent
