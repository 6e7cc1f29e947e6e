"""Plays a variant again with steps left out. The estate is deterministic, so nothing else differs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from gridcast.documents import Misplaced
from gridcast.incident.records import Alert
from gridcast.scenarios.change import Done, Stage
from gridcast.scenarios.protocol import QUIET, Outcome, wait_until
from gridcast.scenarios.script import Step
from gridcast.scenarios.variants import Variant

GRACE = timedelta(minutes=15)
"""How long a control runs on after the freeze: the longest that one of our rules waits before it fires."""

_POLL = timedelta(minutes=5)

Keep = Callable[[Step], bool]


def replay(variant: Variant, keep: Keep, freeze_at: datetime) -> Outcome:
    """The estate as it stands at that time, with the alerts that fire by GRACE later."""

    async def play(stage: Stage) -> Outcome:
        began = stage.host.now()
        done = await carry_out(variant, keep, stage, freeze_at)
        await wait_until(stage.host, freeze_at)
        snapshot = replace(await stage.host.freeze(), log_gaps=stage.log_gaps)
        await wait_until(stage.host, freeze_at + GRACE)
        return Outcome(done, await stage.host.alerts(), began, freeze_at, snapshot)

    return variant.stage(play)


def control(variant: Variant, freeze_at: datetime) -> Outcome:
    """The variant without its cause. Where it has none, with its decoys alone."""
    script = variant.script
    return replay(variant, lambda step: not script.causal(step) if script.truth else step.decoy, freeze_at)


def fires(variant: Variant, keep: Keep, wanted: Callable[[Alert], bool], freeze_at: datetime) -> bool:
    """Whether such an alert fires by GRACE after that time. It stops as soon as one does."""

    async def play(stage: Stage) -> bool:
        host = stage.host
        await carry_out(variant, keep, stage, freeze_at)
        await wait_until(host, freeze_at)
        while not (fired := any(map(wanted, await host.alerts()))) and host.now() < freeze_at + GRACE:
            await wait_until(host, host.now() + _POLL)
        return fired

    return variant.stage(play)


async def carry_out(
    variant: Variant, keep: Keep, stage: Stage, until: datetime
) -> list[tuple[datetime, Step, Done]]:
    due, done = stage.host.now() + QUIET, []
    for step in variant.script.steps:
        due += timedelta(seconds=step.after)
        if due < until and keep(step):
            await wait_until(stage.host, due)
            await stage.host.alerts()  # so that an edit of the rules does not apply to the past
            # An edit may build on one that was left out.
            with suppress(Misplaced):
                done.append((due, step, await step.change.apply(stage)))
    return done
