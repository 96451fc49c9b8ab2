"""Sealed declarations and uploaded characters, over HTTP and the socket."""

import re
import secrets
from contextlib import ExitStack

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from skirmish.battles.collection import add_example
from tests.rulesets.gurps.fights import HIT, PISTOL, Fight
from tests.rulesets.gurps.gcs_sheets import REVOLVER, item, sheet
from tests.support.server import STAMP, Visitor
from tests.support.tables import Party, new_gm

DECLARATIONS = (
    {"action": "all-out-ready", "col": 16, "row": 5, "words": "pulls the XYZZY"},
    {"action": "all-out-dodge", "col": 12, "row": 3},
    {"action": "do-nothing"},
)


@pytest.fixture
def standoff(db):
    return Party(add_example(new_gm(), "standoff"))


def push_of(socket, revision):
    while True:
        text = socket.recv(15)
        if int(STAMP.match(text)[1]) == revision:
            return STAMP.sub("", text, 1)


def test_no_byte_of_a_sealed_declaration_reaches_another_seat_or_a_spectator(server):
    """Whatever is declared, an enemy, a teammate and a spectator are sent the very same bytes."""
    links = server.demo("standoff")
    player = Visitor(server, links).as_player("Security")
    others = [Visitor(server, links).as_player(side, "Other") for side in ("Runners", "Security")]
    others.append(Visitor(server, links).as_spectator())
    gm, unit = Visitor(server, links).as_gm(), player.unit("Technician")["id"]

    seen = []
    for declaration in DECLARATIONS:
        with ExitStack() as stack:
            sockets = [stack.enter_context(other.socket()) for other in others]
            for socket in sockets:
                socket.recv(15)
            revision = player.do("declare", unit=unit, **declaration)["revision"]
            pushes = [push_of(socket, revision) for socket in sockets]
        cards = [other.http.get(f"{other.table}card/", params={"unit": unit}).text for other in others]
        states = [other.state() | {"revision": 0} for other in others]
        pages = [other.http.get(other.table).text for other in others]
        assert not any("XYZZY" in page for page in pages)
        seen.append((list(map(without_the_log, pushes)), cards, states, list(map(without_the_log, pages))))
        assert ("XYZZY" in player.http.get(player.table).text) == ("words" in declaration)
        gm.do("undo")
    assert "declared" in seen[0][0][0]
    assert seen[0] == seen[1] == seen[2]

    player.do("declare", unit=unit, **DECLARATIONS[0])
    gm.do("reveal-declarations")
    assert all("XYZZY" in other.http.get(other.table).text for other in others)


def without_the_log(html):
    """The log grows from one try to the next. It must say that he has declared, and nothing of what."""
    lines = re.findall(r'<li id="line-.*?</li>', html)
    assert not re.search(r"XYZZY|hexes|All-Out|Do Nothing", " ".join(lines))
    return re.sub(r'<li id="line-.*?</li>|line-[\w-]+|edition=[\d.]+|data-revision="\d+"', "", html)


def sent_to_the_heroes(**ambush):
    """Up to the moment when the hero, who wins the contest, has acted."""
    fight = Fight(sheets_open=True).fighter("Hero", "blue", 2, 4, PISTOL, speed=40).fighter("Guard", "red", 6)
    if ambush:
        fight.fighter("Lurker", "red", 4, 6, PISTOL, hidden=1)
    fight.contest()
    if ambush:
        fight.declare("Lurker", **ambush)
    states = [fight.state, fight.declare("Hero", "move").roll(Guard=HIT, Hero=HIT).state]
    sent = []
    for fight.state in states:
        party = Party.at(fight)
        for guest in (party.blue, party.spectator):
            parts = (guest.get(part, unit=fight["Hero"].id).text for part in ("", "state.json", "card/", "units/"))
            text = "".join(parts).replace(party.battle.uid, "BATTLE").replace(party.blue.seat, "SEAT")
            text = text.replace(party.red.seat, "OTHER SEAT")
            sent.append(re.sub(r'(csrf\w*|token|key)\W+(value=")?[\w-]{16,}', "", text, flags=re.IGNORECASE))
    return sent


