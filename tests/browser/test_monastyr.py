"""Monastyr, played in the browser."""

import re

from playwright.sync_api import expect

from tests.browser.seats import PHONE


def press(seat, pattern):
    """Beside a target, the button of the picked unit comes before those of the others."""
    seat.does(lambda: seat.page.get_by_role("button", name=re.compile(pattern)).first.click())


def aim_at(seat, name):
    unit = seat.unit(name)
    seat.page.mouse.click(*seat.cell(unit["col"], unit["row"]))


def throws(seat, faces):
    seat.caught_up().page.get_by_label("The faces of the dice").fill(faces)
    seat.presses("Done")


def test_the_street_is_played_through_a_command_a_melee_a_shot_and_a_rout(room, server):
    links = server.demo("street")
    gm, smuggler = room.gm(links), room.player(links["sides"]["Smugglers"])
    gm.tab("Settings")
    form = gm["form[data-command=configure]"].filter(has_text="real dice")
    form.evaluate("(form) => form.closest('details').open = true")
    form.get_by_label("Everyone rolls real dice").check()
    gm.does(lambda: form.get_by_role("button").click())
    gm.tab("Play")

    smuggler.caught_up().page.get_by_label("Target").select_option(label="Smugglers I")
    smuggler.presses("Command · 90%")
    throws(smuggler, "4 12 17")
    expect(smuggler["#log"]).to_contain_text("The Captain commands Smugglers I: +2 Fencing and Shooting")
    gm.pick("The Sergeant")
    gm.presses("End turn")

    smuggler.pick("Smugglers I")
    expect(smuggler["#card .bonus"]).to_have_text(["+2", "+2"])
    aim_at(smuggler, "Watch A")
    press(smuggler, r"Fight Watch A · wins \d+%")
    expect(smuggler["#queue"]).to_contain_text("drawn into a fight")

    gm.caught_up()["#panel"].get_by_role("button", name="Musketeers").click()
    expect(gm["#card h2"]).to_contain_text("Musketeers")
    aim_at(gm, "Smugglers II")
    press(gm, r"Shoot Smugglers II · hits \d+%")
    throws(gm, "1")
    throws(smuggler, "19 20 20")
    expect(smuggler.token("Smugglers II").locator(".pip.out")).to_have_count(1)

    smuggler.presses("All remaining squads hold")
    gm.caught_up().presses("End turn")
    throws(smuggler, "1 2 3 15 15")
    throws(gm, "14 15 16 17 18")
    press(smuggler, "1 Mortal, 1 Heavy")
    throws(gm, "18 19 20")
    press(gm, "Test · holds")
    throws(gm, "17 18 19")

    expect(smuggler["#log"]).to_contain_text("Watch A scatters and leaves the battle")
    expect(smuggler.token("Watch A")).to_have_count(0)
    expect(smuggler["#heading"]).to_contain_text("Round 2")
    melee = smuggler[".monastyr-melee-won"]
    melee.locator("summary").click()
    expect(melee).to_contain_text(re.compile(r"Fencing 14, command \+2\s+· against 16\s+· 5 successes\s+\(typed in\)"))
    assert "Reserve" not in smuggler.page.content()


def test_the_gm_changes_a_house_rule_and_a_box_and_a_phone_sees_both(room, server):
    links = server.demo("siege")
    gm, phone = room.gm(links), room.player(links["sides"]["Garrison"], device=PHONE)
    gm.tab("Settings")
    section = gm["details.offer"].filter(has_text="House rules: melee")
    section.locator("summary").click()
    expect(section).to_contain_text("Skirmish's reconstruction")
    section.get_by_label("A win gives at least").fill("3")
    gm.does(lambda: section.get_by_role("button").click())
    expect(phone["#log"]).to_contain_text("A win gives at least: 3")

    gm.tab("Play")
    gm.click("Put the unit down")
    gm.pick("Pikes 4")
    gm["#more > summary"].click()
    sheet = gm["details.offer"].filter(has_text="Edit sheet")
    sheet.locator("summary").click()
    sheet.get_by_label("Unhurt").fill("18")
    sheet.get_by_label("Wounded").fill("2")
    gm.does(lambda: sheet.get_by_role("button").click())
    expect(gm["#card .box.wounded"]).to_have_count(2)
    expect(phone.token("Pikes 4").locator(".left")).to_have_attribute("d", f"M-11 13.5h{round(22 * 19 / 20)}")


def fill_in(seat, title, within="aside", **fields):
    """Opens a form and fills it in. Returns its button."""
    form = seat[f"{within} details.offer"].filter(has=seat[f"summary:text-is('{title}')"])
    if form.get_attribute("open") is None:
        form.locator("summary").click()
    for name, value in fields.items():
        field = form.locator(f"[name={name}]")
        field.select_option(value) if field.evaluate("(field) => Boolean(field.options)") else field.fill(value)
    return form.get_by_role("button")


def test_a_new_battle_is_mustered_deployed_by_contest_split_merged_and_claimed(room, server):
    gm = room.signed_in(server.run("link", "--port", server.port).strip())
    gm.page.get_by_role("link", name="New battle").click()
    gm.page.get_by_label("Name", exact=True).fill("Ford")
    gm.click("Create and draw")
    gm.live().click("Unit")
    for title, cell, fields in (
        ("Hero", (2, 5), {"name": "Captain", "side": "Heroes"}),
        ("Hero", (37, 5), {"name": "Chief", "side": "Villains"}),
        ("Muster from a head count", (2, 10), {"name": "Guard", "side": "Heroes", "men": "6"}),
    ):
        fill_in(gm, title, "#tool-unit", **fields)
        gm.does(lambda cell=cell: gm.page.mouse.click(*gm.cell(*cell)))
    squad = next(unit["name"] for unit in gm.state()["units"] if unit["name"].startswith("Guard"))
    gm.click("Invite")
    player = room.player(gm["dialog input[readonly]"].first.input_value())
    gm.click("Close")

    gm.tab("Settings")
    gm.page.get_by_label("Everyone rolls real dice").check()
    gm.does(gm["[data-command=configure] button.primary"].click)
    gm.tab("Play")
    gm.does(fill_in(gm, "Who deploys", form="contest").click)
    throws(player, "1 2 3")
    throws(gm, "18 19 20")
    expect(player["#panel"]).to_contain_text("Full control for Heroes")
    player.pick("Chief")
    player.moves_to(20, 20)
    assert gm.unit("Chief")["col"] == 20

    gm.pick(squad)
    gm["#more > summary"].click()
    gm.does(fill_in(gm, "Split", men="1").click)
    expect(gm["#card .box"]).to_have_count(2)
    gm.does(fill_in(gm, "Merge another squad in").click)
    expect(gm["[data-unit]"]).to_have_count(4)

    player.pick(squad)
    player["#more > summary"].click()
    player.presses("Take the last word")
    player.presses("Reserve it for myself")
    expect(player.page.get_by_role("button", name="Share it with the side")).to_be_visible()
