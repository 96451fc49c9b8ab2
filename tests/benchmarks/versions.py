"""The two versions that are compared: this checkout, and the release installed beside it."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from tests.support.server import ROOT

RELEASE_COMMIT = "f33e8f3"
CACHE = user_cache_path("skirmish-benchmarks") / RELEASE_COMMIT


@dataclass(frozen=True)
class Version:
    """`fetches_cards` says whether its page asks for the picked unit's card after every push."""

    root: Path
    python: Path
    fetches_cards: bool

    @property
    def command(self):
        return str(self.python), "-m", "skirmish"


CURRENT = Version(ROOT, Path(sys.executable), fetches_cards=False)


@cache
def release():
    """The install that SKIRMISH_RELEASE names, or else one made from this repository's history."""
    root = Path(os.environ.get("SKIRMISH_RELEASE") or _install(CACHE / "release")).resolve()
    return Version(root, root / ".venv/bin/python", fetches_cards=True)


def both():
    return CURRENT, release()


def _install(root):
    if not (root / ".venv/bin/skirmish").exists():
        root.mkdir(parents=True, exist_ok=True)
        archive = subprocess.run(["git", "archive", RELEASE_COMMIT], cwd=ROOT, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=root, check=True)
        subprocess.run(["uv", "sync", "--quiet", "--no-dev", "--python", sys.executable], cwd=root, check=True)
    return root
