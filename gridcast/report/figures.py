"""The report's charts as PNG and SVG, for papers and slides."""

from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gridcast.report.charts import COLOURS, Charts
from gridcast.report.table import one_line
from gridcast.scoring.statistics import Rate

_STYLE: dict[Any, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "gridcast",  # The same run gives the same bytes.
    "text.parse_math": False,  # A model's name may hold dollar signs.
}
_INTERVALS = "Lines are 95% intervals for these scenarios."


def export_figures(charts: Charts, folder: Path) -> None:
    drawings = {"ladder": _ladder, "looked-or-guessed": _outcomes} if charts.standings else {}
    if charts.priced:
        drawings["accuracy-against-cost"] = _cost
    folder.mkdir(parents=True, exist_ok=True)
    with rc_context(_STYLE):
        for name, draw in drawings.items():
            figure = Figure(figsize=(8, 2.2 + 0.32 * len(charts.standings)), layout="constrained")
            note = draw(figure.subplots(), charts)
            figure.supxlabel(f"{note} {charts.caveat}".strip(), x=0.01, ha="left", fontsize=8, wrap=True)
            figure.savefig(folder / f"{name}.png", dpi=160)
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})


def _ladder(axes: Axes, charts: Charts) -> str:
    rows = [(each.name, each.correct, COLOURS["grounded"]) for each in charts.standings]
    rows += [(f"floor: {name}", found, COLOURS["error"]) for name, found in charts.floors.items()]
    for at, (_, found, colour) in enumerate(rows):
        if found.value is not None:
            axes.errorbar(found.value, at, xerr=_reach(found), fmt="o", color=colour, clip_on=False)
    axes.set_yticks(range(len(rows)), [f"{one_line(name)}   {found.count}" for name, found, _ in rows])
    axes.set(title="Correct answers", xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.3)
    return _INTERVALS


def _outcomes(axes: Axes, charts: Charts) -> str:
    places, left = range(len(charts.standings)), [0] * len(charts.standings)
    for outcome in charts.outcomes:
        counts = [each.outcomes.get(outcome, 0) for each in charts.standings]
        axes.barh(places, counts, left=left, color=COLOURS[outcome], label=outcome)
        left = [before + count for before, count in zip(left, counts, strict=True)]
    axes.set_yticks(places, [one_line(each.name) for each in charts.standings])
    axes.set(title="Did it look, or did it guess?", xlabel="Trials")
    axes.invert_yaxis()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ""


def _cost(axes: Axes, charts: Charts) -> str:
    for at, each in enumerate(charts.priced):
        marker, label = "osD^vP*"[at % 7], f"{one_line(each.name)}   {each.correct.count}"
        point = each.spend or 0, each.correct.value or 0
        axes.errorbar(*point, yerr=_reach(each.correct), fmt=marker, lw=0.8, label=label, clip_on=False)
    axes.set(title="Accuracy against cost", xlabel=charts.spend_label, ylabel="Correct", ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    unknown = [one_line(each.name) for each in charts.standings if each.spend is None]
    return _INTERVALS + f" Cost unknown: {', '.join(unknown)}." * bool(unknown)


def _reach(found: Rate) -> list[list[float]]:
    value = found.value or 0
    return [[value - found.low], [found.high - value]]
