"""The run as one offline page. The overview is plain HTML; a script shows the trials."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from math import floor, log10
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from gridcast.investigators.answer import MAX_CITATIONS
from gridcast.investigators.registry import descriptions
from gridcast.report import dossier, service_graph
from gridcast.report.charts import COLOURS, Charts, Standing
from gridcast.report.measurements import measure
from gridcast.report.table import one_line
from gridcast.report.tabulate import dollars
from gridcast.runs.conditions import CLEAN
from gridcast.runs.entrants import Entrant, by_entrant, headline, total_cost
from gridcast.runs.folder import Run
from gridcast.runs.journal import replacing
from gridcast.scoring.statistics import Rate

REPORT = "report.html"


@dataclass
class GridCell:
    """One entrant's clean trials on one scenario."""

    outcomes: Counter[str] = field(default_factory=Counter)
    links: dict[str, str] = field(default_factory=dict)
    """To the first trial with each outcome."""
    correct: int = 0


def write_report(run: Run, folder: Path | None = None) -> Path:
    path = (folder or run.folder) / REPORT
    results, charts, graph = run.results, Charts.of(run), service_graph.layout()
    rows = dossier.rows_by_incident(results.sort_values(["scenario", "seed"], kind="stable"))
    components = tuple(graph["nodes"])
    counted = headline(results)
    page = _template().stream(
        name=run.folder.resolve().name,
        manifest=run.manifest,
        results=results,
        counted=counted,
        cost=dollars(total_cost(results)),
        charts=charts,
        descriptions=descriptions(run.manifest.design.investigators),
        best=max(charts.standings, key=lambda each: (each.correct.hits, each.grounded.hits), default=None),
        scatter=_scatter(charts.priced),
        tables={table.slug: table for table in measure(run)},
        entrants=[entrant for entrant, _ in by_entrant(results, run.manifest.design.investigators)],
        grid=_grid(rows),
        index={
            "graph": graph,
            "caveat": charts.caveat,
            "incidents": _index(rows),
            "most_citations": MAX_CITATIONS,
        },
        # A generator, so that only one incident's receipts are in memory at a time.
        dossiers=((id, dossier.pack(run, id, own, components)) for id, own in rows.items()),
    )
    with replacing(path) as draft:
        page.dump(str(draft), encoding="utf-8")
    return path


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("page")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["rate"] = lambda cell: isinstance(cell, Rate)
    environment.filters |= {"percent": lambda share: f"{100 * share:.1f}%", "one_line": one_line}
    return environment.get_template("report.html", globals={"colours": COLOURS})


def _outcome(row: dossier.Row) -> str:
    return str(row["outcome"]) if row["status"] == "ok" else "error"


def _index(rows: dict[str, list[dossier.Row]]) -> list[tuple[str, str, int]]:
    return [(id, own[0]["scenario"], own[0]["seed"]) for id, own in rows.items()]


def _grid(rows: dict[str, list[dossier.Row]]) -> dict[tuple[str, str, bool], dict[Entrant, GridCell]]:
    """By scenario, title and whether it leaked: leaked incidents can be opened, on a row of their own."""
    grid: dict[tuple[str, str, bool], dict[Entrant, GridCell]] = defaultdict(lambda: defaultdict(GridCell))
    for id, own in rows.items():
        for at, row in enumerate(own):
            if row["condition"] == CLEAN:
                cell = grid[row["scenario"], row["title"], row["leaked"]][
                    Entrant(row["investigator"], row["model"])
                ]
                cell.outcomes[_outcome(row)] += 1
                cell.links.setdefault(_outcome(row), f"#trial/{id}/{at}")
                cell.correct += bool(row["correct"])
    return grid


def _scatter(priced: list[Standing]) -> dict[str, object]:
    """Round ticks for cost, and the entrants' numbers, joined where their points would overlap."""
    if not priced:
        return {}
    most = max(each.spend or 0 for each in priced)
    unit = 10.0 ** floor(log10(most / 4))
    step = next(size * unit for size in (1, 2, 2.5, 5, 10) if 4 * size * unit >= most)
    points: list[tuple[float, Rate, list[int]]] = []
    for number, each in enumerate(priced, 1):
        x = (each.spend or 0) / (4 * step)
        for other, found, numbers in points:
            if abs(other - x) < 0.03 and found.value == each.correct.value:
                numbers.append(number)
                break
        else:
            points.append((x, each.correct, [number]))
    return {"ticks": [step * at for at in range(5)], "points": points}
