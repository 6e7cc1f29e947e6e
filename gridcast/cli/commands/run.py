"""`gridcast run`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

app = typer.Typer()

Text = str | None
Texts = list[str] | None


def _what(help: str, **more: Any) -> Any:
    return Option(help=help, rich_help_panel="What to run", **more)


def _model(help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="Models (a setting applies to every model)", **more)


def _how(help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="How to run it", **more)


@app.command(epilog="Example: gridcast run --model openai/gpt-5 --max-cost 20 --out runs/gpt")
def run(
    context: typer.Context,
    experiment: Annotated[Path | None, typer.Argument(help="A YAML file of these settings.")] = None,
    out: Annotated[Text, Option(help="The run's folder. The same command resumes it.", metavar="DIR")] = None,
    suite: Annotated[Text, _what("A suite of scenarios.", show_default="published")] = None,
    scenarios: Annotated[Texts, _what("Ids or files.", metavar="A,K,my.yaml")] = None,
    seeds: Annotated[Texts, _what("Variants of each scenario.", metavar="0-4,7", show_default="0")] = None,
    incidents: Annotated[Texts, _what("Stored incidents, or runs; starts no estate.", metavar="DIR")] = None,
    investigators: Annotated[Texts, _what("Names or module:function.", show_default="the ladder")] = None,
    commands: Annotated[
        Texts,
        Option("--command", help="Your agent, as [NAME=]LINE; repeat it.", rich_help_panel="What to run"),
    ] = None,
    pass_env: Annotated[
        Texts, _what("Variables that a command may have, such as its key.", metavar="NAME")
    ] = None,
    sdk: Annotated[
        Text, _what("The lumis-sdk to test.", metavar="VERSION|WHEEL|CHECKOUT", show_default="0.1.0")
    ] = None,
    repeats: Annotated[int | None, _what("Independent trials of each kind.", show_default="1")] = None,
    conditions: Annotated[
        Texts, _what("How the sources fail.", metavar="clean,source-down,multi-failure,garbage,blackout")
    ] = None,
    replay_actions: Annotated[
        bool | None, _what("Carry out each proposed action on a replay.", show_default="with memory")
    ] = None,
    estate: Annotated[Text, _what("The host.", metavar="embedded|kind", show_default="embedded")] = None,
    salt: Annotated[Text, _what("A secret that varies the incidents; or set GRIDCAST_SALT.")] = None,
    weather: Annotated[Text, _what("Real weather: an export from Open-Meteo.", metavar="FILE")] = None,
    replay: Annotated[Text, _what("Run this run again from its stored responses.", metavar="RUN")] = None,
    models: Annotated[Texts, _model("A litellm name; repeat it.", "--model", show_default="mock")] = None,
    api_base: Annotated[Text, _model("The server.", metavar="URL")] = None,
    api_key_env: Annotated[Text, _model("The variable that holds the key.", metavar="NAME")] = None,
    reasoning_effort: Annotated[Text, _model("How hard it thinks.", metavar="low|medium|high")] = None,
    temperature: Annotated[float | None, _model("By default, the provider's.")] = None,
    max_tokens: Annotated[int | None, _model("Of one response, with its reasoning.")] = None,
    price: Annotated[Text, _model("Dollars for a million tokens.", metavar="INPUT,OUTPUT[,CACHED]")] = None,
    concurrency: Annotated[int | None, _model("Calls in flight to each.", show_default="8")] = None,
    timeout: Annotated[float | None, _model("Seconds for one call.", show_default="600")] = None,
    retries: Annotated[int | None, _model("After a transient failure.", show_default="5")] = None,
    dry_run: Annotated[bool, _how("Estimate calls, tokens and cost, and stop.", "--dry-run")] = False,
    max_cost: Annotated[float | None, _how("Stop before the run has cost this.", metavar="USD")] = None,
    time_limit: Annotated[float | None, _how("Seconds for one trial.", show_default="3600")] = None,
    workers: Annotated[int | None, _how("Processes; 0 stays in this one.", show_default="all cores")] = None,
    cluster: Annotated[Text, _how("Run the trials on this Dask scheduler.", metavar="ADDRESS")] = None,
) -> None:
    """Freeze incidents, run investigators on them, and score their answers."""
    from gridcast.report.terminal import print_ladder, print_outcome, print_table
    from gridcast.runs import api

    # Each flag is a setting of the same name.
    given = {name: value for name, value in context.params.items() if value not in (None, (), [])}
    del given["dry_run"]
    if dry_run:
        print_table(api.estimate(**given))
        return
    finished = api.run(progress=True, **given)
    if len(finished.results):
        print_ladder(finished)
    print_outcome(finished)
