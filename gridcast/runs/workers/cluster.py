"""Workers on a Dask cluster. Each runs one long task, which talks to the run through two queues."""

# Much of Dask has no annotations.
# mypy: allow-untyped-calls

import asyncio
import os
import threading
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from gridcast import content
from gridcast.errors import InputError
from gridcast.investigators.prompts import prompts_hash
from gridcast.runs.intake import unpack
from gridcast.runs.workers.link import Direct, Link
from gridcast.runs.workers.pool import PATIENCE, Pool
from gridcast.runs.workers.worker import Worker

try:
    from distributed import Client, Queue, secede
except ImportError:
    raise InputError("--cluster needs Dask: install gridcast[dask]") from None

_CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 1
_PING, _GOODBYE = b"ping", b"goodbye"
_SILENCE_SECONDS = 120
"""A worker that hears nothing for this long takes the run to have been killed."""


class _Queues:
    def __init__(self, incoming: Queue, outgoing: Queue, silence: float | None = None) -> None:
        self._outgoing = outgoing
        self._arrived: asyncio.Queue[bytes] = asyncio.Queue()
        loop = asyncio.get_running_loop()

        def listen() -> None:
            with suppress(Exception):  # Dask has many ways of saying that its scheduler or client has gone
                while (data := incoming.get(timeout=silence)) != _GOODBYE:
                    if data != _PING:
                        loop.call_soon_threadsafe(self._arrived.put_nowait, bytes(data))
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._arrived.put_nowait, _GOODBYE)

        threading.Thread(target=listen, daemon=True).start()

    def send(self, data: bytes) -> None:
        try:
            self._outgoing.put(data)
        except OSError:
            self._arrived.put_nowait(_GOODBYE)

    async def receive(self) -> bytes:
        if (data := await self._arrived.get()) == _GOODBYE:
            raise EOFError
        return data


@asynccontextmanager
async def start(address: str) -> AsyncIterator[Pool]:
    """A pool that follows the cluster as its workers come and go."""
    try:
        client = await asyncio.to_thread(Client, address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    pool = Pool()
    keepers: dict[str, asyncio.Task[None]] = {}

    async def call_roll() -> None:
        present = await asyncio.to_thread(client.nthreads)
        for gone in keepers.keys() - present.keys():
            keepers.pop(gone).cancel()
        for new in present.keys() - keepers.keys():
            keepers[new] = asyncio.create_task(_keep_one(pool, client, new))

    async def follow() -> None:
        while True:
            await asyncio.sleep(_ROLL_CALL_SECONDS)
            await call_roll()

    following = asyncio.create_task(follow())
    try:
        await asyncio.to_thread(_check_workers, client, address)
        await call_roll()
        await asyncio.sleep(0)
        yield pool
    finally:
        for task in (following, *keepers.values()):
            task.cancel()
        await asyncio.gather(following, *keepers.values(), return_exceptions=True)
        await asyncio.to_thread(client.close)


def _check_workers(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
        theirs = client.run(version, "gridcast")
    except (TimeoutError, ImportError) as error:
        raise InputError(
            f"the cluster at {address} needs workers that have GridCast installed: {error}"
        ) from None
    if others := set(theirs.values()) - {ours := version("gridcast")}:
        raise InputError(f"a worker at {address} has GridCast {min(others)}, and this machine has {ours}")


async def _keep_one(pool: Pool, client: Client, address: str) -> None:
    names = [f"gridcast-{uuid.uuid4().hex}" for _ in range(2)]
    down, up = (Queue(name, client=client) for name in names)
    folder = content.user_folder()
    own = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in content.files("investigators/**/*")
        if folder and path.is_relative_to(folder) and path.is_file()
    }
    task = client.submit(_work, *names, own, prompts_hash(), workers=[address], pure=False)
    employed = asyncio.create_task(pool.employ(Link(_Queues(up, down))))
    try:
        while not task.done():
            down.put(_PING)
            await asyncio.sleep(_ROLL_CALL_SECONDS)
        pool.trouble = f"; the one at {address} said: {task.exception()}"
    finally:
        employed.cancel()
        for queue in (down, up):
            queue.put(_GOODBYE)
        task.cancel()


def _work(down: str, up: str, own_content: dict[str, bytes], prompts: str) -> None:
    async def serve(scratch: Path) -> None:
        link = Link(_Queues(Queue(down), Queue(up), _SILENCE_SECONDS))
        worker = Worker(link, scratch)
        try:
            await link.serve(Direct(worker))
        finally:
            worker.close()

    secede()  # it runs for as long as the run does, and must not hold one of the cluster's threads
    with TemporaryDirectory(prefix="gridcast-") as scratch:
        unpack(own_content, Path(scratch, "content"))
        os.environ[content.USER_FOLDER] = str(Path(scratch, "content")) if own_content else ""
        if prompts_hash() != prompts:
            raise InputError("its prompts or its project file are not the same as this machine's")
        asyncio.run(serve(Path(scratch, "incidents")))
