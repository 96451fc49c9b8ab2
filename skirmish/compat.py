"""Keeps programs that were written against the first release working, under the names that they know.

`install` adds an import hook. It makes each old module when a program first imports it, and gives a class its old
attribute names when the class is loaded. Nothing in the project uses an old name: new code imports `skirmish.api`.
"""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any


class Moved:
    """The modules that hold an old module's contents, and the present name of each thing that was renamed."""

    def __init__(self, *homes: str, **renamed: str) -> None:
        self.homes = homes
        self.renamed = renamed


# By old module. One that still exists is looked in first.
MODULES = {
    "battles.writing": Moved("battles.commands"),
    "examples.siege": Moved("rulesets.monastyr.examples.siege"),
    "examples.standoff": Moved("rulesets.gurps.examples.standoff"),
    "examples.street": Moved("rulesets.monastyr.examples.street"),
    "examples.tavern": Moved("rulesets.freeform.examples.tavern"),
    "formats.battle_file": Moved(Heading="FileHeader", Entry="StoredEntry"),
    "formats.chronicle": Moved("formats.history", StepKind="EntryKind", Step="HistoryEntry", Chronicle="BattleHistory"),
    "formats.inspecting": Moved("formats.inspection"),
    "geometry.field": Moved("geometry.battlefield", Field="Battlefield"),
    "geometry.horizon": Moved("geometry.sight.horizon"),
    "geometry.paths": Moved("geometry.movement.paths", Gait="MoveAbilities", Going="MoveConditions"),
    "geometry.remembering": Moved("geometry.caching", remembered="cached_method"),
    "geometry.shapes": Moved(heart="inner_point"),
    "geometry.sight": Moved("geometry.sight.lines"),
    "geometry.steps": Moved("geometry.movement.steps", Manner="StepKind"),
    "geometry.tracing": Moved("geometry.sight.tracer"),
    "geometry.vistas": Moved("geometry.sight.polygons", Vista="VisibilityPolygon", Vistas="VisibilityPolygons"),
    "rules.autopilot.advancing": Moved("autopilot.movement", MOST_QUARRIES="MAX_TARGETS"),
    "rules.autopilot.forecast": Moved("autopilot.forecast", Prospects="SideForecast"),
    "rules.autopilot.pilot": Moved("autopilot.pilot"),
    "rules.autopilot.searching": Moved("autopilot.search"),
    "rules.autopilot.situation": Moved("autopilot.situation"),
    "rules.autopilot.tactics": Moved("autopilot.tactics"),
    "rules.autopilot.trial": Moved("autopilot.trial"),
    "rules.battle": Moved("rules.records.battle", "rules.records.turn", Agenda="TurnOrder"),
    "rules.chance": Moved("rules.engine.chance"),
    "rules.choices": Moved("rules.actions.seat_actions", Asked="SeenQuestion", Choices="SeatActions"),
    "rules.command": Moved("rules.engine.command"),
    "rules.commands.answering": Moved("rules.commands.answers", "rules.engine.pending_questions"),
    "rules.commands.arranging": Moved("rules.commands.arrangement"),
    "rules.commands.doors": Moved(Deed="DoorAction", Handling="DoorEffect", DEEDS="DOOR_ACTIONS"),
    "rules.commands.moving": Moved("rules.commands.moves"),
    "rules.dice_notation": Moved("rules.engine.dice_notation"),
    "rules.drafting": Moved("rules.commands.plan_checks"),
    "rules.engine": Moved("rules.engine.execution", "rules.engine.footing"),
    "rules.events": Moved("rules.records.events"),
    "rules.forces": Moved("rules.records.forces"),
    "rules.freeform.commands": Moved(
        "rulesets.freeform.commands",
        "rulesets.freeform.commands.sheets",
        "rulesets.freeform.commands.initiative",
        MAX_HP="FULL_HP",
    ),
    "rules.freeform.order": Moved("rulesets.freeform.order"),
    "rules.freeform.roster": Moved("rulesets.freeform.roster"),
    "rules.freeform.ruleset": Moved("rulesets.freeform.ruleset"),
    "rules.freeform.sheet": Moved("rulesets.freeform.sheet", "rulesets.freeform.display"),
    "rules.gurps.commands.calling": Moved("rulesets.gurps.commands.contests"),
    "rules.gurps.commands.declaring": Moved("rulesets.gurps.commands.declarations"),
    "rules.gurps.commands.fighting": Moved("rulesets.gurps.commands.attacks"),
    "rules.gurps.commands.manoeuvring": Moved("rulesets.gurps.commands.manoeuvres"),
    "rules.gurps.commands.rulings": Moved("rulesets.gurps.commands.rulings"),
    "rules.gurps.commands.sheets": Moved("rulesets.gurps.commands.sheets"),
    "rules.gurps.weapons": Moved("rulesets.gurps.characters.weapons"),
    "rules.inputs": Moved("rules.engine.inputs"),
    "rules.knowledge": Moved(
        "rules.visibility.known_state", "rules.visibility.in_sight", Outlook="KnownState", Lookout="InSight"
    ),
    "rules.learning": Moved("rules.visibility.update", learn="updated_knowledge", is_news="has_learned"),
    "rules.losses": Moved("rules.visibility.losses", Ledger="LossLedger"),
    "rules.marching": Moved("rules.movement.walking", "rules.engine.placement", march="walk_route"),
    "rules.memory": Moved(
        "rules.records.questions", "rules.records.knowledge", "rules.records.last_move", Moment="MoveSnapshot"
    ),
    "rules.monastyr.acting": Moved("rulesets.monastyr.commands.base", Action="TurnCommand"),
    "rules.monastyr.deployment": Moved("rulesets.monastyr.commands.deployment"),
    "rules.monastyr.duels": Moved("rulesets.monastyr.commands.duels"),
    "rules.monastyr.heroics": Moved("rulesets.monastyr.commands.heroics"),
    "rules.monastyr.house": Moved("rulesets.monastyr.house_rules"),
    "rules.monastyr.joining": Moved("rulesets.monastyr.commands.membership"),
    "rules.monastyr.melee": Moved("rulesets.monastyr.commands.melee"),
    "rules.monastyr.morale": Moved("rulesets.monastyr.commands.morale"),
    "rules.monastyr.mustering": Moved("rulesets.monastyr.commands.muster"),
    "rules.monastyr.regrouping": Moved("rulesets.monastyr.commands.regrouping"),
    "rules.monastyr.rulings": Moved("rulesets.monastyr.commands.rulings"),
    "rules.monastyr.shooting": Moved("rulesets.monastyr.commands.shooting"),
    "rules.movement": Moved(
        "rules.movement.planning", "rules.movement.room", "rules.records.state", going_for="move_conditions"
    ),
    "rules.offers": Moved("rules.engine.action", Blank="ActionField", Offer="Action"),
    "rules.perspective": Moved("rules.visibility.perspective", "rules.visibility.seen"),
    "rules.plan": Moved("rules.records.plan"),
    "rules.procedure": Moved(
        "rules.engine.procedure", "rules.engine.replies", OffScript="ReplyMismatch", Script="ReplyLog"
    ),
    "rules.record": Moved("rules.records.base"),
    "rules.recruiting": Moved("rules.commands.recruits"),
    "rules.refusals": Moved("rules.engine.refusals"),
    "rules.reinforcing": Moved("rules.commands.reinforcements", library_offer="library_action"),
    "rules.roster": Moved("rules.cards"),
    "rules.ruler": Moved("rules.movement.ruler", Reading="Measurement"),
    "rules.ruleset": Moved("rules.display", Place="QueueEntry", Call="WaitingFor"),
    "rules.rulesets": Moved("rules.registry", "rules.movement.zones", "rules.new_battle"),
    "rules.soundness": Moved("rules.validation", is_sound="is_valid", is_sound_event="is_valid_event"),
    "rules.state": Moved("rules.records.state", "rules.records.record_set"),
    "rules.survey": Moved("rules.records.plan_geometry", Survey="PlanGeometry"),
    "rules.table": Moved("rules.engine.context", Table="CommandContext"),
    "rules.turns": Moved("rules.engine.turns", "rules.records.state"),
    "rules.witness": Moved("rules.visibility.redaction", Witness="Redactor", addressed="redact_for_each"),
    "rules.workbench": Moved("rules.actions.editor_forms", Workbench="EditorForms"),
    "web.wording": Moved("web.rendering.wording"),
}
# Old attribute names and their present ones, by the class's present module and name.
ATTRIBUTES = {
    "autopilot.situation": {"Situation": {"outlook": "known", "table": "context"}},
    "formats.battle_file": {"BattleFile": {"chronicle": "history"}},
    "geometry.battlefield": {"Battlefield": {"vistas": "visibility_polygons"}},
    "geometry.movement.paths": {"MoveConditions": {"gait": "abilities"}},
    "geometry.movement.steps": {"Step": {"manner": "kind"}},
    "rules.actions.editor_forms": {
        "EditorForms": {
            "drawing_offers": "drawing_actions",
            "recruit_offers": "recruit_actions",
            "settings_offers": "settings_actions",
            "side_offers": "side_actions",
            "thing_offers": "thing_actions",
        }
    },
    "rules.actions.seat_actions": {
        "SeatActions": {
            "call": "waiting_for",
            "own_offers": "own_actions",
            "rare_unit_offers": "rare_unit_actions",
            "table_offers": "general_actions",
            "unit_offers": "unit_actions",
        }
    },
    "rules.engine.action": {"Action": {"blanks": "fields"}},
    "rules.engine.context": {"CommandContext": {"outlook": "known"}},
    "rules.records.state": {"State": {"agenda": "turn_order", "survey": "geometry"}},
    "rules.visibility.perspective": {"Perspective": {"vistas": "visibility_polygons"}},
    "rules.visibility.redaction": {"Redactor": {"account_of": "redact_event", "hears": "redact"}},
}
# The same for names that a subclass may override.
HOOKS = {
    "autopilot.tactics": {"Tactics": {"most_rounds": "max_rounds"}},
    "rules.ruleset": {
        "Ruleset": {
            "call": "waiting_for",
            "gait": "abilities",
            "rare_unit_offers": "rare_unit_actions",
            "recruit_offers": "recruit_actions",
            "settings_offers": "settings_actions",
            "table_offers": "general_actions",
            "unit_offers": "unit_actions",
        }
    },
}
# Old parameter names and their present ones, in whichever function has them.
KEYWORDS = {
    "blanks": "fields",
    "chronicle": "history",
    "gait": "abilities",
    "going": "conditions",
    "offers": "actions",
    "outlook": "known",
    "survey": "geometry",
    "table": "context",
}
# The classes whose methods take them, with their subclasses.
KEYWORD_CLASSES = {
    "geometry.movement.paths": ("MoveConditions", "Paths"),
    "rules.engine.action": ("Action",),
    "rules.engine.command": ("Command",),
    "rules.engine.procedure": ("Procedure",),
    "rules.records.state": ("State",),
    "rules.ruleset": ("Ruleset",),
}
# Those that a program can reach without importing anything that moved.
UNMOVED_CLASSES = {"formats.battle_file": ("BattleFile",)}

