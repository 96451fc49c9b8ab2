from playwright.sync_api import expect

from tests.browser.test_imports import choose


def test_a_slow_command_shows_progress_until_it_is_answered(room, links):
    gm, held = room.gm(links), []
    gm.page.route("**/commands/*", lambda route: held.append(route))
    gm.page.route("**/progress/", lambda route: route.fulfill(json={"done": 0.5}))
    gm.page.evaluate("document.querySelector('[data-send=undo]').click()")
    expect(gm["#busy"]).to_have_text("Working…")
    expect(gm["#busy progress"]).to_have_attribute("value", "0.5")
    held[0].continue_()
    expect(gm["#busy"]).to_be_empty()


def test_an_export_ends_the_wait_and_imports_again(room, links):
    gm = room.signed_in(links["sign_in"])
    with gm.page.expect_download() as download:
        gm[f"a[href$='{links['battle']}/export/']"].click()
    gm.page.wait_for_timeout(900)  # Longer than the page waits before it shows progress.
    expect(gm["#busy"]).to_be_empty()
    choose(gm, "Import a map or battle", download.value.suggested_filename, download.value.path().read_bytes())
    expect(gm.live()["h1"]).to_be_visible()
