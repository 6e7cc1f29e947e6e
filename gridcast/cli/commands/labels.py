"""`gridcast labels`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
labels = typer.Typer(no_args_is_help=True, help="Check the rubric against people's verdicts.")
app.add_typer(labels, name="labels")

RunFolder = Annotated[Path, typer.Argument(help="A run's folder.")]


@labels.command(epilog="Example: gridcast labels export runs/first --out sheet.csv")
def export(
    run: RunFolder,
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    sample: Annotated[int, typer.Option(min=1, help="How many distinct answers to draw.")] = 100,
    seed: Annotated[int, typer.Option(help="Another seed draws another sample.")] = 0,
) -> None:
    """Write a blind sample of a run's answers, to be labelled yes or no in a spreadsheet."""
    import csv

    from gridcast.errors import InputError
    from gridcast.report.table import spreadsheet_text
    from gridcast.runs import labelling
    from gridcast.runs.folder import Run

    if out.exists():
        raise InputError(f"{out} already exists and may hold labels; choose another name")
    if out.suffix.lower() != ".csv":
        raise InputError(f"{out}: the sheet is written as CSV, so give it a name that ends in .csv")
    rows = labelling.sample(Run(run), sample, seed)
    # Excel reads UTF-8 only after a byte-order mark. Quotes keep a cell whole whatever separator is assumed.
    with out.open("x", encoding="utf-8-sig", newline="") as file:
        cells = ([spreadsheet_text(cell) for cell in row] for row in (labelling.COLUMNS, *rows))
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(cells)
    print(f"Wrote {len(rows)} answers to {out}.")
    print("Under `label`, write yes if the answer names the true component and mechanism, and no if not.")


@labels.command("import", epilog="Example: gridcast labels import runs/first sheet.csv")
def import_(
    run: RunFolder,
    sheet: Annotated[Path, typer.Argument(help="The labelled sheet: CSV, .xlsx or .ods.")],
    overrule: Annotated[bool, typer.Option(help="Let the labels replace the rubric's verdicts.")] = False,
) -> None:
    """Read a labelled sheet, and report how far the rubric agrees with it."""
    from gridcast.report.table import one_line
    from gridcast.runs import api, labelling
    from gridcast.scoring.labels import agreement
    from gridcast.scoring.sheet import read_labels

    opened = api.open_run(run)
    items = labelling.items(opened)
    given = read_labels(sheet, items)
    for id, label in sorted(given.items()):
        if (grade := items[id].grade).correct != label:
            kind = "false reject" if label else "false accept"
            print(one_line(f"{id}: {kind} (component: {grade.component_words}; {grade.mechanism_words})"))
    result = agreement(given, {id: item.grade.correct for id, item in items.items()})
    kappa = "undefined, as every verdict is the same" if result.kappa is None else f"{result.kappa:.2f}"
    print(
        f"Agreement: {result.agreed} of {result.total} ({result.agreed / result.total:.0%}); kappa {kappa}."
    )
    print(f"False accepts: {result.false_accepts}. False rejects: {result.false_rejects}.")
    if overrule:
        labelling.overrule(opened, given)
        count = api.rescore(run).results["overruled"].sum()
        print(f"Labels overrule the rubric in {count} trials, marked `overruled` in the results.")
