"""Turns settings into a plan, refusing whatever is wrong with them before any work starts."""

import inspect
import platform
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from gridcast.errors import InputError
from gridcast.investigators.outside.command import Command, prepare
from gridcast.investigators.project.loading import load_project
from gridcast.investigators.prompts import prompts_hash
from gridcast.investigators.registry import Investigator, Program, names, resolve
from gridcast.investigators.sdk import program as sdk
from gridcast.investigators.sdk.release import NAME as SDK
from gridcast.models.settings import DELIVERY
from gridcast.runs import intake
from gridcast.runs.folder import LOCK, Run
from gridcast.runs.history import CONTROL, MEMORY
from gridcast.runs.manifest import MANIFEST, Design, Manifest
from gridcast.runs.settings import Settings
from gridcast.scoring.rubrics import rubric_hash

MAX_TRIALS = 5_000_000
_LIBRARIES = ("gridcast", "litellm", "duckdb", "numpy", "pyarrow", "pydantic")


@dataclass(frozen=True)
class Plan:
    settings: Settings
    origins: list[intake.Origin]
    manifest: Manifest
    """As a new run would begin."""
    commands: dict[str, Program]
    """By name. The manifest keeps only their hashes: a line may hold a key, and a run may be shared."""


def make(settings: Settings) -> Plan:
    original = Run(settings.replay).manifest if settings.replay else None
    commands: dict[str, Program] = {**_commands(settings, original)}
    versions = {name: version(name) for name in _LIBRARIES} | {"python": platform.python_version()}
    if settings.replay and original:
        origins = intake.stored([settings.replay], (), ())
        investigators = _investigators(original.design.investigators, commands)
    else:
        added = [*commands, *([] if settings.sdk is None else [SDK])]
        alone = added and "investigators" not in settings.model_fields_set
        investigators = _investigators([*(() if alone else settings.investigators), *added], commands)
        origins = intake.origins(settings)
    if SDK in (wanted := [each.name for each in investigators]):
        commands[SDK] = under_test = _sdk(settings, original)
        investigators, versions[SDK] = _investigators(wanted, commands), under_test.version
    if original:
        design, replay_of, silent = original.design, original.created_at, original.silent
    else:
        design, replay_of, silent = _design(settings, origins, investigators), None, []
    if len(origins) * sum(1 for _ in design.trials("any")) > MAX_TRIALS:
        raise InputError(f"more than the limit of {MAX_TRIALS:,} trials in one run")
    manifest = Manifest(
        created_at=datetime.now(UTC),
        versions=versions,
        design=design,
        hashes={
            "suite": _hash(sorted(origin.digest for origin in origins)),
            "prompts": prompts_hash(),
            "investigators": _hash(
                sorted([*map(_outside_source, investigators), *(each.digest for each in commands.values())])
            ),
            "rubrics": rubric_hash(),
        },
        replay_of=replay_of,
        silent=silent,
        signatures=[
            (check.hypothesis.causal_path[0], check.hypothesis.statement) for check in load_project().checks
        ],
    )
    return Plan(settings, origins, manifest, commands)


def earlier_run(plan: Plan, out: Path) -> Run | None:
    """The run that this plan resumes, if there is one. Anything else in the folder is refused."""
    if not (out / MANIFEST).exists():
        ours = (LOCK, f".{MANIFEST}.draft")
        if out.exists() and (not out.is_dir() or any(path.name not in ours for path in out.iterdir())):
            raise InputError(f"{out} already exists and is not a run; choose another --out")
        return None
    run = Run(out)
    before, now = _identity(run.manifest), _identity(plan.manifest)
    for name in before:
        if before[name] != now[name]:
            raise InputError(
                f"{out} holds a run with different settings ({name}: {before[name]} there, {now[name]} now); "
                "repeat its command to resume it, or choose another --out"
            )
    return run


