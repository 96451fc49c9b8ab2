from types import SimpleNamespace

import pytest

from skirmish.api import Command, Procedure, Wording, _
from skirmish.rules import registry
from skirmish.rules.registry import Registry, RulesetError, RulesetUnavailable
from skirmish.rulesets.freeform.ruleset import Freeform


@pytest.fixture
def installed(monkeypatch):
    """A registry of Freeform, and of whatever a function loads for the entry point `other`."""

    def with_other(load):
        loaders = {"other": load, "freeform": lambda: Freeform}
        entries = [SimpleNamespace(name=name, value=name, load=each) for name, each in loaders.items()]
        monkeypatch.setattr(registry, "entry_points", lambda group: entries)
        return Registry()

    return with_other


def other(**attributes):
    return lambda: type("Other", (Freeform,), {"key": "other", "rank": 100} | attributes)


def command(verb):
    return type("Own", (Command,), {"verb": verb})


def test_two_rulesets_may_share_a_verb(installed):
    own = command("add-unit")
    rulesets = installed(other(commands=(own,)))

    assert list(rulesets) == ["freeform", "other"]
    assert rulesets["other"].verbs["add-unit"] is own
    assert rulesets["freeform"].verbs["add-unit"] is not own


@pytest.mark.parametrize(
    ("load", "told"),
    [
        (other(key="freeform"), "Two rulesets have the key 'freeform'"),
        (other(commands=(command("move"),)), "hides the verb 'move'"),
        (other(commands=(command("undo"),)), "hides the verb 'undo'"),
        (other(procedures=(type("Own", (Procedure,), {"kind": "fall"}),) * 2), "hides the procedure kind 'fall'"),
        (lambda: Wording("freeform-hp", _("Another sentence")), "event kind 'freeform-hp' has two wordings"),
    ],
)
def test_a_name_claimed_twice_is_an_error(installed, load, told):
    with pytest.raises(RulesetError, match=told):
        list(installed(load))


@pytest.mark.parametrize(
    "load", [lambda: 1 / 0, lambda: object, other(key="no spaces"), other(commands=(Command,)), other(examples=None)]
)
def test_a_faulty_ruleset_is_left_out_and_logged(installed, load, caplog):
    rulesets = installed(load)

    assert list(rulesets) == ["freeform"]
    assert "'other' (other) failed to load" in caplog.text
    with pytest.raises(RulesetUnavailable, match="installed, but failed to load"):
        rulesets["other"]
