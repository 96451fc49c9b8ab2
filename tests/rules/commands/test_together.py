from tests.support.scenes import BLUE, Scene
from tests.support.sketches import sketch


def ids(scene, names):
    return " ".join(scene[name].id for name in names)


def cells(scene, names):
    return [scene[name].position[:2] for name in names]


def mob(**settings):
    scene = Scene(**settings).add("n", "red", 2, 2).add("o", "red", 3, 2).add("p", "red", 4, 2)
    scene.do("group", units=ids(scene, "nop"))
    return scene.add("a", "blue", 0, 19)


def test_they_keep_their_places_even_on_each_others_cells():
    for scene in (mob(), mob().start()):
        scene.do("move-together", units=ids(scene, "nop"), col=4, row=2)
        assert cells(scene, "nop") == [(3, 2), (4, 2), (5, 2)]


def test_each_goes_only_as_far_as_it_may():
    scene = mob().start()
    scene.do("edit-sheet", unit="n", speed_m=5)
    outcome = scene.do("move-together", units=ids(scene, "nop"), col=13, row=2)
    assert cells(scene, "nop") == [(7, 2), (13, 2), (14, 2)]
    assert outcome.notice


def test_a_place_behind_a_wall_is_given_up_for_one_beside_the_others():
    scene = sketch(
        """
        n . . . .
             +-+-+-+
        o . . . .

        p . . . .
        """,
        start=False,
    )
    scene.do("place-together", units=ids(scene, "nop"), col=4, row=1)
    assert all(row > 0 for _col, row in cells(scene, "nop"))


def test_out_of_turn_it_takes_a_ruling_and_only_the_gm_can_do_either():
    scene = mob().start()
    fields = {"units": ids(scene, "na"), "col": 10, "row": 10}
    assert scene.refusal("move-together", **fields).code == "not-your-turn"
    assert scene.refusal("place-together", BLUE, **fields).code == "gm-only"
    scene.do("place-together", **fields)
    assert "Ruling: the GM places a" in scene.log()
