"""From the link the server prints to the end of the second round, with nothing but mouse and keys."""

from playwright.sync_api import expect

from tests.browser.seats import LAN_HOST, PHONE, Room
from tests.support.server import Server


def draw_the_yard(gm):
    gm.page.get_by_role("link", name="New battle").click()
    gm.page.get_by_label("Name", exact=True).fill("The yard")
    gm.page.get_by_label("Rules").select_option("freeform")
    gm.page.get_by_label("Width in cells").fill("30")
    gm.page.get_by_label("Height in cells").fill("20")
    gm.page.get_by_label("Movement limit").fill("12 m")
    gm.click("Create and draw")
    gm.live().click("Building")
    gm["#tool-building [name=name]"].fill("Mill")
    gm["#tool-building [name=roof_height_m]"].fill("5,5")
    gm.does(lambda: gm.drag(gm.point(6.1, 6.1), gm.point(11.9, 10.9)))
    gm.click("Door")
    gm.does(lambda: gm.page.mouse.click(*gm.point(8.4, 11.1)))
    gm.click("Window")
    gm.does(lambda: gm.page.mouse.click(*gm.point(12, 8.5)))
    gm.click("Wall")
    gm.does(lambda: gm.drag(gm.point(18, 2), gm.point(18, 6)))
    gm.click("Unit")
    for name, side, initiative, cell in (("Scout", "Heroes", "15", (1, 1)), ("Bandit", "Villains", "8", (28, 8))):
        gm["#tool-unit [name=name]"].fill(name)
        gm["#tool-unit [name=side]"].select_option(label=side)
        gm["#tool-unit [name=initiative]"].fill(initiative)
        gm.does(lambda cell=cell: gm.page.mouse.click(*gm.cell(*cell)))
    gm.tab("Play")


def test_a_gm_two_players_and_a_spectator_play_two_rounds(browser, tmp_path):
    with Server(tmp_path, env={"SKIRMISH_HOSTS": LAN_HOST}) as server, Room(browser, server) as room:
        room.url = f"http://{LAN_HOST}:{server.port}"
        gm = room.signed_in(server.sign_in_path)
        draw_the_yard(gm)
        assert not gm.page.evaluate("() => isSecureContext")

        gm.click("Invite")
        expect(gm["dialog .qr"]).to_have_count(3)
        heroes, villains, watch = (field.input_value() for field in gm["dialog input[readonly]"].all())
        gm.click("Close")
        hero, villain, spectator = (
            room.player(heroes, "Hero"),
            room.player(villains, "Villain"),
            room.spectator(watch, PHONE),
        )
        everyone = gm, hero, villain, spectator

        hero.pick("Scout")
        hero.page.mouse.click(*hero.cell(10, 15))
        expect(hero["#refusal"]).to_contain_text("outside your side's deployment zone")
        hero.moves_to(3, 8)
        gm.presses("Start the battle")

        # The room is three cells away, but the way in is round the corner and through the door.
        expect(hero["#call"]).to_have_text("Your turn: Scout")
        expect(hero["#reach-0"]).to_be_visible()
        hero.page.mouse.move(*hero.cell(8, 9))
        expect(hero["#tip"]).to_contain_text("9.8\xa0m, leaving 2.2\xa0m")
        hero.moves_to(8, 9)
        expect(gm[".door.open"]).to_be_visible()

        hero.page.mouse.click(*hero.cell(11, 6))
        expect(hero["#refusal"]).to_contain_text("Too far")
        assert hero.unit("Scout")["col"] == 8

        server.kill()
        for seat in everyone:
            expect(seat[".offline-note"]).to_be_visible()
        server.start()
        for seat in everyone:
            seat.live()
        expect(hero["#card"]).to_contain_text("2.2")
        hero.does(lambda: hero.drag(hero.cell(8, 9), hero.cell(9, 8)))
        hero.presses("End turn")

        expect(villain["#call"]).to_have_text("Your turn: Bandit")
        villain.pick("Bandit")
        villain.does(lambda: villain.drag(villain.cell(28, 8), villain.cell(20, 8)))
        villain.presses("End turn")

        hero.pick("Scout")
        hero.moves_to(10, 7)
        hero.presses("Take back")
        hero.moves_to(11, 8)
        hero.presses("End turn")
        villain.pick("Bandit")
        villain.moves_to(12, 8)
        expect(villain["#card"]).to_contain_text("in contact with Scout")
        villain.presses("End turn")

        for seat in everyone:
            expect(seat.caught_up()["#heading"]).to_contain_text("Round 3")
            expect(seat["#queue .name"]).to_have_text(["Scout", "Bandit"])
            expect(seat["#queue .acting .name"]).to_have_text("Scout")
            expect(seat.token("Scout")).to_have_attribute("transform", "translate(11.5,8.5)")
            expect(seat.token("Bandit")).to_have_attribute("transform", "translate(12.5,8.5)")
            pushed = seat.board()
            seat.page.reload()
            assert seat.live().board() == pushed
        assert "Traceback" not in server.log
