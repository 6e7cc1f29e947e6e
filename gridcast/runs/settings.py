"""What a run is asked to do, from flags, an experiment file or Python alike."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator, model_validator

from gridcast import documents
from gridcast.documents import Misplaced, Strict
from gridcast.errors import InputError, unknown
from gridcast.investigators.registry import LADDER
from gridcast.models.settings import MOCK, Dollars, ModelSettings
from gridcast.runs.conditions import CLEAN, CONDITIONS

SALT_VARIABLE = "GRIDCAST_SALT"
MAX_SEEDS = 10_000

_SEED_RANGE = re.compile(r"(\d{1,9})(?:\s*(?:[-\N{EN DASH}]|\.\.)\s*(\d{1,9}))?")
_FOR_EVERY_MODEL = ModelSettings.model_fields.keys() - {"name", "label"}
_WITH_REPLAY = {"replay", "replay_actions", "out", "workers", "cluster", "commands", "pass_env", "sdk"}


def _listed(value: Any) -> list[Any]:
    """One value or many, and text split at its commas."""
    items: list[Any] = []
    for item in value if isinstance(value, list | tuple | range) else [value]:
        items += filter(None, map(str.strip, item.split(","))) if isinstance(item, str) else [item]
    if not items:
        raise ValueError("the list is empty; name something, or leave the setting out")
    return items


def _names(value: Any) -> list[str]:
    return list(dict.fromkeys(map(str, _listed(value))))


def _seeds(value: Any) -> list[int]:
    seeds: set[int] = set()
    for item in _names(value):
        if not (match := _SEED_RANGE.fullmatch(item)) or int(match[1]) > int(match[2] or match[1]):
            raise ValueError(f'"{item}" is not a seed or a rising range of them; write seeds as in 0-4,7')
        span = range(int(match[1]), int(match[2] or match[1]) + 1)
        seeds.update(span[: MAX_SEEDS + 1])
        if len(seeds) > MAX_SEEDS:
            raise ValueError(f"more than the limit of {MAX_SEEDS:,} seeds")
    return sorted(seeds)


def _conditions(value: Any) -> list[str]:
    names = _names([name.lower().replace("_", "-") for name in _names(value)])
    if wrong := [name for name in names if name not in CONDITIONS]:
        raise ValueError(unknown("condition", wrong[0], CONDITIONS))
    return names


class Settings(Strict):
    out: Path | None = None
    suite: str | None = None
    scenarios: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    seeds: Annotated[tuple[int, ...], BeforeValidator(_seeds)] = ()
    """By default seed 0, or every seed of the stored incidents."""
    estate: Literal["embedded", "kind"] = "embedded"
    salt: SecretStr = Field(default_factory=lambda: SecretStr(os.environ.get(SALT_VARIABLE, "")))
    weather: Path | None = None
    incidents: Annotated[tuple[Path, ...], BeforeValidator(_names)] = ()
    replay: Path | None = None
    investigators: Annotated[tuple[str, ...], BeforeValidator(_names)] = LADDER
    commands: Annotated[
        tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
    ] = ()
    """Shell commands to run as investigators, each as `LINE` or `NAME=LINE`."""
    pass_env: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    """The environment variables that those commands are given."""
    sdk: str | None = None
    """The lumis-sdk under test: a version, a requirement, a wheel or a checkout."""
    models: Annotated[tuple[ModelSettings, ...], BeforeValidator(_listed)] = (ModelSettings(name=MOCK),)
    repeats: Annotated[int, Field(ge=1, le=10_000)] = 1
    conditions: Annotated[tuple[str, ...], BeforeValidator(_conditions)] = (CLEAN,)
    replay_actions: bool | None = None
    """Carry out each proposed action on a replay of its incident. By default, when `memory` runs."""
    time_limit: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 3600
    """Seconds for one trial."""
    max_cost: Dollars | None = None
    workers: Annotated[int, Field(ge=0, le=512)] | None = None
    """Processes on this machine: by default one a core. With 0, everything runs in this process."""
    cluster: str | None = None

    @field_validator("models")
    @classmethod
    def _labels_differ(cls, models: tuple[ModelSettings, ...]) -> tuple[ModelSettings, ...]:
        labels = [model.label for model in models]
        for index, label in enumerate(labels):
            if label in labels[:index]:
                raise Misplaced(f'the model "{label}" is named twice; give each its own label', index)
        return models

    @model_validator(mode="after")
    def _one_source_of_incidents(self) -> Self:
        if self.replay:
            idle = self.model_fields_set - _WITH_REPLAY
            reason = "replay, which takes its settings from the run that it replays"
        else:
            idle = self.model_fields_set & {"suite", "salt", "weather", "estate"} if self.incidents else set()
            reason = "incidents, which are frozen already"
        if idle:
            raise Misplaced(f"{min(idle)} cannot be combined with {reason}", min(idle))
        return self


def gather(experiment: Path | str | None = None, **given: Any) -> Settings:
    """An experiment file's settings, overridden by those given. A model's setting applies to every model."""
    given = {name: value for name, value in given.items() if value is not None}
    if "model" in given:
        given["models"] = given.pop("model")
    if "command" in given:
        given["commands"] = given.pop("command")
    for_every_model = {name: given.pop(name) for name in _FOR_EVERY_MODEL & given.keys()}
    try:
        settings = Settings.model_validate((_read(Path(experiment)) if experiment else {}) | given)
        if not for_every_model:
            return settings
        if settings.replay:
            raise InputError(f"{min(for_every_model)} cannot be combined with replay, which calls no model")
        if "api_base" in for_every_model and all(model.name == MOCK for model in settings.models):
            raise InputError("api_base needs a model to ask for there, as in --model openai/NAME")
        models = [ModelSettings.model_validate(dict(model) | for_every_model) for model in settings.models]
        return settings.model_copy(update={"models": tuple(models)})
    except ValidationError as failure:
        error = failure.errors()[0]
        field = next((f"{part}: " for part in reversed(error["loc"]) if isinstance(part, str)), "")
        cause = error.get("ctx", {}).get("error") or f"{error['msg']}, not {error['input']!r:.60}"
        raise InputError(f"{'' if field[:-2] in str(cause).split() else field}{cause}") from None


def _read(path: Path) -> dict[str, Any]:
    """The settings that the file gives, with its paths taken from where it lies."""
    document = documents.read(path)
    settings = document.parse(Settings)
    for index, model in enumerate(settings.models):
        if "api_base" in model.model_fields_set and not model.api_base:
            # Left to default, it would send to a hosted provider what was meant for one's own server.
            raise document.error(
                "api_base is empty; give a URL, or leave it out", "models", index, "api_base"
            )
    data = {name: getattr(settings, name) for name in settings.model_fields_set}

    def placed(given: Path | str) -> Path:
        return path.parent / os.path.expanduser(given)  # noqa: PTH111 (it never raises)

    for name in ("out", "replay", "weather"):
        if data.get(name):
            data[name] = placed(data[name])
    if settings.sdk and os.access(placed(settings.sdk), os.F_OK):
        data["sdk"] = str(placed(settings.sdk).absolute())
    if settings.incidents:
        data["incidents"] = list(map(placed, settings.incidents))
    if settings.scenarios:
        data["scenarios"] = [
            placed(name) if name.lower().endswith((".yaml", ".yml")) else name for name in settings.scenarios
        ]
    return data
