"""Monastyr scenes, and a player who presses whatever buttons the table offers."""

from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import THE_GM
from skirmish.rules.records.questions import Question
from skirmish.rules.words import in_english
from skirmish.rulesets.monastyr.order import order_of
from skirmish.rulesets.monastyr.sheet import is_hero, sheet_of
from tests.support.scenes import Scene

HIT, MISS = 1, 20
PASS, FAIL = [1, 1, 1], [20, 20, 20]


def middle(die):
    """Three dice of which this one counts."""
    return [1, die, 20]


class Skirmish(Scene):
    def __init__(self, *records, house=None, **settings):
        super().__init__(*records, **{"ruleset": "monastyr", "sheets_open": True, **settings})
        if house:
            self.do("house-rules", **house)

    def squad(self, name, side, col, row, wounded=0, **fields):
        self.do("add-squad", name=name, side=side, col=col, row=row, **fields)
        if wounded:
            self.do("edit-squad", unit=name, fresh=self.sheet(name).fresh - wounded, wounded=wounded)
        return self

    def hero(self, name, side, col, row, joins=None, **fields):
        self.do("add-hero", name=name, side=side, col=col, row=row, **fields)
        if joins:
            self.do("join", unit=name, target=joins)
        return self

    def start(self, *reflex_dice):
        """Heroes test Reflex in the order of their names, and with no dice given also act in it."""
        heroes = sum(is_hero(unit) and not unit.hidden for unit in self.state.fielded)
        self.do("start", dice=[face for die in reflex_dice or range(2, 2 + heroes) for face in middle(die)])
        return self

    def sheet(self, name):
        return sheet_of(self[name])

    def boxes(self, name):
        sheet = self.sheet(name)
        return sheet.fresh, sheet.wounded, sheet.out

    def end(self, *names, dice=()):
        """Ends these units' turns. The dice are for whatever follows the last."""
        for name in names:
            self.do("end-turn", unit=name, dice=dice if name == names[-1] else ())
        return self

    def finish_round(self, dice=()):
        self.dice.faces += dice
        current = self.state.turn.round
        while self.acting and self.state.turn.round == current:
            self.end(self.acting[0])
        return self

    @property
    def order(self):
        return order_of(self.state)

    @property
    def questions(self):
        return list(self.state.all(Question).values())

    @property
    def asked(self):
        return in_english(self.only(Question).query.prompt)

    @property
    def options(self):
        return {option.value: in_english(option.label) for option in self.only(Question).query.options}

    def rolls(self, kind, viewpoint="gm"):
        """Those of the latest event of a kind."""
        return [each for each in self.events if each.kind == f"monastyr-{kind}" and viewpoint in each.audience][
            -1
        ].rolls

    def actions(self, name, actor=THE_GM):
        return {in_english(offer.label): offer for offer in self.choices(actor).unit_actions(self[name].id)}

    def queue(self, viewpoint="gm"):
        return [in_english(place.label) for place in self.view(viewpoint).queue]


def form_of(offer):
    """As a browser would send it untouched."""
    return {"command": offer.verb, **dict(offer.fixed), **{blank.name: blank.value for blank in offer.fields}}


def legal_forms(state, unit_id, *, rare=False):
    choices = SeatActions(state, THE_GM)
    actions = choices.rare_unit_actions(unit_id, ()) if rare else choices.unit_actions(unit_id)
    return [form_of(offer) for offer in actions if offer.refusal is None]
