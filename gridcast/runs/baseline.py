"""What the gate keeps of a run: its verdicts, and digests of the evidence that should never change."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import BaseModel, Field

from gridcast.errors import InputError
from gridcast.runs.entrants import (
    SCRIPTED_MODELS,
    Entrant,
    by_entrant,
    incident_names,
    judged,
    wrong_conclusions,
)
from gridcast.runs.folder import Run
from gridcast.runs.journal import replacing
from gridcast.runs.trial import TrialKey
from gridcast.runs.versioned import read_versioned
from gridcast.tools.receipt import Receipt

FORMAT_VERSION = 1
MAX_BYTES = 100_000_000


class Outcome(BaseModel, frozen=True):
    """One trial."""

    incident: str
    condition: str = "clean"
    repeat: int = 0
    conclusion: str = ""
    component: str = ""
    correct: bool = False
    grounded: bool = False
    wrong_conclusion: bool = False
    evidence: dict[str, str] | None = None
    """A digest of each receipt, by the call that it answers. Kept for deterministic investigators."""


class Record(BaseModel, frozen=True):
    """One entrant's trials."""

    investigator: str
    model: str | None = None
    deterministic: bool
    trials: list[Outcome]

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.investigator, self.model)


class Frozen(BaseModel, frozen=True):
    name: str
    ended_at: datetime
    """On kind, one scenario and seed can be frozen twice under one id. This tells the two apart."""


class Baseline(BaseModel, frozen=True):
    format_version: int
    rubrics: str
    incidents: dict[str, Frozen]
    records: Annotated[list[Record], Field(min_length=1)]

    @classmethod
    def of(
        cls, run: Run, deterministic: Collection[str] = (), stochastic: Collection[str] = ()
    ) -> "Baseline":
        """An investigator is deterministic if no real model drives it and its repeats agree, unless named."""
        groups = dict(by_entrant(judged(run.results), run.manifest.design.investigators))
        named = {each for each in groups if each.investigator in deterministic or str(each) in deterministic}
        scripted = {
            each
            for each in groups
            if each.investigator not in stochastic
            and (each in named or each.model in {None, *SCRIPTED_MODELS})
        }
        digests = _digests(run, scripted)
        records = []
        for entrant, rows in groups.items():
            trials = _outcomes(entrant, rows, digests)
            steady = entrant in scripted and (entrant in named or _repeats_agree(trials))
            records.append(Record(**entrant._asdict(), deterministic=steady, trials=trials))
        incidents = {
            id: Frozen(name=name, ended_at=run.incident(id).ended_at)
            for id, name in incident_names(run.results).items()
        }
        rubrics = run.manifest.hashes["rubrics"]
        return cls(format_version=FORMAT_VERSION, rubrics=rubrics, incidents=incidents, records=records)

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        if not path.is_file():
            raise InputError(
                f"{path}: no such run or baseline; make one with gridcast gate RUN --save {path}"
            )
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        return read_versioned(path, cls, FORMAT_VERSION)

    def save(self, path: Path) -> None:
        """A line a trial, so that a new baseline reads well as a diff. Repeats that agree are kept once."""
        if path.exists():
            Baseline.read(path)  # Replace nothing but a baseline.
        records = []
        for record in self.records:
            if record.deterministic:
                trials = [each for each in record.trials if each.repeat == 0]
            else:
                trials = [each.model_copy(update={"evidence": None}) for each in record.trials]
            lines = ",\n".join(each.model_dump_json(exclude_defaults=True) for each in trials)
            records.append(f'{record.model_dump_json(exclude={"trials"})[:-1]},"trials":[\n{lines}\n]}}')
        head = self.model_dump_json(exclude={"records"})[:-1]
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(head + ',"records":[\n' + ",\n".join(records) + "\n]}\n", encoding="utf-8")


def _outcomes(entrant: Entrant, rows: pd.DataFrame, digests: dict[TrialKey, dict[str, str]]) -> list[Outcome]:
    rows = rows.assign(wrong_conclusion=wrong_conclusions(rows))
    rows = rows.sort_values(["scenario", "seed", "condition", "repeat"])
    return [
        Outcome(
            **{str(name): value for name, value in row.items() if not pd.isna(value)},
            evidence=digests.get(TrialKey(row["incident"], *entrant, row["repeat"], row["condition"])),
        )
        for row in rows[[name for name in Outcome.model_fields if name != "evidence"]].to_dict("records")
    ]


def _repeats_agree(trials: Sequence[Outcome]) -> bool:
    variants = defaultdict(set)
    for trial in trials:
        variants[trial.incident, trial.condition].add(trial.model_dump_json(exclude={"repeat"}))
    return all(len(each) == 1 for each in variants.values())


def _digests(run: Run, entrants: Collection[Entrant]) -> dict[TrialKey, dict[str, str]]:
    return {
        trial.key: _evidence(trial.receipts)
        for trial in (run.trials() if entrants else ())
        if (trial.investigator, trial.model) in entrants
    }


def _evidence(receipts: Sequence[Receipt]) -> dict[str, str]:
    """Keyed by the call and not by its place, so that asking in another order changes nothing."""
    calls: Counter[str] = Counter()
    digests = {}
    for receipt in receipts:
        asked = receipt.arguments.get("query_id") or " ".join(map(str, receipt.arguments.values()))
        call = f"{receipt.tool} {asked}".strip()
        if len(call) > 80:
            call = f"{call[:70]}~{_digest(call)}"
        calls[call] += 1
        digests[call if calls[call] == 1 else f"{call} ({calls[call]})"] = _digest(
            receipt.status + receipt.output
        )
    return dict(sorted(digests.items()))


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:8]
