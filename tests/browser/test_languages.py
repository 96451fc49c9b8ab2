"""One battle, three viewers, three languages."""

from playwright.sync_api import expect

from tests.browser.seats import LAPTOP


def test_a_move_reaches_each_viewer_in_their_own_language(room, server):
    links = server.demo()
    gm = room.gm(links, LAPTOP | {"locale": "en-GB"})
    spectator = room.spectator(links["spectator"])
    spectator.speaks("ru")
    spectator.live()
    player = room.open(links["sides"]["Adventurers"], LAPTOP | {"locale": "pl-PL"})
    player.page.get_by_label("Twoje imię").fill("Gracz")
    player.click("Usiądź do stołu")
    expect(player.live()["#call"]).to_contain_text("Twoja tura: Fighter")

    player.pick("Fighter")
    player.moves_to(12, 17)

    for seat, round_name, line in (
        (gm, "Round 1", "Fighter moves 1.4 m"),
        (player, "Runda 1", "Fighter: ruch o 1,4 m"),
        (spectator, "Раунд 1", "Fighter: перемещение на 1,4 м"),
    ):
        expect(seat["#log .moved"]).to_have_text(line)
        expect(seat["#heading"]).to_contain_text(round_name)
        expect(seat.token("Fighter")).to_have_attribute("transform", "translate(12.5,17.5)")

    # The menu overrides the browser, and what is already in the log changes language too.
    player.speaks("ru")
    expect(player.live()["#log .moved"]).to_have_text("Fighter: перемещение на 1,4 м")
    player.presses("Конец хода")
    expect(gm["#log"]).to_contain_text("Fighter ends the turn")
