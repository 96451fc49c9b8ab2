"""What a push must leave alone, and what happens when pushes go missing."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.modules import page_module
from tests.support.server import Visitor

MARKUP = '<img src=x onerror="alert(1)">&amp;</text></svg><hx-partial>'


@pytest.fixture
def gm(server, links):
    return Visitor(server, links).as_gm()


def tap_the_line(seat):
    """Routes the page's socket through the test, which may then lose messages or cut it."""
    line = {"losing": False, "sockets": [], "lost": []}

    def connect(browser_end):
        server_end = browser_end.connect_to_server()
        server_end.on_message(lambda message: (line["lost"].append if line["losing"] else browser_end.send)(message))
        line["sockets"].append(browser_end)

    seat.page.route_web_socket("**/live/**", connect)
    seat.page.reload()
    seat.live()
    return line


def three_changes(gm):
    gm.do("move", unit=gm.unit("Fighter")["id"], col=21, row=12)
    gm.do("remove-unit", unit=gm.unit("Lookout")["id"])
    gm.do("draw-building", points="34,14 38,14 38,18", name="Shed")


def assert_equals_a_fresh_load(seat):
    pushed = seat.caught_up().board()
    seat.page.reload()
    assert seat.live().board() == pushed


def test_pan_zoom_selection_and_half_typed_text_survive_a_push(room, links, gm):
    player = room.player(links["sides"]["Adventurers"])
    player.pick("Ranger")
    player.click("Zoom in")
    player.drag(player.cell(20, 18), player.cell(23, 19))
    expect(player["#map[data-moving]"]).to_have_count(0)
    camera = player["#camera"].get_attribute("transform")
    player.page.get_by_text("Edit sheet").click()
    player.page.get_by_label("Initiative bonus").fill("3")
    player.page.get_by_label("Conditions").press_sequentially("on fi")

    gm.do("edit-sheet", unit=gm.unit("Ranger")["id"], hp=4, initiative_bonus=1)
    gm.do("end-turn", unit=gm.unit("Fighter")["id"])
    expect(player["#card [name=hit_points]"]).to_have_value("4")
    player.caught_up().page.keyboard.type("re")
    expect(player.token("Ranger")).to_have_attribute("data-picked", "")
    assert player["#camera"].get_attribute("transform") == camera

    player.does(lambda: player.page.keyboard.press("Enter"))
    sheet = gm.unit("Ranger")["sheet"]["numbers"]
    assert (sheet["hp"], sheet["initiative_bonus"], sheet["conditions"]) == (4, 3, "on fire")


def test_a_pushed_token_glides_along_its_path(room, links, gm):
    spectator = room.spectator(links["spectator"])
    spectator.page.evaluate(
        "() => { const animate = Element.prototype.animate;"
        " Element.prototype.animate = function (frames, options) {"
        " window.frames_ = frames; return animate.call(this, frames, options); } }"
    )
    gm.do("move", unit=gm.unit("Fighter")["id"], col=14, row=16)
    frames = spectator.page.wait_for_function("() => window.frames_").json_value()
    assert [each["transform"] for each in frames] == [f"translate({x}.5px, 16.5px)" for x in (11, 12, 13, 14)]


def test_a_browser_that_was_cut_off_shows_it_and_then_equals_a_fresh_load(room, links, gm):
    player = room.player(links["sides"]["Adventurers"])
    line = tap_the_line(player)
    line["losing"] = True
    line["sockets"][-1].close(code=1001)
    expect(player[".offline-note"]).to_be_visible()
    three_changes(gm)
    expect(player.token("Lookout")).to_be_visible()
    line["losing"] = False
    assert_equals_a_fresh_load(player)


def test_lost_pushes_on_an_open_socket_are_noticed_and_made_good(room, links, gm):
    player = room.player(links["sides"]["Adventurers"])
    line = tap_the_line(player)
    line["losing"] = True
    three_changes(gm)
    last, deadline = f'<i data-revision="{gm.state()["revision"]}"', time.monotonic() + 15
    while not any(message.startswith(last) for message in line["lost"]):
        assert time.monotonic() < deadline
        player.page.evaluate("0")  # Playwright calls its handlers only while it is being called.
    line["losing"] = False
    gm.do("end-turn", unit=gm.unit("Fighter")["id"])
    player.caught_up()
    assert len(line["sockets"]) == 2
    assert_equals_a_fresh_load(player)


