"""Decisive evidence, named by what it is, so that any query which returned it counts."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import Self

from pydantic import model_validator
from pydantic.json_schema import SkipJsonSchema

from gridcast.documents import Misplaced, Strict
from gridcast.scoring import rows
from gridcast.scoring.patterns import compiled
from gridcast.sources.errors import QueryError
from gridcast.tools.receipt import Receipt

KINDS = ("commit", "logs", "series", "table", "object", "spans")
MAX_METRICS = 5
"""A result computed from more metrics than this shows none of them, unless it prints the name."""

_LABEL = re.compile(r'(\w+)=("(?:[^"\\]|\\.)*")')
_STRING = r'(?:"(?:[^"\\]|\\.)*"|`[^`]*`)'
_LINE_FILTER = re.compile(rf"\|[=~]\s*({_STRING})")
# The parts of a query that choose records, as opposed to those that can print a text of their own.
_CHOOSING = re.compile(
    rf"(?:\|[=~]|=~|\|\s*\w+\s*=)\s*{_STRING}|(?i:=|~\*?|\bi?like)\s*'[^']*'|(?i:\b(?:from|join))\s+[\w.]+"
)


class Evidence(Strict):
    """Exactly one of `commit`, `logs`, `series`, `table`, `object` and `spans` is given."""

    commit: str | None = None
    """In a scenario, `cause`: the commit of the causal step. In a truth, its hash."""
    logs: str | None = None
    """The service that wrote the lines."""
    series: str | None = None
    """A PromQL selector."""
    table: str | None = None
    """`schema.table`."""
    columns: tuple[str, ...] = ()
    """With `table`: a query must show or use one of these. `zone+load_mw` asks for both."""
    shows: rows.Sign | None = None
    """With `table`: the reply must have rows from the time of the fault, from the future, or twice."""
    during: SkipJsonSchema[rows.Period | None] = None
    """With `shows`, in a truth."""
    object: str | None = None
    """A Kubernetes kind and the start of a name, as in `pod/forecast-service`."""
    spans: str | None = None
    """The service that recorded the spans."""
    match: str | None = None
    """A regular expression that the lines, rows, object or spans must match, in any letter case."""

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if sum(bool(getattr(self, kind)) for kind in KINDS) != 1:
            raise ValueError(f"a piece of evidence has exactly one of {', '.join(KINDS)}")
        if (self.columns or self.shows) and not self.table:
            raise ValueError("`columns` and `shows` go with `table`")
        for key, parse in (("match", compiled), ("series", selector)):
            try:
                if text := getattr(self, key):
                    parse(text)
            except ValueError as error:
                raise Misplaced(f"{key}: {error}", key) from None
        return self

    def __str__(self) -> str:
        given = self.model_dump(exclude={"during"}, exclude_defaults=True)
        return ", ".join(f"{key}: {value}" for key, value in given.items())

    def in_rows(self, lines: Sequence[str], query: str = "") -> bool:
        return not (self.shows and self.during) or rows.show(self.shows, self.during, lines, query)


@cache
def selector(text: str) -> Callable[[Mapping[str, str]], bool]:
    """A test of a series' labels."""
    from gridcast.sources.promql.engine import matchers

    try:
        tests = matchers(text)
    except QueryError:
        raise ValueError('expected a plain selector, such as up{service="ingestion"}') from None
    return lambda labels: all(test.accepts(labels.get(test.name, "")) for test in tests)


def holds(receipt: Receipt, evidence: Evidence) -> bool:
    """Did this evidence reach the investigator in this receipt?"""
    if receipt.status != "ok" or not _comes_from(receipt, evidence):
        return False
    return not evidence.match or _shows(receipt, evidence.match) or _counts(receipt, evidence)


def _comes_from(receipt: Receipt, evidence: Evidence) -> bool:
    origins = receipt.origins
    if evidence.series:
        name = next((name for origin in origins if (name := _selected(evidence.series, origin))), None)
        if name is None:
            return False
        metrics = {origin.partition("{")[0] for origin in origins}
        return len(metrics) <= MAX_METRICS or name in receipt.output
    if evidence.commit or evidence.object:
        start = f"commit:{evidence.commit}" if evidence.commit else f"object:{evidence.object}".lower()
        return any(origin.startswith(start) for origin in origins)
    if evidence.table:
        return f"table:{evidence.table}" in origins and _uses(receipt, evidence)
    return (f"logs:{evidence.logs}" if evidence.logs else f"spans:{evidence.spans}") in origins


def _uses(receipt: Receipt, evidence: Evidence) -> bool:
    query = str(receipt.arguments.get("query", ""))
    names = set(re.findall(r"\w+", f"{query} {receipt.output[:1000]}".lower()))
    used = not evidence.columns or any(set(each.lower().split("+")) <= names for each in evidence.columns)
    return used and evidence.in_rows(receipt.output.splitlines(), query)


@lru_cache(maxsize=1 << 16)
def _selected(text: str, origin: str) -> str | None:
    """The metric's name, if the origin is a series that the selector chooses."""
    if not origin.startswith("series:"):
        return None
    name, _, rest = origin.removeprefix("series:").partition("{")
    labels = {key: json.loads(value, strict=False) for key, value in _LABEL.findall(rest)}
    return name if selector(text)(labels | {"__name__": name}) else None


def _shows(receipt: Receipt, match: str) -> bool:
    """The output has the words, and not because the query told the store to print them."""
    queries = [value for value in receipt.arguments.values() if isinstance(value, str)]
    own = " ".join(_CHOOSING.sub(" ", query) for query in queries).lower()
    pattern = compiled(match)
    if not pattern.search(own):
        return bool(pattern.search(receipt.output))
    return any(found[0].lower() not in own for found in islice(pattern.finditer(receipt.output), 200))


def _counts(receipt: Receipt, evidence: Evidence) -> bool:
    """A query that picks log lines by the very words shows them, even as a count, when it finds any."""
    if not (evidence.logs and evidence.match):
        return False
    query = str(receipt.arguments.get("query", ""))
    filters = [text for text in _LINE_FILTER.findall(query) if "|" not in text]
    return "line_format" not in query and any(map(compiled(evidence.match).search, filters))
