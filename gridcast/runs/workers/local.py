"""Workers on this machine. They are plain subprocesses, so a script that calls `run` needs no main guard."""

import asyncio
import gc
import os
import socket
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from gridcast.runs.workers.link import Direct, Link
from gridcast.runs.workers.pool import Pool
from gridcast.runs.workers.worker import Worker

_GRACE = 2
_LENGTH_BYTES = 8


class _Stream:
    """Messages over a socket, each after its length."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    def send(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(len(data).to_bytes(_LENGTH_BYTES) + data)

    async def receive(self) -> bytes:
        return await self._reader.readexactly(int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES)))

    def close(self) -> None:
        self._writer.transport.abort()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@asynccontextmanager
async def start(count: int) -> AsyncIterator[Pool]:
    """A pool of this many processes or, with none, of one worker in this process."""
    pool = Pool(max(count, 1))
    here = Worker(pool.desk)
    if not count:
        pool.add(Direct(here))
    keepers = [asyncio.create_task(_keep_one(pool)) for _ in range(count)]
    try:
        while len(pool) < count:
            for failed in (await asyncio.wait(keepers, timeout=0))[0]:
                failed.result()
        yield pool
    finally:
        here.close()
        for keeper in keepers:
            keeper.cancel()
        await asyncio.gather(*keepers, return_exceptions=True)


async def _keep_one(pool: Pool) -> None:
    # One process a core already, so the numerical libraries' own threads would only compete.
    environment = {"OMP_NUM_THREADS": "1"} | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    while True:
        ours, theirs = socket.socketpair()
        with theirs:
            stream = _Stream(*await asyncio.open_connection(sock=ours))
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=environment,
                start_new_session=True,  # Ctrl-C must not cut off a call that is being paid for
            )
        try:
            await pool.employ(Link(stream))
        finally:
            stream.close()
            with suppress(subprocess.TimeoutExpired):
                await asyncio.to_thread(process.wait, _GRACE)
            process.kill()
            process.wait()


async def _work(descriptor: int) -> None:
    link = Link(_Stream(*await asyncio.open_connection(sock=socket.socket(fileno=descriptor))))
    worker = Worker(link)
    await link.serve(Direct(worker))
    worker.close()
    sys.stdout.flush()
    os._exit(0)  # without waiting for a job whose result nobody is left to want


if __name__ == "__main__":
    # litellm's import and calls make many objects, and little garbage that needs the cycle collector.
    gc.set_threshold(50_000)
    asyncio.run(_work(int(sys.argv[1])))
