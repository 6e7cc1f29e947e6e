"""Runs one statement: a query through the SQL source, or one of those with which drivers keep a session."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from gridcast.incident.records import Column
from gridcast.serve.clock import Clock
from gridcast.serve.desk import Desk, Sent
from gridcast.serve.postgres.messages import data_rows
from gridcast.sources.errors import LimitExceeded, Unsupported
from gridcast.sources.sql.database import MAX_ROWS
from gridcast.sources.sql.values import as_text
from gridcast.tools.records import masked

SETTINGS = {
    "server_version": "15.0",
    "server_encoding": "UTF8",
    "client_encoding": "UTF8",
    "DateStyle": "ISO, MDY",
    "IntervalStyle": "postgres",
    "TimeZone": "UTC",
    "integer_datetimes": "on",
    "standard_conforming_strings": "on",
    "default_transaction_read_only": "on",
    "is_superuser": "off",
}
_SHOWN = {name.lower(): value for name, value in SETTINGS.items()} | {
    "server_version_num": "150000",
    "search_path": "public",
    "transaction_read_only": "on",
    "transaction_isolation": "read committed",
    "transaction isolation level": "read committed",
}
_TAGS = {"START": "BEGIN", "END": "COMMIT", "ABORT": "ROLLBACK"}
_SESSION = re.compile(
    r"(BEGIN|START|COMMIT|END|ROLLBACK|ABORT|SAVEPOINT|RELEASE|SET|RESET|DISCARD|DEALLOCATE)\b", re.I
)
# The settings that would change what a query means. Any other can be accepted and forgotten.
_MEANINGFUL = re.compile(
    r"SET\s+(?:SESSION\s+|LOCAL\s+)?(time\s*zone|search_path|schema)\b\s*(?:=|TO\b)?(.*)", re.I | re.S
)
_UNCHANGED = {"utc", "etc/utc", "gmt", "+00:00", "default", "public", "pg_catalog", "$user", ""}
_TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z))|\b[eE]'(?:[^'\\]|\\.)*+'?|'[^']*+'?|"[^"]*+"?"""
    r"|(?P<quote>\$(?:[A-Za-z_]\w{0,60})?\$).*?(?:(?P=quote)|\Z)|\$(?P<parameter>\d{1,4})|\w+|.",
    re.DOTALL,
)


class Outcome(NamedTuple):
    tag: str
    columns: Sequence[Column] = ()
    rows: Sequence[bytes] = ()
    """DataRow messages."""
    receipt: str = ""


def split(text: str) -> list[str]:
    """The statements of a simple query, without their comments."""
    statements: list[list[str]] = [[]]
    for token in _TOKEN.finditer(text):
        if token[0] == ";":
            statements.append([])
        else:
            statements[-1].append(" " if token["comment"] else token[0])
    return [statement for parts in statements if (statement := "".join(parts).strip())]


def count_parameters(text: str) -> int:
    return max((int(token["parameter"] or 0) for token in _TOKEN.finditer(text)), default=0)


def describe(desk: Desk, text: str, parameters: int) -> Sequence[Column]:
    """The columns that a statement will give. Raises QueryError."""
    if outcome := _of_session(text, ()):
        return outcome.columns
    return desk.stores.sql.query(text, [None] * parameters, max_rows=0).columns


def execute(desk: Desk, text: str, parameters: Sequence[Any] = (), formats: Sequence[int] = ()) -> Outcome:
    """Raises QueryError for a statement of the session, and Refused for a query."""
    if outcome := _of_session(text, formats):
        return outcome
    clock = Clock(desk.stores.incident.ended_at)
    values = [clock.moved_time(each) if isinstance(each, datetime) else each for each in parameters]

    def work() -> tuple[Outcome, Sent]:
        found = desk.stores.sql.query(text, values)
        if found.more:
            raise LimitExceeded(f"the query returns more than {MAX_ROWS:,} rows; filter it or add a LIMIT")
        names = [column.name for column in found.columns]
        rows = [list(map(masked, names, row)) for row in found.rows]
        lines = (
            " | ".join("" if value is None else as_text(value) for value in row) for row in [names, *rows]
        )
        origins = [f"table:{name}" for name in found.tables]
        outcome = Outcome(f"SELECT {len(rows)}", found.columns, data_rows(found.columns, rows, formats))
        return outcome, Sent("\n".join(lines), origins)

    given = (
        {"parameters": [None if each is None else as_text(each) for each in parameters]} if parameters else {}
    )
    outcome, receipt = desk.answer("postgres", {"query": text, **given}, work)
    return outcome._replace(receipt=receipt.id)


def _of_session(text: str, formats: Sequence[int]) -> Outcome | None:
    if not text:
        return Outcome("")
    if text[:4].upper() == "SHOW" and (name := " ".join(text[4:].lower().split())) in _SHOWN:
        columns = [Column(name, "text")]
        return Outcome("SHOW", columns, data_rows(columns, [[_SHOWN[name]]], formats))
    if not (match := _SESSION.match(text)):
        return None
    setting = _MEANINGFUL.match(text)
    if setting and not {each.strip("'\" \n").lower() for each in setting[2].split(",")} <= _UNCHANGED:
        raise Unsupported(
            f"{setting[1]} cannot be set: times are in UTC, and a table is named with its schema"
        )
    return Outcome(_TAGS.get(match[1].upper(), match[1].upper()))
