"""Each command that needs no cluster and has no benchmark of its own, and the Python API.

Each is a whole process, and the best of three.
"""

import json
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

GRIDCAST = str(Path(sys.executable).with_name("gridcast"))
ANSWER = {"scenario": "D", "component": "forecast-service", "statement": "It is OOM-killed."}
COMMANDS = (
    "--help",
    "doctor",
    "scenarios list",
    "scenarios schema",
    "scenarios new fault-{n}.yaml",
    "scenarios check K",
    "freeze K --out incident-{n}",
    "grade answers.jsonl",
    "leaks run",
    "score run",
    "verify run",
    "compare run --investigators rules,full-loop",
    "gate run --baseline run",
    "report run",
    "labels export run --out sheet-{n}.csv",
    "labels import run labelled.csv",
    "sample-size",
    "run --dry-run",
    "reproduce --out reproduction-{n}",
    "analyse meter.csv",
    "series-suite",
)
CALLS = (
    "gridcast.open_incident('incident-0').promql('up').text",
    "gridcast.open_run('run').results",
    "gridcast.tables(gridcast.open_run('run'))",
    "gridcast.compare(gridcast.open_run('run'))",
)

with TemporaryDirectory() as scratch:
    numbers = count()

    def seconds(*arguments: str) -> float:
        started = time.perf_counter()
        subprocess.run(arguments, cwd=scratch, check=True, capture_output=True)
        return time.perf_counter() - started

    Path(scratch, "answers.jsonl").write_text(json.dumps(ANSWER))
    seconds(GRIDCAST, "run", "--out", "run")
    seconds(GRIDCAST, "freeze", "K", "--out", f"incident-{next(numbers)}")
    seconds(GRIDCAST, "labels", "export", "run", "--out", "sheet.csv")
    sheet = pd.read_csv(Path(scratch, "sheet.csv"), dtype=str)
    sheet.assign(label="yes").to_csv(Path(scratch, "labelled.csv"), index=False)
    minutes = pd.date_range("2026-01-01", periods=10_000, freq="min", name="time")
    pd.Series(np.random.default_rng(0).normal(size=len(minutes)), minutes, name="load").to_csv(
        Path(scratch, "meter.csv")
    )
    for command in COMMANDS:
        best = min(seconds(GRIDCAST, *command.format(n=next(numbers)).split()) for _ in range(3))
        print(f"{best:6.2f} s  gridcast {command}{' (target: 0.3)' * (command == '--help')}")
    for call in CALLS:
        best = min(seconds(sys.executable, "-c", f"import gridcast; {call}") for _ in range(3))
        print(f"{best:6.2f} s  {call}")
