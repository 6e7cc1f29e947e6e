"""Rates and paired differences over trials that come in clusters: an incident, or a family of faults."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridcast.errors import InputError

ALPHA = 0.05
POWER = 0.8

# Sums of differences are counted in sixtieths, which is exact for up to six repeats.
_GRID = 60

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Rate:
    hits: int
    total: int
    low: float
    high: float
    errors: int = 0
    """Trials that failed through no fault of the investigator. They are not in `total`."""

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def count(self) -> str:
        errors = f" +{self.errors} error{'s' * (self.errors > 1)}" if self.errors else ""
        return f"{self.hits}/{self.total}{errors}"

    @property
    def interval(self) -> str:
        return f"{100 * self.low:.0f}-{self.high:.0%}"

    def __str__(self) -> str:
        return f"{self.count} {self.value:.0%} ({self.interval})" if self.total else self.count


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float
    p_lower: float
    """The chance of a difference this low or lower, were the two sides interchangeable."""
    p_higher: float

    @property
    def p(self) -> float:
        return min(1.0, 2 * min(self.p_lower, self.p_higher))

    def __str__(self) -> str:
        return f"{100 * self.value:+.1f} ({100 * self.low:+.1f} to {100 * self.high:+.1f})"


def rate(hits: ArrayLike, clusters: ArrayLike, errors: int = 0) -> Rate:
    """A Clopper-Pearson interval in which each cluster counts as one sample, however many trials it has.

    Trials in a cluster may agree completely, and so few clusters cannot show that they do not.
    """
    from scipy.special import betaincinv

    sums, sizes = _by_cluster(hits, clusters)
    if not sizes.size:
        return Rate(0, 0, 0.0, 1.0, errors)
    samples = sizes.sum() ** 2 / (sizes**2).sum()  # Kish's count, for clusters of unequal size
    right = samples * (sums.sum() / sizes.sum())
    low = betaincinv(right, samples - right + 1, ALPHA / 2) if right > 0 else 0.0
    high = betaincinv(right + 1, samples - right, 1 - ALPHA / 2) if right < samples else 1.0
    return Rate(round(sums.sum()), round(sizes.sum()), float(low), float(high), errors)


def difference(changes: ArrayLike, clusters: ArrayLike) -> Difference:
    """The mean of one change an incident, each between -1 and 1, with its interval and an exact test."""
    sums, sizes = _by_cluster(changes, clusters)
    value = float(sums.sum() / sizes.sum())
    low, high = _bonett_price(sums, sizes)
    return Difference(value, min(low, value), max(high, value), *_sign_flips(sums))


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values corrected so that the chance of any false alarm among them is at most their level."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(1.0, float(p)) for p in corrected]


def incidents_needed(margin: float, disagreement: float, tails: int) -> int:
    """Enough incidents to show a change of `margin`, or to rule one out when there is none, 80% of the time.

    `disagreement` is the share of incidents on which two runs of one investigator differ. The false
    alarms are shared among `tails` one-sided tests.
    """
    from scipy.special import ndtri

    changed = min(1.0, disagreement + margin)
    # Connor's formula for McNemar's test, with a continuity correction because ours is exact.
    spread = ndtri(1 - ALPHA / tails) * sqrt(changed) + ndtri(POWER) * sqrt(changed - margin**2)
    to_show = (spread / margin) ** 2 + 2 / margin
    # Ruling out takes every bound at once, so they share the chance of a miss.
    width = (ndtri(1 - ALPHA / 2) + ndtri(1 - (1 - POWER) / tails)) / margin
    to_rule_out = width**2 * disagreement + sqrt(2) * width
    return ceil(float(max(to_show, to_rule_out)))


def check_margin(margin: float) -> None:
    if not 0.001 <= margin < 1:
        raise InputError(
            f"the margin is a share from 0.001 to below 1, such as 0.1 for ten points, not {margin:g}"
        )


def _by_cluster(values: ArrayLike, clusters: ArrayLike) -> tuple[Floats, Floats]:
    _, codes = np.unique(np.asarray(clusters, dtype=str), return_inverse=True)
    return np.bincount(codes, np.asarray(values, dtype=float)).astype(float), np.bincount(codes).astype(float)


def _bonett_price(sums: Floats, sizes: Floats) -> tuple[float, float]:
    """One cluster wholly gained and one wholly lost are added, so that agreement never reads as certainty."""
    from scipy.special import stdtrit

    if len(sums) < 2:
        return -1.0, 1.0
    quantile, typical = stdtrit(len(sums) - 1, 1 - ALPHA / 2), sizes.mean()
    sums, sizes = np.append(sums, [typical, -typical]), np.append(sizes, [typical, typical])
    centre = sums.sum() / sizes.sum()
    reach = quantile * sqrt(((sums - centre * sizes) ** 2).sum()) / sizes.sum()
    return max(-1.0, float(centre - reach)), min(1.0, float(centre + reach))


def _sign_flips(sums: Floats) -> tuple[float, float]:
    """Both tails of the total, over every way of swapping the sides within clusters."""
    steps = np.rint(sums * _GRID).astype(int)
    steps //= max(1, np.gcd.reduce(steps))
    gained, outcomes = steps[steps > 0].sum(), int(np.abs(steps).sum()) + 1
    # The total gained is a sum of independent coin tosses, so its spectrum is the product of theirs.
    angles = -2j * np.pi * np.fft.rfftfreq(outcomes)
    spectrum = np.ones_like(angles)
    for size, count in zip(*np.unique(np.abs(steps), return_counts=True), strict=True):
        spectrum *= ((1 + np.exp(angles * size)) / 2) ** count
    chances = np.fft.irfft(spectrum, outcomes).clip(0)
    return min(1.0, float(chances[: gained + 1].sum())), min(1.0, float(chances[gained:].sum()))
