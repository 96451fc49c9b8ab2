"""Whatever is typed into a form or an address, the server answers without a fault and stores nothing unfit."""

from dataclasses import dataclass, field
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from hypothesis import given
from hypothesis import strategies as st

from skirmish.battles.cache import forget_all
from skirmish.formats.maps.options import QUESTIONS, Options
from skirmish.formats.rosters.reader import ListedUnit
from skirmish.library import units
from skirmish.rules.commands import setup
from skirmish.rules.engine.inputs import Choice, Flag, Input, Outline, Ref, Refs, Text, Waypoints, Whole
from skirmish.rules.registry import RULESETS
from skirmish.rules.roster import NAME
from skirmish.web.access.throttles import Throttle
from skirmish.web.forms.printing import CELL
from skirmish.web.views.forecast import RUNS
from tests.formats.maps import files as maps
from tests.properties.effort import tried
from tests.properties.fitness import as_postgresql_would
from tests.properties.moments import moments
from tests.properties.openings import ids_in
from tests.properties.typed import notation, sendable, within
from tests.support.scenes import Scene
from tests.support.tables import Party

# Accepted, or refused for what was typed.
ANSWERED = 200, 400, 422
STEP = Whole(low=0, high=4)
CELLS = Whole(low=0, high=13)


def one_of(*options):
    return Choice(options=dict.fromkeys(options, ""))


class ChatLine(Input):
    """Stands for a line that is likely to be a roll."""


@dataclass
class Form:
    """`fields` holds a sound value for each, with the kind of input it is. The path is under the battle's."""

    method: str
    path: str
    fields: dict[str, tuple[str, Input]] = field(default_factory=dict)
    # The commands that it takes for the form to be accepted, and the answer then.
    after: tuple[str, ...] = ()
    status: int = 200


KEY = {"key": ("key", Text()), "revision": ("1", STEP)}
VIEW = {"view": ("blue", Ref()), "as": ("gm", Ref())}
PRINTING = {
    **VIEW,
    **dict.fromkeys(("first_col", "last_col", "first_row", "last_row"), ("2", CELLS)),
    "paper": ("a4", one_of("letter")),
    "cell_mm": ("25", CELL),
    "units": ("on", Flag()),
    "roofs": ("", Flag()),
}
UNITS = {"units": ("UNIT", Ref())}
FORMS = {
    "chat": Form("post", "chat/", {**KEY, "text": ("Hello", ChatLine()), "to": ("", Ref())}),
    "ping": Form("post", "ping/", {"point": ("1,1", Outline()), "to": ("", Ref())}),
    "rewind": Form(
        "post",
        "commands/",
        {**KEY, "revision": ("2", STEP), "command": ("rewind", one_of("undo", "redo")), "to": ("1", STEP)},
        after=("finish",),
    ),
    "enlist": Form(
        "post",
        "commands/",
        {**KEY, "command": ("enlist", Text()), "entry": ("ENTRY", Ref()), "side": ("blue", Ref())}
        | {"name": ("", Text()), "col": ("2", CELLS), "row": ("4", CELLS), "copies": ("1", Whole(low=1, high=50))},
    ),
    "autopilot": Form(
        "post",
        "autopilot/step/",
        {**KEY, "since": ("1", STEP), "unit": ("", Ref()), "picked": ("", Ref()), "sides": ("blue", Refs())},
    ),
    "card": Form("get", "card/", {"unit": ("UNIT", Ref())}),
    "ruler": Form("get", "ruler/", {"ends": ("1,1 4,4", Waypoints())}),
    "properties": Form("get", "properties/", {"things": ("house", Refs())}),
    "forecast": Form("post", "forecast/", {"runs": ("0", Text(RUNS.label))}, status=422),
    "replay": Form("get", "replay/", {**VIEW, "at": ("1", STEP)}),
    "replay-step": Form("get", "replay/step/", {**VIEW, "at": ("1", STEP), "from": ("1", STEP)}),
    "branch": Form("post", "replay/branch/", {"to": ("1", STEP)}),
    "report": Form("get", "report/", VIEW),
    "survivors": Form("post", "survivors/", {**KEY, **UNITS, "to": ("same", one_of("blank")), "name": ("On", Text())}),
    "save-units": Form("post", "save-units/", {**UNITS, "keep_wounds": ("on", Flag())}),
    "export-units": Form("post", "save-units/", {**UNITS, "separator": ("comma", one_of("semicolon"))}),
    "print": Form("get", "print/", PRINTING),
    "cards": Form("get", "print/cards/", PRINTING),
    "plan": Form("get", "plan.svg", PRINTING),
    "replace-link": Form("post", "invite/replace/", {"viewpoint": ("blue", Ref())}),
    "unseat": Form("post", "invite/unseat/", {"seat": ("SEAT", Ref())}),
}
NEW_BATTLE = {
    "name": ("New", setup.NAME),
    "ruleset": ("monastyr", one_of(*RULESETS)),
    "cols": ("10", setup.COLS),
    "rows": ("10", setup.ROWS),
    "cell_m": ("1", setup.CELL),
    "grid_kind": ("square", setup.GRID_KIND),
    "move_limit_m": ("15", setup.MOVE_LIMIT),
    "sides": ("Blue\nRed", one_of("Alone", "a\nA", "\n".join("abcdefgh"), "\n".join("abcdefghi"), "a\n\0")),
}


