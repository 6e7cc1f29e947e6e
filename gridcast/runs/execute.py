"""Carries out a plan: check the models, take in the incidents, run the trials, score them."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, nullcontext, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from gridcast.errors import Finding, InputError
from gridcast.machine import cores
from gridcast.models import client
from gridcast.models.settings import Price
from gridcast.runs import actions, history, intake, results
from gridcast.runs.folder import Run, locked, response_journal
from gridcast.runs.journal import replacing
from gridcast.runs.manifest import Silence
from gridcast.runs.plan import Plan, earlier_run
from gridcast.runs.progress import Progress
from gridcast.runs.schedule import Schedule, missing
from gridcast.runs.spending import Cap, Spend, Stop
from gridcast.runs.workers import local
from gridcast.runs.workers.link import Lost
from gridcast.runs.workers.pool import Pool


async def execute(plan: Plan, out: Path, progress: Progress) -> Run:
    settings = plan.settings
    earlier = earlier_run(plan, out)
    async with AsyncExitStack() as stack:
        stack.callback(progress.end)
        may_call = not (settings.replay or (earlier and _finished(earlier)))
        modules = client.modules(plan.manifest.design.models) if may_call and not settings.cluster else ()
        here = there = await stack.enter_async_context(local.start(_processes(plan), modules))
        if settings.cluster:
            from gridcast.runs.workers import cluster

            there = await stack.enter_async_context(cluster.start(settings.cluster))
        prices = await _prices(plan, there) if may_call else {}
        cap = Cap(Spend(prices), settings.max_cost)
        out.mkdir(parents=True, exist_ok=True)
        stack.enter_context(locked(out))
        run = _open(plan, out)
        with _noting_the_end(run):
            await _take_incidents(plan, run, here, progress)
            await history.prepare(run, settings.replay, here, progress)
            # Now, because this process waits on the models and would otherwise pay for it at the end.
            loading = asyncio.create_task(asyncio.to_thread(import_module, "gridcast.report.html"))
            stack.push_async_callback(asyncio.wait, [loading])
            with _tallying(run, cap.spend):
                await Schedule(run, there, cap, progress, plan.commands).run()
            if _replays_actions(plan, out):
                await actions.replay(run, settings, here, progress)
        progress.end()
        results.publish(run, await results.compute(run, here))
    return run


def _processes(plan: Plan) -> int:
    design = plan.manifest.design
    if plan.settings.workers is not None:
        return plan.settings.workers
    if any(name.startswith("__main__:") for name in design.investigators):
        return 0  # no other process can import it
    if history.MEMORY in design.investigators:
        return cores()  # for the history, however few the incidents
    return min(cores(), len(plan.origins) * design.repeats)


def _replays_actions(plan: Plan, out: Path) -> bool:
    if (asked := plan.settings.replay_actions) is not None:
        return asked
    begun = any(map(actions.were_replayed, (out, plan.settings.replay)))
    return begun or history.MEMORY in plan.manifest.design.investigators


def _finished(run: Run) -> bool:
    manifest = run.manifest
    return manifest.state == "complete" and not any(missing(run, entry.id) for entry in manifest.incidents)


async def _prices(plan: Plan, pool: Pool) -> dict[str, Price | None]:
    """Checked where the calls will be made, since that is where the keys must be."""
    return {
        model.label: await pool.compute_everywhere(partial(client.prepare, model, check_key=True))
        for model in plan.manifest.design.models
    }


def _open(plan: Plan, out: Path) -> Run:
    if run := earlier_run(plan, out):
        run.refuse_edits()
        for abandoned in out.glob(f"incidents/{intake.SCRATCH}*"):
            shutil.rmtree(abandoned)
        run.manifest.design = plan.manifest.design  # which may differ in order, or in how calls are delivered
    else:
        run = Run(out, plan.manifest.model_copy(deep=True))
    run.manifest.state, run.manifest.stop_reason, run.manifest.files = "running", None, {}
    run.save()
    return run


async def _take_incidents(plan: Plan, run: Run, pool: Pool, progress: Progress) -> None:
    manifest, prompts = run.manifest, intake.handed_texts()
    silent = {(each.scenario, each.seed): each for each in manifest.silent}
    one_cluster = asyncio.Lock()

    async def take(origin: intake.Origin) -> None:
        entry = origin.entry
        async with one_cluster if origin.exclusive else nullcontext():
            try:
                if (entry.scenario, entry.seed) not in silent:
                    job = partial(intake.take, origin, run.folder.resolve(), prompts)
                    manifest.scanned[entry.id] = await pool.compute(job)
            except Finding as finding:
                silence = Silence(scenario=entry.scenario, seed=entry.seed, reason=str(finding))
                silent[entry.scenario, entry.seed] = silence
            except Lost as lost:
                raise InputError(f"scenario {entry.scenario}, seed {entry.seed}: {lost}") from None
        if leaks := manifest.scanned.get(entry.id):
            progress.say(f"scenario {entry.scenario} leaks, and will not count in the headlines: {leaks[0]}")
        if plan.settings.replay:
            _copy_responses(plan.settings.replay, run.folder, entry.id)
        progress.advance()

    progress.begin("incidents", len(plan.origins))
    await asyncio.gather(*map(take, plan.origins))
    manifest.incidents = [origin.entry for origin in plan.origins if origin.entry.id in manifest.scanned]
    manifest.silent = [silent[key] for key in sorted(silent)]
    run.save()


def _copy_responses(original: Path, run: Path, incident: str) -> None:
    source, copy = (response_journal(folder, incident).path for folder in (original, run))
    if source.exists():
        copy.parent.mkdir(exist_ok=True)
        with replacing(copy) as draft:
            draft.write_bytes(source.read_bytes())


@contextmanager
def _noting_the_end(run: Run) -> Iterator[None]:
    manifest = run.manifest
    try:
        yield
        manifest.state = "complete"
    except BaseException as reason:
        manifest.state, manifest.stop_reason = "stopped", str(reason) or "interrupted"
        with suppress(OSError):
            run.save()
        if not isinstance(reason, Stop):
            raise


@contextmanager
def _tallying(run: Run, spend: Spend) -> Iterator[None]:
    manifest = run.manifest
    for entry in manifest.incidents:
        for response in response_journal(run.folder, entry.id):
            spend.add(response.model, response)
    try:
        yield
    finally:
        manifest.spent_usd = spend.dollars if spend.exact else None
        manifest.served = {label: sorted(names) for label, names in sorted(spend.served.items())}
        manifest.notes = {label: dict(notes) for label, notes in sorted(spend.notes.items())}
