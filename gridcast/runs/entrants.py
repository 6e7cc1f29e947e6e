"""Which trials count, and whose they are. An entrant is an investigator with its model, if it has one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from gridcast.models.settings import MOCK
from gridcast.runs.conditions import CLEAN
from gridcast.runs.trial import BORROWS
from gridcast.scoring.statistics import Rate, rate

# These models answer by script: their numbers say nothing of any real model, and never vary.
SCRIPTED_MODELS = frozenset({MOCK})

_USAGE = ("model_requests", "input_tokens", "output_tokens")
_COMMITTED = ("supported_diagnosis", "unchecked_diagnosis", "no_fault")


class Entrant(NamedTuple):
    investigator: str
    model: str | None

    def __str__(self) -> str:
        return f"{self.investigator} ({self.model})" if self.model else self.investigator


def headline(results: pd.DataFrame) -> pd.DataFrame:
    """The trials with every source in order, less those on leaked incidents."""
    return results[(results.condition == CLEAN) & ~results.leaked.astype(bool)]


def by_entrant(rows: pd.DataFrame, order: Sequence[str] = ()) -> Iterator[tuple[Entrant, pd.DataFrame]]:
    """Each entrant's rows: by investigator as in `order`, and then by name."""
    groups = dict(iter(rows.groupby([rows.investigator, rows.model.astype("string").fillna("")])))
    rank = {name: at for at, name in enumerate(order)}
    for name, model in sorted(groups, key=lambda key: (rank.get(str(key[0]), len(rank)), key)):
        yield Entrant(str(name), str(model) or None), groups[name, model]


def counterparts(before: Sequence[Entrant], after: Sequence[Entrant]) -> dict[Entrant, Entrant]:
    """Who is held to whom: the same entrant, the same investigator on a new model, or the only two."""
    if len(before) == len(after) == 1:
        return {before[0]: after[0]}
    pairs = {}
    for old in before:
        gone = [each for each in before if each.investigator == old.investigator and each not in after]
        new = [each for each in after if each.investigator == old.investigator and each not in before]
        if old in after:
            pairs[old] = old
        elif len(gone) == len(new) == 1:
            pairs[old] = new[0]
    return pairs


def judged(rows: pd.DataFrame) -> pd.DataFrame:
    """The trials that did not fail for reasons outside the investigator."""
    return rows[rows.status == "ok"]


def share(rows: pd.DataFrame, verdicts: "str | pd.Series", cluster: str = "incident") -> Rate:
    """How often a verdict holds, among the trials where it is known. Errors are counted beside them."""
    values = rows[verdicts] if isinstance(verdicts, str) else verdicts
    failed = rows.status != "ok"
    known = ~failed & values.notna()
    return rate(values[known].to_numpy(float), rows[cluster][known].to_numpy(), int(failed.sum()))


def committed(rows: pd.DataFrame) -> "pd.Series[bool]":
    """It offered a diagnosis or an all-clear as its answer."""
    return rows.conclusion.isin(_COMMITTED)


def wrong_conclusions(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Wrong, and offered as the answer. An abstention is wrong too, but misleads nobody."""
    return committed(rows) & ~rows.correct.fillna(False).astype(bool)


def total_cost(rows: pd.DataFrame) -> float | None:
    """None if any trial's price is unknown."""
    return None if rows.cost_usd.isna().any() else float(rows.cost_usd.sum())


def with_borrowed_calls(rows: pd.DataFrame) -> pd.DataFrame:
    """What each trial would have spent alone. A call that two investigators share is billed to only one."""
    keys, spent = ["incident", "model", "repeat", "condition"], ["cost_usd", *_USAGE]
    rows = rows.copy()
    for borrower, lender in BORROWS.items():
        lent = rows[rows.investigator == lender][keys + spent]
        pairs = (
            rows[rows.investigator == borrower][keys].reset_index().merge(lent, on=keys).set_index("index")
        )
        rows.loc[pairs.index, spent] += pairs[spent]
    return rows


def cost_per_correct(rows: pd.DataFrame) -> float | None:
    cost, correct = total_cost(rows), int(rows.correct.sum())
    return None if cost is None or not correct else cost / correct


def incident_names(rows: pd.DataFrame) -> dict[str, str]:
    """Each incident as people know it, in order: `K seed 0`."""
    incidents = rows.drop_duplicates("incident").sort_values(["scenario", "seed"])
    return dict(
        zip(incidents.incident, incidents.scenario + " seed " + incidents.seed.astype(str), strict=True)
    )


def listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