ROOT = "skirmish."
OLD_PACKAGES = {name[:end] for name in MODULES for end, letter in enumerate(name) if letter == "."}
WATCHED = {ROOT + name for name in (*MODULES, *OLD_PACKAGES, *ATTRIBUTES, *HOOKS)}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in WATCHED:
            return None
        spec = PathFinder.find_spec(name, path, target)
        # Without an origin it is only a folder, such as one that an upgrade has left bytecode in.
        if spec and spec.origin:
            spec.loader = _PresentModuleLoader(name, spec.origin)
            return spec
        return ModuleSpec(name, _OldModuleLoader(), is_package=name.removeprefix(ROOT) in OLD_PACKAGES)


class _PresentModuleLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_old_names(module)


class _OldModuleLoader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        _add_old_names(module)


def _add_old_names(module: ModuleType) -> None:
    name, contents = module.__name__.removeprefix(ROOT), vars(module)
    if name in MODULES:
        contents["__getattr__"] = partial(_forward, module, MODULES[name])
    for class_name, names in ATTRIBUTES.get(name, {}).items():
        for old, new in names.items():
            setattr(contents[class_name], old, _alias(new))
    for class_name, names in HOOKS.get(name, {}).items():
        _mirror_in_subclasses(contents[class_name], names)
    for class_name in UNMOVED_CLASSES.get(name, ()):
        _accept_old_keywords(contents[class_name])


