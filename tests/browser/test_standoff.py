"""The `standoff` example, from the declarations to the second second."""

from playwright.sync_api import expect

from tests.browser.seats import PHONE
from tests.rulesets.gurps.gcs_sheets import REVOLVER, item, sheet

OPEN_FORM = "details[open] > [data-command=declare]"


def type_dice(seat, asked, faces):
    question = seat.caught_up()[".question"].filter(has_text=asked)
    question.get_by_label("The faces of the dice").fill(faces)
    seat.does(question.get_by_role("button", name="Done").click)


def test_the_gunner_shoots_the_technician_away_from_the_alarm(room):
    links = room.server.demo("standoff")
    gm, runners = room.gm(links), room.player(links["sides"]["Runners"], device=PHONE)
    security = room.player(links["sides"]["Security"])
    gm.tab("Settings")
    gm.page.get_by_label("Everyone rolls real dice").check()
    gm.does(gm["[data-command=configure] button.primary"].click)
    gm.tab("Play")

    expect(runners["#call"]).to_have_text("Declare your action")
    runners.caught_up().presses("Declare for Driver")
    expect(runners[OPEN_FORM]).to_contain_text("Score 23")
    technician = runners.unit("Technician")
    runners.page.touchscreen.tap(*runners.cell(technician["col"], technician["row"]))
    runners.presses("Declare for Gunner")

    expect(security[OPEN_FORM]).to_contain_text("quick-draw holster +2")
    security.presses("Declare for Agent")
    form = security[OPEN_FORM].filter(has_text="Technician")
    form.get_by_label("Action").select_option("all-out-ready")
    form.get_by_label("Target").select_option(label="Alarm switch")
    security.page.mouse.move(*security.cell(14, 9))
    expect(security["#tip"]).to_contain_text("The path must end at Alarm switch")
    security.page.mouse.move(*security.cell(7, 5))
    expect(security["#tip"]).to_contain_text("Too far: with All-Out Ready, Technician may move 4")
    security.page.mouse.click(*security.cell(16, 5))
    expect(form).to_contain_text("moving 4 hexes −3Score 18")
    expect(security["#drawing .route"]).to_have_count(1)
    security.presses("Declare for Technician")

    expect(gm["#contest li"].filter(has_text="Combat Reflexes")).to_contain_text("first 66.5%")
    expect(runners.caught_up()["#contest"]).not_to_contain_text("Alarm switch")
    gm.presses("Reveal")
    expect(runners["#contest"]).to_contain_text("All-Out Ready, 4 hexes, at Alarm switch")
    gm.presses("Roll for turn order")
    for name, faces in {"Gunner": "3 3 4", "Technician": "1 2 3", "Agent": "4 4 4", "Driver": "6 6 5"}.items():
        type_dice(gm, name, faces)
    expect(security["#queue .acting"]).to_contain_text("23 − (3+3+4) = 13")
    expect(security["#queue li"].nth(1)).to_contain_text("18 − (1+2+3) = 12")

    expect(runners["[data-command=carry-out]"]).to_contain_text("Roll 11 or less")
    runners.presses("Act as declared")
    type_dice(runners, "Pistol", "2 3 4")
    security.does(security[".question"].get_by_role("button", name="Dodge").click)
    type_dice(security, "Dodge", "6 5 4")
    type_dice(runners, "Damage", "1 1")
    runners.presses("End turn")
    gm.presses("The injury stops it")
    expect(runners["#log"]).to_contain_text("the injury stops Technician")

    for seat, name in ((security, "Technician"), (security, "Agent"), (runners, "Driver")):
        expect(seat["#card h2"]).to_contain_text(name)
        seat.caught_up().presses("End turn")
    expect(runners["#heading"]).to_contain_text("Second 2")
    expect(runners["#queue .acting"]).to_contain_text("Technician")
    assert gm.unit("Technician")["col"] == technician["col"]


def test_a_player_uploads_a_character_and_reads_its_warnings(room):
    player = room.player(room.server.demo("standoff")["sides"]["Runners"])
    player["#queue"].get_by_role("button", name="Gunner").click()
    player["#more > summary"].click()
    player.page.get_by_text("Import sheet from GCS").click()
    box, apply = player["[data-command=import-sheet] [type=file]"], player["[data-command=import-sheet] button"]
    box.set_input_files({"name": "old.gcs", "mimeType": "text/xml", "buffer": b"<character></character>"})
    apply.click()
    expect(player["#refusal"]).to_contain_text("re-save")

    data = sheet(equipment=[item("Flamer", REVOLVER | {"accuracy": "Jet"})])
    box.set_input_files({"name": "marshal.gcs", "mimeType": "application/json", "buffer": data})
    player.does(apply.click)
    expect(player["#card .vitals"]).to_contain_text("6.25")
    player.page.get_by_text("1 warning from the import").click()
    expect(player["#import-warnings li"]).to_have_text("Flamer: Acc “Jet” is not a number, so none applies.")


def test_the_gm_imports_one_character_after_another_for_the_same_side(room):
    gm = room.gm(room.server.demo("standoff"))
    gm.presses("Call the contest off")
    gm.page.get_by_text("Import a character").click()
    form = gm["#prompts form:has([type=file])"]
    form.get_by_label("Side").select_option(label="Security")
    form.locator("[type=file]").set_input_files({"name": "a.gcs", "mimeType": "application/json", "buffer": sheet()})
    gm.does(form.get_by_role("button", name="Apply").dblclick)
    assert len(gm.state()["units"]) == 5
    expect(form.locator("option:checked")).to_have_text("Security")
