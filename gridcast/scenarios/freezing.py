"""From a scenario and a seed to an incident's folder, with the truth beside it."""

from functools import partial
from pathlib import Path

from gridcast.hosts.repository import estate_version
from gridcast.incident import writer
from gridcast.incident.reader import Incident
from gridcast.scenarios.protocol import Outcome, play
from gridcast.scenarios.scenario import Scenario
from gridcast.scenarios.script import Script
from gridcast.scenarios.variants import Variant
from gridcast.scoring.truth import Event, Truth
from gridcast.world.recording import Recording


def incident_id(
    scenario: Scenario, seed: int, salt: str = "", estate: str = "embedded", weather: Recording | None = None
) -> str:
    return Variant(scenario, seed, salt, weather).incident_id(estate)


def freeze(
    scenario: Scenario,
    seed: int,
    out: Path,
    *,
    estate: str = "embedded",
    salt: str = "",
    weather: Recording | None = None,
) -> Incident:
    writer.refuse_occupied(out)
    variant = Variant(scenario, seed, salt, weather)
    return save(variant, variant.stage(partial(play, variant.script), estate), out, estate)


def save(variant: Variant, outcome: Outcome, out: Path, estate: str = "embedded") -> Incident:
    # The truth first, so that an incident never stands without it.
    out.parent.mkdir(parents=True, exist_ok=True)
    _truth(variant.scenario, variant.script, variant.seed, outcome).save(out)
    return writer.write(
        out,
        outcome.snapshot,
        id=variant.incident_id(estate),
        started_at=outcome.started_at,
        ended_at=outcome.ended_at,
        alerts=outcome.alerts,
        host=estate,
    )


def _truth(scenario: Scenario, script: Script, seed: int, outcome: Outcome) -> Truth:
    commits = [
        (done.component, done.commit)
        for _, step, done in outcome.steps
        if script.causal(step) and done.commit
    ]
    began = min((at for at, step, _ in outcome.steps if script.causal(step)), default=outcome.started_at)
    causes = [
        cause.cause(
            [sha for component, sha in commits if len(script.truth) == 1 or component == cause.component],
            (began, outcome.ended_at),
        )
        for cause in script.truth
    ]
    timeline = [
        Event(at=at, description=done.description, component=done.component, cause=script.causal(step))
        for at, step, done in outcome.steps
    ]
    return Truth(
        scenario=scenario.id,
        title=script.title,
        family=scenario.family,
        seed=seed,
        estate_version=estate_version(),
        causes=tuple(causes),
        timeline=tuple(timeline),
        planted=script.planted.planted([sha for _, sha in commits]) if script.planted else None,
    )