# Modules


def _forward(module: ModuleType, moved: Moved, name: str) -> Any:
    """An old module's `__getattr__`."""
    if name == "__all__":
        present = (each for home in _homes(module, moved) for each in home)
        return [each for each in (*present, *moved.renamed) if each == "_" or not each.startswith("_")]
    if not name.startswith("__") and not _is_submodule(module, name):
        new = moved.renamed.get(name, name.replace("MOST_", "MAX_"))
        for home in _homes(module, moved):
            if new in home:
                _enable_old_keywords()
                value = home[new]
                return vars(module).setdefault(name, _with_old_keywords(value) if inspect.isfunction(value) else value)
    raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")


def _is_submodule(module: ModuleType, name: str) -> bool:
    """`from package import module` first asks the package, and must not set off imports of its own by that."""
    path = vars(module).get("__path__")
    return bool(path and PathFinder.find_spec(f"{module.__name__}.{name}", path))


def _homes(module: ModuleType, moved: Moved) -> Iterator[dict[str, Any]]:
    yield vars(module)
    for home in moved.homes:
        yield vars(import_module(ROOT + home))


# Attributes


def _alias(name: str) -> property:
    return property(lambda self: getattr(self, name), lambda self, value: setattr(self, name, value))


def _mirror_in_subclasses(base: Any, names: dict[str, str]) -> None:
    """Whichever of its two names a class defines a hook under, it has it under both. So `super()` finds either."""

    def mirror(cls: type) -> None:
        for old, new in names.items():
            nearest = next(vars(each) for each in cls.__mro__ if old in vars(each) or new in vars(each))
            if (old in nearest) != (new in nearest):
                hook = nearest[old if old in nearest else new]
                setattr(cls, old, hook)
                setattr(cls, new, hook)

    _for_every_subclass(base, mirror)


