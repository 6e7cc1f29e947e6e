"""Finds an investigator by name: a built-in, an entry point, or `package.module:function`."""

import inspect
import pkgutil
import sys
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from gridcast.errors import InputError, unknown
from gridcast.investigators import builtin
from gridcast.investigators.answer import Answer
from gridcast.investigators.outside.function import adapt

if TYPE_CHECKING:
    from gridcast.investigators.case import Case

ENTRY_POINTS = "gridcast.investigators"
LADDER = ("alert-only", "graph", "single-pass", "verified", "rules", "full-loop", "tool-agent")

Investigate = Callable[["Case"], Coroutine[Any, Any, Answer]]
Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Investigator:
    name: str
    investigate: Investigate
    uses_model: bool
    outside: bool = False
    """It is not ours: nothing confines it, and it may call a model that we do not meter."""


class Program(Protocol):
    """An investigator in a process of its own, which a plan prepares and sends to the workers."""

    @property
    def investigator(self) -> Investigator: ...

    @property
    def digest(self) -> str: ...


def without_model(investigate: Function) -> Function:
    """Mark an investigator that calls no model, so that it runs once however many models a run compares."""
    vars(investigate)["uses_model"] = False
    return investigate


def names() -> list[str]:
    """Every investigator that has a short name, the ladder first."""
    return list(dict.fromkeys([*LADDER, *_built_in(), *_installed()]))


def descriptions(chosen: Iterable[str]) -> dict[str, str]:
    """For the built-in ones among these, the first line of the module's docstring."""
    modules = {name: target.partition(":")[0] for name, target in _built_in().items()}
    return {
        name: str(import_module(modules[name]).__doc__).partition("\n")[0]
        for name in chosen
        if name in modules
    }


def resolve(name: str) -> Investigator:
    name = name.strip()
    if ":" in name:
        return _load(name, name)
    spelt = name.lower().replace("_", "-")
    if target := _built_in().get(spelt):
        return _load(spelt, target)
    if target := _installed().get(name):
        return _load(name, target)
    raise InputError(unknown("investigator", name, names()))


def _built_in() -> dict[str, str]:
    return {
        module.name.replace("_", "-"): f"{builtin.__name__}.{module.name}:investigate"
        for module in pkgutil.iter_modules(builtin.__path__)
    }


def _installed() -> dict[str, str]:
    return {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}


def _load(name: str, target: str) -> Investigator:
    module_name, _, function_name = target.partition(":")
    if module_name.endswith(".py"):
        raise InputError(
            f'investigator "{name}": name the module, not its file, as in package.module:function'
        )
    # A console script does not look in the working directory, where a first investigator usually lies.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        module = import_module(module_name)
    except Exception as error:
        raise InputError(f'investigator "{name}": cannot import "{module_name}": {error!r}') from error
    function = getattr(module, function_name, None)
    if function is None:
        functions = [each for each, _ in inspect.getmembers(module, inspect.isfunction)]
        raise InputError(f"{module_name}: {unknown('function', function_name, functions)}")
    if not callable(function):
        raise InputError(f'investigator "{name}" must be a function that takes a Case and returns an Answer')
    outside = not module_name.startswith("gridcast.")
    return Investigator(
        name, adapt(function) if outside else function, getattr(function, "uses_model", True), outside
    )
