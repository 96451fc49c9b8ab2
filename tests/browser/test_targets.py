"""Acting at the target, and the GM's drag that places."""

import math
import re
from itertools import groupby, pairwise

from playwright.sync_api import expect

from tests.browser.seats import PHONE
from tests.support.server import Visitor

# Who acts, on whom, and by which button.
STREET_ROUND = (
    ("The Captain", None, "Command ·"),
    ("The Sergeant", None, "End turn"),
    ("Smugglers I", "Watch A", "Fight"),
    ("Musketeers", "Smugglers II", "Shoot"),
    ("Smugglers II", "Watch A", "Fight"),
    ("Watch B", "Smugglers I", "Fight"),
    ("Smugglers III", "The Sergeant", "Shoot"),
    ("Smugglers IV", None, "End turn"),
)


def spot(seat, name):
    unit = seat.caught_up().unit(name)
    return seat.cell(unit["col"], unit["row"])


def beside_the_gm(gm, server, links):
    """A script in the GM's seat, for what is not to be counted or watched."""
    visitor = Visitor(server, links)
    for cookie in gm.page.context.cookies():
        visitor.http.cookies.set(cookie["name"], cookie["value"], cookie["domain"], cookie["path"])
    return visitor


def answer_questions(gm, script):
    """The script throws the dice, so that the round is always the same. Choices are clicked."""
    while script.state()["questions"]:
        question = gm.caught_up()[".question"].first
        if dice := re.search(r"roll (\d+)d20", words := question.inner_text()):
            faces = ("2 " if "Smugglers" in words else "19 ") * int(dice[1])
            script.do("answer", question=question.locator("[name=question]").input_value(), answer=faces)
        else:
            gm.does(question.locator(".primary").click)


def test_the_first_round_of_the_street_takes_a_click_for_each_choice(room, server):
    """Eight turns, the wounds and a test of Composure. Clicking on each target first would take 15."""
    gm = room.gm(links := server.demo("street"))
    script, clicks = beside_the_gm(gm, server, links), []
    script.do("configure", real_dice="yes")
    gm.page.expose_function("count", lambda: clicks.append(1))
    gm.page.evaluate("() => addEventListener('pointerdown', () => count(), { capture: true })")
    for actor, target, button in STREET_ROUND:
        forms = gm.caught_up()[f"form:has([name=unit][value='{gm.unit(actor)['id']}'])"]
        if target:
            picked = gm["[data-unit][data-picked]"].get_attribute("data-unit")
            expect(gm[f"#card-{picked} .target"].first).to_be_attached()
            gm.page.mouse.move(*spot(gm, target))
        gm.does(forms.get_by_role("button", name=button).click)
        answer_questions(gm, script)
    expect(gm["#heading"]).to_contain_text("Round 2")
    expect(gm["#log"]).to_contain_text("Melee: Smugglers")
    assert len(clicks) == 10


def test_the_actions_open_by_touch_with_no_request_and_keep_to_the_target_and_the_screen(room, server):
    links = server.demo()
    phone = room.player(links["sides"]["Adventurers"], device=PHONE)
    expect(phone["#card .target"].first).to_be_attached()
    phone.click("Fit")
    doorman, menu, requests = spot(phone, "Doorman"), phone[".target[open] .beside"], []
    phone.page.on("request", lambda request: requests.append(request.url))
    phone.page.touchscreen.tap(*doorman)
    expect(menu).to_be_in_viewport(ratio=1)
    assert not requests

    before = menu.bounding_box()
    phone.drag((20, 100), (20, 70))
    expect(phone["#map[data-moving]"]).to_have_count(0)
    assert round(menu.bounding_box()["y"] - before["y"]) == -30
    phone.drag((20, 70), (380, 600))
    expect(menu).to_be_in_viewport(ratio=1)
    phone.click("Fit")

    # The push overtakes the answer, and takes the button away.
    held = []
    phone.page.route("**/commands/*", lambda route: held.append((route, route.fetch())), times=1)
    menu.get_by_role("button", name="Close in").tap()
    expect(phone["#card"]).to_contain_text("in contact with Doorman")
    phone.caught_up()
    held[0][0].fulfill(response=held[0][1])
    expect(menu).to_have_count(0)
    phone.page.touchscreen.tap(*spot(phone, "Doorman"))
    menu.get_by_label("Needs at least").fill("12")
    expect(menu).to_contain_text("Hits 45% of the time")
    phone.does(menu.get_by_role("button", name="Attack").tap)
    expect(phone["#log"]).to_contain_text(re.compile("Fighter (hits|misses) Doorman"))
    expect(menu).to_have_count(0)

    phone.page.touchscreen.tap(*spot(phone, "Doorman"))
    menu.get_by_role("button", name="Its card").tap()
    expect(phone["#card h2"]).to_contain_text("Doorman")
    phone.presses("End turn")
    expect(phone["#log"]).to_contain_text("Fighter ends the turn")


def test_a_gurps_attack_is_made_by_keys_and_the_panel_holds_a_long_card_and_queue(room, server):
    gm = room.gm(links := server.demo("standoff"), {"viewport": {"width": 1280, "height": 720}})
    script = beside_the_gm(gm, server, links)
    script.do("cancel-contest")
    for row in range(2, 10):
        script.do("add-unit", name=f"Guard {row}", side=gm.token("Agent").get_attribute("data-side"), col=1, row=row)
    script.do("end-turn", unit=script.unit("Technician")["id"])
    expect(gm["#card h2"]).to_contain_text("Gunner")
    gm["#whole-sheet > summary"].click()
    gm["#more > summary"].click()
    for part in ("#queue .acting .face", "#queue .acting .health-bar", "#turn button", "#log > :first-child", "#chat"):
        expect(gm[part]).to_be_in_viewport(ratio=0.95)
    assert gm["#doings"].bounding_box()["height"] > 240

    gm.page.keyboard.press("t")
    expect(gm[".target[open] .beside"]).to_contain_text(re.compile(r"on target [\d.]+%"))
    gm.page.keyboard.press("Escape")
    expect(gm[".target[open]"]).to_have_count(0)
    gm.page.keyboard.press("t")
    gm.page.keyboard.press("a")
    expect(gm[".beside"].get_by_role("button", name="Attack")).to_be_focused()
    gm.does(lambda: gm.page.keyboard.press("Enter"))
    expect(gm["#log"]).to_contain_text("Pistol")


def test_a_route_runs_straight_and_with_alt_the_gm_places_any_unit(room, links):
    gm = room.gm(links)
    expect(gm["#card h2"]).to_contain_text("Fighter")
    fighter = gm.unit("Fighter")
    gm.page.mouse.move(*gm.cell(fighter["col"] + 6, fighter["row"] + 2))
    route = [tuple(map(float, each.split(","))) for each in gm["#drawing .route"].get_attribute("points").split()]
    headings = [round(math.atan2(y - from_y, x - from_x), 3) for (from_x, from_y), (x, y) in pairwise(route)]
    assert len(list(groupby(headings))) == 2

    gm.page.keyboard.down("Alt")
    gm.does(lambda: gm.drag(spot(gm, "Doorman"), gm.cell(2, 16)))
    gm.page.keyboard.up("Alt")
    expect(gm["#log"]).to_contain_text("Ruling: the GM places Doorman")
    gm.page.keyboard.press("ArrowDown")
    gm.does(lambda: gm.page.keyboard.press("Alt+Enter"))
    assert (gm.unit("Doorman")["col"], gm.unit("Doorman")["row"]) == (2, 17)
