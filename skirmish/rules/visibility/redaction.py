"""Cuts an event, or any sentence, down to what one viewpoint may be told."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.rules.actor import GM
from skirmish.rules.records.events import Event, Modifier, Roll
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.words import WITHHELD, Listing, Mention, Phrase, Secret, Value, _, leaves

SOMEONE = _("Someone")


class Redactor:
    """Removes what one viewpoint may not know.

    It may be told of a unit that it saw in any of the known states, or glimpsed between them. It learns a
    place only if it saw the unit there, so `glimpsed` may also map each unit to where it was seen last.
    """

    def __init__(self, *known_states: KnownState, glimpsed: Iterable[str] = ()) -> None:
        self._known_states = known_states
        self._glimpsed = glimpsed if isinstance(glimpsed, Mapping) else dict.fromkeys(glimpsed)
        self.viewpoint = known_states[0].viewpoint

    def saw(self, unit_id: str) -> bool:
        return (
            self.viewpoint == GM or unit_id in self._glimpsed or any(each.sees(unit_id) for each in self._known_states)
        )

    def saw_at(self, unit_id: str, position: Position) -> bool:
        seen_at = (each.state.units[unit_id].position for each in self._known_states if each.sees(unit_id))
        return self.viewpoint == GM or self._glimpsed.get(unit_id) == position or position in seen_at

    def reads_sheet(self, unit_id: str) -> bool:
        return self.viewpoint == GM or any(
            each.sees(unit_id) and each.reads_sheets_of(each.state.units[unit_id].side) for each in self._known_states
        )

    def redact_event(self, event: Event) -> Event | None:
        """The event as this viewpoint is told it, or None.

        An event goes to the audience it names, or else to whoever saw a unit it mentions. With none, to all.
        """
        if event.audience is not None:
            if self.viewpoint not in event.audience:
                return None
        elif (mentioned := list(mentions(event.values.values()))) and not any(map(self.saw, mentioned)):
            return None
        return replace(
            event,
            values={name: self.redact(value) for name, value in event.values.items()},
            rolls=tuple(self._roll(roll) for roll in event.rolls if roll.unit is None or self.saw(roll.unit.id)),
            places={unit_id: at for unit_id, at in event.places.items() if self.saw_at(unit_id, at)},
        )

    def redact(self, value: Value) -> Value:
        """A value with unseen units made anonymous, and secrets withheld."""
        match value:
            case Mention(id=unit_id):
                return value if self.saw(unit_id) else SOMEONE
            case Secret(unit_id, inner):
                return self.redact(inner) if self.reads_sheet(unit_id) else WITHHELD
            case Listing(items):
                seen = (item for item in items if not isinstance(item, Mention) or self.saw(item.id))
                return Listing(tuple(map(self.redact, seen)))
            case Phrase(values=values):
                return value.saying({name: self.redact(each) for name, each in values.items()})
        return value

    def _roll(self, roll: Roll) -> Roll:
        if roll.unit and not self.reads_sheet(roll.unit.id):
            roll = replace(roll, marks=(), base=None, modifiers=(), target=None, detail="", chance=None)
        return replace(
            roll,
            purpose=self.redact(roll.purpose),
            outcome=self.redact(roll.outcome),
            detail=self.redact(roll.detail),
            modifiers=tuple(Modifier(self.redact(each.label), each.amount) for each in roll.modifiers),
        )


def readers(state: State, unit: Unit) -> list[str]:
    """The viewpoints that see a unit and may read its sheet."""
    return [each for each in viewpoints(state) if Redactor(KnownState(state, each)).reads_sheet(unit.id)]


def mentions(values: Iterable[Value]) -> Iterator[str]:
    return (value.id for value in leaves(values) if isinstance(value, Mention))


def redact_for_each(events: Iterable[Event], redactors: Iterable[Redactor]) -> list[Event]:
    """Each event once for every distinct redaction of it, with the viewpoints that get that one."""
    told = []
    redactors = list(redactors)
    for event in events:
        versions: list[tuple[Event, list[str]]] = []
        for redactor in redactors:
            if version := redactor.redact_event(event):
                same = next((audience for other, audience in versions if other == version), None)
                if same is None:
                    versions.append((version, same := []))
                same.append(redactor.viewpoint)
        told += [replace(version, audience=tuple(audience)) for version, audience in versions]
    return told
