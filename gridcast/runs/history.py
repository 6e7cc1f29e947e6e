"""The past incidents that `memory` recalls in a run, and what its answers made of them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import BaseModel

from gridcast.errors import Finding, InputError
from gridcast.investigators.memory import precedents
from gridcast.investigators.memory.store import History, Past
from gridcast.runs.folder import HISTORY, Run
from gridcast.runs.journal import Journal
from gridcast.runs.progress import Progress
from gridcast.runs.trial import Trial
from gridcast.runs.workers.pool import Pool
from gridcast.scoring.truth import Truth

MEMORY, CONTROL = "memory", "memory-off"
SUITE = "history"
SEED = 10**9
"""Above any that a run accepts."""


class Filed(BaseModel, frozen=True):
    """A past incident under its mechanisms, which only scoring reads."""

    past: Past
    mechanisms: tuple[str, ...]


@dataclass(frozen=True)
class RecallColumns:
    seen: bool | None = None
    recalled_alike: bool | None = None
    precedent: str | None = None
    precedent_ok: bool | None = None
    invented_precedents: int | None = None


def filed(run: Path) -> Journal[Filed]:
    return Journal(run / HISTORY, Filed)


def pasts(run: Path) -> History:
    return tuple(each.past for each in filed(run))


async def prepare(run: Run, replayed: Path | None, pool: Pool, progress: Progress) -> None:
    """Made once and stored, so that a resumed or replayed run recalls the same."""
    journal = filed(run.folder)
    if MEMORY not in run.manifest.design.investigators or journal.path.exists():
        return
    kept = list(filed(replayed)) if replayed else []
    journal.write(kept or await _make(run, pool, progress))


def recall_columns(trial: Trial, truth: Truth, history: Sequence[Filed]) -> RecallColumns:
    """A fault was seen if each of its mechanisms is in the history."""
    if not history:
        return RecallColumns()
    mechanisms = {cause.mechanism for cause in truth.causes}
    seen = bool(mechanisms) and mechanisms <= {name for each in history for name in each.mechanisms}
    recall = next((each.output for each in trial.receipts if each.tool == precedents.RECALL), None)
    if recall is None or not trial.answer:
        return RecallColumns(seen)
    recalled = {each.past.id: each for each in history if each.past.id in recall.splitlines()}
    alike = {id for id, each in recalled.items() if mechanisms.intersection(each.mechanisms)}
    cited = precedents.cited(trial.answer.report)
    return RecallColumns(
        seen,
        recalled_alike=bool(alike),
        precedent=cited,
        precedent_ok=cited in (alike or {precedents.NO_MATCH}),
        invented_precedents=len(precedents.named(trial.answer.report) - recalled.keys()),
    )


async def _make(run: Run, pool: Pool, progress: Progress) -> list[Filed]:
    from gridcast.scenarios import catalogue, post_mortems
    from gridcast.scenarios.variants import Variant

    # A stored incident may have any seed.
    seed = max([SEED, *(entry.seed + 1 for entry in run.manifest.incidents)])
    variants = [Variant(scenario, seed) for scenario in catalogue.select(SUITE)]

    async def file(variant: Variant) -> Filed:
        try:
            past = await pool.compute(partial(post_mortems.live_through, variant))
        except Finding as finding:
            raise InputError(f'in the suite "{SUITE}", {finding}') from None
        progress.advance()
        return Filed(past=past, mechanisms=tuple(cause.mechanism for cause in variant.script.truth))

    progress.begin("past incidents", len(variants))
    return await asyncio.gather(*map(file, variants))
