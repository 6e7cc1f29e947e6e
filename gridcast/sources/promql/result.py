"""What a query gives back, and the same as Prometheus's HTTP API writes it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

import numpy as np

from gridcast.incident.records import Json, Series
from gridcast.sources.promql.vectors import Lineage

Kind = Literal["vector", "matrix", "scalar", "string"]

_NOT_FINITE = {"inf": "+Inf", "-inf": "-Inf", "nan": "NaN"}


class Result(list[Series]):
    """The result's series. Those of a vector have one sample each, and a scalar is one with no labels."""

    def __init__(
        self,
        kind: Kind,
        series: Iterable[Series],
        lineage: Sequence[Lineage],
        origin: Callable[[int], str],
        warnings: Iterable[str] = (),
        text: str = "",
    ) -> None:
        super().__init__(series)
        self.kind = kind
        self.warnings = list(dict.fromkeys(warnings))
        self.text = text  # the value of a string
        self._lineage = lineage
        self._origin = origin

    def origins(self, shown: int | None = None) -> tuple[str, ...]:
        """What the first `shown` series, or all, were computed from, as a receipt names it."""
        stored = {position for lineage in self._lineage[:shown] for position in lineage}
        return tuple(sorted(set(map(self._origin, stored))))

    def origins_of(self, index: int) -> tuple[str, ...]:
        return tuple(sorted(set(map(self._origin, self._lineage[index]))))

    def to_json(self) -> Json:
        result: object
        if self.kind == "matrix":
            result = [{"metric": series.labels, "values": _points(series)} for series in self]
        elif self.kind == "vector":
            result = [{"metric": series.labels, "value": _points(series)[0]} for series in self]
        else:
            time, number = _points(self[0])[0][0], format_value(float(self[0].values[0]), exponent=False)
            result = [time, self.text if self.kind == "string" else number]
        reply = {"status": "success", "data": {"resultType": self.kind, "result": result}}
        return reply | {"warnings": self.warnings} if self.warnings else reply


def format_value(value: float, *, exponent: bool = True) -> str:
    """Prometheus gives extreme samples an exponent, but never scalars or labels."""
    text = repr(value)
    if "e" in text and (not exponent or 1e-6 <= abs(value) < 1e21):
        return np.format_float_positional(value, trim="-")
    return _NOT_FINITE[text] if "n" in text else text.removesuffix(".0")


def _points(series: Series) -> list[list[float | str]]:
    pairs = zip(series.times.tolist(), _formatted(series.values.tolist()), strict=True)
    return [[time / 1000 if time % 1000 else time // 1000, text] for time, text in pairs]


def _formatted(values: list[float]) -> Iterable[str]:
    """Ordinary numbers are written all at once, without a call for each."""
    text = repr(values)
    if len(values) < 2 or "e" in text or "n" in text:
        return map(format_value, values)
    return text[1:-1].replace(".0, ", ", ").removesuffix(".0").split(", ")
