"""What PromQL, LogQL and TraceQL have in common as text: limits, strings, comparisons and durations."""

import operator
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from gridcast.sources.errors import LimitExceeded, QueryError

MAX_LENGTH = 10_000
MAX_NESTING = 100

STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"""
STRING_OR_COMMENT = re.compile(rf"{STRING}|#[^\n]*")
BACKSLASH_ADVICE = r'double each backslash, as in "\\d+", or write the string in backticks, as in `\d+`'
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}

_VARIABLE = re.compile(r"\$\{?\w+\}?")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|[0-3][0-7]{2}|.)")
_ESCAPED = dict(zip("abfnrtv\\\"'", "\a\b\f\n\r\t\v\\\"'", strict=True))
_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0, "h": 3600.0}
_SECONDS |= {"d": 86400.0, "w": 7 * 86400.0, "y": 365 * 86400.0}
_PART = rf"([0-9]+(?:\.[0-9]+)?)({'|'.join(_SECONDS)})"
_DURATION = re.compile(rf"-?(?:{_PART})+")


def check(query: str) -> str:
    """Refuse what no parser should be given. Gives the query's code: all but its strings and comments."""
    if len(query) > MAX_LENGTH:
        raise LimitExceeded(f"the query has {len(query):,} characters; the limit is {MAX_LENGTH:,}")
    if not query.strip():
        raise QueryError("the query is empty")
    if not query.isascii() and re.search("[\ud800-\udfff]", query):
        raise QueryError("the query is not valid UTF-8")
    code = STRING_OR_COMMENT.sub(" ", query)
    if variable := _VARIABLE.search(code):
        raise QueryError(f"{variable[0]} is a dashboard variable; write its value instead, such as 5m")
    if code.count("(") > MAX_NESTING:
        check_nesting(max(accumulate((each == "(") - (each == ")") for each in code)))
    return code


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise LimitExceeded(f"the query nests or chains more than {MAX_NESTING} operations; split it up")


def unquote(literal: str) -> str:
    """The value of a string literal, by Go's rules."""

    def unescape(match: re.Match[str]) -> str:
        code = match[1]
        if code in _ESCAPED:
            return _ESCAPED[code]
        if len(code) > 1:
            point = int(code, 8) if code.isdigit() else int(code[1:], 16)
            if not 0xD800 <= point <= 0xDFFF:
                return chr(point)
        raise QueryError(f"invalid escape {match[0]} in {literal}; {BACKSLASH_ADVICE}")

    return literal[1:-1] if literal[0] == "`" else _ESCAPE.sub(unescape, literal[1:-1])


def seconds(duration: str) -> float:
    """Read a duration such as `250ms` or `1h30m`. Raises ValueError, as `float` does."""
    if not _DURATION.fullmatch(duration):
        raise ValueError(f'invalid duration "{duration}"')
    total = sum(float(count) * _SECONDS[unit] for count, unit in re.findall(_PART, duration))
    return -total if duration[0] == "-" else total
