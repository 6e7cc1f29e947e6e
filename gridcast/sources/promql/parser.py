"""Turns PromQL text into our tree. promql-parser does the parsing and checks the types."""

import json
import re
from datetime import timedelta
from functools import lru_cache
from typing import Any

import promql_parser as ast

from gridcast.errors import unknown
from gridcast.sources import querytext
from gridcast.sources.errors import LimitExceeded, QueryError, Unsupported
from gridcast.sources.promql.aggregation import OPERATORS
from gridcast.sources.promql.evaluation import FUNCTION_NAMES
from gridcast.sources.promql.labels import NAME, Grouping, Matcher
from gridcast.sources.promql.syntax import (
    Aggregate,
    Binary,
    Call,
    Constant,
    Node,
    Range,
    Selector,
    Shift,
    Subquery,
    Timestamps,
)

DEFAULT_SUBQUERY_STEP = 30_000  # the estate's evaluation interval

_MATCH_OPERATORS = {"MatchOp.Equal": "=", "MatchOp.NotEqual": "!=", "MatchOp.Re": "=~", "MatchOp.NotRe": "!~"}
_OPERATOR = re.compile(r"[-+*/%^<>]|[=!]=|:[^]\[(){}]*+]|(?<![a-z_])(?:and|or|unless|atan2)\b", re.IGNORECASE)
_SECONDS = re.compile(
    r"(?:\[(?:[\w\s.]*:)?|offset|@)[-+\s]*+((?>inf|nan|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?))(?!\w)",
    re.IGNORECASE,
)
_LITERAL = re.compile(rf"(~(?:\s|#[^\n]*+)*+)?({querytext.STRING})|#[^\n]*|\boffset\s+0[smhdw]\b")
_MISREAD = re.compile(r"[~`#\\]|offset")  # a query with none of these needs no respelling
_OUT_OF_RANGE = "a time or duration in the query is out of range; @ takes Unix seconds"
_UNSHIFTED = Shift()
_SIDES = {"VectorMatchCardinality.ManyToOne": "left", "VectorMatchCardinality.OneToMany": "right"}
_ADVICE = {
    "expected type matrix": "give the selector a range, as in rate(x[5m]), or any other expression a "
    "subquery, as in max_over_time(sum(x)[30m:1m])",
    "got matrix": "put the range inside a function, as in sum(rate(x[5m]))",
    "ranges only allowed": "to take a range of an expression, write a subquery such as [30m:1m]",
    "label matching|inside braces": 'put each value in quotes, as in {service="api", status=~"5.."}',
    "out of range|too large": "@ takes Unix seconds",
    "after '.'": "metric and label names have underscores, not dots",
    "set operator": "write the number as a vector, as in x or vector(0)",
    r"\(s\) in call to 'histogram": "write histogram_quantile(0.95, sum by (le) (rate(x_bucket[5m])))",
    "number of arguments": "topk, bottomk and quantile take a number first, as in topk(5, x)",
    "duration": "write durations as 30s, 5m or 1h30m",
    "inside brackets": "write a range as [5m] and a subquery as [30m:1m]",
    "offset modifier": "put offset straight after the selector, as in rate(x[5m] offset 1h)",
    "non-empty matcher": 'name a metric, or match every one with {__name__=~".+"}',
    "invalid promql query": "check the brackets; compare with ==; `by` follows only an aggregation, as in "
    'sum by (service) (rate(x{status=~"5.."}[5m]))',
}


@lru_cache(maxsize=512)
def parse(query: str) -> Node:
    _check_parsable(querytext.check(query))
    try:
        return _node(ast.parse(_LITERAL.sub(_respelled, query) if _MISREAD.search(query) else query), 0)
    except ValueError as error:
        raise QueryError(f"parse error: {_explain(str(error))}") from None
    except OverflowError:
        raise LimitExceeded(_OUT_OF_RANGE) from None


def _check_parsable(code: str) -> None:
    """promql-parser crashes on a long chain of operators, an enormous duration or a time before 1970."""
    if len(code) > querytext.MAX_NESTING:
        querytext.check_nesting(len(_OPERATOR.findall(code)))
    for number in _SECONDS.findall(code):
        if not float(number) < 1e12:
            raise LimitExceeded(_OUT_OF_RANGE)
    if "@" in code and re.search(r"@\s*-", code):
        raise Unsupported("@ with a time before 1970 is not supported; to look back, write offset 5m")


