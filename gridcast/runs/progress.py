"""How a run is going: a live line in a terminal, and plain lines anywhere else."""

import os
import time
from dataclasses import dataclass, field
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from gridcast.runs.spending import Spend
from gridcast.tools.redaction import printable

_SECONDS_BETWEEN_LINES = 10


@dataclass
class _Stage:
    what: str = ""
    total: int = 0
    earlier: int = 0
    """Done before the run was resumed."""
    spend: Spend | None = None
    done: int = 0
    errors: int = 0
    started: float = field(default_factory=time.monotonic)

    def line(self, over: bool = False) -> str:
        elapsed, left = time.monotonic() - self.started, self.total - self.earlier - self.done
        parts = [f"{self.earlier + self.done}/{self.total} {self.what}"]
        if self.spend:
            parts += [f"{self.errors} errors", str(self.spend)]
        if over:
            parts.append(f"{elapsed:.1f} s")
        elif self.done:
            parts.append(f"{timedelta(seconds=round(elapsed / self.done * left))} left")
        return ", ".join(parts)

    def bar(self) -> Table:
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(self.total, self.earlier + self.done, width=24), self.line())
        return row


class Progress:
    def __init__(self, console: Console | None = None) -> None:
        """Silent without a console."""
        self._console = console or Console(quiet=True)
        self._live: Live | None = None
        self._stage = _Stage()
        self._said = time.monotonic()

    def begin(self, what: str, total: int, *, earlier: int = 0, spend: Spend | None = None) -> None:
        self.end()
        self._stage = _Stage(what, total, earlier, spend)
        if self._console.is_interactive and not os.environ.get("CI"):
            self._live = Live(get_renderable=self._stage.bar, console=self._console, transient=True)
            self._live.start()

    def advance(self, *, failed: bool = False) -> None:
        self._stage.done += 1
        self._stage.errors += failed
        if not self._live and time.monotonic() - self._said > _SECONDS_BETWEEN_LINES:
            self.say(self._stage.line())

    def end(self) -> None:
        if self._live:
            self._live.stop()
        if self._stage.total:
            self.say(self._stage.line(over=True))
        self._live, self._stage = None, _Stage()

    def say(self, text: str) -> None:
        self._said = time.monotonic()
        self._console.print(Text(printable(text)), soft_wrap=True)
