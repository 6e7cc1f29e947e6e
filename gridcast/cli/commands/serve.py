"""`gridcast serve`: a frozen incident, for an agent that you already have."""

from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer()


def _port(help: str) -> Any:
    return typer.Option(help=help, min=0, max=65535, show_default="any that is free")


@app.command(epilog="Example: gridcast serve incidents/first")
def serve(
    incident: Annotated[Path, typer.Argument(help="An incident's folder.")],
    port: Annotated[int, _port("For MCP, Prometheus, Loki, Tempo, Prefect and Kubernetes.")] = 0,
    postgres_port: Annotated[int, _port("For PostgreSQL.")] = 0,
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Speak MCP on standard input and output, and open no port.")
    ] = False,
    staged: Annotated[
        bool, typer.Option("--staged", help="As --stdio, but offer only the staged investigator's steps.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the endpoints as one line of JSON.")] = False,
    receipts: Annotated[
        Path | None, typer.Option(help="Write each receipt to this new file, as a line of JSON.")
    ] = None,
) -> None:
    """Serve a frozen incident on loopback, through the interfaces that agents already speak."""
    import asyncio

    from gridcast.errors import InputError
    from gridcast.serve import console

    if (stdio or staged) and (port or postgres_port or as_json):
        raise InputError(
            "--stdio and --staged open no port and print no endpoints; leave out the other options"
        )
    with console.opened(incident, receipts) as desk:
        if staged:
            from gridcast.investigators.staged.controls import offer

            asyncio.run(console.over_stdio(desk, offer(desk)))
        elif stdio:
            asyncio.run(console.over_stdio(desk))
        else:
            asyncio.run(console.over_ports(desk, port, postgres_port, as_json))
