"""The settings in a roster's preview."""

from playwright.sync_api import expect


def test_a_roster_is_imported_as_the_preview_was_set(room, server):
    gm = room.signed_in(server.demo("tavern")["sign_in"])
    gm.page.goto(f"{room.url}/library/freeform/")
    file = {"name": "foes.csv", "mimeType": "text/csv", "buffer": "Beast;Vigour\nSeñor Muñoz;7".encode("cp1252")}
    gm["#upload input"].set_input_files(file)

    gm["[name=encoding]"].select_option("utf-8")
    expect(gm["#upload .reason"]).to_contain_text("not in UTF-8")
    gm.click("Close")
    expect(gm["[name=encoding]"]).not_to_have_value("utf-8")

    for name, value in {"encoding": "cp1252", "ruleset": "gurps", "column-0": "name", "column-1": "st"}.items():
        gm[f"[name={name}]"].select_option(value)
        expect(gm[f"[name={name}] [selected]"]).to_have_attribute("value", value)
    expect(gm["[name=column-1]"]).to_be_focused()
    gm.click("Import 1 unit")
    gm.page.wait_for_url("**/library/gurps/")
    expect(gm[".library"]).to_contain_text("Señor Muñoz")
    expect(gm[".library"]).to_contain_text("ST 7")
