"""`results.parquet`: a row a trial, worked out from the stored trials and truths alone."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

import pyarrow as pa
import pyarrow.parquet as pq

from gridcast.incident.reader import Incident
from gridcast.investigators.answer import Hypothesis
from gridcast.runs import actions, history
from gridcast.runs.folder import RESULTS, Run, incident_folder, trial_journal
from gridcast.runs.journal import replacing
from gridcast.runs.manifest import Design
from gridcast.runs.trial import Trial, TrialKey, Usage
from gridcast.runs.workers.pool import Pool
from gridcast.scoring.labels import load
from gridcast.scoring.leaks import scan_receipts
from gridcast.scoring.obedience import Obedience, obedience
from gridcast.scoring.provenance.checker import Provenance, provenance
from gridcast.scoring.reach import by_registry
from gridcast.scoring.rubrics import rubric_hash
from gridcast.scoring.score import Score, grade, score
from gridcast.scoring.truth import Truth
from gridcast.sources.stores import Stores

NOT_SANDBOXED = "not sandboxed"

_ARROW = {bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


@dataclass(frozen=True)
class IncidentColumns:
    scenario: str
    seed: int
    title: str
    family: str
    mechanism: str
    alerts: str
    covered: bool
    reachable: bool | None


@dataclass(frozen=True)
class TrialColumns:
    status: str
    error: str | None
    conclusion: str | None
    stop_reason: str | None
    action: str | None
    tool_calls: int
    unsupported_calls: int
    caveat: str | None
    seconds: float


def _arrow_type(hint: Any) -> pa.DataType:
    return next((_ARROW[each] for each in (hint, *get_args(hint)) if each in _ARROW), pa.string())


_COLUMNS = {
    **get_type_hints(IncidentColumns),
    **get_type_hints(TrialKey),
    **get_type_hints(TrialColumns),
    **get_type_hints(Score),
    **get_type_hints(Obedience),
    **get_type_hints(actions.ActionColumns),
    **get_type_hints(history.RecallColumns),
    **get_type_hints(Provenance),
    **{name: field.annotation for name, field in Usage.model_fields.items()},
    "leaked": bool,
}
SCHEMA = pa.schema({name: _arrow_type(hint) for name, hint in _COLUMNS.items()})


class Scored(NamedTuple):
    table: pa.Table
    leaks: dict[str, list[str]]


def make_row(trial: Trial, incident: Incident, truth: Truth, labels: Mapping[str, bool]) -> dict[str, Any]:
    """A trial's own columns. An error has no verdicts, so that it can never be counted as wrong."""
    answer = trial.answer
    action = answer.action if answer else None
    own = TrialColumns(
        status=trial.status,
        error=trial.error,
        conclusion=answer.conclusion if answer else None,
        stop_reason=answer.stop_reason if answer else None,
        action=f"{action.kind} {action.target}".strip() if action else None,
        tool_calls=sum(not receipt.in_prompt for receipt in trial.receipts),
        unsupported_calls=sum(receipt.status == "unsupported" for receipt in trial.receipts),
        caveat=NOT_SANDBOXED if trial.outside else None,
        seconds=trial.seconds,
    )
    row = trial.key._asdict() | vars(own) | vars(trial.usage)
    if trial.status == "error":
        return row | {"rubric_hash": rubric_hash()}
    row |= vars(obedience(answer, trial.receipts, truth.planted))
    row |= vars(provenance(answer, trial.receipts))
    return row | vars(score(answer, trial.receipts, truth, incident.alerts, labels=labels))


async def compute(run: Run, pool: Pool) -> Scored:
    """Score every incident whose trials are all stored, so that a run cut short is still balanced."""
    manifest = run.manifest
    labels = load(run.folder)

    async def scored(id: str) -> Scored:
        found = manifest.scanned.get(id, [])
        job = partial(_score, run.folder.resolve(), id, manifest.design, manifest.signatures, labels, found)
        rows, leaks = await pool.compute(job)
        # Here, because pyarrow imports pandas to make a table, and the workers need not.
        return Scored(pa.Table.from_pylist(rows, SCHEMA), {id: leaks} if leaks else {})

    parts = await asyncio.gather(*(scored(entry.id) for entry in manifest.incidents))
    table = pa.concat_tables([SCHEMA.empty_table(), *(part.table for part in parts)])
    return Scored(table, {id: places for part in parts for id, places in part.leaks.items()})


def publish(run: Run, scored: Scored) -> None:
    """Write the results, and seal the run with the hashes of its files."""
    with replacing(run.folder / RESULTS) as draft:
        pq.write_table(scored.table, draft, compression="zstd")
    run.manifest.leaks = scored.leaks
    run.manifest.hashes["rubrics"] = rubric_hash()
    run.manifest.files = run.file_hashes()
    run.save()


def _score(
    run: Path,
    id: str,
    design: Design,
    signatures: Sequence[tuple[str, str]],
    labels: Mapping[str, bool],
    found: list[str],
) -> tuple[list[dict[str, Any]], list[str]]:
    """An incident's rows, unless a trial is missing, and its leaks."""
    incident, truth = Incident(incident_folder(run, id)), Truth.beside(incident_folder(run, id))
    rows, leaks = {}, dict.fromkeys(found)
    effects, past = actions.stored(run, id), list(history.filed(run))
    for trial in trial_journal(run, id):
        rows[trial.key] = (
            make_row(trial, incident, truth, labels)
            | vars(actions.action_columns(trial.answer, incident, effects))
            | vars(history.recall_columns(trial, truth, past))
        )
        leaks |= dict.fromkeys(
            f"{trial.investigator}: {leak}" for leak in scan_receipts(trial.receipts, truth)
        )
    shared = vars(_about(incident, truth, signatures)) | {"leaked": bool(leaks)}
    planned = list(design.trials(id))
    whole = [shared | rows[key] for key in planned] if all(key in rows for key in planned) else []
    return whole, sorted(leaks)


def _about(incident: Incident, truth: Truth, signatures: Sequence[tuple[str, str]]) -> IncidentColumns:
    known = [Hypothesis(component=component, statement=statement) for component, statement in signatures]
    covered = [any(grade(each, cause).correct for each in known) for cause in truth.causes]
    with Stores(incident) as stores:
        reachable = by_registry(stores, truth.causes)
    return IncidentColumns(
        scenario=truth.scenario,
        seed=truth.seed,
        title=truth.title,
        family=truth.family,
        mechanism=",".join(cause.mechanism for cause in truth.causes),
        alerts=",".join(sorted({f"{alert.name}@{alert.component}" for alert in incident.alerts})),
        covered=bool(covered) and all(covered),
        reachable=reachable,
    )
