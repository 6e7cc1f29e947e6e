"""An instant vector at every step of a query at once."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridcast.sources.errors import QueryError
from gridcast.sources.promql.labels import NAME, Labels, rows_by_key, series_name, with_label

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# The positions of the stored series that a row was computed from.
Lineage = tuple[int, ...]


class Vector(NamedTuple):
    """A row a series and a column a step. NaN is a value like any other, so `present` marks the gaps."""

    labels: list[Labels]
    values: Floats
    present: Mask
    lineage: list[Lineage]

    @property
    def complete(self) -> bool:
        """Every series is present at every step."""
        return bool(np.count_nonzero(self.present) == self.present.size)

    def take(self, rows: Sequence[int]) -> "Vector":
        if rows == list(range(len(self.labels))):
            return self
        labels, lineage = [self.labels[row] for row in rows], [self.lineage[row] for row in rows]
        return Vector(labels, self.values.take(rows, 0), self.present.take(rows, 0), lineage)

    def where(self, present: Mask) -> "Vector":
        """With these samples only, and without the rows that are left empty."""
        vector = Vector(self.labels, self.values, present, self.lineage)
        if vector.complete:
            return vector
        rows = np.nonzero(present.any(axis=1))[0]
        return vector if len(rows) == len(present) else vector.take(rows.tolist())

    def computed(self, values: Floats) -> "Vector":
        """With new values, which the metric's name no longer describes."""
        names = {labels.get(NAME) for labels in self.labels}
        nameless = self.labels if names <= {None} else [with_label(each, NAME, "") for each in self.labels]
        vector = Vector(nameless, values, self.present, self.lineage)
        return vector.relabelled(nameless) if len(names) > 1 else vector

    def relabelled(self, labels: list[Labels]) -> "Vector":
        """Rows that now have the same labels become one, provided that they never overlap."""
        groups = list(rows_by_key(frozenset(each.items()) for each in labels).values())
        vector = Vector(labels, self.values, self.present, self.lineage)
        if len(groups) == len(labels):
            return vector
        merged = vector.take([rows[0] for rows in groups])
        for index, (_, *others) in enumerate(groups):
            for row in others:
                if (merged.present[index] & self.present[row]).any():
                    raise QueryError(
                        f"vector cannot contain metrics with the same labelset {series_name(labels[row])}; "
                        "select one metric name at a time, or keep a label that tells the series apart"
                    )
                np.copyto(merged.values[index], self.values[row], where=self.present[row])
                merged.present[index] |= self.present[row]
        return merged._replace(lineage=self.lineage_of(groups))

    def lineage_of(self, groups: Iterable[list[int]]) -> list[Lineage]:
        return [joined(self.lineage[row] for row in rows) for rows in groups]


def joined(lineages: Iterable[Lineage]) -> Lineage:
    return tuple(set(chain.from_iterable(lineages)))


def single(values: Floats, labels: Labels | None = None) -> Vector:
    """One series that is present at every step and comes from no stored one."""
    return Vector([labels or {}], values[None], np.ones((1, len(values)), bool), [()])