def test_no_byte_tells_of_a_hidden_fighter_in_the_contest(db):
    nobody = sent_to_the_heroes()
    assert sent_to_the_heroes(action="attack", target="Hero") == nobody
    assert sent_to_the_heroes(action="move", col=4, row=8) == nobody


def test_a_player_is_shown_what_they_have_declared(standoff):
    standoff.red.do("declare", unit=standoff.id_of("Technician"), **DECLARATIONS[0])
    assert re.search(r'class="caption">All-Out Ready, \d hexes, “pulls the XYZZY”<', standoff.red.get().text)


def test_the_ruler_the_list_of_units_and_an_attack_agree_on_a_distance(db):
    party = Party.at(Fight().fighter("Hero", "blue", 2, 2, PISTOL, speed=9).fighter("Guard", "red", 8, 6).start())
    hero = party.id_of("Hero")
    for shown in (party.gm.get("ruler/", ends="2,2 8,6"), *(party.gm.get(at, unit=hero) for at in ("units/", "card/"))):
        assert re.search(r"\b8\syd", shown.content.decode().replace("\\u00a0", " "))


def test_two_players_declaring_at_once_both_succeed(standoff):
    revision = standoff.gm.state()["revision"]
    standoff.blue.do("declare", unit=standoff.id_of("Gunner"), action="do-nothing", revision=revision)
    standoff.red.do("declare", unit=standoff.id_of("Agent"), action="do-nothing", revision=revision)
    assert standoff.gm.get().content.count(b"has declared") == 2


def test_undo_brings_back_the_contest_before_its_dice(standoff):
    standoff.gm.do("reveal-declarations")
    before = standoff.gm.state()
    standoff.gm.do("roll-contest")
    assert any(unit["acting"] for unit in standoff.gm.state()["units"])
    standoff.gm.do("undo")
    assert standoff.gm.state() | {"revision": 0} == before | {"revision": 0}
    standoff.gm.do("roll-contest")


def upload(guest, command, data, **fields):
    form = {"command": command, "key": secrets.token_hex(8), "revision": guest.state()["revision"], **fields}
    return guest.client.post(f"{guest.table}commands/upload/", form | {"file": SimpleUploadedFile("a.gcs", data)})


def test_a_player_imports_over_their_own_fighter_and_sees_the_warnings(standoff):
    gunner = standoff.id_of("Gunner")
    data = sheet(equipment=[item("<b>Lariat</b>", REVOLVER | {"calc": {"level": 9, "damage": "spec."}})])
    assert upload(standoff.red, "import-sheet", data, unit=gunner).status_code == 403
    assert upload(standoff.spectator, "import-sheet", data, unit=gunner).status_code == 403
    assert "1 warning" in upload(standoff.blue, "import-sheet", data, unit=gunner).json()["notice"]
    card = standoff.blue.get("card/", unit=gunner).content.decode()
    assert "&lt;b&gt;Lariat&lt;/b&gt;: the damage “spec.” cannot be rolled" in card
    assert "<b>Lariat" not in card


def test_the_gm_imports_a_new_fighter_for_any_side(db):
    party = Party.at(Fight())
    assert upload(party.gm, "bring-fighter", sheet(), side="red").json()["notice"] is None
    assert (party.gm.unit("Marshal")["side"], party.gm.unit("Marshal")["move_left"]) == ("Red", 6)


def test_a_bad_file_is_refused_at_its_field_and_changes_nothing(standoff):
    before, gunner = standoff.gm.state(), standoff.id_of("Gunner")
    reply = upload(standoff.gm, "import-sheet", b"<character></character>", unit=gunner)
    assert (reply.status_code, reply.json()["field"]) == (400, "file")
    assert "re-save" in reply.json()["reason"]
    assert standoff.gm.send("import-sheet", unit=gunner, file="text").status_code == 400
    assert standoff.gm.send("import-sheet", unit=gunner).status_code == 400
    assert standoff.gm.state() == before


def test_the_table_carries_the_trademark_notice_and_never_says_initiative(standoff):
    page = standoff.spectator.get().content.decode()
    assert "GURPS is a trademark of Steve Jackson Games" in page
    assert "sjgames.com/general/online_policy.html" in page
    assert "initiative" not in page.lower()
