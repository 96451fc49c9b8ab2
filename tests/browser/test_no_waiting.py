"""Play waits for no answer from the server. Each test counts the page's requests, or holds them back."""

import pytest
from playwright.sync_api import expect

from tests.browser.modules import page_module
from tests.support.server import Visitor

# Every cell of the picked unit's reach for which the page's route or cost is not the server's.
DISAGREEMENTS = f"""async () => {{
    const [{{ wayTo }}, grid] = await Promise.all([{page_module("table/ways.js")}, {page_module("map/grid.js")}]);
    const token = document.querySelector(".token[data-picked]"), {{ url, as }} = document.body.dataset;
    const {{ runs }} = JSON.parse(document.querySelector("[data-ways]").dataset.ways);
    const cells = runs.map(([col, row, level]) => ({{ col, row, level }})).filter((cell) => wayTo(token, cell));
    const wrong = [];
    for (const cell of cells) {{
        const fields = new URLSearchParams({{ command: "move", unit: token.dataset.unit, as, ...cell }});
        const {{ lines, drawing }} = await (await fetch(`${{url}}preview/?${{fields}}`)).json();
        const {{ words, points }} = wayTo(token, cell);
        if (words !== lines[0] || !drawing.includes(`"${{grid.writePoints(points)}}"`)) wrong.push([words, lines]);
    }}
    return [cells.length > 5, wrong];
}}"""


@pytest.fixture
def gm(server, links):
    """Signed in by a link of its own, since each works once."""
    return Visitor(server, links | {"sign_in": server.demo()["sign_in"]}).as_gm()


def hold_back(seat, route):
    held = []
    seat.page.route(f"**/{route}/**", lambda request: held.append(request))
    return held


def is_drawn_at(seat, name, col, row):
    script = """([token, x, y]) => {
        const box = token.querySelector(".halo").getBoundingClientRect();
        return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < 2;
    }"""
    return seat.page.wait_for_function(script, arg=[seat.token(name).element_handle(), *seat.cell(col, row)])


def test_route_cost_and_move_show_before_any_answer_and_a_refused_move_slides_back(room, links, gm):
    player = room.player(links["sides"]["Adventurers"])
    expect(player["#reach-0"]).to_be_visible()
    hold_back(player, "preview")
    commands = hold_back(player, "commands")
    player.page.mouse.move(*player.cell(14, 16))
    expect(player["#tip-text"]).to_have_text("3 m, leaving 12 m")
    expect(player["#drawing .route"]).to_have_attribute("points", "11.5,16.5 12.5,16.5 13.5,16.5 14.5,16.5")

    player.page.mouse.dblclick(*player.cell(14, 16))
    assert is_drawn_at(player, "Fighter", 14, 16)
    gm.do("end-turn", unit=gm.unit("Fighter")["id"])
    [move] = commands
    move.continue_()
    expect(player["#refusal"]).to_be_visible()
    assert is_drawn_at(player, "Fighter", 11, 16)


def test_a_token_ends_where_the_server_has_it_when_a_move_is_cut_short_or_never_answered(room, links, gm):
    gm.do("add-unit", name="Lurker", side=gm.state()["sides"][1]["id"], col=14, row=16, hidden=1)
    player = room.player(links["sides"]["Adventurers"])
    expect(player["#reach-0"]).to_be_visible()
    player.moves_to(16, 16)
    expect(player["#refusal"]).to_be_visible()
    assert is_drawn_at(player, "Fighter", 13, 16)

    player.page.clock.install()
    hold_back(player, "commands")
    player.page.mouse.click(*player.cell(13, 18))
    assert is_drawn_at(player, "Fighter", 13, 18)
    player.page.clock.fast_forward(3_500)
    assert is_drawn_at(player, "Fighter", 13, 16)


def test_open_pages_make_no_request_for_a_push_and_still_follow_it(room, links, gm):
    player, table, asked = room.player(links["sides"]["Adventurers"]), room.gm(links), []
    player.pick("Ranger")
    player.page.keyboard.press("l")
    table.tab("Settings")
    table.click("Invite")
    with table.page.expect_response("**/invite/seats/**"):
        Visitor(room.server, links).as_player("Adventurers", "Latecomer")
    expect(table["#dialog"]).to_contain_text("Latecomer")
    for seat in (player, table):
        seat.page.on("request", lambda request: asked.append(request.url))
    gm.do("edit-unit", unit=gm.unit("Ranger")["id"], name="Strider")
    gm.do("configure", name="Brawl")
    gm.do("end-turn", unit=gm.unit("Fighter")["id"])
    expect(player["#card h2"]).to_contain_text("Strider")
    expect(player["#sightings"]).to_contain_text("Strider")
    expect(table["[data-command=configure] [name=name]"]).to_have_value("Brawl")
    expect(table["#card h2"]).to_contain_text("Doorman")
    assert asked == []


@pytest.mark.parametrize("grid_kind", ["square", "hex"])
def test_the_pages_routes_and_costs_are_the_servers(room, links, gm, grid_kind):
    gm.do("resize-map", grid_kind=grid_kind)
    player = room.player(links["sides"]["Adventurers"])
    expect(player["[data-ways]"]).to_have_count(1)
    assert player.page.evaluate(DISAGREEMENTS) == [True, []]
