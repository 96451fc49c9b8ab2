"""The table's layers: those shared by everyone with one viewpoint, and those of one seat."""

from skirmish.rules.choices import Choices
from skirmish.rules.forces import FATES
from skirmish.rules.perspective import Perspective
from skirmish.web.live.frames import Layer, Part
from skirmish.web.presenters.plan import plan_layers
from skirmish.web.presenters.tokens import token_layers


def shared_layers(battle_id: str, perspective: Perspective) -> list[Layer]:
    setting, progress = perspective.setting, perspective.progress
    heading = {"name": setting.name, "progress": progress, "measure": setting.measure}
    panel = {"panel": perspective.panel, "sides": perspective.sides, "measure": setting.measure}
    departed = [
        Part(f"gone-{unit.id}", "table/departed.html", {"unit": unit, "fate": FATES[unit.fate]})
        for unit in perspective.departed.values()
    ]
    return [
        Layer("heading", [Part("heading-text", "table/heading.html", heading)]),
        *plan_layers(battle_id, perspective),
        *token_layers(perspective),
        Layer("queue", [*_queue(perspective), *departed]),
        Layer("panel", [Part("ruleset-panel", f"rulesets/{setting.ruleset}/panel.html", panel)]),
    ]


def seat_layers(perspective: Perspective, choices: Choices) -> list[Layer]:
    progress, measure = perspective.progress, perspective.setting.measure
    call = {
        "progress": progress,
        "role": choices.actor.role,
        "is_paused": choices.actor.is_paused,
        "side": perspective.sides.get(choices.actor.side),
        "acting": [perspective.units[each].name for each in progress.acting],
        "acting_sides": sorted({perspective.units[each].side.name for each in progress.acting}),
        "call": choices.call,
        "to_act": choices.to_act,
        "movable": choices.movable,
        "is_asked": any(not (asked.for_side and choices.actor.is_gm) for asked in choices.questions),
        "waiting_for": [perspective.sides.get(each) for each in progress.waiting_for],
    }
    questions = [
        Part(
            f"question-{asked.id}",
            "table/question.html",
            {
                "asked": asked,
                "is_gm": choices.actor.is_gm,
                "side": perspective.sides.get(asked.for_side),
                "measure": measure,
            },
        )
        for asked in choices.questions
    ]
    offers = {"offers": list(choices.table_offers()), "measure": measure}
    listeners = [side for side in perspective.sides.values() if choices.actor.is_gm or side.id == choices.actor.side]
    return [
        Layer("audiences", [Part("audience", "table/audiences.html", {"sides": listeners})]),
        Layer("call", [Part("call-text", "table/call.html", call)]),
        Layer("prompts", [*questions, Part("table-offers", "table/offers.html", offers)]),
        Layer("own", [Part("own-offers", "table/offers.html", {"offers": choices.own_offers(), "measure": measure})]),
    ]


def _queue(perspective: Perspective) -> list[Part]:
    places, progress = perspective.queue, perspective.progress
    waiting = (place for place in places if place.status == "waiting" and (progress.acting or progress.others_acting))
    up_next = next(waiting, None)
    rows = [
        Part(
            f"place-{place.id}",
            "table/place.html",
            {
                "place": place,
                "side": perspective.sides.get(place.side),
                "is_next": place is up_next,
                "measure": perspective.setting.measure,
            },
        )
        for place in places
    ]
    if progress.others_acting or not rows:
        rows.insert(0, Part("queue-note", "table/queue_note.html", {"others_acting": progress.others_acting}))
    return rows
