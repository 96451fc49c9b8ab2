"""A heavy map is moved as a picture while the camera is, and drawn again when it rests."""

import pytest
from playwright.sync_api import expect

from tests.benchmarks.rigs import imported
from tests.benchmarks.town import town

# The cell's place on screen by the camera's own reckoning, and by the browser's, within one frame.
PAN_AND_ZOOM = """async () => {
    const address = new URL("js/map/camera.js", document.querySelector("[rel=icon]").href);
    const { panBy, zoomBy, toScreen } = await import(address);
    panBy(40, -25);
    zoomBy(1.5);
    const [reckoned, shown] = [toScreen([30, 30]), new DOMPoint(30, 30).matrixTransform(camera.getScreenCTM())];
    return ["moving" in map.dataset, [reckoned.x, reckoned.y], [shown.x, shown.y]];
}"""


def test_a_point_is_where_the_camera_reckons_both_in_motion_and_at_rest(room, server):
    spectator = room.spectator(imported(server, town(64))["spectator"])
    is_moving, reckoned, shown = spectator.page.evaluate(PAN_AND_ZOOM)
    assert (is_moving, shown) == (True, pytest.approx(reckoned, abs=1))
    expect(spectator["#map[data-moving]"]).to_have_count(0)
    assert spectator.point(30, 30) == pytest.approx(reckoned, abs=1)
