"""Builds the usual table: a row an entrant, and a column a measure."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import pandas as pd

from gridcast.report.table import Cell, Table
from gridcast.runs.entrants import SCRIPTED_MODELS, by_entrant, headline, share
from gridcast.runs.folder import Run

Column = Callable[[pd.DataFrame], Cell]

NOTHING = "-"


def per_entrant(
    run: Run, title: str, columns: Mapping[str, Column], *notes: str, rows: pd.DataFrame | None = None
) -> Table:
    """Each column is a function of one entrant's rows. These are the headline's unless others are given."""
    rows = headline(run.results) if rows is None else rows
    body = [
        [str(entrant), *(column(own) for column in columns.values())]
        for entrant, own in by_entrant(rows, run.manifest.design.investigators)
    ]
    return Table(title, ["Investigator", *columns], body, notes, caveats(rows))


def rate_of(verdict: str) -> Column:
    return partial(share, verdicts=verdict)


def has(run: Run, column: str) -> bool:
    """Whether any trial of the run has this measurement."""
    return column in run.results and bool(run.results[column].notna().any())


def caveat(models: Iterable[object]) -> str:
    scripted = " or ".join(f"({name})" for name in sorted(SCRIPTED_MODELS & set(models)))
    return f"Numbers marked {scripted} come from a scripted stand-in, not a real model." if scripted else ""


def caveats(rows: pd.DataFrame) -> str:
    """What must be said wherever these rows' numbers are shown."""
    outside = ", ".join(rows.investigator[rows.caveat.notna()].unique())
    unconfined = outside and f"{outside}: not sandboxed, so only good faith kept the truths out of reach."
    return f"{caveat(rows.model)} {unconfined}".strip()


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if amount >= 0.1 or not amount:
        return f"${amount:,.2f}"
    return f"${amount:.2g}" if amount >= 1e-4 else "<$0.0001"
