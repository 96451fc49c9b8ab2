"""Danger, orders, aims, a fair force and the story, from the page."""

import re

from playwright.sync_api import expect

from tests.browser.screenshots import StreetFight
from tests.browser.seats import PHONE


def test_a_player_sees_the_danger_before_moving(room, server):
    player = room.player(server.demo("street")["sides"]["Smugglers"])
    expect(player["#card h2"]).to_contain_text("The Captain")
    player.page.keyboard.press("d")
    expect(player["#shading > path"]).not_to_have_count(0)
    expect(player["#danger-key"]).to_contain_text("Charged")
    player.page.mouse.move(*player.cell(18, 18))
    expect(player["#tip"]).to_contain_text(re.compile(r"could be charged by Watch A.*Musketeers \(\d+%\)"))
    player.click("Danger")
    expect(player["#shading > path"]).to_have_count(0)


def test_the_danger_by_touch_at_night(room, server):
    phone = room.player(server.demo("inn")["sides"]["Raiders"], device=PHONE)
    expect(phone["#aims"]).to_contain_text("Strongroom")
    phone["#danger"].tap()
    expect(phone["#danger-key p"]).to_be_visible()
    phone.page.touchscreen.tap(*phone.cell(6, 25))
    expect(phone["#tip"]).to_contain_text(re.compile("danger|could be"))


def test_the_gm_draws_a_patrol_and_sets_an_aim(room, server):
    links = server.demo("street")
    gm, player = room.gm(links), room.player(links["sides"]["Smugglers"])
    gm["#autopilot > details > summary"].click()
    gm.pick("Watch B")
    gm["#autopilot-orders summary"].click()
    form = gm["#autopilot-orders form[data-picks-cell]"]
    expect(form.get_by_label("For")).to_have_value(gm.unit("Watch B")["id"])
    form.locator("[name=kind]").select_option("patrol")
    gm.page.keyboard.down("Shift")
    gm.page.mouse.click(*gm.cell(38, 15))
    gm.page.keyboard.up("Shift")
    gm.page.mouse.click(*gm.cell(38, 19))
    expect(form).to_contain_text("Patrol (3 stops)")
    gm.does(form.get_by_role("button").click)
    expect(gm["#orders circle"]).to_have_count(3)
    gm.presses("Cancel")
    expect(gm["#orders circle"]).to_have_count(0)

    gm.tab("Settings")
    gm["#settings-forms summary"].get_by_text("Hold a place").click()
    form = gm["#settings-forms form[data-picks-cell]"]
    form.get_by_label("The place's name").fill("The cart")
    gm.page.mouse.click(*gm.cell(17, 18))
    expect(form).to_contain_text("hold for 3 rounds: The cart")
    gm.does(form.get_by_role("button").click)
    expect(player["#aims"]).to_contain_text("0/3")
    expect(player[".aim-place"]).to_be_visible()


def test_a_fair_force_is_found_applied_and_undone(room, server):
    gm = room.gm(server.demo("standoff"))
    gm.pick("Technician")
    gm["#more > summary"].click()
    gm.presses("Remove")
    before = gm.state()["units"]
    gm.page.get_by_label("Menu").click()
    gm.tab("Make it fair")
    # Far from the chance as it stands, or there might be nothing to apply.
    gm.page.get_by_label("Chance of winning").fill("95")
    gm.click("Find the force")
    expect(gm["#progress"]).to_be_visible()
    # It has the lowest priority, so other tests running beside this one can hold it up.
    expect(gm["#results"]).not_to_have_attribute("data-status", "running", timeout=320_000)
    expect(gm["#suggestion"]).to_contain_text("95% interval")
    gm.click("Apply")
    assert gm.live().state()["units"] != before
    gm.presses("Undo")
    assert gm.state()["units"] == before


def test_the_story_is_told_in_the_report_and_on_the_tv(room):
    fight = StreetFight(room)
    while fight.step():
        pass
    fight.gm.do("finish")
    gm = room.open(fight.gm.table, cookies=fight.gm.http.cookies.jar).live()
    tv = room.spectator(fight.links["spectator"] + "#tv")
    gm.click("Play the recap on the TV")
    expect(tv["body.recap"]).to_be_visible()
    expect(tv["#moment"]).to_have_js_property("value", 2, timeout=30_000)
    expect(tv["#effects > *"]).not_to_have_count(0)
    gm.tab("Read the report")
    expect(gm["#turning-point"]).to_contain_text("The turning point was round")
    expect(gm["#chances progress"]).to_be_visible()
