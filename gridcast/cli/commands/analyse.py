"""`gridcast analyse` and `gridcast series-suite`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

app = typer.Typer()

Model = Annotated[str, Option(help="A litellm name. The mock only repeats the detectors.")]
ApiBase = Annotated[str | None, Option(help="The model's server.", metavar="URL")]
ApiKeyEnv = Annotated[str | None, Option(help="The variable that holds the key.", metavar="NAME")]
Price = Annotated[str | None, Option(help="Dollars for a million tokens.", metavar="INPUT,OUTPUT[,CACHED]")]
MaxCost = Annotated[float | None, Option(help="Stop before the model has cost this.", metavar="USD")]
Out = Annotated[Path | None, Option(help="A folder to write the tables to.", metavar="DIR")]


@app.command(epilog="Example: gridcast analyse meters.csv --out meters")
def analyse(
    file: Annotated[Path, typer.Argument(help="CSV, Parquet or a workbook.", exists=True, dir_okay=False)],
    time: Annotated[str | None, Option(help="The column of times.", metavar="NAME")] = None,
    column: Annotated[list[str] | None, Option(help="Only this column; repeat it.", metavar="NAME")] = None,
    by: Annotated[list[str] | None, Option(help="A column that tells series apart.", metavar="NAME")] = None,
    dates: Annotated[Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read 01/02/03.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="The decimal mark.")] = None,
    budget: Annotated[int | None, Option(help="The most alarms to list.", min=1, show_default="20")] = None,
    model: Model = "mock",
    api_base: ApiBase = None,
    api_key_env: ApiKeyEnv = None,
    price: Price = None,
    max_cost: MaxCost = None,
    out: Out = None,
) -> None:
    """Find spike bursts, level shifts, frequency shifts and flatlines in your own series."""
    from gridcast.investigators.analysis.alarms import BUDGET, ranked
    from gridcast.investigators.analysis.loading import Reading, load
    from gridcast.report.analysis import alarm_table, analyst_tables, draw
    from gridcast.report.table import export
    from gridcast.report.terminal import print_table
    from gridcast.runs.analysing import Analyst
    from gridcast.runs.settings import gather

    analyst = Analyst(
        gather(model=model, api_base=api_base, api_key_env=api_key_env, price=price, max_cost=max_cost)
    )
    dataset, notes = load(file, Reading(time, column or (), by or (), dates, decimal))
    alarms, budget = ranked(dataset.signals), budget or BUDGET
    print_table(detected := alarm_table(dataset, alarms, budget, notes))
    [analysis], usage = analyst.ask([dataset])
    for table in (tables := analyst_tables(dataset, analysis, analyst.model.label, usage)):
        print_table(table)
    if out:
        export([detected, *tables], out, "analysis")
        receipts = "".join(f"{receipt.model_dump_json()}\n" for receipt in analysis.receipts)
        (out / "receipts.jsonl").write_text(receipts, encoding="utf-8")
        draw(dataset, alarms[:budget], analysis.drawn, out)
        print(f"\nTables, figures and receipts: {out}")


@app.command(epilog="Example: gridcast series-suite --seeds 0-99")
def series_suite(
    seeds: Annotated[str, Option(help="Each is four series with four events.", metavar="0-4,7")] = "0-19",
    model: Model = "mock",
    api_base: ApiBase = None,
    api_key_env: ApiKeyEnv = None,
    price: Price = None,
    max_cost: MaxCost = None,
    out: Out = None,
) -> None:
    """Score the analyst, and its detectors alone, on synthetic series with injected events."""
    from gridcast.report.analysis import suite_tables
    from gridcast.report.table import export
    from gridcast.report.terminal import print_table
    from gridcast.runs.analysing import Analyst, run_suite
    from gridcast.runs.settings import gather

    settings = gather(
        seeds=seeds, model=model, api_base=api_base, api_key_env=api_key_env, price=price, max_cost=max_cost
    )
    tables = suite_tables(run_suite(settings.seeds, Analyst(settings)), len(settings.seeds))
    for table in tables:
        print_table(table)
    if out:
        export(tables, out, "series-suite")
