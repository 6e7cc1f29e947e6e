"""`gridcast estate`: the estate on kind."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
estate = typer.Typer(no_args_is_help=True, help="Run the estate on kind, and compare the two hosts.")
app.add_typer(estate, name="estate")


def _url(text: str) -> str:
    if text and not text.startswith(("http://", "https://")):
        raise typer.BadParameter("give a URL such as http://loki.example:3100/otlp/v1/logs")
    return text


@estate.command(epilog="Example: gridcast estate up --pace 1")
def up(
    kind_config: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Instead of our kind-config.yaml.")
    ] = None,
    image: Annotated[
        str | None, typer.Option(help="A base image that you built from our Dockerfile.")
    ] = None,
    pace: Annotated[
        float, typer.Option(min=1, max=20, help="How many times as fast as the clock the calendar runs.")
    ] = 4,
    forward_logs: Annotated[str, typer.Option(callback=_url, help="Also send logs to this OTLP URL.")] = "",
    forward_traces: Annotated[
        str, typer.Option(callback=_url, help="Also send spans to this OTLP URL.")
    ] = "",
) -> None:
    """Create the cluster or reuse it, deploy the estate at its baseline, and wait until it is healthy."""
    from gridcast.hosts.kind import lifecycle

    def report(step: str) -> None:
        print(f"{step}...", flush=True)

    lifecycle.up(
        kind_config, image, report, pace=pace, forward_logs=forward_logs, forward_traces=forward_traces
    )
    status()


@estate.command(epilog="Example: gridcast estate status")
def status() -> None:
    """Show the workloads and the calendar. Exits 1 unless the estate is healthy."""
    from gridcast.errors import Finding
    from gridcast.hosts.kind import lifecycle

    lines, problems = lifecycle.status()
    print("\n".join(lines))
    if problems:
        raise Finding(f"Not healthy: {'; '.join(problems)}. `gridcast estate up` restores the baseline.")
    print("Healthy")


@estate.command(epilog="Example: gridcast estate down")
def down() -> None:
    """Delete the cluster."""
    from gridcast.hosts.kind import lifecycle

    print(lifecycle.down())


@estate.command(epilog="Example: gridcast estate compare runs/kind")
def compare(
    incidents: Annotated[
        list[Path], typer.Argument(help="Incidents frozen on kind, or runs that hold some.")
    ],
    scenario: Annotated[list[str] | None, typer.Option(help="The file of a scenario of your own.")] = None,
    salt: Annotated[
        str, typer.Option(envvar="GRIDCAST_SALT", help="The salt that they were frozen with.")
    ] = "",
    weather: Annotated[Path | None, typer.Option(help="The weather that they were frozen with.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print the table as Markdown.")] = False,
) -> None:
    """Freeze the same scenarios on the embedded host, and compare. Exits 1 where the hosts differ."""
    from gridcast.report import agreement
    from gridcast.report.terminal import print_table
    from gridcast.world import open_meteo

    recording = open_meteo.read(weather) if weather else None
    compared = list(agreement.pairs(incidents, scenario or (), salt, recording))
    if markdown:
        print(agreement.table(compared).markdown(), end="")
    else:
        print_table(agreement.table(compared))
    agreement.require_agreement(compared)
