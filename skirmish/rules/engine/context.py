"""The context in which a command is checked and run."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import ClassVar, Protocol

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import Position
from skirmish.rules.actor import GM, Actor
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.refusals import NotYours, Refusal, Stale
from skirmish.rules.engine.replies import ReplyLog, ReplyMismatch, Unanswered
from skirmish.rules.records.base import Record, to_json
from skirmish.rules.records.events import Event, Roll, Throw, Wording
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.noises import Sound
from skirmish.rules.records.questions import Option, Query, Question, Reply
from skirmish.rules.records.record_set import Change
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import Glimpse, Glimpses, KnownState
from skirmish.rules.visibility.redaction import mentions
from skirmish.rules.words import Phrase, Value, _

ONLY_GM = (GM,)

StandIn = Callable[[State, Query], str]


class Runnable(Protocol):
    """A `Procedure`, as far as a context needs to know it."""

    kind: ClassVar[str]

    def participants(self) -> tuple[str, ...]: ...

    def run(self, context: "CommandContext") -> None: ...


class CommandContext:
    """A command's working copy of the battle. Through it a command changes records, logs events, rolls and asks."""

    def __init__(
        self,
        state: State,
        actor: Actor,
        chance: Chance | None = None,
        changed_since_seen: Callable[[Record], bool] = lambda record: False,
    ) -> None:
        """A context without `chance` serves for checks and previews."""
        self.state = state
        self.actor = actor
        self._before = state
        self.events: list[Event] = []
        self.glimpses: Glimpses = defaultdict(Glimpse)
        self.sounds: list[Sound] = []
        # In a battle that nobody watches, this answers every question at once.
        self.stand_in: StandIn | None = None
        self.notice: Phrase | None = None
        self._chance = chance
        self._changed_since_seen = changed_since_seen
        self._replies: ReplyLog | None = None

    @cached_property
    def known(self) -> KnownState:
        """The battle as the sender knew it before the command."""
        return KnownState(self._before, self.actor.viewpoint)

    # Finding what a command names

    def unit(self, unit_id: str) -> Unit:
        """A unit the sender sees. One out of sight is refused exactly as one that does not exist."""
        if not self.known.sees(unit_id) or unit_id not in self.state.units:
            raise Refusal("unknown-unit", _("There is no such unit in sight."))
        return self.state.units[unit_id]

    def own_unit(self, unit_id: str) -> Unit:
        """A unit the sender runs, as the sender last saw it."""
        unit = self.unit(unit_id)
        if not self.actor.runs(unit):
            raise NotYours("not-yours", _("%(unit)s is not yours to command.", unit=unit.mention))
        self.require_unpaused()
        self.require_fresh(unit)
        return unit

    def acting_unit(self, unit_id: str) -> Unit:
        """A unit the sender may act with now. The GM may act with a hidden one at any time."""
        unit, turn = self.own_unit(unit_id), self.state.turn
        out_of_turn = unit.hidden and self.actor.is_gm
        if not out_of_turn:
            self.require_fresh(turn)
        if self.state.explores(unit):
            raise Refusal("not-in-play", _("%(unit)s is not in a fight.", unit=unit.mention))
        if turn.phase != "play":
            raise Refusal("not-in-play", _("The battle is over.") if turn.phase == "over" else _("Wait for the start."))
        if unit.fate:
            raise Refusal("gone", _("%(unit)s has left the battle.", unit=unit.mention))
        if unit.id not in turn.acting and not out_of_turn:
            raise Refusal("not-your-turn", _("It is not the turn of %(unit)s.", unit=unit.mention))
        self._require_unasked(unit)
        return unit

    def moving_unit(self, unit_id: str) -> Unit:
        """A unit that the sender may move now, or handle a door with: on its turn, or at any time while it explores."""
        unit = self.own_unit(unit_id)
        if not self.state.explores(unit):
            self.state.ruleset.check_move(self, self.acting_unit(unit_id))
            return unit
        if unit.fate:
            raise Refusal("gone", _("%(unit)s has left the battle.", unit=unit.mention))
        if self.state.ruleset.is_down(unit):
            raise Refusal("down", _("%(unit)s is down, and cannot walk.", unit=unit.mention))
        self._require_unasked(unit)
        return unit

    def _require_unasked(self, unit: Unit) -> None:
        if any(unit.id in question.participants for question in self.state.all(Question).values()):
            raise Refusal("waiting", _("%(unit)s is waiting for an answer.", unit=unit.mention))

    def side(self, side_id: str) -> Side:
        if side_id not in self.state.all(Side):
            raise Refusal("unknown-side", _("There is no such side."), "side")
        return self.state.all(Side)[side_id]

    def require_unpaused(self) -> None:
        if self.actor.is_paused and not self.actor.is_gm:
            raise Refusal("paused", _("The GM has paused the game."))

    def require_fresh(self, record: Record) -> None:
        if self._changed_since_seen(record):
            raise Stale("stale", _("Someone else got there first. Look again, then try again."))

    # Changing the battle

    @property
    def chance(self) -> Chance:
        assert self._chance, "a check or preview must not roll dice or make ids"
        return self._chance

    def put(self, *records: Record) -> None:
        self.state = self.state.having(*records)

    def drop(self, *records: Record) -> None:
        self.state = self.state.changed(Change(record, None) for record in records)

    def tell(
        self,
        wording: Wording,
        /,
        *,
        to: Iterable[str] | None = None,
        rolls: Iterable[Roll] = (),
        path: Iterable[Position] = (),
        **values: Value | Unit,
    ) -> None:
        """Logs an event for those who see a unit it names, or for the viewpoints in `to` alone."""
        named = {name: value.mention if isinstance(value, Unit) else value for name, value in values.items()}
        audience = None if to is None else tuple(to)
        path, units = tuple(path), self.state.units
        places = {} if path else {each: units[each].position for each in mentions(named.values()) if each in units}
        self.events.append(
            Event(kind=wording.kind, values=named, rolls=tuple(rolls), path=path, audience=audience, places=places)
        )

    # Procedures

    def start(self, procedure: Runnable, resuming: Question | None = None) -> bool:
        """Runs a procedure and says whether it finished. If it must ask, it leaves only its events and a question."""
        state, first_event, outer = self.state, len(self.events), self._replies
        assert outer is None, "procedures call each other's `run`; only commands and `settle` start them"
        log = self._replies = ReplyLog(list(resuming.replies) if resuming else [])
        question = None
        try:
            procedure.run(self)
        except Unanswered as stop:
            question = Question(
                id=self.chance.new_id(),
                query=stop.query,
                procedure=procedure.kind,
                arguments=to_json(procedure),
                participants=procedure.participants(),
                replies=tuple(log.replies),
                told=len(self.events) - first_event,
            )
            self.state = state.having(question)
        except (ReplyMismatch, Refusal):
            self.state = state
            del self.events[first_event:]
            raise
        finally:
            self._replies = None
        del self.events[first_event : first_event + (resuming.told if resuming else 0)]
        return question is None

    def ask(self, label: str, prompt: Phrase, options: Sequence[Option], *, of: Unit | None, default: str = "") -> str:
        """The option chosen by whoever runs a unit, or by the GM. The default is the first unless one is named."""
        assert self._replies, "only a procedure may ask"
        if len(options) == 1:
            return options[0].value
        if reply := self._replies.next(label):
            if reply.value not in (option.value for option in options):
                raise ReplyMismatch
            return reply.value
        query = Query(label=label, prompt=prompt, options=tuple(options), default=default or options[0].value)
        if self.stand_in:
            return self._replies.add(Reply(label, self.stand_in(self.state, query))).value
        raise Unanswered(self._addressed(query, of))

    def roll(self, label: str, dice: int, sides: int, *, purpose: Value, by: Unit | None) -> Throw:
        """Dice for a unit, or for the GM. Those who use real dice are asked for the faces."""
        assert self._replies, "only a procedure may roll"
        label = f"{label} {dice}d{sides}"
        reply = self._replies.next(label)
        if reply is None:
            if dice and self._uses_real_dice(by):
                prompt = _("%(purpose)s: roll %(dice)s", purpose=purpose, dice=f"{dice}d{sides}")
                if by:
                    prompt = _("%(unit)s, %(request)s", unit=by.mention, request=prompt)
                raise Unanswered(self._addressed(Query(label=label, prompt=prompt, dice=dice, die_sides=sides), by))
            reply = self._replies.add(Reply(label, " ".join(str(self.chance.die(sides)) for _die in range(dice))))
        return Throw(tuple(map(int, reply.value.split())), reply.typed)

    def _addressed(self, query: Query, unit: Unit | None) -> Query:
        if unit is None:
            return query
        query = replace(query, unit=unit.id)
        return replace(query, side=unit.side, seat=unit.seat) if self.side(unit.side).run_by_players else query

    def _uses_real_dice(self, unit: Unit | None) -> bool:
        if self.state.battle.real_dice or unit is None:
            return self.state.battle.real_dice
        seated = self.actor.seated
        seats = [seat for seat in self.side(unit.side).real_dice_seats if seated is None or seat in seated]
        roller = unit.seat or (self.actor.seat if self.actor.side == unit.side else "")
        return roller in seats if roller else bool(seats)
