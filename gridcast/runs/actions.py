"""Replays the actions that a run's answers propose, each once, and keeps what came of them."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from gridcast.incident.reader import Incident
from gridcast.investigators.answer import Action, Answer
from gridcast.runs.folder import Run, incident_folder, trial_journal
from gridcast.runs.journal import Journal
from gridcast.runs.manifest import Entry
from gridcast.runs.progress import Progress
from gridcast.runs.settings import Settings
from gridcast.runs.workers.pool import Pool
from gridcast.scoring.effects import BadTarget, Effect, Invented, exact, without_replay
from gridcast.scoring.truth import Truth

if TYPE_CHECKING:
    from gridcast.scenarios.variants import Variant

Effects = Mapping[Action, Effect]


class Replayed(BaseModel, frozen=True):
    action: Action
    """As it was proposed."""
    effect: Effect


@dataclass(frozen=True)
class ActionColumns:
    invented_target: bool | None = None
    action_outcome: str | None = None
    action_reason: str | None = None
    recovery_seconds: float | None = None


def stored(run: Path, incident: str) -> Effects:
    return {each.action: each.effect for each in _journal(run, incident)}


def action_columns(answer: Answer | None, incident: Incident, effects: Effects) -> ActionColumns:
    if not (action := answer.action if answer else None):
        return ActionColumns()
    invented = isinstance(_exact(action, incident), Invented)
    if effect := effects.get(action):
        return ActionColumns(invented, effect.outcome, effect.reason, effect.recovery_seconds)
    return ActionColumns(invented)


def were_replayed(run: Path | None) -> bool:
    return bool(run and (run / "actions").is_dir())


async def replay(run: Run, settings: Settings, pool: Pool, progress: Progress) -> None:
    """The settings say where to find what the incidents were made from: scenario files, salt, weather."""
    folder, entries = run.folder.resolve(), run.manifest.incidents
    variants = _variants(entries, settings)

    async def one(id: str) -> None:
        earlier = {**(stored(settings.replay, id) if settings.replay else {}), **stored(folder, id)}
        effects = await pool.compute(partial(_effects, folder, id, variants.get(id), earlier))
        _journal(folder, id).write(Replayed(action=action, effect=each) for action, each in effects.items())
        progress.advance()

    progress.begin("incidents' actions", len(entries))
    await asyncio.gather(*(one(entry.id) for entry in entries))


def _journal(run: Path, incident: str) -> Journal[Replayed]:
    return Journal(run / "actions" / f"{incident}.jsonl", Replayed)


def _variants(entries: Sequence[Entry], settings: Settings) -> dict[str, "Variant"]:
    """By incident. An id is a hash of all that went into its incident, so a match is the very variant."""
    from gridcast.scenarios import catalogue
    from gridcast.scenarios.variants import Variant
    from gridcast.world import open_meteo

    wanted = {entry.scenario for entry in entries}
    known = [name for name in catalogue.suites()[catalogue.EVERYTHING] if name in wanted]
    scenarios = catalogue.select(names=known) if known else []
    if not settings.incidents and (settings.suite or settings.scenarios):
        scenarios += catalogue.select(settings.suite, settings.scenarios)
    weather = open_meteo.read(settings.weather) if settings.weather else None
    candidates = (
        Variant(scenario, entry.seed, salt, recording)
        for entry in entries
        for scenario in scenarios
        if scenario.id == entry.scenario
        for salt in {settings.salt.get_secret_value(), ""}
        for recording in ([weather, None] if weather else [None])
    )
    return {variant.incident_id("embedded"): variant for variant in candidates}


def _effects(run: Path, id: str, variant: "Variant | None", earlier: Effects) -> Effects:
    """Of every action proposed on an incident. Only those that are new, or were unknown, are replayed."""
    from gridcast.scenarios.recovery import Diverged, Experiment

    incident, truth = Incident(incident_folder(run, id)), Truth.beside(incident_folder(run, id))
    proposed = {
        trial.answer.action for trial in trial_journal(run, id) if trial.answer and trial.answer.action
    }
    known = {action: effect for action, effect in earlier.items() if effect.outcome != "unknown"}
    meant = {action: _exact(action, incident) for action in sorted(proposed, key=str)}
    done = {_exact(action, incident): effect for action, effect in known.items()}
    why = _obstacle(incident, truth)
    if variant:
        experiment = Experiment(variant, incident)
        try:
            for action in (each for each in meant.values() if each not in done):
                if isinstance(action, BadTarget):
                    done[action] = Effect(outcome="no effect", reason=str(action))
                else:
                    done[action] = without_replay(action, truth.causes) or experiment.effect(action)
        except Diverged as diverged:
            why = str(diverged)
    unknown = Effect(outcome="unknown", reason=why)
    return {action: known.get(action) or done.get(each, unknown) for action, each in meant.items()}


def _exact(action: Action, incident: Incident) -> Action | BadTarget:
    try:
        return exact(action, incident)
    except BadTarget as bad:
        return bad


def _obstacle(incident: Incident, truth: Truth) -> str:
    """Why there would be no variant for this incident."""
    from gridcast.hosts.repository import estate_version

    if incident.host != "embedded":
        return f"the incident was frozen on {incident.host}, and only the embedded host can replay one"
    if truth.estate_version != estate_version():
        return "the incident was frozen on another version of the estate"
    return (
        "the scenario, salt or weather that made the incident is not at hand; "
        "give it to `gridcast score --replay-actions`"
    )
