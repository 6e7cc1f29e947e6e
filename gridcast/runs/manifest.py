"""`run.json`: what a run was asked, what answered, and the hashes by which it is verified."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from gridcast.errors import InputError
from gridcast.models.settings import ModelSettings
from gridcast.runs.trial import TrialKey
from gridcast.runs.versioned import read_versioned

FORMAT_VERSION = 1
MANIFEST = "run.json"


class Design(BaseModel, frozen=True):
    """The settings that decide the results. A run is resumed only under the same ones."""

    suite: str | None
    scenarios: tuple[str, ...]
    seeds: tuple[int, ...]
    estate: str
    salt_sha256: str | None
    investigators: tuple[str, ...]
    without_model: tuple[str, ...]
    """The investigators that call no model, and so run once however many models there are."""
    outside: tuple[str, ...] = ()
    """The investigators that are not ours. They are not sandboxed."""
    models: tuple[ModelSettings, ...]
    repeats: int
    conditions: tuple[str, ...] = ("clean",)
    time_limit: float

    def trials(self, incident: str) -> Iterator[TrialKey]:
        """Every trial that is planned on an incident, in the order of the results."""
        labels = [model.label for model in self.models]
        for condition in self.conditions:
            for repeat in range(self.repeats):
                for investigator in self.investigators:
                    for model in [None] if investigator in self.without_model else labels:
                        yield TrialKey(incident, investigator, model, repeat, condition)


class Entry(BaseModel, frozen=True):
    """One incident of the run."""

    id: Annotated[str, Field(pattern=r"^\w[\w.-]{0,99}$")]  # it names files
    scenario: str
    seed: int


class Silence(BaseModel, frozen=True):
    """A scenario that raised no alert, and so gave no incident."""

    scenario: str
    seed: int
    reason: str


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    created_at: datetime
    state: Literal["running", "stopped", "complete"] = "running"
    stop_reason: str | None = None
    versions: dict[str, str]
    design: Design
    hashes: dict[str, str]
    """Of the suite, the prompts, the rubrics, and the source of any investigator from outside."""
    replay_of: datetime | None = None
    """When the run was created whose responses this one replays."""
    incidents: list[Entry] = []
    silent: list[Silence] = []
    scanned: dict[str, list[str]] = {}
    """What the leak scan found in each incident before any model was called."""
    leaks: dict[str, list[str]] = {}
    """The incidents that leaked, there or in a tool's result, each with the places."""
    served: dict[str, list[str]] = {}
    """For each model's label, the providers and models that answered."""
    notes: dict[str, dict[str, int]] = {}
    """For each model's label, what its responses took (retries, missing features) and how often."""
    spent_usd: float | None = 0.0
    """On every stored response, those of unfinished incidents too. None when a price is unknown."""
    signatures: list[tuple[str, str]] = []
    """The component and the statement of each signature in the operator's project file."""
    files: dict[str, str] = {}
    """The SHA-256 of each stored file. Empty while the run is being written."""

    def planned(self) -> Iterator[TrialKey]:
        for entry in self.incidents:
            yield from self.design.trials(entry.id)


def read(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder} is not a run: it has no {MANIFEST}")
    return read_versioned(path, Manifest, FORMAT_VERSION)
