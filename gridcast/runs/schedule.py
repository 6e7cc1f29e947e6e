"""Runs the trials that are still missing: whole incidents, in shuffled order, within each model's limits."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from functools import partial
from hashlib import sha256
from typing import cast

from gridcast.investigators.registry import Program
from gridcast.models.settings import MOCK
from gridcast.runs.conditions import impairments
from gridcast.runs.folder import Run, incident_folder, trial_journal
from gridcast.runs.history import MEMORY, pasts
from gridcast.runs.ledger import Ledger
from gridcast.runs.progress import Progress
from gridcast.runs.spending import Cap, Stop
from gridcast.runs.trial import BORROWS, Trial, TrialKey
from gridcast.runs.workers.link import Lost
from gridcast.runs.workers.pool import Pool
from gridcast.scoring.truth import Truth

GRACE = 20
"""Seconds that a stopped run waits for the calls in flight."""


def missing(run: Run, incident: str) -> list[TrialKey]:
    """The planned trials that are not stored, or that failed through no fault of their own."""
    done = {trial.key for trial in run.trials(incident) if trial.status == "ok"}
    return [key for key in run.manifest.design.trials(incident) if key not in done]


class Schedule:
    def __init__(
        self, run: Run, pool: Pool, cap: Cap, progress: Progress, commands: dict[str, Program]
    ) -> None:
        self._run, self._pool, self._cap, self._progress = run, pool, cap, progress
        self._commands, self._history = commands, pasts(run.folder)
        self._ledger = pool.desk.target = Ledger(run, pool, cap, self.stop)
        self._stopped: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self._open: dict[str, int] = {}
        """The trials left on each incident that has been started."""
        self._truths: dict[str, Truth] = {}
        self._left_one = asyncio.Event()
        self._one_suspect = asyncio.Lock()
        self._whole = 0
        # More trials than calls, so that a provider is kept busy while some trials use their tools.
        self._slots: dict[str | None, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(8 * max(len(pool), 1)),
            {
                model.label: asyncio.Semaphore(3 * model.concurrency)
                for model in run.manifest.design.models
                if model.name != MOCK
            },
        )

    def stop(self, reason: Exception) -> None:
        self._cap.close()
        if not self._stopped.done():
            self._stopped.set_result(reason)

    async def run(self) -> None:
        """Raises whatever stopped it, once the calls in flight are stored."""
        feeding = asyncio.create_task(self._feed())
        try:
            await asyncio.wait([feeding, self._stopped], return_when=asyncio.FIRST_COMPLETED)  # type: ignore[type-var]
            if self._stopped.done():
                raise self._stopped.result()
            feeding.result()
        finally:
            self._cap.close()
            await asyncio.wait([asyncio.create_task(self._cap.drain())], timeout=GRACE)
            feeding.cancel()

    async def _feed(self) -> None:
        # Ids are opaque, so their hashes shuffle the incidents, and in the same way on every resume.
        ids = sorted(
            (each.id for each in self._run.manifest.incidents), key=lambda id: sha256(id.encode()).digest()
        )
        left = {id: count for id in ids if (count := len(missing(self._run, id)))}
        self._whole = len(ids) - len(left)
        total = sum(1 for _ in self._run.manifest.planned())
        self._progress.begin("trials", total, earlier=total - sum(left.values()), spend=self._cap.spend)
        async with asyncio.TaskGroup() as tasks:
            for incident in left:
                if not await self._affordable():
                    return self.stop(
                        Stop(f"another incident could pass the cost cap of ${self._cap.max_cost:g}")
                    )
                for chain in _chains(self._begin(incident)):
                    await self._slots[chain[0].model].acquire()
                    async with self._one_suspect:
                        tasks.create_task(self._follow(chain))
        return None

    async def _affordable(self) -> bool:
        """Under a cap, start an incident only when the money should last to its end."""
        while self._cap.max_cost is not None:
            if self._whole:
                typical = self._cap.spend.dollars / self._whole  # errs high while others are under way
                if self._cap.covers(typical * (len(self._open) + 1)):
                    break
            if not self._open:
                return not self._whole
            self._left_one.clear()
            await self._left_one.wait()
        return True

    def _begin(self, incident: str) -> list[TrialKey]:
        journal = trial_journal(self._run.folder, incident)
        if journal.path.exists():
            journal.write(trial for trial in journal if trial.status == "ok")
        self._ledger.open(incident)
        keys = missing(self._run, incident)
        self._open[incident], self._truths[incident] = len(keys), self._run.truth(incident)
        return keys

    async def _follow(self, chain: list[TrialKey]) -> None:
        incident = chain[0].incident
        try:
            for key in chain:
                trial = await self._attempt(key)
                if self._stopped.done() and trial.status == "error":
                    return  # cut off by the stop itself
                trial_journal(self._run.folder, incident).append(trial)
                self._progress.advance(failed=trial.status == "error")
                self._open[incident] -= 1
            if not self._open[incident]:
                del self._open[incident], self._truths[incident]
                self._whole += 1
                self._ledger.leave(incident)
                self._left_one.set()
                await self._pool.leave(incident)
        except Exception as error:
            self.stop(error)
        finally:
            self._slots[chain[0].model].release()

    async def _attempt(self, key: TrialKey) -> Trial:
        folder = incident_folder(self._run.folder, key.incident).resolve()
        limit = self._run.manifest.design.time_limit
        impaired = impairments(key.condition, key.incident, self._truths[key.incident])
        command = self._commands.get(key.investigator)
        history = self._history if key.investigator == MEMORY else ()
        call = partial(self._pool.call, "attempt", key, folder, impaired, limit, command, history)
        with suppress(Lost):
            return cast(Trial, await call(near=(key.incident, key.repeat)))
        # Workers keep dying under it or under a neighbour. Trying the suspects one by one tells which.
        async with self._one_suspect:
            try:
                return cast(Trial, await call(near=(key.incident, key)))
            except Lost as lost:
                return Trial(**key._asdict(), status="error", error=str(lost), answer=None, seconds=0)


def _chains(keys: list[TrialKey]) -> list[list[TrialKey]]:
    """Trials that run one after another: one that borrows responses follows the one that pays for them."""
    chains: dict[TrialKey, list[TrialKey]] = defaultdict(list)
    for key in keys:
        chains[key._replace(investigator=BORROWS.get(key.investigator, key.investigator))].append(key)
    return [sorted(chain, key=lambda key: key.investigator in BORROWS) for chain in chains.values()]
