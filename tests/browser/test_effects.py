"""Events drawn on the map."""

from playwright.sync_api import expect

from tests.browser.seats import LAPTOP
from tests.support.server import Visitor

LISTEN = """window.heard = []; window.moved = 0;
document.addEventListener("effect", ({ detail }) => {
    heard.push(detail.shape);
    moved += document.getElementById("effects").getAnimations({ subtree: true }).length;
});"""


def listening(seat):
    seat.page.add_init_script(LISTEN)
    seat.page.evaluate(f"() => {{ {LISTEN} }}")
    return seat


def shoot(gm):
    """The musketeers of the street fire at the second crew."""
    while not gm.unit("Musketeers")["acting"]:
        gm.do("end-turn", unit=next(unit["id"] for unit in gm.state()["units"] if unit["acting"]))
    gm.do("shoot", unit=gm.unit("Musketeers")["id"], target=gm.unit("Smugglers II")["id"])


def test_a_shot_plays_once_stays_drawn_and_is_recalled_from_the_log(room, server):
    links = server.demo("street")
    seat = listening(room.gm(links))
    expect(seat["#effect-sounds"]).to_have_attribute("aria-pressed", "false")
    seat["#menu > summary"].click()
    with seat.page.expect_response("**/effect-sounds*.js"):
        seat.click("Sounds of the fight")
    shoot(Visitor(server, links | {"sign_in": server.demo()["sign_in"]}).as_gm())
    expect(seat["#effects .shot"]).to_have_count(1)
    assert seat.page.evaluate("[heard.filter((shape) => shape === 'shot').length, moved > 0]") == [1, True]

    seat.page.reload()
    expect(seat.live()["#effects .shot"]).to_have_count(1)
    expect(seat["#effect-sounds"]).to_have_attribute("aria-pressed", "true")
    assert seat.page.evaluate("heard") == []

    line = seat["#log > :is(.monastyr-hit, .monastyr-missed)"]
    line.hover()
    expect(seat["#recalled .shot"]).to_have_count(1)
    seat["#heading"].hover()
    expect(seat["#recalled > *"]).to_have_count(0)
    seat["#log"].press("ArrowDown")
    expect(seat["#recalled > *"]).not_to_have_count(0)

    seat.page.get_by_role("button", name="Undo", exact=True).click()
    expect(seat["#effects .shot"]).to_have_count(0)


def test_the_replay_plays_a_shot_and_with_reduced_motion_nothing_moves(room, server):
    links = server.demo("street")
    gm = Visitor(server, links).as_gm()
    shoot(gm)
    seat = room.signed_in(server.demo()["sign_in"], LAPTOP | {"reduced_motion": "reduce"})
    listening(seat).page.goto(f"{server.url}{gm.table}replay/?at={gm.state()['revision'] - 1}")
    expect(seat["#effects .shot"]).to_have_count(0)
    seat.click("Play")
    expect(seat["#effects .shot"]).to_have_count(1)
    assert seat.page.evaluate("[heard.includes('shot'), moved]") == [True, 0]
