"""Runs `skirmish demo NAME --json` for each name on standard input, so that Python is started only once."""

import sys

from skirmish.cli.main import main

for name in sys.stdin:
    main(["demo", name.strip(), "--json"])
    sys.stdout.flush()
