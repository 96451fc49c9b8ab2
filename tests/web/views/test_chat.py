import re
import secrets
from html import unescape

import pytest
from django.utils.html import strip_tags

from skirmish.battles.chat import Ping
from skirmish.rules.actor import A_SPECTATOR, THE_GM
from tests.support.scenes import BLUE, RED
from tests.support.tables import Guest


def say(guest, text, to="", key=None):
    return guest.client.post(f"{guest.table}chat/", {"text": text, "to": to, "key": key or secrets.token_hex(4)})


@pytest.mark.parametrize(
    ("to", "readers"),
    [("", "gm blue mate red spectator"), ("side", "gm blue mate"), ("gm", "gm blue")],
)
def test_a_message_is_saved_for_its_audience_alone(party, to, readers):
    party.mate = party.seat(party.sides[0], "Mate")
    say(party.blue, "Round the back", party.sides[0] if to == "side" else to)
    everyone = ("gm", "blue", "mate", "red", "spectator")
    assert [name for name in everyone if "Round the back" in getattr(party, name).get().text] == readers.split()
    assert party.gm.state()["revision"] == 1


@pytest.mark.parametrize("speaker", ["gm", "blue"])
@pytest.mark.parametrize("text", ["Trust nobody", "/roll 1d6 Trust nobody"])
def test_a_whisper_is_for_its_speaker_and_one_player_alone(party, speaker, text):
    party.mate = party.seat(party.sides[1], "Mate")
    assert f'<option value="{party.red.seat}">Whisper to Player 1<' in getattr(party, speaker).get().text
    say(getattr(party, speaker), text, party.red.seat)
    everyone = ("gm", "blue", "red", "mate", "spectator")
    for route in ("", "log/"):
        assert [name for name in everyone if "Trust" in getattr(party, name).get(route).text] == [speaker, "red"]
    assert "whispers to Player 1" in party.red.get().text
    assert "Trust" not in party.gm.get("", **{"as": party.sides[1]}).text


def test_a_secret_roll_goes_to_the_gm_even_while_whispering(party):
    say(party.blue, "/gmroll 1d6 sneaking", party.red.seat)
    assert ["sneaking" in guest.get().text for guest in (party.gm, party.red)] == [True, False]


def test_a_whisper_to_a_player_who_has_lost_their_seat_is_refused(party):
    party.gm.client.post(f"{party.gm.table}invite/unseat/", {"seat": party.red.seat})
    assert say(party.blue, "Hello", party.red.seat).json()["field"] == "to"
    assert "Whisper to" not in party.blue.get().text


def test_a_secret_roll_is_seen_by_its_roller_and_the_gm_and_is_rolled_once(party):
    for _ in range(2):
        say(party.blue, "/gmroll 3d20+2 sneaking", key="once")
    for guest in (party.blue, party.gm):
        (line,) = re.findall(r"3d20\+2:(.*?)sneaking", guest.get().text)
        *faces, total = map(int, re.findall(r">(\d+)<", line))
        assert (len(faces), total) == (3, sum(faces) + 2)
    assert "3d20+2" not in party.red.get().text


def test_what_cannot_be_said_is_refused(party):
    replies = [
        say(party.spectator, "Hello"),
        say(party.blue, "Hello", party.sides[1]),
        say(party.blue, "x" * 2001),
        say(party.blue, "/dance"),
        say(party.blue, "/roll 201d6"),
    ]
    assert [reply.status_code for reply in replies] == [403, 403, 400, 400, 422]
    assert not party.battle.messages.exists()


def test_a_ping_reaches_the_same_people_as_a_message():
    ping = Ping((1, 1), "Blue player", BLUE.seat, "blue")
    assert [ping.reaches(actor) for actor in (THE_GM, BLUE, RED, A_SPECTATOR)] == [True, True, False, False]
    ping = Ping((1, 1), "Blue player", BLUE.seat, RED.seat, is_whispered=True)
    assert [ping.reaches(actor) for actor in (THE_GM, BLUE, RED, A_SPECTATOR)] == [False, True, True, False]


def test_while_paused_players_wait_and_the_gm_can_undo(party):
    fighter, pause = party.id_of("Fighter"), f"{party.gm.table}pause/"
    party.blue.do("move", unit=fighter, col=12, row=16)
    assert party.blue.client.post(pause, {"paused": "1"}).status_code == 403
    party.gm.client.post(pause, {"paused": "1"})
    party.gm.do("undo")
    assert (party.blue.unit("Fighter")["col"], party.blue.unit("Fighter")["can_act"]) == (11, False)
    assert party.blue.send("end-turn", unit=fighter).json()["code"] == "paused"
    assert say(party.blue, "Back in five").status_code == 200
    party.gm.client.post(pause, {"paused": "0"})
    party.blue.do("end-turn", unit=fighter)


def test_a_removed_seat_no_longer_asks_for_real_dice(party):
    party.blue.do("use-real-dice", real="yes")
    party.gm.client.post(f"{party.gm.table}invite/unseat/", {"seat": party.blue.seat})
    party.gm.do("roll-initiative", unit=party.id_of("Ranger"))
    assert party.gm.state()["questions"] == []


@pytest.mark.parametrize("command", ["/roll ", "/r ", "/R", "/\N{CYRILLIC SMALL LETTER ER} "])
def test_a_roll_shows_the_dice_that_it_dropped(party, command):
    say(party.blue, f"{command}2d20 kh1, atak")
    (line,) = re.findall(r"2d20kh1:(.*?)atak", party.red.get().text)
    kept, dropped, total = (int(re.search(rf">(\d+)</{tag}>", line)[1]) for tag in ("span", "del", "b"))
    assert total == kept >= dropped


def whole_log(guest):
    """The text of every line, read page by page."""
    lines, path = [], f"{guest.table}log/"
    while path:
        page = guest.client.get(unescape(path)).text
        lines += [" ".join(strip_tags(line).split()) for line in re.findall(r'<li id="past-.*?</li>', page, re.DOTALL)]
        path = "".join(re.findall(r'hx-get="(.*?)"', page))
    return lines


def test_every_older_line_can_be_read_once_in_order_and_whispers_stay_secret(party, monkeypatch):
    monkeypatch.setattr("skirmish.web.views.log.PAGE_LINES", 25)
    fighter, heard = party.id_of("Fighter"), []
    party.gm.do("edit-sheet", unit=fighter, hp=100)
    for number in range(35):
        party.gm.do("adjust-hp", unit=fighter, by=-1, revision=10**6)
        say(party.blue, f"aloud {number}")
        say(party.blue, f"whisper {number}", "gm")
        heard += [f"to {99 - number} hit points", f"aloud {number}", f"whisper {number}"]
    assert "aloud 0" not in party.blue.get().text
    for guest in (party.blue, party.gm):
        lines = whole_log(guest)[: len(heard)]
        assert all(line.endswith(words) for line, words in zip(lines, reversed(heard), strict=True))
    for guest in (party.red, party.spectator):
        said = [line.partition("Player 0 ")[2] for line in whole_log(guest) if "Player 0" in line]
        assert said == [f"aloud {number}" for number in reversed(range(35))]


def test_the_whole_log_is_for_those_at_the_table_and_takes_only_numbers(party):
    assert Guest(party.battle).get("log/").status_code == 403
    assert party.blue.get("log/", events="-1").status_code == 400
    assert party.blue.get("log/", events="999999", before="\0").status_code == 200
