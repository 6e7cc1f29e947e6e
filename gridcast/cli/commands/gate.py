"""`gridcast gate`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

Names = list[str] | None


@app.command(epilog="Example: gridcast gate runs/new --baseline runs/baseline.json --junit gate.xml")
def gate(
    run: Annotated[Path, typer.Argument(help="The run to judge.")],
    baseline: Annotated[Path | None, typer.Option(help="A run, or a file written by --save.")] = None,
    save: Annotated[
        Path | None, typer.Option(help="Write the run as a baseline file, and judge nothing.")
    ] = None,
    margin: Annotated[float, typer.Option(help="The drop that must be ruled out; 0.1 is ten points.")] = 0.1,
    max_cost: Annotated[float | None, typer.Option(help="Fail if the run cost more US dollars.")] = None,
    deterministic: Annotated[Names, typer.Option(help="Hold this investigator to exact results.")] = None,
    stochastic: Annotated[Names, typer.Option(help="Judge this investigator by its rates.")] = None,
    junit: Annotated[
        Path | None, typer.Option(help="Where to write JUnit XML. Default: RUN/gate.xml")
    ] = None,
    markdown: Annotated[
        Path | None, typer.Option(help="Where to write a summary. Default: RUN/gate.md")
    ] = None,
) -> None:
    """Hold a run to a baseline. Exits 1 on a regression, and 2 when it cannot judge."""
    from gridcast.errors import Finding, InputError
    from gridcast.report.gate import gate_tables, write_judgement
    from gridcast.report.table import one_line
    from gridcast.report.terminal import print_table
    from gridcast.runs import gate as gating
    from gridcast.runs.folder import Run

    if (baseline is None) == (save is None):
        raise InputError("give either --baseline, to judge the run, or --save, to make it the baseline")
    candidate, kinds = Run(run), (deterministic or (), stochastic or ())
    if save:
        gating.save_baseline(candidate, save, *kinds)
        print(f"Saved the baseline to {save}")
        return
    assert baseline
    try:
        judgement = gating.gate(candidate, baseline, margin, max_cost, *kinds)
    except InputError as error:
        # Written out like any other, or an earlier pass would still stand in the files.
        judgement = gating.Judgement([gating.Check("gate", "usable input", "cannot judge", str(error))])
    write_judgement(judgement, junit or run / "gate.xml", markdown or run / "gate.md")
    for table in gate_tables(judgement):
        print_table(table)
    if judgement.status == "fail":
        raise Finding(f"regression: {one_line(judgement.reason)}")
    if judgement.status != "pass":
        raise InputError(f"cannot judge: {one_line(judgement.reason)}")
