"""Freezes noisy variants of every scenario in turn: `python benchmarks/freeze.py [COUNT]`."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gridcast.machine import collect_seldom
from gridcast.scenarios import catalogue, freezing
from gridcast.scenarios.scenario import Scenario

WORKERS = 2


class Frozen(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    peak_megabytes: float


def freeze(job: tuple[int, Scenario]) -> Frozen:
    seed, scenario = job
    with TemporaryDirectory() as scratch:
        started, cpu = time.perf_counter(), time.process_time()
        folder = freezing.freeze(scenario, seed, Path(scratch, "incident")).folder
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return Frozen(seconds, cpu, size / 1e6, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3)


def main() -> None:
    scenarios = catalogue.select("all")
    count = int(sys.argv[1]) if sys.argv[1:] else len(scenarios)
    started = time.perf_counter()
    with ProcessPoolExecutor(WORKERS, initializer=collect_seldom) as pool:  # as in a run's workers
        done = list(pool.map(freeze, islice(product(range(1, count + 1), scenarios), count)))
    minutes = (time.perf_counter() - started) / count * 1000 / 60
    cpu_minutes = sum(each.cpu_seconds for each in done) / count * 1000 / 60 / WORKERS
    print(f"{count} incidents on {WORKERS} processes")
    print(f"median freeze: {median(each.seconds for each in done):.2f} s (target: 1)")
    print(f"largest incident: {max(each.megabytes for each in done):.2f} MB (target: 2)")
    print(f"1,000 at this rate: {minutes:.1f} min, or {cpu_minutes:.1f} by CPU time alone (target: 10)")
    peaks = [max(each.peak_megabytes for each in done[: count * part // 4 or 1]) for part in (1, 2, 3, 4)]
    print(f"peak memory by quarter: {', '.join(f'{peak:.0f}' for peak in peaks)} MB (target: flat)")


if __name__ == "__main__":
    main()
