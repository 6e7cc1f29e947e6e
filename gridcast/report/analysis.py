"""Tables and figures of the analyst's work on a file, and on the synthetic suite."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import stdev

import numpy as np

from gridcast.investigators.analysis.alarms import SELF_REFERENTIAL, Alarm
from gridcast.investigators.analysis.dataset import Dataset, Signal
from gridcast.investigators.analysis.findings import Analysis
from gridcast.report.table import Cell, Table, one_line
from gridcast.report.tabulate import NOTHING, caveat, dollars
from gridcast.runs.analysing import Marksheet
from gridcast.runs.trial import Usage
from gridcast.scoring.provenance.checker import SOUND, check
from gridcast.scoring.series_suite import KINDS, MIN_OVERLAP
from gridcast.scoring.statistics import rate

_FIGURES = 20


def alarm_table(dataset: Dataset, alarms: Sequence[Alarm], budget: int, notes: Sequence[str]) -> Table:
    rows: list[list[Cell]] = [
        [
            rank,
            alarm.signal.name,
            alarm.event.kind,
            *map(dataset.when, (alarm.start, alarm.end)),
            f"{alarm.event.strength:g}",
            alarm.words(),
        ]
        for rank, alarm in enumerate(alarms[:budget], 1)
    ]
    samples = sum(len(signal.values) for signal in dataset.signals)
    counted = f"{len(rows)} of {len(alarms)} alarms in {len(dataset.signals)} series, {samples:,} samples."
    columns = ["Rank", "Series", "Type", "Start", "End", "Strength", "What it did"]
    return Table(
        "Alarms", columns, rows, [counted, *notes, SELF_REFERENTIAL, "There is no truth, so no score."]
    )


def analyst_tables(dataset: Dataset, analysis: Analysis, model: str, usage: Usage) -> list[Table]:
    events = [
        [each.signal.name, each.kind, *map(dataset.when, (each.start, each.end))]
        for each in analysis.findings
    ]
    stopped = [f"The analyst stopped early: {analysis.stop_reason}."] * (analysis.stop_reason != "completed")
    checked = check(analysis.report, analysis.receipts)
    counts = ", ".join(f"{count} {label}" for label, count in Counter(each.label for each in checked).items())
    traced = f"The numbers in this report: {counts or 'none'}."
    notes = [*analysis.report.splitlines(), traced, *stopped, _spent(usage)]
    tables = [
        Table(f"Events from {model}", ["Series", "Type", "Start", "End"], events, notes, caveat([model]))
    ]
    if doubtful := [list(each) for each in checked if each.label not in SOUND]:
        tables.append(Table("Numbers to doubt", ["Number", "Label", "Sentence"], doubtful))
    return tables


def suite_tables(sheets: Sequence[Marksheet], seeds: int) -> list[Table]:
    scores: list[list[Cell]] = []
    kinds: list[list[Cell]] = []
    for sheet in sheets:
        name, marks = f"analyst ({sheet.model})" if sheet.model else "detectors alone", sheet.marks
        measures = [
            [getattr(each, measure) for each in marks] for measure in ("recalled", "typed", "precise")
        ]
        sound = [[each.label in SOUND for each in report] for report in sheet.numbers]
        scores.append(
            [name, *(cell for each in measures for cell in (_rate(each), _spread(each))), _rate(sound)]
        )
        by_kind = (
            [[bool(as_) for true, as_ in each.found if true == kind] for each in marks] for kind in KINDS
        )
        kinds.append([name, *map(_rate, by_kind)])
    columns = [
        "Entrant",
        "Event recall",
        "Recall SD",
        "Type accuracy",
        "Type SD",
        "Precision",
        "Precision SD",
        "Numbers traced",
    ]
    note = (
        f"A reported event finds a true one when they share {MIN_OVERLAP:.0%} of their joint span, and finds "
        "one at most. Intervals are 95%, with a seed as one sample; SD is the deviation over seeds."
    )
    done = len(sheets[-1].marks)
    stopped = [f"The cost cap stopped it after {done} of {seeds} seeds."] * (done < seeds)
    warning = caveat(sheet.model for sheet in sheets)
    return [
        Table("Series suite", columns, scores, [note, *stopped, _spent(sheets[-1].usage)], warning),
        Table("Recall by type", ["Entrant", *KINDS], kinds, caveat=warning),
    ]


def draw(
    dataset: Dataset, alarms: Sequence[Alarm], asked: Sequence[tuple[Signal, slice]], folder: Path
) -> None:
    """Each series that raised an alarm, with its alarms shaded, and what the analyst asked to see."""
    from matplotlib.figure import Figure

    whole = [
        (signal, slice(0, len(signal.times))) for signal in dict.fromkeys(each.signal for each in alarms)
    ]
    for signal, window in [*whole[:_FIGURES], *asked[:_FIGURES]]:
        figure = Figure(figsize=(10, 3), layout="constrained")
        axes = figure.subplots()
        times = signal.times.astype("datetime64[ms]") if dataset.dated else signal.times
        axes.plot(times[window], signal.values[window], linewidth=0.7)
        for _, event in (each for each in alarms if each.signal is signal):
            if event.first < window.stop and event.last >= window.start:
                ends = times[np.clip([event.first, event.last], window.start, window.stop - 1)]
                axes.axvspan(ends[0], ends[1], color="tab:red", alpha=0.25)
        axes.set_title(one_line(signal.name), parse_math=False)
        figure.savefig(folder / f"{dataset.ids[signal]}-{window.start + 1}-{window.stop}.png", dpi=120)


def _rate(by_seed: Sequence[Sequence[bool]]) -> Cell:
    seeds = [seed for seed, hits in enumerate(by_seed) for _ in hits]
    return rate([hit for hits in by_seed for hit in hits], seeds) if seeds else NOTHING


def _spread(by_seed: Sequence[Sequence[bool]]) -> str:
    shares = [sum(hits) / len(hits) for hits in by_seed if hits]
    return f"{stdev(shares):.0%}" if len(shares) > 1 else NOTHING


def _spent(usage: Usage) -> str:
    return f"{usage.model_requests} model requests; cost: {dollars(usage.cost_usd)}."
