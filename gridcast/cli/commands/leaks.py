"""`gridcast leaks`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: gridcast leaks runs/first")
def leaks(folder: Annotated[Path, typer.Argument(help="A run's folder, or one incident's.")]) -> None:
    """Scan all that an investigator could read, and all that it did read, for the answer."""
    from gridcast.errors import Finding, InputError
    from gridcast.incident import reader
    from gridcast.report.table import one_line
    from gridcast.runs import manifest
    from gridcast.runs.folder import Run, incident_folder
    from gridcast.runs.intake import handed_texts
    from gridcast.scoring.leaks import scan_incident, scan_receipts
    from gridcast.scoring.truth import Truth

    run = Run(folder) if (folder / manifest.MANIFEST).is_file() else None
    if not (run or (folder / reader.MANIFEST).is_file()):
        raise InputError(f"{folder} is neither a run nor an incident")
    folders = [incident_folder(folder, entry.id) for entry in run.manifest.incidents] if run else [folder]
    prompts, leaked = handed_texts(), 0
    for each in folders:
        incident, truth = reader.Incident(each), Truth.beside(each)
        found = [str(leak) for leak in scan_incident(incident, truth, prompts)]
        for trial in run.trials(each.name) if run else ():
            found += [f"{trial.investigator}: {leak}" for leak in scan_receipts(trial.receipts, truth)]
        for line in dict.fromkeys(found):
            print(one_line(f"{each} (scenario {truth.scenario}): {line}"))
        if not found:
            incident.verify()  # a damaged file may not have been readable, so it cannot be called clean
        leaked += bool(found)
    if leaked:
        raise Finding(f"Leaks in {leaked} of {len(folders)} incidents.")
    print(f"No leak in {len(folders)} incident{'s' * (len(folders) != 1)}.")
