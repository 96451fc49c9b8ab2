"""Moving by finger, keys and mouse."""

from playwright.sync_api import expect

from tests.browser.seats import PHONE
from tests.support.server import Visitor


def fighter_at(seat):
    fighter = seat.unit("Fighter")
    return fighter["col"], fighter["row"]


def touch(seat, *moments):
    """Each moment is the points of the fingers then down."""
    session = seat.page.context.new_cdp_session(seat.page)
    fingers = 0
    for points in (*moments, ()):
        kind = "touchStart" if len(points) > fingers else "touchMove" if points else "touchEnd"
        touches = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        fingers = len(points)


def test_on_a_phone_one_tap_previews_and_a_second_moves(room, links):
    phone = room.player(links["sides"]["Adventurers"], device=PHONE)
    expect(phone["#reach-0"]).to_be_visible()
    phone.page.touchscreen.tap(*phone.cell(14, 16))
    expect(phone["#tip"]).to_contain_text("Tap again")
    assert fighter_at(phone) == (11, 16)
    phone.does(lambda: phone.page.touchscreen.tap(*phone.cell(14, 16)))
    assert fighter_at(phone) == (14, 16)


def test_lifting_a_finger_finishes_a_drag_and_a_pinch_in_mid_drag_moves_nothing(room, links):
    phone = room.player(links["sides"]["Adventurers"], device=PHONE)
    phone.does(lambda: touch(phone, [phone.cell(11, 16)], [phone.cell(12, 16)], [phone.cell(13, 17)]))
    assert fighter_at(phone) == (13, 17)

    camera, here, there = phone["#camera"].get_attribute("transform"), phone.cell(13, 17), phone.cell(15, 17)
    touch(phone, [here], [there], [there, phone.cell(10, 14)], [there, phone.cell(7, 13)])
    expect(phone["#camera"]).not_to_have_attribute("transform", camera)
    phone.presses("End turn")
    assert fighter_at(phone) == (13, 17)


def test_the_keys_move_a_unit_and_a_wall_stops_them_too(room, server, links):
    Visitor(server, links).as_gm().do("draw-wall", points="10,0 10,32")
    player = room.player(links["sides"]["Adventurers"])
    player.pick("Fighter")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowDown", "Enter"):
        player.page.keyboard.press(key)
    expect(player["#refusal"]).to_be_visible()
    player.page.keyboard.press("ArrowRight")
    player.does(lambda: player.page.keyboard.press("Enter"))
    assert fighter_at(player) == (12, 16)


def test_a_waypoint_bends_the_route(room, links):
    player = room.player(links["sides"]["Adventurers"])
    player.pick("Fighter")
    player.page.keyboard.down("Shift")
    player.page.mouse.click(*player.cell(11, 19))
    player.page.keyboard.up("Shift")
    player.moves_to(14, 19)
    assert player.unit("Fighter")["move_left"] == 9


def test_a_unit_climbs_to_a_roof_and_the_ruler_sees_from_there(room, links):
    player = room.player(links["sides"]["Adventurers"])
    player.pick("Fighter")
    player.click("On top")
    player.moves_to(17, 23)
    expect(player.token("Fighter")).to_contain_text("▲ 3")
    player.click("Ruler")
    player.drag(player.cell(17, 23), player.cell(22, 14))
    expect(player["#tip"]).to_contain_text("in sight")
    player.drag(player.cell(17, 23), player.cell(34, 3))
    expect(player["#tip"]).to_contain_text("no line of sight")


def test_a_changed_limit_changes_the_reach_at_once_and_the_gm_may_overrule(room, links):
    gm, player = room.gm(links), room.player(links["sides"]["Adventurers"])
    reach = player["#reach-0"].get_attribute("d")
    gm.tab("Settings")
    gm.page.get_by_label("This round only").fill("ten")
    gm["[data-command=configure] button.primary"].click()
    expect(gm["#refusal"]).to_contain_text("“ten” is not a length")
    gm.page.get_by_label("This round only").fill("10")
    gm.does(gm["[data-command=configure] button.primary"].click)
    expect(player["#reach-0"]).not_to_have_attribute("d", reach)

    gm.tab("Play")
    gm.pick("Fighter")
    gm.page.mouse.click(*gm.cell(35, 16))
    expect(gm["#refusal"]).to_contain_text("Too far")
    gm.presses("Place it there anyway")
    expect(player["#log"]).to_contain_text("Ruling: the GM places Fighter")
    gm.presses("Undo")
    expect(player["#log .struck"]).to_contain_text("places Fighter")


def test_a_player_asks_to_force_a_door_and_the_gm_rules(room, links):
    gm, player = room.gm(links), room.player(links["sides"]["Adventurers"])
    gm.tab("Draw")
    gm.page.mouse.click(*gm.point(7.5, 13))
    gm["#properties [name=state]"].select_option("locked")
    gm.presses("Apply")
    player.pick("Fighter")
    player.moves_to(7, 13)
    player.presses("Force the door")
    expect(player["#call"]).to_have_text("Waiting for the GM")
    gm.tab("Play")
    gm.presses("It gives")
    expect(player[".door.open"]).to_have_count(1)


def test_the_gm_views_as_a_side(room, links):
    gm = room.gm(links)
    expect(gm.token("Cutthroat")).to_be_visible()
    gm.tab("Settings")
    gm.page.get_by_role("link", name="Adventurers").click()
    expect(gm["#shade"]).to_be_visible()
    expect(gm.token("Cutthroat")).to_have_count(0)
    gm.tab("Back to the GM's view")
    expect(gm.token("Cutthroat")).to_be_visible()


def test_on_a_phone_a_question_and_the_newest_lines_come_into_view(room, server, links):
    gm, phone = Visitor(server, links).as_gm(), room.player(links["sides"]["Adventurers"], device=PHONE)
    expect(phone["#card h2"]).to_be_visible()
    phone["#chat"].scroll_into_view_if_needed()
    gm.do("configure", real_dice="yes")
    gm.do("adjust-hp", unit=gm.unit("Priest")["id"], by=-2)
    expect(phone["#latest"]).to_contain_text("Priest goes from 16 to 14")
    gm.do("roll-initiative", unit=gm.unit("Ranger")["id"])
    expect(phone[".question"]).to_be_in_viewport(ratio=1)


def test_the_second_half_of_a_double_click_does_not_end_the_next_turn(room, links):
    gm = room.gm(links)
    gm.presses("End turn")
    expect(gm["#card h2"]).to_contain_text("Doorman")
    gm.page.get_by_role("button", name="End turn").dispatch_event("click", {"detail": 2})
    gm.presses("−1 HP")
    assert gm.unit("Doorman")["acting"]


def test_after_a_refused_click_the_next_route_shows_its_cost_and_the_refusal_goes(room, links):
    gm = room.gm(links)
    gm.pick("Fighter")
    gm.page.mouse.click(*gm.cell(30, 17))
    expect(gm["#overrule"]).to_be_visible()
    button = gm["#overrule"].bounding_box()
    gm.page.mouse.move(button["x"] + 5, button["y"] + 5, steps=8)
    expect(gm["#overrule"]).to_be_visible()
    gm.page.mouse.move(*gm.cell(13, 16))
    expect(gm["#tip"]).to_be_visible()
    expect(gm["#tip"]).to_contain_text("2 m")
    assert gm["#refusal"].is_hidden()
