"""Small stored runs with chosen answers, scored by the real scorer."""

import io
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from gridcast.cli import main
from gridcast.incident import history, writer
from gridcast.incident.records import Alert, Snapshot
from gridcast.investigators.answer import Answer, Hypothesis
from gridcast.runs.folder import Run, incident_folder, trial_journal
from gridcast.runs.manifest import Design, Entry, Manifest
from gridcast.runs.rescoring import rescore
from gridcast.runs.trial import Trial, Usage
from gridcast.scoring.evidence import Evidence
from gridcast.scoring.truth import Cause, Event, Truth
from gridcast.tools.receipt import Receipt

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
RIGHT = "It was scaled to zero replicas."
HOSTILE = '</script><img src=x onerror="window.hit=1">[red]|x\x1b[2J\n**b** [l](http://x.test)'


def make_run(folder, answers, *, cost=0.0, leaked=(), output="replicas: 0", statement=RIGHT, seeds=1):
    """`answers` maps `investigator` or `investigator@model` to a letter an incident; `/` parts repeats.

    G is grounded, H grounded by a prompt, g a right guess, W a wrong conclusion after looking, a a blind
    abstention, n no valid answer and E an error. Incidents are scenarios A, B and so on, with `seeds` each.
    """
    entrants = {(*name.split("@"), None)[:2]: letters.split("/") for name, letters in answers.items()}
    repeats = next(iter(entrants.values()))
    entries = [
        Entry(id=f"inc-{at // seeds}-{at % seeds}", scenario=chr(ord("A") + at // seeds), seed=at % seeds)
        for at in range(len(repeats[0]))
    ]
    for at, entry in enumerate(entries):
        _freeze(incident_folder(folder, entry.id), entry)
        for (investigator, model), letters in entrants.items():
            for repeat, row in enumerate(letters):
                key = {"incident": entry.id, "investigator": investigator, "model": model, "repeat": repeat}
                usage = Usage(input_tokens=100, cost_usd=cost) if model else Usage()
                trial = Trial(**key, **_attempt(row[at], output, statement), usage=usage, seconds=0.1)
                trial_journal(folder, entry.id).append(trial)
    design = Design(
        suite=None,
        scenarios=tuple(dict.fromkeys(entry.scenario for entry in entries)),
        seeds=tuple(range(seeds)),
        estate="embedded",
        salt_sha256=None,
        investigators=tuple(dict.fromkeys(name for name, _ in entrants)),
        without_model=tuple(name for name, model in entrants if not model),
        models=tuple(dict.fromkeys(model for _, model in entrants if model)),
        repeats=len(repeats),
        time_limit=60,
    )
    manifest = Manifest(
        created_at=START,
        state="complete",
        versions={"gridcast": "0"},
        design=design,
        hashes={"prompts": "p"},
        incidents=entries,
        scanned={entry.id: ["README.md names the scenario"] for entry in entries if entry.scenario in leaked},
    )
    Run(folder, manifest).save()
    return rescore(folder)


def gridcast(*arguments):
    """Runs the command in this process, and gives its exit status and all that it printed."""
    printed = io.StringIO()
    with (
        patch("sys.argv", ["gridcast", *map(str, arguments)]),
        redirect_stdout(printed),
        redirect_stderr(printed),
        pytest.raises(SystemExit) as exit,
    ):
        main()
    return exit.value.code, printed.getvalue()


def _freeze(folder, entry):
    commit = history.commit([], "bot", "bot@example.org", 0, "Tidy", {"deploy/planning-api.yaml": "a: 1"})
    alert = Alert("PlanStale", "grid-operator", "Stale", START + timedelta(minutes=10))
    ended = START + timedelta(minutes=12)
    writer.write(
        folder, Snapshot(commits=[commit]), id=entry.id, started_at=START, ended_at=ended, alerts=[alert]
    )
    cause = Cause(
        component="planning-api", mechanism="scaled-to-zero", evidence=(Evidence(logs="planning-api"),)
    )
    step = Event(at=START, description="planning-api goes to 0 pods", component="planning-api", cause=True)
    Truth(
        scenario=entry.scenario,
        title=f"Nobody is home at door {entry.scenario}",
        family="A" if entry.scenario == "F" else entry.scenario,
        seed=entry.seed,
        estate_version="1",
        causes=(cause,),
        timeline=(step,),
    ).save(folder)


def _attempt(letter, output, statement):
    if letter == "E":
        return {"status": "error", "error": f"provider down: {output}", "answer": None}
    seen = Receipt(
        id="r1",
        tool="query",
        arguments={"query_id": "api-logs"},
        status="ok",
        output=output,
        origins=("logs:planning-api",),
        in_prompt=letter == "H",
    )
    component = "planning-api" if letter in "GHg" else "postgres"
    hypothesis = Hypothesis(component=component, statement=statement, citations=("r1",) * (letter in "GHW"))
    conclusion = {"a": "insufficient_evidence", "g": "unchecked_diagnosis"}.get(letter, "supported_diagnosis")
    answer = None if letter == "n" else Answer(conclusion=conclusion, hypotheses=(hypothesis,))
    return {"status": "ok", "answer": answer, "receipts": (seen,) * (letter in "GHW")}
