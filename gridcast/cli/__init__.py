"""The `gridcast` command. Each module in `commands` brings its own, and imports its work when run."""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from gridcast.cli import commands
from gridcast.content import USER_FOLDER
from gridcast.errors import Finding, InputError
from gridcast.machine import collect_seldom

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)


@app.callback(epilog="Start with: gridcast run --out runs/first")
def _options(
    content: Annotated[
        Path | None, typer.Option(help="Your own folder of scenarios, suites, rubrics, rules and queries.")
    ] = None,
) -> None:
    """Did the incident investigator look, or did it guess?"""
    if content:
        os.environ[USER_FOLDER] = str(content.resolve())


def main() -> None:
    collect_seldom()
    atexit.register(gc.freeze)  # Nothing needs collecting at exit.
    # A name that the terminal's encoding lacks must not end a command with the status of a finding.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except Finding as finding:
        print(finding, file=sys.stderr)
        sys.exit(1)
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
