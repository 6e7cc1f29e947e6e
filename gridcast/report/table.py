"""A titled table: what the terminal, the exports and the HTML report all show."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gridcast.scoring.statistics import Rate
from gridcast.tools.redaction import printable

Cell = str | int | Rate

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    caveat: str = ""
    """Says whose numbers these are when they are not a model's result of ours. It goes wherever they go."""

    @property
    def slug(self) -> str:
        return re.sub(r"\W+", "-", self.title.lower()).strip("-")

    def markdown(self) -> str:
        grid = [self.columns, ["---"] * len(self.columns), *self.rows]
        body = "\n".join(f"| {' | '.join(markdown_text(str(cell)) for cell in row)} |" for row in grid)
        caveat = [f"**{markdown_text(self.caveat)}**"] if self.caveat else []
        parts = [f"## {markdown_text(self.title)}", *caveat, body, *map(markdown_text, self.notes)]
        return "\n\n".join(parts) + "\n"

    _repr_markdown_ = markdown

    def csv(self) -> str:
        """A rate becomes columns of numbers, and the caveat a column, so that it survives a copied row."""
        rates = {at for row in self.rows for at, cell in enumerate(row) if isinstance(cell, Rate)}
        parts = ("rate", "hits", "total", "errors", "low", "high")
        header = [
            column
            for at, name in enumerate(self.columns)
            for column in ([f"{name} {part}" for part in parts] if at in rates else [name])
        ]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(map(spreadsheet_text, header + ["Caveat"] * bool(self.caveat)))
        for row in self.rows:
            values = [value for at, cell in enumerate(row) for value in _csv_values(cell, at in rates)]
            writer.writerow(values + [self.caveat] * bool(self.caveat))
        return text.getvalue()


def markdown(tables: Iterable[Table]) -> str:
    return "\n".join(table.markdown() for table in tables)


def export(tables: Sequence[Table], folder: Path, name: str) -> None:
    """A CSV file a table, and all of them in `NAME.md`."""
    folder.mkdir(parents=True, exist_ok=True)
    for table in tables:
        (folder / f"{table.slug}.csv").write_text(table.csv(), encoding="utf-8", newline="")
    (folder / f"{name}.md").write_text(markdown(tables), encoding="utf-8")


def one_line(text: str) -> str:
    """Text that cannot move a cursor, break a row or be refused by XML."""
    return printable(re.sub(r"[\t\n\r]", " ", text))


def markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def spreadsheet_text(text: str) -> str:
    return "'" * bool(_FORMULA.match(text)) + one_line(text)


def _csv_values(cell: Cell, among_rates: bool) -> list[object]:
    if isinstance(cell, Rate):
        value = "" if cell.value is None else round(cell.value, 4)
        return [value, cell.hits, cell.total, cell.errors, round(cell.low, 4), round(cell.high, 4)]
    return [spreadsheet_text(cell) if isinstance(cell, str) else cell, *[""] * 5 * among_rates]
