"""Remakes the pictures in the manual: `uv run python -m tests.browser.screenshots`.

Given a folder, it puts there instead the TV at five moments of a street fight, with the log covered, and what happened.
"""

import io
import re
import secrets
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.modules import page_module
from tests.browser.seats import LAPTOP, PHONE, Room, launch
from tests.support.server import Server, Visitor

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
DARK = {"color_scheme": "dark"}
TV = {"viewport": {"width": 1920, "height": 1080}, "reduced_motion": "reduce", **DARK}
# The kinds of event that the five moments follow. The last never comes, so the battle is played to its end.
MOMENTS = ({"hit", "missed"}, {"engaged", "charged"}, {"melee-won"}, {"wiped-out", "scattered", "broke"}, set())


def save(seat, name):
    """In 256 colours, which makes the file much smaller."""
    shot = Image.open(io.BytesIO(seat.caught_up().page.screenshot(scale="css"))).convert("RGB")
    shot.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(IMAGES / f"{name}.png", optimize=True)


def words_of(seat, lines):
    texts = seat[f"{lines}:not(:has(summary)), {lines} summary"].all_text_contents()
    return [" ".join(text.split()) for text in reversed(texts)]


class StreetFight:
    """The street example on autopilot, with the Watch's reserve out of hiding."""

    def __init__(self, room):
        self.links = room.server.demo("street")
        self.gm = Visitor(room.server, self.links).as_gm()
        self.sides = " ".join(side["id"] for side in self.gm.state()["sides"])
        self.since = self.gm.do("edit-unit", unit=self.gm.unit("Reserve")["id"], hidden=0)["revision"]

    def step(self):
        """The revision that one more command leads to, or None when the fight is decided."""
        fields = {"sides": self.sides, "since": self.since, "key": secrets.token_hex(8)}
        reply = self.gm.post(f"{self.gm.table}autopilot/step/", **fields).raise_for_status().json()
        return reply["revision"] if reply["status"] == "played" else None

    def play_until(self, seat, kinds):
        """Stops once a seat has been told of such an event and its wounds are dealt, or else ends the battle.

        Returns the lines of the log from that event's command on.
        """
        told = []
        while revision := self.step():
            if kinds:
                expect(seat["body"]).to_have_attribute("data-revision", str(revision))
            lines = f'#log > [id^="line-{revision}-"]'
            if told or any(seat[f"{lines}.monastyr-{kind}"].count() for kind in kinds):
                told += words_of(seat, lines)
                if not self.gm.state()["questions"]:
                    break
        else:
            revision = self.gm.do("finish")["revision"]
            told = words_of(seat.caught_up(), f'#log > [id^="line-{revision}-"]')
        seat.page.evaluate(f"{page_module('map/effects.js')}.then((effects) => effects.played())")
        return told

    def standing(self):
        """Each side's name and men, off the GM's own strength bars."""
        page = self.gm.http.get(self.gm.table).text
        return re.findall(r'aria-hidden="true">([^<]+)</span></b>.*?<b>(\d+)</b> standing', page)


def five_moments(room, folder):
    fight, story = StreetFight(room), []
    tv = room.spectator(fight.links["spectator"] + "#tv", TV)
    tv["#log"].evaluate("(log) => log.closest('section').hidden = true")
    for number, kinds in enumerate(MOMENTS, 1):
        lines = fight.play_until(tv, kinds)
        tv.caught_up().page.screenshot(path=folder / f"{number}.png")
        standing = ", ".join(map(" ".join, fight.standing()))
        story += [f"## {number}.png", *(f"- {line}" for line in lines), f"- Truly standing: {standing}", ""]
    (folder / "truth.md").write_text("\n".join(story))


def fight(room):
    street = StreetFight(room)
    for side in street.sides.split():
        street.gm.do("set-tactics", side=side, simple=1)  # They spread the fight out, which shows it better.
    player = room.player(street.links["sides"]["Smugglers"], device=LAPTOP | DARK)
    for kinds in ({"melee-won"}, {"hit", "melee-won"}):
        street.play_until(player, kinds)
    places = "[...document.querySelectorAll('#units .token')].map((token) => token.transform.baseVal[0].matrix)"
    box = "new DOMRect(0, 0, map.clientWidth, map.clientHeight - 60)"
    player.page.evaluate(
        f"{page_module('map/camera.js')}.then((camera) => camera.glideTo({places}.map(({{ e, f }}) => [e, f]), {box}))"
    )
    player.page.wait_for_timeout(1000)
    save(player, "fight")


def tavern(room):
    links = room.server.demo("tavern")
    gm, player = room.gm(links, LAPTOP | DARK), room.player(links["sides"]["Adventurers"], device=LAPTOP | DARK)
    player.pick("Fighter")
    player.moves_to(21, 12)
    player.presses("End turn")
    gm.pick("Doorman")
    gm.moves_to(21, 13)
    gm.presses("End turn")
    player.pick("Ranger")
    player.page.mouse.move(*player.cell(15, 22))
    expect(player["#tip"]).to_be_visible()
    save(player, "table")

    gm.tab("Draw")
    gm.page.mouse.click(*gm.point(8, 8))
    expect(gm["#properties h2"]).to_be_visible()
    save(gm, "editor")


def street(room):
    phone = room.player(room.server.demo("street")["sides"]["Smugglers"], device=PHONE | DARK)
    expect(phone["#card h2"]).to_be_visible()
    captain = phone.caught_up().unit("The Captain")
    phone.page.touchscreen.tap(*phone.cell(captain["col"] + 4, captain["row"] - 2))
    expect(phone["#tip"]).to_be_visible()
    save(phone, "phone")


def danger(room):
    player = room.player(room.server.demo("street")["sides"]["Smugglers"], device=LAPTOP | DARK)
    expect(player["#card h2"]).to_be_visible()
    player.click("Danger")
    expect(player["#danger-key p"]).to_be_visible()
    player.page.mouse.move(*player.cell(15, 23))
    expect(player["#tip"]).to_contain_text("could be")
    save(player, "danger")


def night_raid(room):
    player = room.player(room.server.demo("inn")["sides"]["Raiders"], device=LAPTOP | DARK)
    player.pick("The Captain")
    player.moves_to(8, 21)
    player.presses("Light your light")
    player.page.mouse.move(0, 0)
    save(player, "night")


def standoff(room):
    links = room.server.demo("standoff")
    gm = room.gm(links, LAPTOP | {"color_scheme": "light"})
    for side, names in {"Runners": ("Driver", "Gunner"), "Security": ("Agent", "Technician")}.items():
        player = room.player(links["sides"][side])
        for name in names:
            player.caught_up().presses(f"Declare for {name}")
    gm.caught_up().presses("Reveal")
    gm.page.mouse.move(0, 0)
    save(gm, "gurps")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as data,
        Server(Path(data)) as server,
        sync_playwright() as playwright,
        Room(launch(playwright), server) as room,
    ):
        if sys.argv[1:]:
            five_moments(room, Path(sys.argv[1]))
        else:
            for play in (fight, tavern, street, danger, night_raid, standoff):
                play(room)
