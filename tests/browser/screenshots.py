"""Remakes the pictures in the manual: `uv run python -m tests.browser.screenshots`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.browser.seats import LAPTOP, PHONE, Room, launch
from tests.support.server import Server

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
DARK = {"color_scheme": "dark"}


def save(seat, name):
    """In 256 colours, which makes the file much smaller."""
    shot = Image.open(io.BytesIO(seat.caught_up().page.screenshot(scale="css"))).convert("RGB")
    shot.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(IMAGES / f"{name}.png", optimize=True)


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
        for play in (tavern, street, standoff):
            play(room)
