"""Where a run's incidents come from, and how each gets into its folder: frozen or copied, then scanned."""

import inspect
import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from gridcast.errors import InputError, unknown
from gridcast.incident import reader
from gridcast.incident.reader import Incident
from gridcast.investigators.guarded import GuardedTools
from gridcast.investigators.prompts import texts
from gridcast.runs import manifest
from gridcast.runs.folder import incident_folder
from gridcast.runs.manifest import Entry
from gridcast.runs.settings import Settings
from gridcast.scoring.leaks import scan_incident
from gridcast.scoring.truth import Truth
from gridcast.tools.raw import RAW_TOOLS

DEFAULT_SUITE = "published"
SCRATCH = ".intake-"


@dataclass(frozen=True)
class Origin:
    entry: Entry
    digest: str
    estate: str
    write: Callable[[Path], object]
    """Writes the incident into this folder, and the truth beside it. Raises Finding if no alert fires."""
    exclusive: bool = False
    """It needs the machine's one cluster to itself."""


def origins(settings: Settings) -> list[Origin]:
    if settings.incidents:
        return stored(settings.incidents, settings.scenarios, settings.seeds)
    from gridcast.scenarios import catalogue, freezing
    from gridcast.world import open_meteo

    suite = settings.suite or (None if settings.scenarios else DEFAULT_SUITE)
    estate, salt = settings.estate, settings.salt.get_secret_value()
    weather = open_meteo.read(settings.weather) if settings.weather else None
    return _distinct(
        Origin(
            Entry(
                id=(id := freezing.incident_id(scenario, seed, salt, estate, weather)),
                scenario=scenario.id,
                seed=seed,
            ),
            digest=id + scenario.digest,
            estate=estate,
            write=partial(freezing.freeze, scenario, seed, estate=estate, salt=salt, weather=weather),
            exclusive=estate == "kind",
        )
        for scenario in catalogue.select(suite, settings.scenarios)
        for seed in settings.seeds or [0]
    )


def stored(paths: Sequence[Path], scenarios: Sequence[str], seeds: Sequence[int]) -> list[Origin]:
    """The incidents at these paths, narrowed to any scenarios and seeds that are named."""
    found = _distinct(_stored(folder) for path in paths for folder in folders(path))
    held = {origin.entry.scenario.lower(): origin.entry.scenario for origin in found}
    for name in scenarios:
        if name.lower() not in held:
            raise InputError(f"among the stored incidents: {unknown('scenario', name, held.values())}")
    wanted = {name.lower() for name in scenarios} or held.keys()
    found = [origin for origin in found if origin.entry.scenario.lower() in wanted]
    if missing := set(seeds) - {origin.entry.seed for origin in found}:
        raise InputError(f"none of the stored incidents has seed {min(missing)}")
    return [origin for origin in found if not seeds or origin.entry.seed in seeds]


def handed_texts() -> dict[str, str]:
    """What reaches a model from outside the incident, by place: prompts, project files, tool descriptions."""
    own_tools = inspect.getmembers(GuardedTools, inspect.isfunction)
    return (
        texts()
        | {f"tool {tool.name}": json.dumps(tool.definition) for tool in RAW_TOOLS}
        | {f"tool {name}": f"{method.__doc__} {method.__annotations__}" for name, method in own_tools}
    )


def take(origin: Origin, run: Path, prompts: dict[str, str]) -> list[str]:
    """Put an incident into the run, unless it is there, and return the leaks in it."""
    folder = incident_folder(run, origin.entry.id)
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        # The folder moves in last, so that an incident which is there is whole and has its truth.
        with TemporaryDirectory(dir=folder.parent, prefix=SCRATCH) as scratch:
            draft = Path(scratch, folder.name)
            origin.write(draft)
            Truth.path(draft).replace(Truth.path(folder))
            draft.replace(folder)
    return [str(leak) for leak in scan_incident(Incident(folder), Truth.beside(folder), prompts)]


def contents(incident: Incident) -> dict[str, bytes]:
    """The incident's own files, each checked against its hash, and nothing else that lies among them."""
    own = {reader.MANIFEST: (incident.folder / reader.MANIFEST).read_bytes()}
    return own | {name: incident.read(name) for name in incident.hashes}


def unpack(files: dict[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{name} leads outside its folder")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def folders(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        raise InputError(f"{path}: no such folder of incidents")
    if (path / reader.MANIFEST).exists():
        found = [path]
    elif (path / manifest.MANIFEST).exists():
        found = [incident_folder(path, entry.id) for entry in manifest.read(path).incidents]
    else:
        found = sorted(each.parent for each in path.glob(f"[!.]*/{reader.MANIFEST}"))
    if not found:
        raise InputError(f"{path} is not an incident, a folder of incidents, or a run that has any")
    yield from found


def _stored(folder: Path) -> Origin:
    incident, truth = Incident(folder), Truth.beside(folder)
    incident.verify()
    try:
        entry = Entry(id=incident.id, scenario=truth.scenario, seed=truth.seed)
    except ValidationError:
        raise InputError(f"{folder} is damaged: its id is not a plain name") from None
    digest = sha256(json.dumps([incident.id, incident.hashes]).encode()).hexdigest()
    return Origin(entry, digest, incident.host, partial(_copy, folder.resolve()))


def _copy(folder: Path, out: Path) -> None:
    unpack(contents(Incident(folder)), out)
    shutil.copyfile(Truth.path(folder), Truth.path(out))


def _distinct(candidates: Iterable[Origin]) -> list[Origin]:
    found: dict[str, Origin] = {}
    for origin in candidates:
        if found.setdefault(origin.entry.id, origin).digest != origin.digest:
            raise InputError(f"two different incidents have the id {origin.entry.id}; run them apart")
    return list(found.values())
