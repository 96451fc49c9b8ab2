"""Remakes the pictures in the manual: `uv run python -m tests.browser.screenshots`."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.seats import Room, launch
from tests.server import Server

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"


def save(seat, name):
    seat.caught_up().page.screenshot(path=IMAGES / f"{name}.png")


def tavern(room):
    links = room.server.demo("tavern")
    gm, player = room.gm(links), room.player(links["sides"]["Adventurers"], "Player")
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


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as data,
        Server(Path(data)) as server,
        sync_playwright() as playwright,
        Room(launch(playwright), server) as room,
    ):
        tavern(room)