def _for_every_subclass(base: Any, adapt: Callable[[type], None]) -> None:
    """Adapts a class, the subclasses that it has, and those that are made later."""
    own = vars(base).get("__init_subclass__")

    def init_subclass(cls: Any, /, **options: Any) -> None:
        (own.__get__(None, cls) if own else super(base, cls).__init_subclass__)(**options)
        adapt(cls)

    base.__init_subclass__ = classmethod(init_subclass)
    for cls in _family(base):
        adapt(cls)


def _family(cls: type[object]) -> list[type]:
    return [cls, *(each for subclass in cls.__subclasses__() for each in _family(subclass))]


# Keywords


@cache
def _enable_old_keywords() -> None:
    """Wrapping a method slows it, so that waits until a program shows, by asking for an old name, that it is old."""
    for module, names in KEYWORD_CLASSES.items():
        for name in names:
            _for_every_subclass(getattr(import_module(ROOT + module), name), _accept_old_keywords)


def _accept_old_keywords(cls: type) -> None:
    if not cls.__module__.startswith(ROOT):
        return
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member):
            setattr(cls, name, _with_old_keywords(member))
        elif isinstance(member, classmethod):
            setattr(cls, name, classmethod(_with_old_keywords(member.__func__)))


def _with_old_keywords(function: Callable[..., Any]) -> Callable[..., Any]:
    code = function.__code__
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    renamed = {old: new for old, new in KEYWORDS.items() if new in parameters and old not in parameters}
    if not renamed:
        return function

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        for old in renamed.keys() & keywords:
            keywords[renamed[old]] = keywords.pop(old)
        return function(*arguments, **keywords)

    return call
