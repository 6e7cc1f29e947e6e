"""Every model call of a run passes through here, whichever process wants it: stored, limited and capped."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack

from gridcast.errors import InputError
from gridcast.models.response import ProviderError, Refusal, Request, Response
from gridcast.models.settings import MOCK, ModelSettings
from gridcast.runs.folder import Run, StoredResponse, response_journal
from gridcast.runs.intake import contents
from gridcast.runs.spending import Cap, Stop
from gridcast.runs.trial import BORROWS, TrialKey
from gridcast.runs.workers.link import Lost
from gridcast.runs.workers.pool import Pool

FAILURES_IN_A_ROW = 20
"""After this many failed calls, each already retried, a provider is taken to be down."""


class Ledger:
    def __init__(self, run: Run, pool: Pool, cap: Cap, stop: Callable[[Exception], None]) -> None:
        self._run, self._pool, self._cap, self._stop = run, pool, cap, stop
        self._models = {model.label: model for model in run.manifest.design.models}
        self._permits = {label: asyncio.Semaphore(model.concurrency) for label, model in self._models.items()}
        self._offsets: dict[str, dict[str, int]] = {}
        self._buying: dict[str, asyncio.Task[StoredResponse]] = {}
        self._failures: Counter[str] = Counter()

    def open(self, incident: str) -> None:
        journal = response_journal(self._run.folder, incident)
        journal.mend()
        self._offsets[incident] = {response.key: offset for offset, response in journal.with_offsets()}

    def leave(self, incident: str) -> None:
        del self._offsets[incident]

    async def fetch(self, incident: str) -> dict[str, bytes]:
        return contents(self._run.incident(incident))

    async def ask(self, trial: TrialKey, request_key: str, request: Request) -> tuple[Response, bool]:
        sampler = BORROWS.get(trial.investigator, trial.investigator)
        key = f"{sampler}|{trial.model}|{trial.repeat}|{trial.condition}|{request_key}"
        if (offset := self._offsets[trial.incident].get(key)) is not None:
            response = response_journal(self._run.folder, trial.incident).at(offset)
        elif self._run.manifest.replay_of:
            raise ProviderError("the replayed run holds no response to this request")
        else:
            # A task of its own, so that the response is stored even if its trial has died or timed out.
            name = f"{trial.incident}|{key}"
            if name not in self._buying:
                self._buying[name] = asyncio.create_task(self._buy(trial, key, request))
                self._buying[name].add_done_callback(lambda _: self._buying.pop(name))
            response = await asyncio.shield(self._buying[name])
        return response, response.investigator == trial.investigator

    async def _buy(self, trial: TrialKey, key: str, request: Request) -> StoredResponse:
        model = self._models[str(trial.model)]
        # The cap is left last, so that a call which stops the run has done so before the next is admitted.
        async with self._permits[model.label], AsyncExitStack() as admitted:
            try:
                await admitted.enter_async_context(self._cap.call(model.label))
                response = await self._pool.call("send", model, request, near=(trial.incident, trial.repeat))
                return await self._store(trial, key, model, response)
            except Lost as lost:
                raise ProviderError(str(lost)) from None
            except Refusal as refusal:
                self._stop(InputError(str(refusal)))
                raise
            except ProviderError as failure:
                self._count_failure(model, failure)
                raise
            except (Stop, OSError, InputError) as failure:
                self._stop(failure)
                raise ProviderError(str(failure)) from None

    async def _store(
        self, trial: TrialKey, key: str, model: ModelSettings, response: Response
    ) -> StoredResponse:
        stored = StoredResponse(**dict(response), key=key, model=model.label, investigator=trial.investigator)
        journal = response_journal(self._run.folder, trial.incident)
        self._offsets.get(trial.incident, {})[key] = journal.append(stored)
        self._cap.spend.add(model.label, response)
        self._failures[model.label] = 0
        if model.name != MOCK:
            await asyncio.to_thread(journal.sync)
        return stored

    def _count_failure(self, model: ModelSettings, failure: ProviderError) -> None:
        self._failures[model.label] += 1
        if self._failures[model.label] >= FAILURES_IN_A_ROW:
            down = f"{model.label} failed {FAILURES_IN_A_ROW} calls in a row, the last with {failure}"
            self._stop(InputError(f"{down}; the same command resumes"))
