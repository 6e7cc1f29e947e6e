"""`gridcast score`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: gridcast score runs/first")
def score(
    run: Annotated[Path, typer.Argument(help="A run's folder.")],
    replay_actions: Annotated[
        bool, typer.Option("--replay-actions", help="First carry out each proposed action on a replay.")
    ] = False,
    scenarios: Annotated[
        list[str] | None, typer.Option(help="For that, the run's own scenario files.")
    ] = None,
    salt: Annotated[str | None, typer.Option(help="For that, the run's salt; or set GRIDCAST_SALT.")] = None,
    weather: Annotated[Path | None, typer.Option(help="For that, the run's weather.")] = None,
) -> None:
    """Score a run again with today's rubrics, calling no model, and list the verdicts that changed."""
    from gridcast.report.table import one_line
    from gridcast.report.terminal import print_ladder
    from gridcast.runs import api, outcome, rescoring
    from gridcast.runs.trial import TrialKey

    before = rescoring.stored_rows(run, rescoring.VERDICTS) or {}
    rescored = api.rescore(
        run, replay_actions=replay_actions, progress=True, scenarios=scenarios, salt=salt, weather=weather
    )
    after = rescoring.stored_rows(run, [*rescoring.VERDICTS, "scenario", "seed", "mechanism_words"]) or {}
    if after:
        print_ladder(rescored)
    changed: dict[TrialKey, list[str]] = {}
    for change in rescoring.changes(before, after, rescoring.VERDICTS):
        changed.setdefault(change.trial, []).append(f"{change.column} {change.before} -> {change.after}")
    for trial, cells in changed.items():
        row = after[trial]
        where = f"{row['scenario']}, seed {row['seed']}: {trial}"
        print(one_line(f"{where}: {', '.join(cells)} ({row['mechanism_words']})"))
    print(f"Scored {len(after)} trials; the verdicts of {len(changed)} changed.")
    for line in (*outcome.remarks(rescored), *outcome.findings(rescored)):
        typer.echo(one_line(line), err=True)
