"""Checks many variants on all cores, and that twins open alike."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

from gridcast.machine import collect_seldom, cores
from gridcast.scenarios import catalogue
from gridcast.scenarios.check import Failure, Verdict, check
from gridcast.scenarios.variants import Variant


def check_all(variants: Sequence[Variant], workers: int | None = None) -> Iterator[Verdict]:
    """In the order given, each as soon as it is known."""
    workers = min(workers or cores(), len(variants))
    if workers == 1:
        yield from _with_twins(map(check, variants))
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), collect_seldom)
    try:
        yield from _with_twins(pool.map(check, variants))
    finally:
        pool.shutdown(cancel_futures=True)


def _with_twins(verdicts: Iterable[Verdict]) -> Iterator[Verdict]:
    """Each twin must open as the first of its group did, whatever their seeds."""
    groups, firsts = catalogue.twins(), dict[str, Verdict]()
    for verdict in verdicts:
        failures = list(verdict.failures)
        for group, ids in groups.items():
            if verdict.opening and verdict.scenario.lower() in ids:
                first = firsts.setdefault(group, verdict)
                if verdict.opening != first.opening:
                    problem = (
                        f"it opens with [{'; '.join(verdict.opening)}], "
                        f"but {first.scenario} with [{'; '.join(first.opening)}]"
                    )
                    failures.append(
                        Failure("twins", problem, f'match its `settle`, or take it out of "{group}"')
                    )
        yield replace(verdict, failures=failures)
