"""What a plan would cost, from a rehearsal of one incident with the mock model."""

from pathlib import Path
from tempfile import TemporaryDirectory

from gridcast.errors import InputError
from gridcast.models import client
from gridcast.models.settings import MOCK, ModelSettings
from gridcast.report.table import Table
from gridcast.runs.conditions import CLEAN
from gridcast.runs.execute import execute
from gridcast.runs.plan import Plan
from gridcast.runs.progress import Progress
from gridcast.runs.trial import Usage
from gridcast.runs.waiting import finish

AGENT_CALLS = 11
"""The mean of the study's full loop. How long the mock goes on says nothing about a real model."""
AGENT_GROWTH = 1500
"""Tokens that each turn adds to an agent's conversation."""
OUTPUT_TOKENS = 600
OUTPUT_TOKENS_WITH_REASONING = 3000

_METHOD = (
    f"Prompts were measured on one incident. An agent is taken to make {AGENT_CALLS} calls, and a call to "
    f"write {OUTPUT_TOKENS} tokens ({OUTPUT_TOKENS_WITH_REASONING:,} with a reasoning effort). Prompt "
    "caching makes it cheaper, and a model that rambles dearer: --max-cost sets a limit."
)


def estimate(plan: Plan) -> Table:
    design = plan.manifest.design
    trials = len(plan.origins) * design.repeats * len(design.conditions)
    prices = {model.label: client.prepare(model, check_key=False) for model in design.models}
    rehearsed = _rehearse(plan) if design.models else {}
    lines = {
        (name, ""): Usage(cost_usd=None if name in design.outside else 0) for name in design.without_model
    }
    for model in design.models:
        reasons = model.reasoning_effort not in (None, "none", "minimal")
        each_output = OUTPUT_TOKENS_WITH_REASONING if reasons else OUTPUT_TOKENS
        for name, usage in rehearsed.items():
            calls, read = (trials * each for each in _typical(usage))
            written = calls * min(each_output, model.max_tokens or each_output)
            cost = (
                price.of(read, written)
                if (price := prices[model.label]) and usage.cost_usd is not None
                else None
            )
            lines[name, model.label] = Usage(
                model_requests=calls, input_tokens=read, output_tokens=written, cost_usd=cost
            )
    rows = [[*names, *_cells(trials, [usage])] for names, usage in lines.items()]
    return Table(
        f"Estimate for {len(plan.origins)} incidents; nothing was written and no model was called",
        ["investigator", "model", "trials", "calls", "input tokens", "output tokens", "cost"],
        [*rows, ["total", "", *_cells(trials * len(lines), list(lines.values()))]],
        [_METHOD],
    )


def _cells(trials: int, usages: list[Usage]) -> list[str]:
    fields = ("model_requests", "input_tokens", "output_tokens")
    counts = [trials, *(sum(getattr(usage, field) for usage in usages) for field in fields)]
    costs = [usage.cost_usd for usage in usages if usage.cost_usd is not None]
    cost = f"${sum(costs):,.2f}" if len(costs) == len(usages) else "unknown"
    return [*(f"{count:,}" for count in counts), cost]


def _typical(rehearsed: Usage) -> tuple[int, int]:
    """The calls and input tokens of one trial with a real model."""
    calls = rehearsed.model_requests
    if not 1 < calls < AGENT_CALLS:
        return calls, rehearsed.input_tokens
    mean = rehearsed.input_tokens // calls
    return AGENT_CALLS, rehearsed.input_tokens + sum(
        mean + AGENT_GROWTH * turn for turn in range(calls, AGENT_CALLS)
    )


def _rehearse(plan: Plan) -> dict[str, Usage]:
    """Each model investigator's usage on the first incident that raises an alert."""
    design = plan.manifest.design
    names = tuple(name for name in design.investigators if name not in design.without_model)
    once = {"repeats": 1, "conditions": (CLEAN,)}
    small = design.model_copy(update={"investigators": names, "models": (ModelSettings(name=MOCK),), **once})
    settings = plan.settings.model_copy(
        update={"workers": 0, "cluster": None, "max_cost": None, "replay_actions": False}
    )
    for origin in plan.origins:
        with TemporaryDirectory(prefix="gridcast-") as scratch:
            rehearsal = Plan(
                settings, [origin], plan.manifest.model_copy(update={"design": small}), plan.commands
            )
            run = finish(execute(rehearsal, Path(scratch), Progress()))
            if usage := {trial.investigator: trial.usage for trial in run.trials()}:
                return {name: usage[name] for name in names}
    raise InputError("none of the scenarios raises an alert, so there would be no trials")
