"""A rule that the house rules leave out is not spoken of."""

import re
from dataclasses import fields, is_dataclass

import pytest

from skirmish.rules.actor import THE_GM
from skirmish.rules.words import Phrase, in_english
from tests.rulesets.monastyr.muster import FAIL, Skirmish


def sentences(thing):
    if isinstance(thing, Phrase):
        yield in_english(thing)
    elif is_dataclass(thing):
        yield from sentences([getattr(thing, each.name) for each in fields(thing)])
    elif isinstance(thing, list | tuple):
        yield from (sentence for each in thing for sentence in sentences(each))


def everything_said(house):
    fight = Skirmish(house=house).squad("Riders", "blue", 1, 5, kind="cavalry").hero("H", "blue", 1, 1)
    fight.squad("Orcs", "red", 15, 5, kind="orcs").squad("Pack", "red", 15, 9, kind="wolves")
    fight.do("edit-squad", unit="Pack", rallied_until=2)
    fight.events.clear()
    fight.start().end("H").do("wound", unit="H", wound="light", dice=FAIL)
    choices = fight.choices(THE_GM)
    actions = [[*choices.unit_actions(each), *choices.rare_unit_actions(each, ())] for each in fight.state.units]
    fight.do("engage", unit="Riders", target="Orcs")
    view = fight.view("gm")
    return [*sentences([actions, list(view.cards), list(view.units.values()), list(view.queue)]), *fight.log()]


@pytest.mark.parametrize(
    ("switch", "words"),
    [
        ("no_morale", r"morale|tests? Composure|Composure is tested|tested Composure|waver|Rallied|shakes|Authority d"),
        ("ignore_wound_penalties", r"[:,] difficulty \d|Difficulty from|penalty"),
    ],
)
def test_previews_cards_and_the_log_follow_the_switch(switch, words):
    def mentions(house):
        return [each for each in everything_said(house) if re.search(words, each, re.IGNORECASE)]

    assert mentions({})
    assert mentions({switch: 1}) == []
