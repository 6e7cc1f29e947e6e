import shlex

import pytest
import typer

from gridcast.cli import app


def commands(group, *path):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, *path, name)
        else:
            yield pytest.param([*path, name], command, id=" ".join([*path, name]))


@pytest.mark.parametrize(("path", "command"), list(commands(typer.main.get_command(app))))
def test_each_command_shows_an_example_that_it_accepts(path, command):
    words = shlex.split(command.epilog.partition(": gridcast ")[2].partition(">")[0])
    assert words[: len(path)] == path
    _, left_over, _ = command.make_parser(typer.Context(command)).parse_args(words[len(path) :])
    assert not left_over
