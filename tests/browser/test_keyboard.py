"""Playing with no pointer, and what a screen reader is told meanwhile."""

import re

from playwright.sync_api import expect

from tests.support.server import Visitor

MAX_TABS = 60


def keys(seat, *presses):
    for key in presses:
        seat.page.keyboard.press(key)


def tab_to(seat, words):
    for _ in range(MAX_TABS):
        if re.search(words, seat.page.evaluate("() => document.querySelector(':focus')?.textContent.trim() ?? ''")):
            return
        keys(seat, "Tab")
    raise AssertionError(f"Tab never reached {words}")


def opens_the_list(seat):
    keys(seat, "l")
    expect(seat["#sightings"]).to_be_visible()


def confirms(seat):
    seat.does(lambda: keys(seat, "Enter"))


def test_a_freeform_turn_with_a_refusal_a_move_and_a_door(room, server):
    links = server.demo()
    player = room.player(links["sides"]["Adventurers"])
    expect(player["#card h2"]).to_contain_text("Fighter")
    keys(player, *["Shift+ArrowRight"] * 4)
    expect(player["#guidance"]).to_contain_text(re.compile("Too far.*column 32, row 17"))
    keys(player, "Escape", "ArrowLeft")
    expect(player["#guidance"]).to_contain_text("1 m, leaving 14 m")

    opens_the_list(player)
    expect(player["#sightings li"].filter(has_text="Priest")).to_contain_text("4.1 m, west")
    tab_to(player, "Approach: Smithy: Door")
    keys(player, "Enter")
    expect(player["#guidance"]).to_contain_text("column 8, row 14")
    confirms(player)
    expect(player["#card"]).to_contain_text("Open the door")
    keys(player, "a")
    tab_to(player, "Open the door")
    confirms(player)
    expect(player["#news"]).to_contain_text("Fighter opens")
    expect(player["#map"]).to_be_focused()

    player.does(lambda: keys(player, "Shift+E"))
    expect(player["#news"]).to_contain_text("To act: Doorman")
    keys(player, "c", "n", "Escape", "n")
    expect(player.page.get_by_label("Message")).to_have_value("n")
    expect(player["#card h2"]).to_contain_text(re.compile("Ranger|Priest"))


def test_a_monastyr_squad_is_picked_and_sent_into_a_fight_after_a_question(room, server):
    links = server.demo("street")
    gm = Visitor(server, links).as_gm()
    gm.do("configure", real_dice="yes")
    player = room.player(links["sides"]["Smugglers"])
    expect(player["#card h2"]).to_contain_text("The Captain")
    keys(player, "a", "Tab")
    confirms(player)
    expect(player[".question"]).to_be_focused()
    expect(player["#news"]).to_contain_text("Your answer is needed")
    keys(player, "Tab", *"4 12 17")
    confirms(player)
    expect(player["#map"]).to_be_focused()

    gm.do("end-turn", unit=gm.unit("The Sergeant")["id"])
    expect(player["#news"]).to_contain_text("Your turn")
    tab_to(player, "^Smugglers I$")
    keys(player, "Enter")
    expect(player["#card h2 .name"]).to_have_text("Smugglers I")
    keys(player, "t")
    expect(player["#card .target[open] > :focus"]).to_contain_text("Watch A")
    opens_the_list(player)
    tab_to(player, "^Watch A")
    keys(player, "Enter")
    tab_to(player, "Fight Watch A")
    confirms(player)
    expect(player["#queue"]).to_contain_text("drawn into a fight")


def test_a_gurps_action_is_declared_and_comes_before_ending_the_turn(room, server):
    links = server.demo("standoff")
    gm = Visitor(server, links).as_gm()
    player = room.player(links["sides"]["Runners"])
    keys(player, "Shift+ArrowRight", "Enter")
    declare = player.page.get_by_role("button", name="Declare for Driver")
    expect(declare).to_be_focused()
    expect(declare).to_be_disabled()
    keys(player, "ArrowRight", "Enter")
    expect(declare).to_be_enabled()
    confirms(player)
    expect(player["#prompts details[open]"].filter(has_text="Gunner").get_by_label("Action")).to_be_focused()
    tab_to(player, "^Declare for Gunner$")
    confirms(player)

    gm.do("configure", real_dice="yes")
    gm.do("reveal-declarations")
    gm.do("roll-contest")
    while questions := gm.state()["questions"]:
        gm.do("answer", question=questions[0]["id"], answer="1 1 1" if "Gunner" in str(questions[0]) else "6 6 6")
    expect(player.caught_up()["[data-command=carry-out]"]).to_be_visible()
    keys(player, "Escape", "n")
    keys(player, "a")
    expect(player.page.get_by_role("button", name="Act as declared")).to_be_focused()


