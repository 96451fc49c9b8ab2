"""The table on a phone, and the first minutes."""

import re

from playwright.sync_api import expect

from tests.browser.seats import PHONE
from tests.browser.test_moving import touch
from tests.browser.test_pushes import tap_the_line
from tests.support.server import Visitor

SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, summary, select, input:not([type=checkbox]), .tick")]
    .filter((each) => each.checkVisibility())
    .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.outerHTML)"""


def tap(seat, name):
    seat.page.get_by_role("button", name=re.compile(name)).tap()


def test_a_whole_turn_by_touch(room, server):
    links = server.demo("street")
    gm, phone = Visitor(server, links).as_gm(), room.player(links["sides"]["Smugglers"], device=PHONE)
    expect(phone["#card h2"]).to_contain_text("The Captain")
    assert phone["#map"].bounding_box()["height"] > 844 * 0.6
    assert phone.page.evaluate(SMALL_TARGETS) == []

    captain = phone.unit("The Captain")
    phone.page.touchscreen.tap(*phone.cell(captain["col"] + 2, captain["row"]))
    expect(phone["#tip"]).to_contain_text("2 m, leaving 13 m")
    assert phone.unit("The Captain") == captain
    phone.does(lambda: tap(phone, "Move here"))
    assert phone.unit("The Captain")["col"] == captain["col"] + 2

    gm.do("configure", real_dice="yes")
    phone.caught_up().does(lambda: tap(phone, "Command ·"))
    expect(phone["#handle"]).to_have_attribute("aria-expanded", "true")
    expect(phone[".question"]).to_be_in_viewport(ratio=1)
    phone.does(lambda: tap(phone, "Done"))
    expect(phone["#call"]).not_to_contain_text("Your")
    expect(phone["#handle"]).to_have_attribute("aria-expanded", "false")

    grip = phone.caught_up()["#handle"].bounding_box()["y"] + 20
    touch(phone, [(200, grip)], [(200, grip - 200)], [(200, grip - 450)])
    expect(phone["#queue"]).to_be_in_viewport()
    expect(phone["body"]).to_have_attribute("data-sheet", "full")


def test_a_woken_phone_catches_up_without_waiting_for_its_timers(room, server):
    links = server.demo()
    gm, phone = Visitor(server, links).as_gm(), room.player(links["sides"]["Adventurers"], device=PHONE)
    phone.page.clock.install(time=0)
    line = tap_the_line(phone)
    line["losing"] = True
    gm.do("end-turn", unit=gm.unit("Fighter")["id"])
    phone.page.clock.set_system_time(3600)
    waking = "() => { document.dispatchEvent(new Event('visibilitychange')); return document.body.dataset.link; }"
    assert phone.page.evaluate(waking) == "offline"
    line["losing"] = False
    expect(phone["#call"]).to_contain_text("Doorman", timeout=60_000)


def test_from_the_sign_in_link_to_a_friends_first_move_is_under_ten_clicks(room, server):
    clicks = []

    def counting(seat):
        seat.page.expose_function("count", lambda: clicks.append(seat))
        seat.page.add_init_script("addEventListener('pointerdown', () => count(), { capture: true })")
        seat.page.reload()
        return seat

    gm = counting(room.open(server.run("link", "--port", server.port).strip()))
    gm.click("Sign in")
    gm[".tiles button"].first.click()
    gm.live().click("Invite")
    gm["dialog [data-copy]"].first.click()
    friend = counting(room.open(gm["dialog input[readonly]"].first.input_value(), PHONE))
    friend.page.get_by_label("Your name").tap()
    friend.page.keyboard.type("Friend")
    tap(friend, "Take a seat")
    expect(friend.live()["#call"]).to_contain_text("Your turn")
    expect(friend["#card"]).to_contain_text("pick a cell to move there")
    unit = next(unit for unit in friend.state()["units"] if unit["can_act"])
    friend.page.touchscreen.tap(*friend.cell(unit["col"] + 1, unit["row"]))
    friend.does(lambda: tap(friend, "Move here"))
    assert (clicks.count(gm), clicks.count(friend)) == (4, 4)


def test_a_ping_outside_the_view_has_a_sign_that_leads_there(room, server):
    links = server.demo("street")
    gm, phone = room.gm(links), room.player(links["sides"]["Smugglers"], device=PHONE)
    gm.click("Ping")
    gm.page.mouse.click(*gm.cell(38, 2))
    expect(phone["#ping-sign"]).to_be_in_viewport(ratio=1)
    expect(phone["#ping-sign"]).to_contain_text("GM")
    expect(gm["#ping-sign"]).to_be_hidden()
    phone["#ping-sign"].tap()
    expect(phone[".ping text"]).to_be_in_viewport()
    expect(phone["#ping-sign"]).to_be_hidden()


def test_no_notice_covers_the_offline_banner(room, links):
    gm = room.gm(links, PHONE)
    expect(gm["#card h2"]).to_be_visible()
    gm.moves_to(13, 16)
    expect(gm["#latest p"].first).to_be_visible()
    gm.page.context.set_offline(True)
    expect(gm[".offline-note"]).to_be_visible()
    assert gm["#latest"].is_hidden()
    gm.click("Undo")
    expect(gm["#refusal"]).to_be_visible()
    banner = gm[".offline-note"].bounding_box()
    assert gm["#refusal"].bounding_box()["y"] >= banner["y"] + banner["height"]
