"""Hands each call to the least busy worker, and to another if that one dies."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

from gridcast.errors import InputError
from gridcast.runs.workers.link import Direct, Link, Lost, Peer

ATTEMPTS = 2
PATIENCE = 60
"""Seconds to wait when there is no worker at all."""

Result = TypeVar("Result")


class Pool:
    def __init__(self, jobs_at_once: int = 1) -> None:
        self.desk = Direct(None)
        """Answers the workers' calls. Its target is set before they are given a trial."""
        self.trouble = ""
        """Why the last worker left, if it said."""
        self._load: dict[Peer, int] = {}
        self._homes: dict[str, dict[Hashable, Peer]] = {}
        self._staffed = asyncio.Event()
        self._turns = asyncio.Semaphore(jobs_at_once)

    def __len__(self) -> int:
        return len(self._load)

    def add(self, worker: Peer) -> None:
        self._load[worker] = 0
        self._staffed.set()

    async def employ(self, link: Link) -> None:
        """Keep a worker in the pool for as long as it lives."""
        self.add(link)
        try:
            await link.serve(self.desk)
        finally:
            del self._load[link]

    async def compute(self, job: Callable[[], Result]) -> Result:
        """Jobs wait their turn, since each takes a whole core and its share of memory."""
        async with self._turns:
            result: Result = await self.call("compute", job)
        return result

    async def compute_everywhere(self, job: Callable[[], Result]) -> Result:
        """Run a job once for each worker, which reaches them all while they are idle."""
        await self._least_busy()
        results: list[Result] = await asyncio.gather(*(self.call("compute", job) for _ in self._load))
        return results[0]

    async def call(self, method: str, *arguments: Any, near: tuple[str, Hashable] | None = None) -> Any:
        """Calls `near` the same incident and part of it go to one worker, which has that incident open."""
        for _ in range(ATTEMPTS):
            worker = await self._least_busy()
            if near:
                homes = self._homes.setdefault(near[0], {})
                if homes.get(near[1]) not in self._load:
                    homes[near[1]] = worker
                worker = homes[near[1]]
            self._load[worker] += 1
            try:
                with suppress(Lost):
                    return await worker.call(method, *arguments)
            finally:
                if worker in self._load:
                    self._load[worker] -= 1
            await asyncio.sleep(0)  # lets `employ` take the dead one out
        raise Lost("each worker process that took it up died")

    async def leave(self, incident: str) -> None:
        for worker in set(self._homes.pop(incident, {}).values()):
            with suppress(Lost):
                await worker.call("leave", incident)

    async def _least_busy(self) -> Peer:
        while not self._load:
            self._staffed.clear()
            try:
                await asyncio.wait_for(self._staffed.wait(), PATIENCE)
            except TimeoutError:
                raise InputError(f"there has been no worker for {PATIENCE} s{self.trouble}") from None
        return min(self._load, key=self._load.__getitem__)
