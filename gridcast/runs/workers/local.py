"""Workers on this machine.

They are forked from a nursery, a fresh process that imports once what they all need. `multiprocessing` would
import the caller's script again, which would then need a main guard.
"""

import asyncio
import gc
import os
import signal
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, suppress
from importlib import import_module

from gridcast.machine import collect_seldom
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


@asynccontextmanager
async def start(count: int, modules: Sequence[str] = ()) -> AsyncIterator[Pool]:
    """A pool of this many processes, with the modules imported. With none, one worker runs in this one."""
    pool = Pool(max(count, 1))
    if not count:
        with closing(Worker(pool.desk)) as here:
            pool.add(Direct(here))
            yield pool
        return
    async with _nursery(modules) as orders:
        keepers = [asyncio.create_task(_keep_one(pool, orders)) for _ in range(count)]
        try:
            while len(pool) < count:
                for failed in (await asyncio.wait(keepers, timeout=0))[0]:
                    failed.result()
            yield pool
        finally:
            for keeper in keepers:
                keeper.cancel()
            await asyncio.gather(*keepers, return_exceptions=True)


@asynccontextmanager
async def _nursery(modules: Sequence[str]) -> AsyncIterator[socket.socket]:
    """Each socket that is sent down this one gets a worker."""
    # One process a core already, so the numerical libraries' own threads would only compete.
    environment = {"OMP_NUM_THREADS": "1"} | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), *modules],
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env=environment,
            start_new_session=True,  # Ctrl-C must not cut off a call that is being paid for
        )
    try:
        with ours:
            yield ours
    finally:
        try:
            with suppress(subprocess.TimeoutExpired):
                await asyncio.to_thread(process.wait, _GRACE)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


async def _keep_one(pool: Pool, orders: socket.socket) -> None:
    while True:
        ours, theirs = socket.socketpair()
        with theirs, closing(_Stream(*await asyncio.open_connection(sock=ours))) as stream:
            socket.send_fds(orders, [b"w"], [theirs.fileno()])
            theirs.close()
            await pool.employ(Link(stream))


def _fork_workers(orders: socket.socket, modules: Sequence[str]) -> None:
    gc.disable()
    # On macOS, a child crashes in any system library that its parent has used, as litellm does for proxies.
    for name in modules if sys.platform == "linux" else ():
        import_module(name)
    gc.freeze()  # or the collector would make each worker copy the pages that they share
    collect_seldom()
    gc.enable()
    while descriptors := socket.recv_fds(orders, 1, 1)[1]:
        if not os.fork():
            orders.close()
            asyncio.run(_work(descriptors[0]))
        os.close(descriptors[0])
    with suppress(ChildProcessError):
        while True:
            os.wait()
    os._exit(0)  # without taking the modules apart


async def _work(descriptor: int) -> None:
    link = Link(_Stream(*await asyncio.open_connection(sock=socket.socket(fileno=descriptor))))
    worker = Worker(link)
    await link.serve(Direct(worker))
    worker.close()
    sys.stdout.flush()
    os._exit(0)  # without waiting for a job whose result nobody is left to want


if __name__ == "__main__":
    _fork_workers(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])
