"""Who is winning: the sides' strength bars, and the victory card."""

from collections.abc import Iterator, Sequence

from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.strength import Strength
from skirmish.web.rendering.frames import Layer, Part, Section

MOST_FACES = 8


def strength_layers(battle_id: str, perspective: Perspective) -> list[Layer[Part] | Section]:
    phase = perspective.progress.phase
    return [
        Section(_bars, () if phase in ("deployment", "exploring") else perspective.strengths),
        Layer("victory", [_victory_card(battle_id, perspective)] if phase == "over" else []),
    ]


def _bars(strengths: Sequence[Strength]) -> Iterator[Layer[Part]]:
    """All are drawn to one scale, so the longest is the strongest."""
    scale = max((each.men for each in strengths), default=0)
    parts = [
        Part(f"strength-{each.side.id}", "table/bar/strength.html", {"strength": each, "scale": scale})
        for each in strengths
    ]
    yield Layer("strength", parts)


def _victory_card(battle_id: str, perspective: Perspective) -> Part:
    strengths, winner = perspective.strengths, perspective.winner
    data = {
        "battle_id": battle_id,
        "winner": winner,
        "round_name": perspective.progress.round_name if perspective.progress.round else "",
        "victors": [unit for unit in perspective.units.values() if unit.side == winner and unit.health.share][
            :MOST_FACES
        ],
        "strengths": strengths,
        "any_fled": any(each.fled for each in strengths),
        "any_captured": any(each.captured for each in strengths),
        "is_whole": all(each.is_whole for each in strengths),
    }
    return Part("victory-card", "table/victory.html", data)
