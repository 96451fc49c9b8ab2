from dataclasses import dataclass, replace

from skirmish.rules.actions.editor_forms import EditorForms
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.procedure import Procedure
from skirmish.rules.engine.refusals import Malformed, NotYours, Stale
from skirmish.rules.records.events import Wording
from skirmish.rules.records.plan import Opening
from skirmish.rules.records.questions import Option, Question, Reply
from skirmish.rules.words import _, in_english
from tests.support.scenes import BLUE, RED, Scene
from tests.support.sketches import sketch

WAGERED = Wording("test-wagered", _("%(unit)s: %(what)s"))


def use(scene, deed, unit="a", actor=BLUE):
    return scene.do("use-door", actor, unit=unit, door=scene.only(Opening).id, deed=deed)


def test_opening_a_door_costs_a_metre_and_closing_it_nothing():
    scene = sketch("aD.")
    use(scene, "open")
    use(scene, "close")
    assert (scene.only(Opening).state, scene["a"].spent_m) == ("closed", 1)


def test_a_door_must_be_within_reach():
    scene = sketch("a .D.")
    assert scene.refusal("use-door", BLUE, unit="a", door=scene.only(Opening).id, deed="open").code == "no-door"


def test_a_bar_is_lifted_only_from_the_side_it_was_put_on():
    scene = sketch("aOx")
    use(scene, "bar")
    scene.do("end-turn", unit="a")
    assert scene.refusal("use-door", RED, unit="x", door=scene.only(Opening).id, deed="unbar").code == "barred"
    scene.do("end-turn", unit="x")
    use(scene, "unbar")
    assert scene.only(Opening).state == "closed"


def forcing():
    scene = sketch(". aL.")
    use(scene, "force")
    return scene


def test_forcing_a_door_asks_the_gm_and_the_unit_waits():
    scene = forcing()
    assert scene.refusal("end-turn", BLUE, unit="a").code == "waiting"
    assert isinstance(scene.refusal("answer", BLUE, question=scene.only(Question).id, answer="yes"), NotYours)
    scene.answer("yes")
    assert (scene.only(Opening).state, scene.log("blue")[-1]) == ("open", "a forces a door")


def test_a_blank_answer_takes_the_default_and_a_second_answer_is_stale():
    scene = forcing()
    question = scene.only(Question).id
    assert isinstance(scene.refusal("answer", question=question, answer="perhaps"), Malformed)
    scene.answer()
    assert scene.only(Opening).state == "locked"
    assert isinstance(scene.refusal("answer", question=question, answer="yes"), Stale)


def test_a_ruling_on_a_participant_cancels_the_question_visibly():
    scene = forcing()
    scene.do("place", unit="a", col=0, row=0)
    assert not scene.state.all(Question)
    assert scene.log("blue")[-1] == "Called off: a tries to force a door. Does it give?"


def test_real_dice_are_asked_for_checked_and_logged_as_typed():
    scene = sketch("a x")
    scene.do("use-real-dice", BLUE, real="yes")
    scene.do("roll-initiative", dice=[7])
    assert (scene["a"].sheet["initiative"], scene["x"].sheet["initiative"]) == (None, 7)
    assert (len(scene.choices(BLUE).questions), len(scene.choices(RED).questions)) == (1, 0)
    for wrong in ("21", "0", "3 4", "four"):
        assert isinstance(scene.refusal("answer", BLUE, question=scene.only(Question).id, answer=wrong), Malformed)
    (roll,) = scene.answer("17", BLUE).events[0].rolls
    assert (roll.throw.faces, roll.throw.typed, scene["a"].sheet["initiative"]) == ((17,), True, 17)


@dataclass(frozen=True, kw_only=True)
class Wager(Procedure):
    kind = "wager"
    unit: str

    def participants(self):
        return (self.unit,)

    def run(self, context):
        unit = context.state.units[self.unit]
        face = context.roll("first", 1, 6, purpose="", by=unit).total
        context.put(replace(unit, name="changed"))
        context.tell(WAGERED, unit=unit, what=face)
        call = context.ask("call", _("Call"), [Option("high", "high"), Option("low", "low")], of=unit)
        context.tell(WAGERED, unit=unit, what=f"{face} {call}")


def wagering(monkeypatch):
    scene = sketch("a x")
    monkeypatch.setattr(type(scene.state.ruleset), "procedures", (Wager,))
    scene.dice.faces = [4, 1]
    context = CommandContext(scene.state, THE_GM, scene.dice)
    assert not context.start(Wager(unit=scene["a"].id))
    assert len(context.events) == 1
    scene.state = context.state
    return scene


def test_a_procedure_changes_nothing_until_it_completes_and_keeps_its_dice(monkeypatch):
    scene = wagering(monkeypatch)
    assert scene.seen_by("gm") == ["a", "x"]
    scene.answer("low", BLUE)
    assert (scene.seen_by("gm"), scene.log()[1:]) == (["changed", "x"], ["a: 4 low"])


def test_a_procedure_that_goes_off_its_script_is_cancelled(monkeypatch):
    scene = wagering(monkeypatch)
    scene.state = scene.state.having(replace(scene.only(Question), replies=(Reply("an older rule's roll", "4"),)))
    scene.answer("low", BLUE)
    assert (scene.seen_by("gm"), scene.log()[-1]) == (["a", "x"], "Called off: Call")


def test_a_ruling_that_discards_typed_dice_warns_first_and_leaves_them_in_the_log():
    scene = Scene(real_dice=True).add("a", "blue", 0, 0).add("x", "red", 5, 0)
    scene.do("house-rules", initiative_dice="2d20+d4")
    scene.do("roll-initiative", BLUE)
    scene.answer("4 17", BLUE)
    editor_forms = EditorForms(scene.state, THE_GM)
    (warning,) = editor_forms.ruling_warnings(scene["a"].id)
    assert "4 17" in in_english(warning)
    assert not editor_forms.ruling_warnings(scene["x"].id)
    assert "4 17" in in_english(scene.do("edit-unit", unit="a", name="b").notice)
    assert scene.log()[-1] == scene.log("blue")[-1] == "Typed dice are discarded: 4 17"
    assert "4 17" not in " ".join(scene.log("red"))