@st.composite
def filled_in(draw, fields, ids=("",)):
    """A sound form, with a few fields retyped or left out."""
    form = sound(fields)
    for name in draw(st.lists(st.sampled_from([*fields]), min_size=1, max_size=3, unique=True)):
        kind = fields[name][1]
        likely = notation.map("/roll {}".format) if isinstance(kind, ChatLine) else within(kind, ids)
        form[name] = draw(likely | sendable | st.none())
    return {name: text for name, text in form.items() if text is not None}


def send(guest, method, path, form):
    """Follows a redirection, and then takes back whatever was written."""
    with transaction.atomic(), connection.execute_wrapper(as_postgresql_would):
        reply = getattr(guest.client, method)(path, form, follow=True)
        transaction.set_rollback(True)
    forget_all()
    assert reply.status_code < 500
    assert reply.status_code != 429
    assert reply.content.strip() or reply.status_code == 200
    assert reply.status_code != 405
    return reply


def sound(fields):
    return {name: value for name, (value, _kind) in fields.items()}


@pytest.fixture
def parties(db):
    """A battle in play under each ruleset, by its key. Each is made when first asked for."""

    class Parties(dict):
        def __missing__(self, ruleset):
            scene = Scene()
            scene.state = next(state for state in moments(ruleset) if state.turn.acting)
            party = self[ruleset] = Party.at(scene)
            party.state, unit = scene.state, scene["a"]
            units.add(party.battle.owner, ruleset, [ListedUnit(unit.name, unit.sheet)])
            party.known = {"UNIT": unit.id, "ENTRY": party.battle.owner.library.get().uid, "SEAT": party.red.seat}
            return party

    with patch.object(Throttle, "take", return_value=True):
        yield Parties()


@pytest.mark.parametrize("title", FORMS)
def test_each_form_at_the_table_reaches_its_view_as_it_stands(parties, title):
    party, asked = parties["monastyr"], FORMS[title]
    form = {name: party.known.get(text, text) for name, text in sound(asked.fields).items()}
    for verb in asked.after:
        party.gm.do(verb)
    reply = send(party.gm, asked.method, party.gm.table + asked.path, form)
    assert reply.status_code == asked.status, reply.text[-2000:]


@pytest.mark.parametrize("ruleset", RULESETS)
@tried(8)
@given(data=st.data())
def test_each_form_at_the_table(parties, ruleset, data):
    party = parties[ruleset]
    for title, asked in FORMS.items():
        guest = party.blue if data.draw(st.integers(0, 3)) == 3 else party.gm
        typed = data.draw(filled_in(asked.fields, ids_in(party.state)), label=title)
        form = {name: party.known.get(text, text) for name, text in typed.items()}
        send(guest, asked.method, guest.table + asked.path, form)


def test_a_nul_is_not_searched_for(parties):
    party = parties["freeform"]
    reply = send(party.gm, "post", f"{party.gm.table}survivors/", {"units": party.known["UNIT"], "to": "a\0"})
    assert (reply.status_code, reply.resolver_match.url_name) == (404, "survivors")


@tried(40)
@given(form=filled_in(NEW_BATTLE))
def test_a_new_battle(parties, form):
    assert send(parties["freeform"].gm, "post", "/new/", form).status_code in ANSWERED


@tried(30)
@given(form=filled_in({"name": ("Player", Text())}))
def test_taking_a_seat(parties, form):
    party = parties["freeform"]
    assert send(party.spectator, "post", party.link("blue"), form).status_code in ANSWERED


@pytest.mark.parametrize("ruleset", RULESETS)
@tried(25)
@given(data=st.data())
def test_a_unit_in_the_library(parties, ruleset, data):
    party, roster = parties[ruleset], RULESETS[ruleset].roster
    cells = {NAME.key: "Edited", **roster.write(roster.sheet(party.state.units[party.known["UNIT"]].sheet))}
    columns = (column for column in (NAME, *roster.columns) if column.key in cells)
    form = data.draw(filled_in({each.key: (each.input.show(cells[each.key]), each.input) for each in columns}))
    assert send(party.gm, "post", f"/library/{ruleset}/units/{party.known['ENTRY']}/", form).status_code in ANSWERED


@pytest.mark.parametrize("document", [maps.cottage(image=None), maps.town()], ids=["uvtt", "town"])
@tried(12)
@given(
    form=filled_in({name: (each.show(getattr(Options(name="Map"), name)), each) for name, each in QUESTIONS.items()})
)
def test_the_options_of_an_import(parties, document, form):
    gm = parties["freeform"].gm
    path = gm.client.post("/import/upload/", {"file": SimpleUploadedFile("map", maps.as_file(document))}).json()[
        "preview"
    ]
    assert send(gm, "get", f"{path}preview/", form).status_code in ANSWERED
    assert send(gm, "post", path, form).status_code in ANSWERED
