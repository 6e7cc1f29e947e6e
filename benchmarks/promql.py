"""The PromQL queries of the operator's project file: our engine against a real Prometheus on loopback.

Both hold the same series and are asked in turn. Each time ends with a decoded reply in Python, and Prometheus
keeps its connection open. The replies are compared too, at a time off the scrape grid.
"""

import math
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import re2

from gridcast.investigators.project.loading import load_project
from gridcast.scenarios.catalogue import select
from gridcast.scenarios.freezing import freeze
from gridcast.sources.promql import Engine
from gridcast.sources.promql.parser import parse
from gridcast.sources.regexes import regex
from tests.sources import real_prometheus

ROUNDS = 15


def timed(work):
    started = time.perf_counter()
    replies = work()
    return (time.perf_counter() - started) * 1000, replies


def differ(ours, theirs):
    a, b = real_prometheus.samples(ours), real_prometheus.samples(theirs)
    same = (
        math.isclose(a[key], b[key], rel_tol=1e-6) or math.isnan(a[key]) & math.isnan(b[key]) for key in a
    )
    return a.keys() != b.keys() or not all(same)


def compare(series, prometheus, queries, method, *times):
    def ask(engine):
        return [getattr(engine, method)(query, *times).to_json() for query in queries]

    def ask_afresh():
        parse.cache_clear()
        regex.cache_clear()
        re2.purge()
        return ask(Engine(series))

    opened = Engine(series)
    askers = {
        "Prometheus": lambda: [getattr(prometheus, method)(query, *times) for query in queries],
        "a new engine, nothing cached": ask_afresh,
        "an open incident": lambda: ask(opened),
    }
    rounds = [{name: timed(work) for name, work in askers.items()} for _ in range(ROUNDS)]
    theirs, *ours = ((name, median(each[name][0] for each in rounds)) for name in askers)
    print(f"{len(queries)} {method} queries, median of {ROUNDS} rounds: Prometheus {theirs[1]:.1f} ms")
    for name, took in ours:
        print(f"  {name}: {took:.1f} ms, {took / theirs[1]:.2f} of Prometheus's time (target 0.50)")
    replies = zip(queries, rounds[0]["an open incident"][1], rounds[0]["Prometheus"][1], strict=True)
    for query in (query for query, *pair in replies if differ(*pair)):
        print(f"  the replies differ: {query}")


def main():
    if not real_prometheus.INSTALLED:
        sys.exit("This benchmark needs prometheus and promtool on the PATH.")
    queries = [query.parameters["promql"] for query in load_project().queries if "promql" in query.parameters]
    with TemporaryDirectory() as folder:
        incident = freeze(select(None, ["A"])[0], 0, Path(folder, "incident"))
        series = real_prometheus.without_stale_markers(incident.series)
    end = round(incident.ended_at.timestamp() * 1000) + 1
    with real_prometheus.serving(series) as prometheus:
        compare(series, prometheus, queries, "instant", end)
        compare(series, prometheus, queries, "range", end - 1_800_000, end, 30_000)


if __name__ == "__main__":
    main()
