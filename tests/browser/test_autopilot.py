"""The autopilot and the forecast, from the GM's page."""

from playwright.sync_api import expect


def test_the_gm_hands_over_a_turn_and_then_a_side_and_undo_stops_it(room, server):
    links = server.demo("street")
    gm, smuggler = room.gm(links), room.player(links["sides"]["Smugglers"])
    panel = gm["#autopilot"]
    gm["#autopilot > details > summary"].click()
    gm.click("Play this turn")
    expect(smuggler["#log"]).to_contain_text("The Captain commands")
    expect(panel).to_have_attribute("data-status", "off")

    gm.click("Pause")
    expect(gm["#call"]).to_contain_text("Paused")
    panel.get_by_role("button", name="Watch", exact=True).click()
    expect(panel).to_have_attribute("data-status", "waiting")
    expect(gm["#log"]).not_to_contain_text("The Sergeant joins")
    gm.click("Pause")
    expect(smuggler["#call"]).to_contain_text("Your turn")
    expect(panel).to_have_attribute("data-status", "waiting")

    gm.caught_up().presses("Undo")
    expect(gm["#refusal"]).to_contain_text("not to play over an undo")
    expect(panel).to_have_attribute("data-status", "off")
    expect(gm["#call"]).to_contain_text("To act: The Sergeant")

    panel.get_by_role("button", name="Watch", exact=True).click()
    expect(smuggler["#call"]).to_contain_text("Your turn")
    gm.click("Stop")
    expect(panel.get_by_role("button", name="Watch", exact=True)).to_have_attribute("aria-pressed", "false")


def test_a_forecast_is_cancelled_and_another_runs_to_its_end(room, server):
    gm = room.gm(server.demo("standoff"))
    gm.page.get_by_label("Menu").click()
    gm.tab("Forecast")
    expect(gm["main"]).to_contain_text("the autopilot’s tactics, not the players’")
    gm.page.get_by_label("Runs").fill("1000")
    gm.click("Run the forecast")
    gm.click("Cancel")
    expect(gm["#results"]).to_contain_text("Cancelled.")

    gm.page.get_by_label("Runs").fill("3")
    gm.click("Run the forecast")
    # It has the lowest priority, so other tests running beside this one can hold it up.
    expect(gm["#results"]).to_contain_text("Runs played: 3 of 3.", timeout=200_000)
    expect(gm["#wins .rate"]).to_contain_text(["Runners", "Security", "Draw"])
    expect(gm[".histogram"]).to_have_count(3)


def test_playing_one_turn_leaves_a_side_handed_over(room, server):
    gm = room.gm(server.demo("street"))
    gm["#autopilot > details > summary"].click()
    watch = gm["#autopilot"].get_by_role("button", name="Watch", exact=True)
    watch.click()
    expect(gm["#autopilot"]).to_have_attribute("data-status", "waiting")
    before = gm.state()["revision"]
    gm.click("Play this turn")
    expect(gm["body"]).not_to_have_attribute("data-revision", str(before))
    expect(gm["#autopilot"]).to_have_attribute("data-status", "waiting")
    expect(watch).to_have_attribute("aria-pressed", "true")
