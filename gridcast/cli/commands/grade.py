"""`gridcast grade`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command(epilog="Example: gridcast grade answers.jsonl")
def grade(
    answers: Annotated[Path, typer.Argument(help="JSON lines of {scenario, seed?, component, statement}.")],
) -> None:
    """Grade answers from anywhere. Prints each line with its verdicts and the words that decided them."""
    import json
    from functools import cache

    from gridcast.errors import InputError
    from gridcast.scenarios.catalogue import select
    from gridcast.scoring.answers import read_answers
    from gridcast.scoring.rubrics import rubric_hash
    from gridcast.scoring.score import grade_answer

    scenario = cache(lambda name: select(None, [name])[0])
    causes = cache(lambda name, seed: scenario(name).causes(seed))
    graded = []
    for place, fields, line in read_answers(answers):
        try:
            verdicts = grade_answer(line.answer, causes(line.scenario.strip(), line.seed))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        graded.append(json.dumps(fields | verdicts._asdict() | {"rubric_hash": rubric_hash()}))
    if not graded:
        raise InputError(f"{answers}: the file holds no answers")
    print("\n".join(graded))
