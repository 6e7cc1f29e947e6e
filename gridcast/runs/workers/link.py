"""A two-way line between the run and a worker, over which each calls the other's methods."""

import asyncio
import pickle
import traceback
from contextlib import suppress
from itertools import count
from typing import Any, Protocol

from gridcast.errors import Finding, InputError
from gridcast.models.response import ProviderError


class Lost(Exception):
    """The other end has gone."""


class Channel(Protocol):
    def send(self, data: bytes, /) -> None: ...

    async def receive(self) -> bytes:
        """Raises EOFError or OSError once the other end has gone."""
        ...


class Peer(Protocol):
    async def call(self, method: str, *arguments: Any) -> Any: ...


class Direct:
    """A peer in this process."""

    def __init__(self, target: object) -> None:
        self.target = target

    async def call(self, method: str, *arguments: Any) -> Any:
        return await getattr(self.target, method)(*arguments)


class Link:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._ids = count()
        self._awaited: dict[int, asyncio.Future[Any]] = {}
        self._lost = False

    async def call(self, method: str, *arguments: Any) -> Any:
        if self._lost:
            raise Lost
        id = next(self._ids)
        self._awaited[id] = asyncio.get_running_loop().create_future()
        try:
            self._send("call", id, (method, arguments))
            kind, payload = await self._awaited[id]
        finally:
            del self._awaited[id]
        if kind == "error":
            raise pickle.loads(payload)
        return pickle.loads(payload)

    async def serve(self, target: Peer) -> None:
        """Answer the other end's calls from the target, until that end has gone."""
        answering: set[asyncio.Task[None]] = set()
        try:
            with suppress(EOFError, OSError):
                while True:
                    kind, id, payload = pickle.loads(await self._channel.receive())
                    if kind == "call":
                        task = asyncio.create_task(self._answer(target, id, payload))
                        answering.add(task)
                        task.add_done_callback(answering.discard)
                    elif (future := self._awaited.get(id)) and not future.done():
                        future.set_result((kind, payload))
        finally:
            self._lost = True
            for task in answering:
                task.cancel()
            for future in self._awaited.values():
                if not future.done():
                    future.set_exception(Lost())

    async def _answer(self, target: Peer, id: int, payload: bytes) -> None:
        try:
            method, arguments = pickle.loads(payload)
            self._send("result", id, await target.call(method, *arguments))
        except (InputError, Finding, ProviderError, OSError) as error:
            self._send("error", id, error)
        except Exception:
            self._send("error", id, RuntimeError(traceback.format_exc()))

    def _send(self, kind: str, id: int, payload: object) -> None:
        # Wrapped apart, so that a payload which the other end cannot read fails its own call and hangs none.
        self._channel.send(pickle.dumps((kind, id, pickle.dumps(payload))))
