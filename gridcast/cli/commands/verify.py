"""`gridcast verify`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

_MOST_SHOWN = 50


@app.command(epilog="Example: gridcast verify runs/first")
def verify(run: Annotated[Path, typer.Argument(help="A run's folder.")]) -> None:
    """Check a run from its folder alone: rescore it, and find edited or missing trials. Writes nothing."""
    from gridcast.errors import Finding
    from gridcast.report.table import one_line
    from gridcast.runs import outcome, verifying
    from gridcast.runs.folder import Run

    opened = Run(run)
    if problems := verifying.problems(opened):
        lines = [*map(one_line, problems[:_MOST_SHOWN]), f"{run} does not verify: {len(problems)} problems"]
        raise Finding("\n".join(lines))
    print(f"{run} verifies: its files match their hashes, and its {len(opened.results)} trials their rows.")
    for line in (*outcome.remarks(opened), *outcome.findings(opened)):
        print(one_line(line))
