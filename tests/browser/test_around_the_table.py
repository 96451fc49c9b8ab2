"""Chat, pings, presence, the pause, the TV view and the replay."""

import re

from playwright.sync_api import expect

from tests.support.server import Visitor


def say(seat, text):
    seat.page.get_by_label("Message").fill(text)
    seat.page.keyboard.press("Enter")


def test_chat_rolls_pings_presence_and_the_cue(room, links):
    blue, red = (room.player(path, name) for name, path in zip(("Blue", "Red"), links["sides"].values(), strict=True))
    expect(blue["#presence summary"]).to_have_text("2 playing")
    expect(blue.page).to_have_title(re.compile("^▶ Your turn: Fighter"))

    blue.page.get_by_label("Speak to").select_option(label="Adventurers")
    say(blue, "<b>Round the back</b>")
    expect(blue["#log .said"]).to_contain_text("<b>Round the back</b>")
    say(blue, "/roll 3")
    expect(blue["#refusal"]).to_contain_text("Write dice like this")
    expect(blue.page.get_by_label("Message")).to_have_value("/roll 3")
    blue.page.get_by_label("Speak to").select_option(label="To all")
    say(blue, "/roll 3d20+2")
    expect(red["#log .said .die"]).to_have_count(3)
    expect(red["#log .said"]).to_have_count(1)

    blue.click("Ping")
    blue.page.mouse.click(*blue.cell(20, 16))
    expect(red[".ping"]).to_have_text("Blue")
    expect(red[".ping"]).to_have_count(0)
    assert blue.unit("Fighter")["col"] == 11

    red.page.get_by_label("Menu").click()
    red.click("Chime when I am needed")
    red.page.evaluate("() => { window.tones = 0; OscillatorNode.prototype.stop = () => window.tones++; }")
    blue.presses("End turn")
    expect(red.page).to_have_title(re.compile("^▶ Your turn: Doorman"))
    assert (red.page.evaluate("() => window.tones"), blue.page.title()[0]) == (2, "T")
    red.page.close()
    expect(blue["#presence summary"]).to_have_text("1 playing")


def test_the_gm_pauses_and_resumes(room, links):
    gm, player = room.gm(links), room.player(links["sides"]["Adventurers"])
    gm.click("Pause")
    expect(player["#call"]).to_have_text("Paused")
    player.page.mouse.click(*player.cell(13, 16))
    expect(player["#refusal"]).to_have_text(re.compile("The GM has paused the game"))
    gm.click("Pause")
    expect(player["#reach-0"]).to_be_visible()


def test_the_tv_view_fills_the_screen_and_follows_the_action(room, server, links):
    gm, tv = Visitor(server, links).as_gm(), room.spectator(links["spectator"])
    tv.page.get_by_label("Menu").click()
    tv.tab("TV view")
    expect(tv[".controls"]).to_be_hidden()
    assert tv[".stage"].bounding_box() == {"x": 0, "y": 0, **tv.page.viewport_size}
    gm.do("configure", spectators_see="all")
    gm.do("place", unit=gm.unit("Fighter")["id"], col=41, row=31)
    expect(tv.token("Fighter")).to_have_attribute("transform", "translate(41.5,31.5)")
    tv.caught_up()
    expect(tv.token("Fighter")).to_be_in_viewport()


def test_a_replay_is_scrubbed_played_branched_and_rewound(room, links):
    gm = room.gm(links)
    for col in (13, 15):
        gm.pick("Fighter")
        gm.moves_to(col, 16)
    gm.page.get_by_label("Menu").click()
    gm.tab("Replay")
    expect(gm.token("Fighter")).to_have_attribute("transform", "translate(11.5,16.5)")
    gm.click("Play")
    expect(gm.token("Fighter")).to_have_attribute("transform", "translate(15.5,16.5)")
    gm.page.get_by_label("Seen by").select_option(label="Adventurers")
    expect(gm.token("Cutthroat")).to_have_count(0)

    replay = gm.page.url
    for button, name in (("Branch a copy", "Branch of Trouble"), ("Rewind to here", "Trouble")):
        gm.page.goto(replay)
        gm["#scrubber"].fill("2")
        expect(gm["#step"]).to_have_text("2")
        gm.click(button)
        expect(gm.live()["h1"]).to_have_text(re.compile(f"^{name}"))
        expect(gm.token("Fighter")).to_have_attribute("transform", "translate(13.5,16.5)")
