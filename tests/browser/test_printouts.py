"""The library in use, and the PDF that Chromium makes of the print pages."""

import re
import subprocess

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.hosting.services import find_program

MM_A_POINT = 25.4 / 72
DOTS_A_MM = 10


def page_sizes_mm(pdf):
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    return [tuple(round(float(side) * MM_A_POINT) for side in box) for box in boxes]


def printed(room, links, query):
    gm = room.gm(links)
    gm.page.goto(f"{gm.page.url}print/{query}")
    return gm.page.pdf(prefer_css_page_size=True)


def test_a_roster_is_looked_over_imported_and_placed_on_the_map(room, server):
    gm = room.gm(server.demo("street"))
    table = gm.page.url
    gm.page.goto(room.url)
    gm.tab("Library")
    gm.page.wait_for_url("**/library/*/")

    def choose(text):
        file = {"name": "oddziały.csv", "mimeType": "text/csv", "buffer": text.encode("cp1250")}
        gm["#upload input"].set_input_files(file)

    choose("Nazwa;Liczebność;Fechtunek\nStraż;5;dużo")
    expect(gm.page.get_by_role("alert").first).to_contain_text("Row 2, column C")
    choose("Nazwa;Liczebność;Fechtunek\nStraż;5;14")
    gm.click("Import 1 unit")
    expect(gm[".library"]).to_contain_text("Straż")

    gm.page.goto(table)
    gm.live().tab("Draw")
    gm[".toolbox [data-tool=unit]"].click()
    gm.page.get_by_text("From the library").click()
    gm.moves_to(20, 14)
    assert (gm.unit("Straż")["col"], gm.unit("Straż")["row"]) == (20, 14)


@pytest.mark.parametrize(
    ("example", "query", "tiles", "size_mm"),
    [
        ("street", "?last_col=20&last_row=14&level=0", 4, (297, 210)),
        ("street", "?last_col=14&last_row=9&paper=letter", 2, (216, 279)),
        ("street", "?last_col=20&last_row=28&cell_mm=18.88&level=0", 4, (210, 297)),
        ("inn", "?last_col=7&last_row=20", 2 + 1 + 2, (210, 297)),  # With a second key, and none for the cellar.
        ("standoff", "?last_col=6&last_row=13", 2, (210, 297)),
        ("street", "cards/?paper=letter", 0, (216, 279)),
    ],
)
def test_the_pdf_has_one_page_more_than_its_tiles_all_of_the_papers_size(room, server, example, query, tiles, size_mm):
    assert page_sizes_mm(printed(room, server.demo(example), query)) == [size_mm] * (tiles + 1)


@pytest.mark.parametrize(("query", "cell_mm"), [("?paper=a4", 25.4), ("?paper=letter&cell_mm=30", 30)])
def test_a_printed_cell_measures_what_was_asked(room, server, tmp_path, query, cell_mm):
    (tmp_path / "plan.pdf").write_bytes(printed(room, server.demo("street"), query + "&last_col=12&last_row=12"))
    options = ["-gray", "-singlefile", "-f", "2", "-r", str(DOTS_A_MM * 25.4)]
    subprocess.run([find_program("pdftoppm"), *options, "plan.pdf", "page"], cwd=tmp_path, check=True)
    page = np.asarray(Image.open(tmp_path / "page.pgm"))
    # Through the first row and the first column of cells, where nothing is drawn but the grid.
    for line in (page[28 * DOTS_A_MM], page[14 * DOTS_A_MM :, 15 * DOTS_A_MM][DOTS_A_MM:]):
        edges = np.flatnonzero(np.diff((line < 200).astype(int)) == 1)
        assert len(edges) >= 6
        assert np.diff(edges) / DOTS_A_MM == pytest.approx(cell_mm, abs=0.3)


def test_print_and_download_take_what_has_just_been_typed(room, server):
    gm = room.gm(server.demo("street"))
    page = gm.page
    page.goto(f"{page.url}print/")
    page.evaluate("() => { print = () => (document.body.dataset.printed = document.querySelector('.key').innerText) }")
    page.get_by_label("To column").fill("10")
    page.keyboard.press("Tab")
    page.keyboard.type("3")
    page.get_by_label("Cell size").fill("30")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as SVG").click()
    assert 'width="300mm"' in download.value.path().read_text(encoding="utf-8")
    expect(page.get_by_label("From row")).to_have_value("3")

    page.get_by_label("Cell size").fill("1")
    page.keyboard.press("Enter")
    expect(gm[".errorlist"]).to_contain_text("from 5 to 100")
    expect(gm["[data-print]"]).to_be_hidden()
    page.get_by_label("Cell size").fill("12")
    page.keyboard.press("Enter")
    expect(gm[".errorlist"]).to_have_count(0)
    page.get_by_label("Cell size").fill("20")
    gm["[data-print]"].click()
    expect(gm["body"]).to_have_attribute("data-printed", re.compile("printed 20 mm across"))

    gm.tab("Cards")
    gm.tab("Plan")
    expect(page.get_by_label("Cell size")).to_have_value("20")
