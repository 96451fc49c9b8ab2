"""The engines other than Chromium's."""

import json

import pytest

from tests.browser.modules import page_module
from tests.browser.webdrivers import firefox, webkit
from tests.support.server import Visitor

CENTRE = f"""Promise.all([{page_module("map/camera.js")}, {page_module("map/grid.js")}])
    .then(([camera, grid]) => camera.toScreen(grid.centre(%s))).then(({{ x, y }}) => [x, y])"""


def cell(browser, col, row):
    return browser.evaluate(CENTRE % json.dumps({"col": col, "row": row}))


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_player_takes_a_seat_and_makes_a_move(engine, server, links, tmp_path):
    gm = Visitor(server, links).as_gm()
    with engine(tmp_path) as browser:
        browser.open(server.url + links["sides"]["Adventurers"])
        browser.click("[name=name]")
        browser.type("Player")
        browser.click("main button.primary")
        browser.wait_for("document.body?.dataset.link === 'live'")
        browser.wait_for("document.querySelector('#card h2')?.textContent.includes('Fighter')")
        browser.click_at(*cell(browser, 14, 16))

        token = f"document.querySelector('[data-unit=\"{gm.unit('Fighter')['id']}\"]')"
        browser.wait_for(f"{token}.outerHTML.includes('translate(14.5,16.5)')")
        assert browser.evaluate(f"{token} instanceof SVGGraphicsElement && {token}.getBBox().width > 0")
    assert (gm.unit("Fighter")["col"], gm.unit("Fighter")["row"]) == (14, 16)