def test_the_gm_overrules_measures_and_draws_by_keys_and_can_switch_the_letters_off(room, server):
    gm = room.gm(server.demo())
    expect(gm["#card h2"]).to_contain_text("Fighter")
    keys(gm, *["Shift+ArrowRight"] * 4, "Enter")
    expect(gm["#overrule"]).to_be_visible()
    keys(gm, "a")
    confirms(gm)
    assert gm.unit("Fighter")["col"] == 31

    keys(gm, "r", "ArrowUp", "Enter", "Shift+ArrowRight")
    expect(gm["#guidance"]).to_contain_text("5 m · in sight")
    keys(gm, "Escape", "?")
    gm.page.get_by_label("Use single-key shortcuts").press("Space")
    keys(gm, "Escape", "r")
    expect(gm["#ruler"]).to_have_attribute("aria-pressed", "false")

    walls = len(gm.state()["plan"]["walls"])
    gm.page.get_by_role("link", name="Draw").press("Enter")
    expect(gm["#tool-select"]).to_be_visible()
    gm[".toolbox [data-tool=wall]"].press("Enter")
    keys(gm, "ArrowUp", "Space", "Shift+ArrowLeft", "Space")
    confirms(gm)
    assert len(gm.state()["plan"]["walls"]) == walls + 1


def test_each_of_two_units_in_one_cell_can_be_picked(room, server):
    links = server.demo()
    gm = Visitor(server, links).as_gm()
    for name, level in (("Ranger", 0), ("Priest", 1)):
        gm.do("place", unit=gm.unit(name)["id"], col=18, row=23, level=level)
    player = room.player(links["sides"]["Adventurers"])
    below, above = (player.token(name).locator(".shape").bounding_box() for name in ("Ranger", "Priest"))
    assert above["x"] >= below["x"] + below["width"] * 0.8
    opens_the_list(player)
    tab_to(player, "^Priest")
    keys(player, "Enter")
    expect(player["#card h2"]).to_contain_text("Priest")
    keys(player, "o", "ArrowUp", "ArrowDown", "Enter")
    expect(player["#card h2"]).to_contain_text("Ranger")


def test_a_burst_of_results_is_announced_in_brief(room, server):
    links = server.demo()
    gm, spectator = Visitor(server, links).as_gm(), room.spectator(links["spectator"])
    spectator.page.clock.install(time=0)
    spectator.page.clock.pause_at(60)
    fighter = gm.unit("Fighter")["id"]
    for _ in range(7):
        gm.do("adjust-hp", unit=fighter, by=-1)
        spectator.page.clock.run_for(10)
    expect(spectator["#log"]).to_contain_text("from 18 to 17")
    spectator.page.clock.run_for(2500)
    expect(spectator["#news p"]).to_have_count(5)
    expect(spectator["#news p"]).to_contain_text(["more in the log", "to 20", "to 19", "to 18", "to 17"])
    expect(spectator["#sightings-body"]).to_be_empty()


def test_n_goes_to_the_acting_unit_and_shift_e_ends_its_turn_or_says_why_not(room, server):
    links = server.demo()
    gm, player = room.gm(links), room.player(links["sides"]["Adventurers"])
    gm.pick("Doorman")
    keys(gm, "n", "n")
    expect(gm.token("Fighter")).to_have_attribute("data-picked", "")
    gm.pick("Doorman")
    gm.does(lambda: keys(gm, "Shift+E"))
    expect(gm["#log"]).to_contain_text("Fighter ends the turn")
    keys(player.caught_up(), "Shift+E")
    expect(player["#refusal"]).to_contain_text("None of your units has a turn")
