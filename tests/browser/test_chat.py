"""Chat, on a phone and across a reload."""

from playwright.sync_api import expect

from tests.browser.seats import PHONE


def say(seat, text):
    seat["#chat input"].fill(text)
    seat["#chat input"].press("Enter")


def test_a_phone_reaches_the_chat_keeps_its_audience_and_reads_the_whole_log(room, server):
    links = server.demo("tavern")
    player = room.player(next(iter(links["sides"].values())), device=PHONE)
    expect(player["#chat input"]).not_to_be_in_viewport()
    player.click("Chat")
    expect(player["#chat input"]).to_be_focused()
    expect(player["#chat input"]).to_be_in_viewport(ratio=1)

    player["#chat select"].select_option("gm")
    player.page.reload()
    player.live().click("Chat")
    for text in ("One", "Two", "Three", "/r 4d6dl1, a secret"):
        say(player, text)
    expect(player["#log .said.private del"]).to_have_count(1)
    expect(player["#chat select"]).to_have_value("gm")
    expect(player["#chat input"]).to_be_in_viewport(ratio=1)

    player.click("Show all")
    expect(player["#whole-log .said"].first).to_contain_text("a secret")