def _commands(settings: Settings, replayed: Manifest | None) -> dict[str, Command]:
    """A command is offered a model only when one is named, or the mock would be credited with its work."""
    if settings.pass_env and not settings.commands:
        raise InputError("pass_env is for a command, and there is none")
    commands: dict[str, Command] = {}
    for typed in settings.commands:
        command = prepare(typed, settings.pass_env, uses_model="models" in settings.model_fields_set)
        if command.name in (*commands, *names()):
            raise InputError(f'the name "{command.name}" is taken; give the command another, as in NAME=LINE')
        if replayed:
            command = replace(command, uses_model=command.name not in replayed.design.without_model)
        if settings.max_cost is not None and not command.uses_model:
            raise InputError(
                f"a cost cap cannot hold for {command.name} unless its calls go through a --model"
            )
        commands[command.name] = command
    for name in replayed.design.outside if replayed else ():
        if ":" not in name and name not in (*commands, *names()):
            raise InputError(
                f"a run does not store its commands; to replay it, give --command '{name}=LINE' again"
            )
    return commands


def _sdk(settings: Settings, replayed: Manifest | None) -> sdk.Sdk:
    """Installed now, so that no trial waits for it. Its agent runs only when a model is named."""
    if not replayed:
        return sdk.prepare(settings.sdk, uses_model="models" in settings.model_fields_set)
    prepared = sdk.prepare(settings.sdk, uses_model=SDK not in replayed.design.without_model)
    if settings.sdk is None and prepared.version != (before := replayed.versions.get(SDK)):
        raise InputError(f"that run tested {SDK} {before}; to replay it, name the release with --sdk")
    return prepared


def _investigators(wanted: Iterable[str], commands: dict[str, Program]) -> list[Investigator]:
    found = (commands[name].investigator if name in commands else resolve(name) for name in wanted)
    by_name = {each.name: each for each in found}
    if MEMORY in by_name:
        by_name.setdefault(CONTROL, resolve(CONTROL))
    return list(by_name.values())


def _design(settings: Settings, origins: list[intake.Origin], investigators: list[Investigator]) -> Design:
    salt = "" if settings.incidents else settings.salt.get_secret_value()
    return Design(
        suite=settings.suite or (None if settings.scenarios or settings.incidents else intake.DEFAULT_SUITE),
        scenarios=tuple(dict.fromkeys(origin.entry.scenario for origin in origins)),
        seeds=tuple(sorted({origin.entry.seed for origin in origins})),
        estate=",".join(sorted({origin.estate for origin in origins})),
        salt_sha256=_hash([salt]) if salt else None,
        investigators=tuple(each.name for each in investigators),
        without_model=tuple(each.name for each in investigators if not each.uses_model),
        outside=tuple(each.name for each in investigators if each.outside),
        models=settings.models if any(each.uses_model for each in investigators) else (),
        repeats=settings.repeats,
        conditions=settings.conditions,
        time_limit=settings.time_limit,
    )


def _identity(manifest: Manifest) -> dict[str, str]:
    """All that must stay the same in one run. Rubrics may change, since every trial is scored afresh."""
    design = manifest.design
    facts = design.model_dump(exclude={"suite"}) | {"models": tuple(model.label for model in design.models)}
    for model in design.models:
        facts |= {f"{name} of {model.label}": value for name, value in model if name not in DELIVERY}
    facts[SDK] = manifest.versions.get(SDK)
    facts |= {
        f"hash of the {name}": digest[:12] for name, digest in manifest.hashes.items() if name != "rubrics"
    }
    facts |= {"GridCast's version": manifest.versions["gridcast"], "replay of": manifest.replay_of}
    return {
        name: ",".join(map(str, sorted(value))) if isinstance(value, tuple) else str(value)
        for name, value in facts.items()
    }


def _outside_source(investigator: Investigator) -> str:
    module = inspect.getmodule(investigator.investigate)
    path = getattr(module, "__file__", None)
    ours = investigator.investigate.__module__.startswith("gridcast.")
    return "" if ours or not path or not Path(path).is_file() else sha256(Path(path).read_bytes()).hexdigest()


def _hash(parts: Iterable[str]) -> str:
    return sha256("".join(parts).encode()).hexdigest()
