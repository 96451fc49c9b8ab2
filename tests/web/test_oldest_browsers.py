"""The scripts, styles and templates keep to what the oldest browsers named in docs/keyboard.md have."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOO_NEW = {
    "static/js/**/*.js": r"\.(checkVisibility|groupBy|withResolvers|fromAsync|canParse|showPopover|startViewTransition"
    r"|union|intersection|difference|isWellFormed)\(|AbortSignal\.any|URL\.parse|(keys|values|entries)\(\)\.\w",
    "static/css/**/*.css": r"light-dark\(|@scope|@starting-style|::details-content|field-sizing|subgrid|anchor\(|&",
    # iOS greys out every file when it does not know an extension that is asked for.
    "templates/**/*.html": r'\bpopover\b|\bcommandfor=|accept="[^"]*\.\w+[,"]',
}


@pytest.mark.parametrize("files", TOO_NEW)
def test_nothing_newer_is_used(files):
    paths = [*ROOT.glob(files), *ROOT.glob(f"skirmish/rulesets/*/{files}")]
    texts = {path: path.read_text(encoding="utf-8") for path in paths}
    assert texts
    assert {name: found[0] for name, text in texts.items() if (found := re.search(TOO_NEW[files], text))} == {}