def _respelled(match: re.Match[str]) -> str:
    """promql-parser reads escapes inside backticks, and would judge regexes by Rust's rules, not RE2's.

    So it gets raw strings in double quotes, regexes in hexadecimal, and no offset of zero, which it refuses.
    """
    tilde, literal = match.groups("")
    if not literal:
        return ""
    value = querytext.unquote(literal)
    if not tilde:
        return json.dumps(value, ensure_ascii=False) if literal[0] == "`" else literal
    or_nothing = "|" if Matcher("", "=~", value).accepts("") else ""  # it checks for empty matchers
    return f'~"x{value.encode().hex()}{or_nothing}"'


def _explain(message: str) -> str:
    if name := re.match(r"unknown function with name '(.*)'", message):
        return unknown("function", name[1], FUNCTION_NAMES | OPERATORS)
    advice = (advice for signs, advice in _ADVICE.items() if re.search(signs, message))
    return "; ".join([message, *advice][:2])


def _node(expr: Any, depth: int) -> Node:
    querytext.check_nesting(depth)
    depth += 1
    match expr:
        case ast.VectorSelector():
            return _selector(expr)
        case ast.MatrixSelector():
            return Range(_selector(expr.vector_selector), _milliseconds(expr.range))
        case ast.Call():
            name = _stable(expr.func.name, FUNCTION_NAMES)
            arguments = tuple([_node(argument, depth) for argument in expr.args])
            if name == "timestamp" and isinstance(arguments[0], Selector):
                return Timestamps(arguments[0])
            return Call(name, arguments)
        case ast.AggregateExpr():
            parameter = None if expr.param is None else _node(expr.param, depth)
            grouping = _grouping(expr.modifier, ast.AggModifierType.By) if expr.modifier else Grouping()
            return Aggregate(_stable(str(expr.op), OPERATORS), _node(expr.expr, depth), grouping, parameter)
        case ast.NumberLiteral() | ast.StringLiteral():
            return Constant(expr.val)
        case ast.ParenExpr():
            return _node(expr.expr, depth)
        case ast.UnaryExpr():
            return Binary("*", Constant(-1.0), _node(expr.expr, depth))
        case ast.SubqueryExpr():
            step = _milliseconds(expr.step) or DEFAULT_SUBQUERY_STEP
            return Subquery(_node(expr.expr, depth), _milliseconds(expr.range), step, _shift(expr))
        case _:
            return _binary(expr, _node(expr.lhs, depth), _node(expr.rhs, depth))


def _stable(name: str, supported: frozenset[str]) -> str:
    if name not in supported:
        raise Unsupported(f"{name} is experimental in Prometheus 3 and is not enabled; do without it")
    return name


def _binary(expr: ast.BinaryExpr, left: Node, right: Node) -> Binary:
    operator, modifier = str(expr.op), expr.modifier
    if modifier is None:
        return Binary(operator, left, right)
    if modifier.fill_values.lhs is not None or modifier.fill_values.rhs is not None:
        raise Unsupported("fill is experimental in Prometheus 3 and is not enabled; use `or` for a default")
    matching = modifier.matching
    on = _grouping(matching, ast.LabelModifierType.Include) if matching else Grouping(keep=False)
    many = _SIDES.get(str(modifier.card))
    return Binary(operator, left, right, modifier.return_bool, on, many, tuple(modifier.group_labels or ()))


def _grouping(modifier: Any, keeping: object) -> Grouping:
    return Grouping(frozenset(modifier.labels), modifier.type == keeping)


def _selector(expr: ast.VectorSelector) -> Selector:
    name, written = expr.name, expr.matchers  # each read copies out of Rust
    if written.or_matchers:
        raise QueryError('parse error: `or` cannot join label matchers; write {label=~"one|other"}')
    matchers = [Matcher(NAME, "=", name)] if name else []
    for each in written.matchers:
        sign = _MATCH_OPERATORS[str(each.op)]
        value = bytes.fromhex(each.value.strip("x|")).decode() if "~" in sign else each.value
        matchers.append(Matcher(each.name, sign, value))
    return Selector(tuple(matchers), _shift(expr))


def _shift(expr: ast.VectorSelector | ast.SubqueryExpr) -> Shift:
    offset, at = _milliseconds(expr.offset), expr.at
    if at is None:
        return Shift(offset) if offset else _UNSHIFTED
    if at.at is None:
        return Shift(offset, "start" if at.type == ast.AtModifierType.Start else "end")
    return Shift(offset, round(at.at.timestamp() * 1000))


def _milliseconds(duration: timedelta | None) -> int:
    return round(duration.total_seconds() * 1000) if duration else 0
