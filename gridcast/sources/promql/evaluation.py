"""Evaluates a tree at all the steps of a query at once."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from gridcast.sources.errors import LimitExceeded, QueryError
from gridcast.sources.promql import histograms, operators
from gridcast.sources.promql.aggregation import aggregate, count_values
from gridcast.sources.promql.allowance import Allowance
from gridcast.sources.promql.functions import CALENDAR, FUNCTIONS
from gridcast.sources.promql.labels import NAME, Matcher
from gridcast.sources.promql.over_time import KEEP_THE_NAME, OVER_TIME, predict_linear
from gridcast.sources.promql.samples import Windows
from gridcast.sources.promql.syntax import (
    Aggregate,
    Binary,
    Call,
    Constant,
    Node,
    Range,
    Selector,
)
from gridcast.sources.promql.vectors import Floats, Ints, Mask, Vector, joined, single

MAX_STEPS = 11_000
MAX_TIME = 253_402_300_800_000  # the year 10000

_NATIVE = {f"histogram_{name}" for name in ("avg", "count", "sum", "stddev", "stdvar")}
_HISTOGRAMS: dict[str, Callable[..., Vector]] = {
    "histogram_quantile": histograms.histogram_quantile,
    "histogram_fraction": histograms.histogram_fraction,
}
_OF_THE_QUERY = {"time", "pi", "timestamp", "absent", "absent_over_time", "predict_linear"}
FUNCTION_NAMES = frozenset({*FUNCTIONS, *OVER_TIME, *_HISTOGRAMS, *_NATIVE, *_OF_THE_QUERY})

# A scalar is an array with an entry a step. The parsers have checked that each node gets the type it needs.
Value = Vector | Windows | Floats | str


def steps(start: int, end: int, step: int) -> Ints:
    if max(abs(start), abs(end)) > MAX_TIME:
        raise QueryError("the time is out of range; it must be before the year 10000")
    if end < start:
        raise QueryError("end timestamp must not be before start time")
    if step <= 0:
        raise QueryError("zero or negative query resolution step widths are not accepted; try 30s")
    if (end - start) // step > MAX_STEPS:
        raise LimitExceeded(
            f"exceeded maximum resolution of {MAX_STEPS:,} points per timeseries; lengthen the step"
        )
    return np.arange(start, end + 1, min(step, 4 * MAX_TIME), dtype=np.int64)


def default_step(start: int, end: int) -> int:
    """Whole seconds, for about 250 points."""
    return max((end - start) // 250_000, 1) * 1000


class Evaluation(ABC):
    """One query's evaluation."""

    def __init__(self, times: Ints) -> None:
        self.times = times
        self.allowance = Allowance()
        self.warnings: list[str] = []
        self.scalars: set[int] = set()  # the stored series that went through `scalar()`

    @np.errstate(all="ignore")
    def run(self, node: Node) -> Value:
        value: Value = self.value(node, self.times)
        return value

    def value(self, node: Node, times: Ints) -> Any:
        value = self._compute(node, times)
        self.allowance.spend(len(times) + (value.values.size if isinstance(value, Vector) else 0))
        return value

    def _compute(self, node: Node, times: Ints) -> Value:
        match node:
            case Constant(value):
                return value if isinstance(value, str) else np.full(len(times), value)
            case Call():
                return self._call(node, times)
            case Aggregate():
                return self._aggregate(node, times)
            case Binary():
                left, right = self.value(node.left, times), self.value(node.right, times)
                return operators.apply(node, left, right, self.allowance)
            case _:
                return self.stored(node, times)

    @abstractmethod
    def stored(self, node: Node, times: Ints) -> Vector | Windows:
        """The value of a node that reads the store."""

    @abstractmethod
    def origin(self, position: int) -> str:
        """How a receipt names what stands at a position in a lineage."""

    def _aggregate(self, node: Aggregate, times: Ints) -> Vector:
        parameter = self.value(node.parameter, times) if node.parameter else None
        vector = self.value(node.inner, times)
        if isinstance(parameter, str):
            return count_values(parameter, vector, node.grouping, self.allowance)
        return aggregate(node.operator, vector, node.grouping, parameter)

    def _call(self, node: Call, times: Ints) -> Vector | Floats:
        name = node.function
        arguments = [self.value(argument, times) for argument in node.arguments]
        if name in OVER_TIME:
            vector = OVER_TIME[name](*arguments)
            return vector if name in KEEP_THE_NAME else vector.computed(vector.values)
        if name in _OF_THE_QUERY:
            return _of_the_query(node, arguments, times)
        if name in _HISTOGRAMS or name in _NATIVE:
            return self._histogram(name, arguments[:-1], arguments[-1])
        if name in CALENDAR and not arguments:
            arguments = [single(times / 1000)]
        if name == "scalar":
            self.scalars.update(joined(arguments[0].lineage))
        return FUNCTIONS[name](*arguments)

    def _histogram(self, name: str, parameters: list[Floats], vector: Vector) -> Vector:
        if name in _NATIVE:
            self.warnings.append(
                f"{name} reads native histograms and these are classic; use the _sum and _count series"
            )
            return vector.take([])
        if any("le" not in labels for labels in vector.labels):
            self.warnings.append(
                f'{name} ignored series whose bucket label "le" is missing; '
                "select the _bucket series and keep le, as in sum by (le) (rate(x_bucket[5m]))"
            )
        return _HISTOGRAMS[name](*parameters, histograms.buckets(vector, self.allowance))


def _of_the_query(node: Call, arguments: list[Any], times: Ints) -> Vector | Floats:
    """The functions that depend on when they are evaluated, or on how their argument is written."""
    now = times / 1000
    match node.function, arguments:
        case "time", _:
            return now
        case "pi", _:
            return np.full_like(now, np.pi)
        case "timestamp", [Vector() as vector]:
            return vector.computed(np.zeros_like(vector.values) + now)
        case "predict_linear", [windows, ahead]:
            predicted = predict_linear(windows, (times - times[0]) / 1000 + ahead, times[0])
            return predicted.computed(predicted.values)
    found = arguments[0].filled if isinstance(arguments[0], Windows) else arguments[0].present
    asked = node.arguments[0].selector if isinstance(node.arguments[0], Range) else node.arguments[0]
    return absent(found, asked.matchers if isinstance(asked, Selector) else ())


def absent(found: Mask, matchers: tuple[Matcher, ...]) -> Vector:
    """1 at the steps where nothing was found, with the labels that it would certainly have had."""
    uses = Counter(matcher.name for matcher in matchers)
    labels = {n: value for n, op, value in matchers if op == "=" and value and n != NAME and uses[n] == 1}
    return single(np.ones(found.shape[1]), labels).where(~np.atleast_2d(found.any(axis=0)))
