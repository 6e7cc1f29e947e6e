"""The analyst outside a run: on a user's series, and on the synthetic suite."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from gridcast.errors import InputError
from gridcast.investigators.analysis.alarms import BUDGET, ranked
from gridcast.investigators.analysis.dataset import Dataset
from gridcast.investigators.analysis.findings import Analysis, Finding, analyse
from gridcast.models import client
from gridcast.models.meter import Meter
from gridcast.models.response import ProviderError, Request, Response
from gridcast.runs.settings import Settings
from gridcast.runs.spending import Cap, Spend, Stop
from gridcast.runs.trial import Usage
from gridcast.runs.waiting import finish
from gridcast.scoring.provenance.checker import Checked, check
from gridcast.scoring.series_suite import Marks, mark, problem


class Marksheet(NamedTuple):
    """One entrant's marks on the suite, by seed."""

    model: str | None
    marks: list[Marks]
    numbers: list[list[Checked]]
    usage: Usage


class Analyst:
    """The settings' one model, under their cost cap. A missing key or price is refused at once."""

    def __init__(self, settings: Settings) -> None:
        self.model = model = settings.models[0]
        self._cap = Cap(Spend({model.label: client.prepare(model, check_key=True)}), settings.max_cost)
        self._in_flight = asyncio.Semaphore(model.concurrency)

    def ask(self, datasets: Sequence[Dataset]) -> tuple[list[Analysis], Usage]:
        """An analysis of each, or of the first ones if the cap is reached."""
        meter = Meter(self._send)
        try:
            analyses = finish(self._analyse(datasets, meter))
        except ProviderError as error:
            raise InputError(str(error)) from None
        if not analyses:
            raise InputError(f"the cost cap stopped the analyst before its first answer; {self._cap.spend}")
        return analyses, Usage.of(meter.billed)

    async def _analyse(self, datasets: Sequence[Dataset], meter: Meter) -> list[Analysis]:
        if self._cap.max_cost is None:
            return await asyncio.gather(*(analyse(each, meter) for each in datasets))
        analyses = []
        with suppress(Stop):
            for each in datasets:  # in turn, so that the money is not spread over unfinished ones
                analyses.append(await analyse(each, meter))
        return analyses

    async def _send(self, _: str, request: Request) -> tuple[Response, bool]:
        async with self._in_flight, self._cap.call(self.model.label):
            response = await client.send(self.model, request)
            self._cap.spend.add(self.model.label, response)
        return response, True


def run_suite(seeds: Sequence[int], analyst: Analyst) -> list[Marksheet]:
    """The detectors' alarms taken as they come, and the analyst, on the problems that it finished."""
    problems = [problem(seed) for seed in seeds]
    analyses, usage = analyst.ask([each.dataset for each in problems])
    del problems[len(analyses) :]
    alone = [mark(_alarms(each.dataset), each.truth) for each in problems]
    marks = [mark(said.findings, each.truth) for said, each in zip(analyses, problems, strict=True)]
    numbers = [check(said.report, said.receipts) for said in analyses]
    return [Marksheet(None, alone, [], Usage()), Marksheet(analyst.model.label, marks, numbers, usage)]


def _alarms(dataset: Dataset) -> list[Finding]:
    return [
        Finding(each.signal, each.event.kind, each.start, each.end)
        for each in ranked(dataset.signals)[:BUDGET]
    ]
