"""`gridcast reproduce`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer()


@app.command(epilog="Example: gridcast reproduce --model openrouter/deepseek/deepseek-v4-pro --max-cost 10")
def reproduce(
    model: Annotated[str | None, typer.Option(help="A litellm name. With none, only the rules run.")] = None,
    api_base: Annotated[str | None, typer.Option(help="The model's server.", metavar="URL")] = None,
    seeds: Annotated[
        str | None, typer.Option(help="The study had one incident a scenario.", metavar="0-4")
    ] = None,
    estate: Annotated[str | None, typer.Option(help="The host.", metavar="embedded|kind")] = None,
    max_cost: Annotated[
        float | None, typer.Option(help="Stop before the run has cost this.", metavar="USD")
    ] = None,
    price: Annotated[
        str | None, typer.Option(help="Dollars for a million tokens.", metavar="INPUT,OUTPUT[,CACHED]")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate calls, tokens and cost, and stop.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="The run's folder.", show_default="runs/reproduce-MODEL")
    ] = None,
) -> None:
    """Replicate the published study, and set the results beside its figures."""
    from gridcast.report.reproduction import reproduction_tables
    from gridcast.report.table import export
    from gridcast.report.terminal import print_outcome, print_table
    from gridcast.runs import api
    from gridcast.runs.reproduction import protocol

    out = out or Path("runs", re.sub(r"[^\w.]+", "-", f"reproduce {model or ''}".strip()))
    given: dict[str, Any] = {
        "api_base": api_base,
        "seeds": seeds,
        "estate": estate,
        "max_cost": max_cost,
        "price": price,
        "out": out,
    }
    if dry_run:
        print_table(api.estimate(**protocol(model) | given))
        return
    run = api.run(progress=True, **protocol(model) | given)
    tables = reproduction_tables(run)
    export(tables, out / "reproduction", "reproduction")
    for table in tables:
        print_table(table)
    print(f"\nTables:  {out / 'reproduction'}")
    print_outcome(run)
