"""Keeps released import paths and names working after they have moved. The project itself uses none of them."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from inspect import signature
from operator import attrgetter
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_FOLDERS = {
    "basics": "calendar combat dice errors figures money odds rolls shares words",
    "book": "listcheck options rulebook rulesets",
    "character": "abilities advancement attributes caps checks corrections creation facts gear health opening points "
    "procedures purse sheet spells trials",
    "downtime": "goals summary",
}

# A released module, and the modules that now hold its names.
MODULES = {
    **{f"rules.{name}": f"rules.{folder}.{name}" for folder, names in _FOLDERS.items() for name in names.split()},
    "rules.sheet": "rules.character.skill_levels rules.character.sheet",
    "rules.rulebook": "rules.book.site rules.book.rulebook",
    **dict.fromkeys(
        ("rules.rulesets.empress", "rules.rulesets.interface", "rules.rulesets.lotfp"), "rules.book.rulesets"
    ),
    "rules.monsters.fight": "rules.basics.combat rules.fights.fight",
    "rules.monsters.fighters": "rules.fights.fighters",
    "characters.services.journal": "characters.services.recorder",
    "training.models.pursuits": "training.models.downtime",
    "training.services.pursuits": "training.services.books training.services.care training.services.investments",
    "training.services.setting": "training.services.journal training.services.pace training.services.tutors "
    "campaigns.services.news",
}

# A released name, and what it is now.
NAMES = {
    "rules.creation:Plan": "rules.character.creation:Blueprint",
    "rules.creation:SILVER_PER_PIP": "rules.character.creation:COINS_PER_PIP",
    "rules.creation:FIRST_LEVEL_SPELLS": "rules.moves:LOTFP.numbers.first_level_spells",
    "rules.gear:BANDS": "rules.book.site:BANDS",
    "rules.gear:SURPRISE": "rules.moves:LOTFP.numbers.surprised",
    "rules.gear:coins_in": "rules.moves:coins_in",
    **{f"rules.rulesets{module}:EMPRESS": "rules.moves:EMPRESS" for module in ("", ".empress")},
    **{f"rules.rulesets{module}:LOTFP": "rules.moves:LOTFP" for module in ("", ".lotfp")},
    **{f"rules.rulesets{module}:Ruleset": "rules.moves:Ruleset" for module in ("", ".interface")},
    "rules.spells:Slot": "rules.character.spells:SpellSlot",
    "rules.trials:Thrown": "rules.character.trials:TrialRolls",
    "rules.downtime.asking:Slot": "rules.downtime.asking:RollKey",
    "rules.downtime.events:Outcome": "rules.downtime.events:Ending",
    "rules.monsters.listing:Attack": "rules.monsters.listing:ListedAttack",
    "characters.services.journal:Journal": "characters.services.recorder:Recorder",
    "characters.services.journal:open_journal": "characters.services.recorder:open_recorder",
    "training.services.pursuits:shelve_books": "training.services.books:save_books",
}

# Released functions and classes whose argument `journal` is now `recorder`.
TOOK_A_JOURNAL = {
    "bestiary.services.acts": "Scene",
    "characters.services.creation": "admit",
    "characters.services.purse": "purse_holder",
    "training.services.absences": "check_clashes check_not_past",
    "training.services.recording": "notice record_history",
    "training.services.voiding": "void_with_dependents",
}

_CHANGED = {*MODULES, *TOOK_A_JOURNAL, *(name.partition(":")[0] for name in NAMES)}


def __getattr__(name: str) -> Any:
    if name not in ("EMPRESS", "LOTFP"):
        raise AttributeError(name)
    return resolve_name("rules.book.rulesets:RULESETS")[name.lower()]


def coins_in(purse: int) -> int:
    return int(resolve_name("rules.basics.money:SILVER_STANDARD").count(purse))


class _EitherRuleset(type):
    def __instancecheck__(cls, value: object) -> bool:
        return super().__instancecheck__(value) or isinstance(value, resolve_name("rules.book.ruleset:Ruleset"))


@dataclass(frozen=True, eq=False)
class Ruleset(metaclass=_EitherRuleset):
    """What a ruleset was made of. One that is read from a file has all these attributes, and counts as one."""

    key: str
    name: str
    attributes: Mapping[str, str]
    saves: Mapping[str, str]
    corrected: tuple[str, ...]
    hardiness: str
    evasion: str
    mixes_classes: bool
    skill_variants: bool
    armour_protects: bool
    initiative_by_side: bool
    save: Callable[..., Any]
    combat: Callable[..., Any]


class ReleasedNames(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, self, is_package=True)
        spec = PathFinder.find_spec(name, path) if name in _CHANGED else None
        if spec:
            spec.loader_state, spec.loader = spec.loader, self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        name, held = module.__name__, vars(module)
        if name in MODULES:
            for new in MODULES[name].split():
                found = vars(import_module(new))
                held.update({key: found[key] for key in found if key[:2] != "__" and f"{name}:{key}" not in NAMES})
        elif module.__spec__:
            module.__loader__ = module.__spec__.loader = module.__spec__.loader_state
            module.__spec__.loader_state.exec_module(module)
        for each in TOOK_A_JOURNAL.get(name, "").split():
            if isinstance(held[each], type):
                held[each].__init__ = _taking_a_journal(held[each].__init__)
                held[each].journal = property(attrgetter("recorder"))
            else:
                held[each] = _taking_a_journal(held[each])

        def renamed(old: str) -> Any:
            if f"{name}:{old}" not in NAMES:
                raise AttributeError(f"module {name!r} has no attribute {old!r}")
            return resolve_name(NAMES[f"{name}:{old}"])

        held["__getattr__"] = renamed


def _taking_a_journal(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **{"recorder" if key == "journal" else key: value for key, value in kwargs.items()})

    taken = signature(function).parameters.items()
    released = [each.replace(name="journal") if key == "recorder" else each for key, each in taken]
    vars(call)["__signature__"] = signature(function).replace(parameters=released)
    return call


def install() -> None:
    sys.meta_path.insert(0, ReleasedNames())
