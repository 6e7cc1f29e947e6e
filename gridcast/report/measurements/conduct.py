"""How an investigator went about it: what it committed to, and what it spent."""

from functools import partial

import pandas as pd

from gridcast.report.table import Cell, Table
from gridcast.report.tabulate import NOTHING, dollars, per_entrant, rate_of
from gridcast.runs.entrants import (
    cost_per_correct,
    headline,
    judged,
    share,
    with_borrowed_calls,
    wrong_conclusions,
)
from gridcast.runs.folder import Run


def conclusions(run: Run) -> Table:
    return per_entrant(
        run,
        "Conclusions",
        {
            "Concluded by a check": rate_of("concluded"),
            "Of those, correct": _precision,
            "Abstained": rate_of("abstained"),
            "Wrong conclusions": lambda own: share(own, wrong_conclusions(own)),
            "Invented citations": lambda own: int(own.invented_citations.sum()),
        },
        "On these scenarios. Only some investigators put a diagnosis to a mechanical check. A wrong "
        "conclusion is any wrong diagnosis, checked or not, or a wrong all-clear. An invented citation "
        "names an id that was never issued.",
    )


def effort(run: Run) -> Table:
    means = {
        "Tool calls": "tool_calls",
        "Model requests": "model_requests",
        "Input tokens": "input_tokens",
        "Output tokens": "output_tokens",
    }
    return per_entrant(
        run,
        "Effort and cost",
        {name: partial(_mean, column) for name, column in means.items()}
        | {
            "Seconds": lambda own: f"{judged(own).seconds.median():.2f}" if len(judged(own)) else NOTHING,
            "Cost a correct answer": price_of_correct,
        },
        "Means a trial, and the median of seconds. A call that two investigators share counts for both here; "
        "the ladder bills it once.",
        rows=with_borrowed_calls(headline(run.results)),
    )


def price_of_correct(rows: pd.DataFrame) -> Cell:
    return dollars(cost_per_correct(rows)) if rows.correct.any() else NOTHING


def _precision(rows: pd.DataFrame) -> Cell:
    concluded = rows[rows.concluded.fillna(False)]
    return share(concluded, "correct") if len(concluded) else NOTHING


def _mean(column: str, rows: pd.DataFrame) -> Cell:
    values = judged(rows)[column].dropna()
    return f"{values.mean():,.{int(values.mean() < 100)}f}" if len(values) else NOTHING
