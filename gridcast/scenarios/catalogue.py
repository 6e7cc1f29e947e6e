"""Finds scenarios by id, path or suite."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from gridcast import content, documents
from gridcast.documents import Strict
from gridcast.errors import InputError, unknown
from gridcast.scenarios.scenario import Scenario
from gridcast.scenarios.values import Text

DEFAULT_SUITE = "published"
EVERYTHING = "all"

_YAML = "*.[yY]*[mM][lL]"


class Suite(Strict):
    description: str = ""
    scenarios: list[Text] = Field([])
    twins: dict[str, list[Text]] = Field({})
    """More members, in named groups whose incidents open alike."""


def select(suite: str | None = None, names: Sequence[str] = ()) -> list[Scenario]:
    """A suite's scenarios followed by those named by id or path. With neither, the published suite."""
    known = _files_by_id()
    paths = _members(suite or DEFAULT_SUITE, known) if suite or not names else []
    paths += [_find(name.strip(), known) for name in names]
    chosen: dict[str, Scenario] = {}
    for scenario in map(Scenario.load, dict.fromkeys(path.resolve() for path in paths)):
        other = chosen.setdefault(scenario.id, scenario)
        if other is not scenario:
            raise InputError(
                f'{other.document.path} and {scenario.document.path} both have the id "{scenario.id}"'
            )
    return list(chosen.values())


def suites() -> dict[str, list[str]]:
    """The ids in each suite."""
    known = _files_by_id()
    ids = {path: name for name, path in known.items()}
    return {
        suite: [ids[path] for path in _members(suite, known) if path in ids]
        for suite in (*_suite_files(), EVERYTHING)
    }


def twins() -> dict[str, list[str]]:
    """The ids in each group of twins, of any suite, in lower case."""
    return {
        group: [name.lower() for name in names]
        for path in _suite_files().values()
        for group, names in documents.load(path, Suite).twins.items()
    }


def _members(suite: str, known: dict[str, Path]) -> list[Path]:
    files = _suite_files()
    if suite.lower() == EVERYTHING:
        return list(known.values())
    if suite.lower() not in files:
        raise InputError(unknown("suite", suite, [*files, EVERYTHING]))
    document = documents.read(files[suite.lower()])
    listed = document.parse(Suite)
    lists: dict[tuple[str, ...], list[str]] = {("twins", group): ids for group, ids in listed.twins.items()}
    members = []
    for place, names in ({("scenarios",): listed.scenarios} | lists).items():
        for at, name in enumerate(names):
            try:
                members.append(_find(name, known, document.path.parent))
            except InputError as error:
                raise document.error(str(error), *place, at) from None
    if not members:
        raise document.error("the suite is empty; list ids under `scenarios`")
    return members


def _find(name: str, known: dict[str, Path], folder: Path = Path()) -> Path:
    if name.lower().endswith((".yaml", ".yml")) or "/" in name:
        return folder / name
    for id, path in known.items():
        if id.lower() == name.lower():
            return path
    raise InputError(unknown("scenario", name, known))


def _suite_files() -> dict[str, Path]:
    return {path.stem.lower(): path for path in content.files(f"scenarios/suites/{_YAML}")}


def _files_by_id() -> dict[str, Path]:
    known: dict[str, Path] = {}
    for path in content.files(f"scenarios/**/{_YAML}"):
        # A suite may keep scenarios of its own in a folder beside it. It names those by path.
        if not (path.match("suites/*") or path.match("scenarios/suites/*/*")):
            data = documents.read(path, documents.AsTyped).data
            id = str(data.get("id", path.stem)) if isinstance(data, dict) else path.stem
            if known.setdefault(id, path) != path:
                raise InputError(f'{known[id]} and {path} both have the id "{id}"')
    return known