def test_a_socket_that_falls_silent_is_shown_as_offline(room, links):
    spectator = room.spectator(links["spectator"])
    spectator.page.clock.install()
    tap_the_line(spectator)["losing"] = True
    spectator.page.clock.fast_forward(14_000)
    expect(spectator[".offline-note"]).to_be_visible()


def test_no_socket_is_tried_until_the_server_answers_again(room, links):
    """After each failed socket, Firefox waits longer before it opens the next."""
    spectator, asked = room.spectator(links["spectator"]), []
    line = tap_the_line(spectator)
    spectator.page.route("**/card/**", lambda route: (asked.append(len(line["sockets"])), route.abort()), times=3)
    line["sockets"][-1].close(code=1001)
    expect(spectator[".offline-note"]).to_contain_text("Connection lost", use_inner_text=True)
    expect(spectator[".offline-note"]).to_be_visible()
    spectator.live()
    assert (asked, len(line["sockets"])) == ([1, 1, 1], 2)


def test_a_viewer_whom_the_server_has_no_room_for_is_told(room, links):
    spectator = room.spectator(links["spectator"])
    tap_the_line(spectator)["sockets"][-1].close(code=4429)
    expect(spectator.page.get_by_text("The server is full")).to_be_visible()


def test_a_removed_player_is_shown_the_door(room, links, gm):
    player = room.player(links["sides"]["Adventurers"])
    gm.post(f"{gm.table}invite/unseat/", seat=player["body"].get_attribute("data-as"))
    expect(player.page.get_by_text("You have no place at this table")).to_be_visible()


def test_a_command_whose_answer_is_lost_is_sent_again_and_acts_once(room, links, gm):
    player = room.player(links["sides"]["Adventurers"])
    player.page.route("**/commands/**", lambda route: (route.fetch(), route.abort()), times=1)
    player.pick("Fighter")
    player.presses("−1 HP")
    assert gm.unit("Fighter")["sheet"]["numbers"]["hp"] == 23


def test_quick_clicks_all_count(room, links):
    player = room.player(links["sides"]["Adventurers"])
    player.pick("Fighter")
    player.page.get_by_role("button", name="−1 HP").click(click_count=5)
    expect(player["#card .stats"]).to_contain_text("19 / 24")


def test_markup_in_any_name_stays_text_in_pushes_and_pages(room, server, links, gm):
    player = room.player(links["sides"]["Adventurers"], MARKUP)
    fighter, state = gm.unit("Fighter")["id"], gm.state()
    gm.do("configure", name=MARKUP)
    gm.do("edit-side", side=state["sides"][0]["id"], name=MARKUP)
    gm.do("edit-unit", unit=fighter, name=MARKUP)
    gm.do("edit-sheet", unit=fighter, conditions=MARKUP)
    gm.do(
        "edit-things",
        things=" ".join(each["id"] for each in state["plan"]["buildings"] + state["plan"]["props"]),
        name=MARKUP,
    )
    gm.do("add-label", points="3,3", text=MARKUP)

    for _ in ("pushed", "loaded"):
        for place in ("h1", "#call", "#queue", "#card h2", "#log", "#roofs", "#props", "#fixtures", ".seat-name"):
            expect(player[place]).to_contain_text(MARKUP)
        expect(player["img[src=x], hx-partial, template"]).to_have_count(0)
        player.page.reload()
    player.live().page.mouse.click(*player.cell(40, 16))
    expect(player["#refusal"]).to_contain_text(MARKUP)
    for path in ("/", *(gm.table + each for each in ("invite/", "tools/", "settings/")), links["sides"]["Adventurers"]):
        page = gm.http.get(path).text
        assert "<img src=x" not in page
        assert "&lt;img src=x" in page


def test_the_way_to_the_report_appears_when_the_battle_ends_and_goes_on_undo(room, links):
    gm = room.gm(links)
    expect(gm["#aftermath"]).to_be_hidden()
    gm.page.evaluate(page_module("core/commands.js") + ".then(({ send }) => send({ command: 'finish' }, {}))")
    expect(gm["#aftermath"]).to_be_visible()
    gm.presses("Undo")
    expect(gm["#aftermath"]).to_be_hidden()
