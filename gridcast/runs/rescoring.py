"""Scores a stored run again, to replace its results or to check them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from gridcast.errors import InputError
from gridcast.machine import cores
from gridcast.runs import actions, results
from gridcast.runs.folder import RESULTS, Run, locked
from gridcast.runs.progress import Progress
from gridcast.runs.settings import Settings
from gridcast.runs.trial import TrialKey
from gridcast.runs.waiting import finish
from gridcast.runs.workers import local

VERDICTS = ("correct", "component_ok", "mechanism_ok", "top3", "looked", "grounded", "leaked")

# Below this many, starting processes takes longer than scoring.
_TRIALS_FOR_A_PROCESS = 1000

Rows = dict[TrialKey, dict[str, Any]]


class Change(NamedTuple):
    trial: TrialKey
    column: str
    before: Any
    after: Any


def rescore(folder: Path, replaying: Settings | None = None, progress: Progress | None = None) -> Run:
    """With settings that say where its incidents came from, its actions are replayed first."""
    Run(folder)  # before the lock, which would leave a file in a folder that is not a run
    with locked(folder):
        run = Run(folder)
        run.refuse_edits()
        if lost := [name for name in run.manifest.files if not (folder / name).exists()]:
            raise InputError(f"{folder / lost[0]} is missing; repeat the run's command to make it again")
        if replaying:
            finish(_replay_actions(run, replaying, progress or Progress()))
        results.publish(run, score_afresh(run))
    return run


async def _replay_actions(run: Run, settings: Settings, progress: Progress) -> None:
    try:
        async with local.start(min(cores(), len(run.manifest.incidents))) as pool:
            # Unsealed meanwhile, so that what was stored before a kill is not taken for an edit.
            run.manifest.files = {}
            run.save()
            await actions.replay(run, settings, pool, progress)
    finally:
        progress.end()
        run.manifest.files = run.file_hashes()
        run.save()


def score_afresh(run: Run) -> results.Scored:
    async def compute() -> results.Scored:
        wanted = sum(1 for _ in run.manifest.planned()) // _TRIALS_FOR_A_PROCESS
        count = min(cores(), wanted, len(run.manifest.incidents))
        async with local.start(count if count > 1 else 0) as pool:
            return await results.compute(run, pool)

    return finish(compute())


def stored_rows(folder: Path, columns: Sequence[str] | None = None) -> Rows | None:
    """The rows of `results.parquet`, or None if it is missing or cannot be read."""
    try:
        return by_trial(pq.ParquetFile(folder / RESULTS).read(columns and [*TrialKey._fields, *columns]))
    except (FileNotFoundError, pa.ArrowException, KeyError):
        return None


def by_trial(table: pa.Table) -> Rows:
    return {TrialKey(*(row[name] for name in TrialKey._fields)): row for row in table.to_pylist()}


def changes(before: Rows, after: Rows, columns: Sequence[str]) -> Iterator[Change]:
    for trial, row in after.items():
        for column in columns if trial in before else ():
            if before[trial].get(column) != row[column]:
                yield Change(trial, column, before[trial].get(column), row[column])
