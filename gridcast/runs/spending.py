"""What the calls to models have cost, and the cap on it."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gridcast.errors import InputError
from gridcast.models.response import Response
from gridcast.models.settings import Price

_ROUNDING = 1e-12


class Stop(Exception):
    """The run ends early, in good order."""


class Spend:
    """What the stored responses cost, and who served them."""

    def __init__(self, prices: dict[str, Price | None]) -> None:
        self.dollars = 0.0
        """With an estimate for each response whose tokens the provider did not count."""
        self.exact = True
        self.dearest: dict[str, float] = {}
        self.served: dict[str, set[str]] = defaultdict(set)
        self.notes: dict[str, Counter[str]] = defaultdict(Counter)
        self.prices = prices

    def __str__(self) -> str:
        if self.exact:
            return f"${self.dollars:.4f} spent"
        return f"about ${self.dollars:.4f} spent, some of it unknown" if self.dollars else "cost unknown"

    def add(self, model: str, response: Response) -> None:
        cost, price = response.cost_usd, self.prices.get(model)
        if cost is None:
            self.exact = False
            cost = price.of(response.input_tokens, response.output_tokens) if price else 0
        self.dollars += cost
        if not response.overflow:
            self.dearest[model] = max(cost, self.dearest.get(model, 0))
            self.served[model].add(response.served_by)
        for note in response.notes:
            # Cut before the provider's own words, which differ from one request to the next.
            self.notes[model][": ".join(note.split(": ")[:2])] += 1


class Cap:
    """Admits each call that the money should last for. With no `max_cost`, that is every call."""

    def __init__(self, spend: Spend, max_cost: float | None) -> None:
        unpriced = [model for model, price in spend.prices.items() if not price]
        if max_cost is not None and unpriced:
            raise InputError(
                f"the price of {unpriced[0]} is unknown, so a cost cap cannot hold; give --price INPUT,OUTPUT"
            )
        self.spend, self.max_cost = spend, max_cost
        self._in_flight: list[str] = []
        self._landed = asyncio.Condition()
        self._closed = False

    def covers(self, dollars: float) -> bool:
        """Whether this much more can be spent."""
        return self.max_cost is None or self.spend.dollars + dollars <= self.max_cost + _ROUNDING

    @asynccontextmanager
    async def call(self, model: str) -> AsyncIterator[None]:
        """Waits until the call fits, or raises Stop. Add its response to the spend before leaving."""
        async with self._landed:
            await self._landed.wait_for(lambda: self._admits(model))
            self._in_flight.append(model)
        try:
            yield
        finally:
            self._in_flight.remove(model)
            async with self._landed:
                self._landed.notify_all()

    def close(self) -> None:
        """Admit no more calls."""
        self._closed = True

    async def drain(self) -> None:
        """Wait for the calls that are being paid for."""
        async with self._landed:
            await self._landed.wait_for(lambda: not self._in_flight)

    def _admits(self, model: str) -> bool:
        """Each call in flight is taken to cost as much as its model's dearest so far."""
        if self._closed or self.max_cost is None:
            return not self._closed
        dearest = self.spend.dearest
        if model in self._in_flight and model not in dearest:
            return False
        promised = sum(dearest.get(each, 0) for each in [*self._in_flight, model])
        if self.spend.dollars < self.max_cost and self.covers(promised):
            return True
        if not self._in_flight:
            raise Stop(f"the next call could pass the cost cap of ${self.max_cost:g}")
        return False
