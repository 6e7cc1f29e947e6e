"""Tables in the terminal."""

import sys
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from gridcast.errors import Finding, InputError
from gridcast.report.table import Table, one_line

# A run brings pandas with it, which commands that only print a table can do without.
if TYPE_CHECKING:
    from gridcast.runs.folder import Run

_PROSE_WIDTH = 110
_PIPE_WIDTH = 200


def print_ladder(run: "Run") -> None:
    from gridcast.report.measurements import HEADLINES, measure

    for table in measure(run, HEADLINES):
        print_table(table)


def print_outcome(run: "Run") -> None:
    """Where the results are and what went wrong. Raises if the command should not exit 0."""
    from gridcast.runs import outcome
    from gridcast.runs.folder import RESULTS

    if len(run.results):
        print(f"\nResults: {run.folder / RESULTS}\nReport:  {run.folder / 'report.html'}")
    for remark in outcome.remarks(run):
        print(one_line(remark), file=sys.stderr)
    if findings := list(outcome.findings(run)):
        raise Finding("\n".join(map(one_line, findings)))
    if len(run.results) and (run.results.status == "error").all():
        raise InputError("every trial failed, so nothing could be judged")


def print_table(table: Table) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in table.columns:
        grid.add_column(_plain(column), overflow="fold")
    for row in table.rows:
        grid.add_row(*(_plain(str(cell)) for cell in row))
    prose = min(console.width, _PROSE_WIDTH)
    console.print()
    console.print(_plain(table.title, "bold"))
    if table.caveat:
        console.print(_plain(table.caveat, "yellow"), width=prose)
    console.print(grid)
    for note in table.notes:
        console.print(_plain(note, "dim"), width=prose)


def _plain(text: str, style: str = "") -> Text:
    """Rich reads markup in a string, but never in a Text."""
    return Text(one_line(text), style)
