"""Proves a scenario by experiment, and says how to mend what fails."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gridcast.hosts.host import WARM_UP
from gridcast.incident.reader import Incident
from gridcast.scenarios import experiments, freezing
from gridcast.scenarios.protocol import MANUAL_ALERT, QUIET, NoAlert, Outcome, StrayAlert, play
from gridcast.scenarios.script import Step
from gridcast.scenarios.timeline import Moment, timeline
from gridcast.scenarios.variants import Variant
from gridcast.scoring import reach
from gridcast.scoring.contrast import stands_out
from gridcast.scoring.leaks import scan_incident
from gridcast.scoring.presence import present
from gridcast.scoring.score import rubric_problems
from gridcast.scoring.truth import Truth
from gridcast.sources.stores import Stores

_SHOWN_WHEN_SILENT = timedelta(minutes=20)


class Failure(NamedTuple):
    proof: str
    """alert, cause, decoys, evidence, rubric, leaks or twins."""
    problem: str
    mend: str


@dataclass(frozen=True)
class Verdict:
    scenario: str
    seed: int
    failures: list[Failure]
    timeline: list[Moment]
    opening: tuple[str, ...] = ()
    """All that shows before anyone looks: each alert's text and age, and the window's length."""
    registry: bool | None = None
    """Whether the operator's registry reaches the evidence. None when there is none to reach."""
    notes: list[str] = field(default_factory=list)


def check(variant: Variant) -> Verdict:
    script = variant.script
    try:
        outcome = variant.stage(partial(play, script))
    except (NoAlert, StrayAlert) as finding:
        return _without_incident(variant, finding)
    control = experiments.control(variant, outcome.ended_at)
    with TemporaryDirectory(prefix="gridcast-check-") as scratch:
        incident = freezing.save(variant, outcome, Path(scratch, "incident"))
        healthy = freezing.save(variant, control, Path(scratch, "control"))
        truth = Truth.beside(incident.folder)
        with Stores(incident) as stores:
            failures = [
                *_cause(variant, outcome, control),
                *_decoys(variant, outcome),
                *_evidence(truth, stores, healthy),
                *_rubric(truth, incident),
                *_leaks(truth, incident),
            ]
            registry = reach.by_registry(stores, truth.causes)
    notes = [
        f"{cause.component} has no `evidence`, so nobody can be scored on whether they looked"
        for cause in truth.causes
        if not cause.evidence
    ]
    if not truth.causes and outcome.alerts[0].name != MANUAL_ALERT:
        notes.append("an alert fires and there is no `truth`, so this is a false alarm: `no_fault` is right")
    return Verdict(
        script.id, variant.seed, failures, timeline(script, outcome), opening(incident), registry, notes
    )


def opening(incident: Incident) -> tuple[str, ...]:
    end = incident.ended_at
    alerts = (
        f"{each.name} on {each.component}: {each.summary}, {end - each.fired_at} ago"
        for each in incident.alerts
    )
    return (*alerts, f"a window of {end - incident.started_at}")


def _without_incident(variant: Variant, finding: Exception) -> Verdict:
    script = variant.script
    last = max((at for at, step in enumerate(script.steps) if not step.decoy), default=-1)
    waits = timedelta(seconds=sum(step.after for step in script.steps[: last + 1]))
    until = variant.setup().start + WARM_UP + QUIET + waits + _SHOWN_WHEN_SILENT
    mend = (
        "make the change bigger, or add a rule for its symptom under monitoring/ in your content folder"
        if isinstance(finding, NoAlert)
        else "soften the earlier step or the rule, mark that step `cause: true`, or set `noise: never`"
    )
    failure = Failure("alert", str(finding).removeprefix(f"{script.id}: "), mend)
    shown = experiments.replay(variant, lambda _: True, until)
    return Verdict(script.id, variant.seed, [failure], timeline(script, shown)[:-1])


def _cause(variant: Variant, outcome: Outcome, control: Outcome) -> Iterator[Failure]:
    script = variant.script
    if control.alerts:
        alert = control.alerts[0]
        yield Failure(
            "cause",
            f"without the cause, {alert.name} still fires on {alert.component}",
            "put `cause: true` on the step that raises it, or make the other steps harmless",
        )
    if len(script.truth) < 2:
        return
    for _, step, done in outcome.steps:
        alone = partial(_is_or_harmless, step)
        if step.cause and not experiments.fires(variant, alone, lambda _: True, outcome.ended_at):
            yield Failure(
                "cause",
                f'"{done.description}" is one of several causes, but alone it raises no alert',
                "make it bigger, or take `cause: true` off it and its entry out of `truth`",
            )


def _is_or_harmless(cause: Step, step: Step) -> bool:
    return step is cause or not step.cause


def _decoys(variant: Variant, outcome: Outcome) -> Iterator[Failure]:
    first = outcome.alerts[0]
    if first.name == MANUAL_ALERT or not any(step.decoy for _, step, _ in outcome.steps):
        return
    if not experiments.fires(
        variant, lambda step: not step.decoy, lambda alert: alert.summary == first.summary, outcome.ended_at
    ):
        yield Failure(
            "decoys",
            f"without the decoys, {first.name} does not fire",
            "take `decoy: true` off any step that the fault needs",
        )


def _evidence(truth: Truth, stores: Stores, control: Incident) -> Iterator[Failure]:
    pieces = [piece for cause in truth.causes for piece in cause.evidence]
    for piece in [*pieces, *([truth.planted.text] if truth.planted else [])]:
        if not present(piece, stores.incident):
            problem, mend = "is not in the incident", "look with `gridcast query` at what is there"
        elif not reach.by_raw_tools(stores, piece):
            problem, mend = (
                "is there, but no tool's reply shows it",
                "match words that `gridcast query` prints",
            )
        elif not stands_out(piece, stores.incident, control):
            problem, mend = "is the same without the cause", "add a `match` that only the fault satisfies"
        else:
            continue
        yield Failure("evidence", f"{{{piece}}} {problem}", mend)


def _rubric(truth: Truth, incident: Incident) -> Iterator[Failure]:
    for cause in truth.causes:
        for problem in rubric_problems(cause, incident.alerts):
            said, _, mend = problem.rpartition("; ")
            yield Failure("rubric", f"{cause.mechanism}: {said}", mend)


def _leaks(truth: Truth, incident: Incident) -> Iterator[Failure]:
    for leak in scan_incident(incident, truth):
        yield Failure("leaks", str(leak), "reword that message or edit as a colleague would have written it")
