"""No line of the log shows a gap where a closed sheet's number would be."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

import skirmish
from skirmish.rules.records.events import Event, Wording
from skirmish.rules.words import WITHHELD, in_english
from tests.rulesets.gurps import fights

ROOT = Path(skirmish.__file__).parent


def places(phrase):
    return set(re.findall(r"%\((\w+)\)s", phrase.text))


def secrets_told():
    """The wording and the place of each `Secret` that the rules hand to `tell`."""
    for path in sorted(ROOT.glob("rules*/**/*.py")):
        module = ".".join(path.relative_to(ROOT.parent).with_suffix("").parts)
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and ast.unparse(call.func).endswith(".tell"):
                secret = [each.arg for each in call.keywords if "Secret(" in ast.unparse(each)]
                names = [each.id for each in ast.walk(call.args[0]) if isinstance(each, ast.Name)] if secret else []
                wordings = (getattr(import_module(module), name, None) for name in names)
                yield from ((each, place) for each in wordings if isinstance(each, Wording) for place in secret)


@pytest.mark.parametrize(("wording", "place"), list(secrets_told()), ids=lambda each: getattr(each, "kind", each))
def test_every_line_with_a_secret_is_worded_without_it(wording, place):
    event = Event(kind=wording.kind, values=dict.fromkeys(places(wording.phrase), "x") | {place: WITHHELD})
    assert "?" not in in_english(event.phrase)


def test_a_closed_sentence_needs_nothing_that_the_open_one_lacks():
    closed = [wording for wording in Wording.known.values() if wording.closed]
    assert closed
    assert all(places(wording.closed) < places(wording.phrase) for wording in closed)


def test_an_injury_is_told_without_the_working_from_the_attackers_sheet():
    fight = fights.duel()
    fight.do("attack", unit="Hero", target="Villain", weapon="Pistol", dice=fights.HIT)
    fight.answer("none", dice=[1, 2])
    assert "Villain loses 3 HP, and has 7 left" in fight.log("red")
    assert "Villain loses 3 HP, (3 − DR 0) × 1, and has 7 left" in fight.log("gm")
