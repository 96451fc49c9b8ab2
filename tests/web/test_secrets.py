"""Two battles that differ only in secrets look the same, byte for byte, to a side and a spectator not in on them.

To cover a new secret, add a line to `SECRETS`. To cover a new route, add one to `ROUTES`.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import chain, count
from unittest.mock import patch

import pytest

from skirmish.battles.commands import CHANCE
from skirmish.rules.records.plan import Floor, Opening, Stairs
from skirmish.rules.registry import RULESETS
from tests.support.scenes import Scene
from tests.support.sketches import house
from tests.support.tables import Party
from tests.support.tabs import Tabs, without_nonces

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_heartbeat")]

# Blue's scout and red's guard face each other south of a shut barn, in which red's prowler is out of sight.
BUILDINGS = house("barn", 5, 0, 15, 6, 4), house("stall", 11, 1, 14, 4, 2), house("shed", 17, 0, 20, 3, 3)
# The scout looks in at the mill's open door, so only its floors hide who is upstairs or in the cellar.
MILL = house("mill", 0, 2, 4, 6, 3)
FLOORS = [Floor(id=f"floor{level}", building="mill", level=level, points=MILL.points) for level in (2, -1)]
STAIRS = [Stairs(id=f"stairs{level}", points=((x, 2.5),), to_level=level) for x, level in ((0.5, 2), (3.5, -1))]
DOORS = (
    Opening(id="gate", host="stall", state="locked"),
    Opening(id="arch", host="mill", edge=2, width_m=3, state="open"),
)
PLAN = *BUILDINGS, MILL, *FLOORS, *STAIRS, *DOORS
UNITS = {"scout": ("blue", 2, 10), "guard": ("red", 12, 10), "prowler": ("red", 7, 2)}
UNITS |= {"lodger": ("red", 6, 0), "porter": ("red", 9, 0)}
RECRUITING = {"freeform": "add-unit", "gurps": "add-unit", "monastyr": "add-squad"}


@dataclass(frozen=True)
class Secret:
    """A request made at a moment of one battle. The other battle gets it with the fields in `instead`, or not at all.

    Its control gives it away: with the fields in `told`, or after the command in `lifted`. `verb` may be a route.
    """

    moment: str
    verb: str
    fields: dict
    told: dict = field(default_factory=dict)
    lifted: tuple[str, dict] | None = None
    instead: dict | None = None
    by: str = "gm"
    ruleset: str = ""
    needs_closed_sheets: bool = False


NO_FOG, OPEN_SHEETS = ("configure", {"fog": 0}), ("configure", {"sheets_open": 1})
UNSEALED, UNHIDDEN = ("house-rules", {"sealed": 0}), ("edit-unit", {"unit": "lurker", "hidden": 0})
LURKER = {"name": "lurker", "side": "red", "col": 6, "row": 10, "hidden": 1}
SLEEPER = LURKER | {"name": "sleeper", "col": 18, "row": 1}


def on_the_sheet(ruleset, verb, **numbers):
    fields = {"unit": "guard", **numbers}
    return Secret("set-up", verb, fields, lifted=OPEN_SHEETS, ruleset=ruleset, needs_closed_sheets=True)


def prowl(col, row):
    return {"unit": "prowler", "col": col, "row": row}


def in_the_mill(unit, level):
    return Secret("set-up", "place", {"unit": unit, "col": 2, "row": 4, "level": level}, told={"level": 0})


def declared(unit, **fields):
    fields, instead = {"unit": unit, **fields}, {"unit": unit, "action": "do-nothing"}
    return Secret("contest", "declare", fields, instead=instead, lifted=UNSEALED, by="red", ruleset="gurps")


SECRETS = {
    "hidden unit": Secret("set-up", "recruit", LURKER, told={"hidden": 0}),
    "hidden unit indoors": Secret("set-up", "recruit", SLEEPER, told={"hidden": 0}, lifted=NO_FOG),
    "secret door": Secret("set-up", "add-door", {"points": "8.5,6", "state": "secret"}, told={"state": "closed"}),
    "GM's note": Secret("set-up", "add-label", {"points": "3,3", "text": "Trap", "secret": 1}, told={"secret": 0}),
    "enemy's zone": Secret("set-up", "draw-zone", {"points": "5,0 16,0 16,12 5,12", "side": "red"}, {"side": "blue"}),
    "unseen enemy's place": Secret("set-up", "place", prowl(9, 4), lifted=NO_FOG),
    "who is upstairs": in_the_mill("lodger", 2),
    "who is in the cellar": in_the_mill("porter", -1),
    "unseen enemy's size": Secret("set-up", "edit-unit", {"unit": "lodger", "size": 2}, lifted=NO_FOG),
    "Freeform sheet": on_the_sheet("freeform", "edit-sheet", hp=77, max_hp=77, initiative_bonus=3),
    "Monastyr sheet": on_the_sheet("monastyr", "edit-squad", fencing=17, shooting=3, endurance=4, composure=18),
    "GURPS sheet": on_the_sheet("gurps", "edit-sheet", iq=15, dr=3, dodge=12, skills="Poisons 17"),
    "GURPS weapon": on_the_sheet("gurps", "edit-weapon", name="Dirk", damage="1d imp", carry="holstered"),
    "unseen enemy's emblem": Secret("play", "edit-unit", {"unit": "prowler", "emblem": "orc"}, lifted=NO_FOG),
    "unseen enemy's portrait": Secret("play", "portrait", {"unit": "prowler"}, lifted=NO_FOG, by="red"),
    "hidden unit's step": Secret("play", "place", {"unit": "lurker", "col": 4, "row": 9}, lifted=UNHIDDEN),
    "hidden unit's size": Secret("play", "edit-unit", {"unit": "lurker", "size": 2}, lifted=UNHIDDEN),
    "hidden unit's ruling": Secret("play", "edit-unit", {"unit": "lurker", "name": "Spy"}, lifted=UNHIDDEN),
    "undoing it": Secret("play", "undo", {}, lifted=UNHIDDEN),
    "losses out of sight": Secret(
        "play", "edit-squad", {"unit": "prowler", "fresh": 3, "out": 2}, lifted=NO_FOG, ruleset="monastyr"
    ),
    "door opened out of sight": Secret("play", "edit-things", {"things": "gate", "state": "open"}, lifted=NO_FOG),
    "note added in play": Secret("play", "add-label", {"points": "2,2", "text": "Pit", "secret": 1}, {"secret": 0}),
    "whisper": Secret("play", "chat/", {"text": "Wait for it", "to": "red"}, told={"to": ""}, by="red"),
    "whisper to one player": Secret("play", "chat/", {"text": "Hold back", "to": "red's seat"}, told={"to": ""}),
    "GM's roll": Secret("play", "chat/", {"text": "/gmroll 3d6"}, told={"text": "/roll 3d6"}),
    "side's ping": Secret("play", "ping/", {"point": "7,2", "to": "red"}, told={"to": ""}, by="red"),
    "unseen move": Secret("prowler's turn", "move", prowl(8, 3), instead=prowl(6, 2), lifted=NO_FOG, by="red"),
    "declaration": declared("guard", action="all-out-dodge", col=11, row=10, words="Xyzzy"),
    "unseen wound": Secret("play", "adjust-hp", {"unit": "prowler", "by": -1}, lifted=NO_FOG, ruleset="freeform"),
    "unseen fire": Secret("play", "add-area", {"points": "9.5,2.5", "size_m": 2, "kind": "fire"}, lifted=NO_FOG),
    "GM's condition": Secret(
        "play", "add-condition", {"units": "scout", "kind": "cursed", "secret": 1}, {"secret": 0}, ruleset="freeform"
    ),
    "orders": Secret("play", "give-orders", {"to": "guard", "kind": "hold"}),
    "secret aim": Secret("play", "add-aim", {"side": "red", "kind": "last", "secret": 1}, told={"secret": 0}),
    "unseen fall": Secret("end", "edit-unit", {"unit": "prowler", "fate": "fallen"}, lifted=NO_FOG),
}

ALL_UNITS = [{"unit": unit} for unit in ("scout", "guard", "prowler", "lodger", "lurker")]
# Beside and onto the hidden unit's cells, behind the secret door, and onto the prowler's cells.
CELLS = [{"col": col, "row": row} for col, row in ((6, 10), (8, 10), (4, 9), (8, 5), (7, 2), (9, 4))]
CELLS += [{"col": 2, "row": 4, "level": level} for level in (2, -1)]
ATTACKS = {"freeform": "attack", "gurps": "attack", "monastyr": "engage"}
ROUTES = {
    "": [{}],
    "state.json": [{}],
    "card/": ALL_UNITS,
    "units/": ALL_UNITS,
    "area/": [{}],
    "danger/": ALL_UNITS,
    "recap/": [{}],
    "ruler/": [{"ends": "2,10 9,4"}, {"ends": "8,8 8,4"}, {"ends": "2,10 12,10"}, {"ends": "12,0 12,2"}],
    "preview/": [
        *({"command": "move", "unit": "scout", "danger": 1, **cell} for cell in CELLS),
        *({"command": "add-area", "points": points, "size_m": 7} for points in ("7.5,9.5", "8.5,3.5")),
        *({"command": "attack", "unit": "scout", "target": each["unit"]} for each in ALL_UNITS),
        *({"command": "close-in", "unit": "scout", "target": each["unit"]} for each in ALL_UNITS),
    ],
    "commands/": [
        *({"command": "end-turn", "unit": unit} for unit in ("prowler", "lurker")),
        *({"command": "attack", "unit": "scout", "target": unit} for unit in ("prowler", "lurker")),
        *({"command": "move", "unit": "scout", "col": col, "row": 2} for col in (12, 13)),
        {"command": "use-door", "unit": "scout", "door": "secret-door", "deed": "open"},
    ],
    "log/": [{}],
    "report/": [{}],
    "plan.svg": [{"units": "on"}],
    "print/": [{"units": "on", "cell_mm": 10}],
    "print/cards/": [{}],
    "replay/": [{"at": 10**6}],
    "replay/step/": [{"at": 0}, {"at": 10**6}, {"from": 0, "at": 10**6}],
}
REFUSING = {"area/": 403, "recap/": 403, "replay/": 403, "replay/step/": 403, "ruler/": 422}
GMS_FRAGMENTS = [
    "several/?units=lurker",
    "tools/?",
    "settings/?",
    "properties/?things=secret-door",
    "autopilot/?",
    "seating/?",
]
# Revisions count secret commands too. That something has happened is no secret; what it was, is.
REVISIONS = re.compile(
    r'(data-(?:revision|since)="|"revision": |line-|throw-|edition=0\.|id="step"[^>]*>)\d+'
    r'|id="scrubber".*|data-moments=.*'
)


class Battle:
    """One playing of the script. `received` has all that the outsiders got, by moment and route."""

    def __init__(
        self, ruleset, sheets_open, requests, *, routes=ROUTES, lifted=None, until=None, plan=PLAN, **settings
    ):
        self.ruleset, self._requests, self._routes, self._lifted = ruleset, requests, routes, lifted
        self.party = Party.at(Scene(*plan, ruleset=ruleset, sheets_open=sheets_open, cols=20, rows=14, **settings))
        self.received = defaultdict(list)
        for name, (side, col, row) in UNITS.items():
            self.request("gm", "recruit", {"name": name, "side": side, "col": col, "row": row})
        self.request("gm", "configure", {"spectators_see": "blue"})
        with Tabs(self.party.gm) as self.tabs:
            self.tabs.open(self.party.blue).follows = ["card/?unit=guard", "units/?unit=scout", *GMS_FRAGMENTS]
            self.tabs.open(self.party.spectator).follows = ["card/?unit=prowler", *GMS_FRAGMENTS]
            self.tabs.settle()
            for moment in self._script():
                if until in (None, moment):
                    self._look(moment)
                if until == moment:
                    break

    def _script(self):
        """Yields each moment at which the outsiders look."""
        self._secretly("set-up")
        yield "set-up"
        self.request("gm", "start", {})
        self._secretly("play")
        self._wait_for("scout")
        self.request("blue", "add-area", {"points": "8.5,10.5", "size_m": 5})
        if self.ruleset == "freeform":
            self.request("gm", "area-damage", {"points": "8.5,10.5", "size_m": 5, "damage": "1d4", "needs": 10})
        yield "play"
        self.request("blue", "move", {"unit": "scout", "col": 2, "row": 8})
        self._wait_for("prowler")
        self._secretly("prowler's turn")
        yield "prowler's turn"
        if self.ruleset == "gurps":
            self.request("gm", "call-contest", {})
            self._wait_for(None)
            self._secretly("contest")
            yield "contest"
            self.request("gm", "cancel-contest", {})
        self.request("gm", "finish", {})
        self._secretly("end")
        yield "end"

    def _wait_for(self, name):
        """Ends turns until it is that unit's, or nobody's."""
        for _turn in range(2 * len(UNITS)):
            acting = sorted(unit["id"] for unit in self.party.gm.state()["units"] if unit["acting"])
            if name in (acting or [None]):
                return
            self.request("gm", "end-turn", {"unit": acting[0]})
        pytest.fail(f"it is never the turn of {name}")

    def _secretly(self, moment):
        for label, secret in self._requests.items():
            if secret.moment == moment:
                self.request(secret.by, secret.verb, secret.fields, label)
        if moment == "set-up" and self._lifted:
            self.request("gm", *self._lifted)

    def request(self, by, verb, fields, label=""):
        """Its dice and ids depend on it alone, so that one more request does not shift the rest."""
        guest, label = getattr(self.party, by), fields.get("name") or re.sub(r"\W+", "-", label or verb)
        ids = chain([label], (f"{label}-{number}" for number in count()))
        with patch.multiple(CHANCE, _source=random.Random(label), new_id=lambda: next(ids)):
            if fields.get("to") == "red's seat":
                fields = fields | {"to": self.party.red.seat}
            if verb.endswith("/"):
                assert guest.post(verb, **fields).status_code == 200
            elif verb == "portrait":
                assert guest.portray(**fields).status_code == 200
            else:
                guest.do(RECRUITING[self.ruleset] if verb == "recruit" else verb, **fields)

    def _look(self, moment):
        self.tabs.settle()
        for tab in self.tabs:
            self._note(moment, "pushes", "".join(re.sub(r"^<i [^>]*></i>", "", push) for push in tab.pushes))
            self._note(moment, "fragments", "".join(f"{each['fragment']} {each['html']}" for each in tab.fragments))
            tab.pushes.clear()
            tab.fragments.clear()
            for route, queries in self._routes.items():
                for query in queries:
                    reply = self._ask(tab.guest, route, query)
                    self._note(moment, route, f"{query} {reply.status_code} {reply.text}")

    def _ask(self, guest, route, query):
        if query.get("command") == "attack":
            query = query | {"command": ATTACKS[self.ruleset]}
        if route != "commands/":
            reply = guest.get(route, **query)
            assert reply.status_code in (200, REFUSING.get(route)), route
            return reply
        reply = guest.send(**query)
        assert reply.status_code in (400, 403, 422), query
        return reply

    def _note(self, moment, route, text):
        text = without_nonces(text).replace(self.party.battle.uid, "BATTLE").replace(self.party.blue.seat, "SEAT")
        text = text.replace(self.party.red.seat, "OTHER SEAT")
        self.received[moment, route] += REVISIONS.sub(r"\1#", text).replace("><", ">\n<").splitlines()


def secrets_under(ruleset, sheets_open):
    return {
        label: secret
        for label, secret in SECRETS.items()
        if secret.ruleset in ("", ruleset) and not (sheets_open and secret.needs_closed_sheets)
    }


def left_out(secrets):
    return {label: replace(each, fields=each.instead) for label, each in secrets.items() if each.instead}


def told(secrets):
    return {label: replace(each, fields=each.fields | each.told) for label, each in secrets.items()}


@pytest.mark.parametrize("sheets_open", [False, True], ids=["closed sheets", "open sheets"])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_secrets_leave_no_trace(ruleset, sheets_open):
    secrets = secrets_under(ruleset, sheets_open)
    kept, plain = (Battle(ruleset, sheets_open, each).received for each in (secrets, left_out(secrets)))
    assert kept.keys() == plain.keys()
    for where, expected in plain.items():
        assert kept[where] == expected, where


@pytest.mark.parametrize("label", [each for each in SECRETS if each != "orders"])  # Nothing ever gives those away.
def test_control_each_secret_is_noticed_once_it_is_given_away(label):
    secret = SECRETS[label]
    earlier = {"hidden unit": SECRETS["hidden unit"]} if secret.lifted is UNHIDDEN else {}
    if secret.verb == "undo":
        earlier["ruling"] = SECRETS["hidden unit's ruling"]
    given, plain = (
        Battle(
            secret.ruleset or "freeform",
            False,
            earlier | each({label: secret}),
            routes={"card/": ALL_UNITS},
            lifted=secret.lifted,
            until=secret.moment,
        ).received
        for each in (told, left_out)
    )
    assert given != plain


def test_control_each_route_would_show_a_secret_that_was_given_away():
    secrets = {label: SECRETS[label] for label in ("hidden unit", "secret door", "whisper")}
    secrets["secret door"] = replace(secrets["secret door"], told={"state": "open"})
    # An attack on the revealed unit would go through, and every later answer would differ for that reason alone.
    routes = ROUTES | {"commands/": [each for each in ROUTES["commands/"] if each["command"] != "attack"]}
    given, plain = (
        Battle("freeform", True, each, routes=routes, until="play").received for each in (told(secrets), {})
    )
    differing = {route for moment, route in plain if given[moment, route] != plain[moment, route]}
    assert differing == {*ROUTES, "pushes", "fragments"} - {"area/"}  # That form names no unit.
