"""The true weather and demand. Each value is a function of the seed and the time alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gridcast.estate.platform.forecaster import Matrix
from gridcast.estate.platform.zones import TYPICAL_LOAD, ZONES
from gridcast.world.recording import DAY, HOUR, Recording

Times = NDArray[np.int64]  # Unix seconds. Every result has a row a zone and a column a time.


def _by_zone(**values: float) -> Matrix:
    return np.array([[values[zone]] for zone in ZONES])


_MEAN_TEMPERATURE = _by_zone(accra=27.5, kumasi=26.2, takoradi=26.8, tamale=29.0)
_DAILY_SWING = _by_zone(accra=3.2, kumasi=4.4, takoradi=2.6, tamale=5.8)
_MEAN_HUMIDITY = _by_zone(accra=79, kumasi=75, takoradi=82, tamale=55)
_TYPICAL = _by_zone(**TYPICAL_LOAD)
# Demand by hour of the day, midnight to midnight: a working-day plateau and an evening peak.
_DAILY_SHAPE = (
    *(0.88, 0.84, 0.81, 0.80, 0.82, 0.87, 0.92, 0.95, 0.98, 1.00, 1.01, 1.02, 1.02),
    *(1.02, 1.03, 1.03, 1.04, 1.07, 1.12, 1.16, 1.15, 1.10, 1.02, 0.94, 0.88),
)
_FRONT_DAYS = np.array([0.6, 1.7, 3.1, 5.3, 9.7])[:, None, None]


@dataclass(frozen=True)
class Nature:
    seed: int
    recorded: Recording | None = None
    """Real weather, in place of the made-up."""

    def weather(self, times: Times) -> tuple[Matrix, Matrix]:
        """Temperature in °C and relative humidity in percent."""
        if self.recorded:
            return self.recorded.weather(times)
        season = 1.6 * np.cos(2 * np.pi * (times / DAY - 75) / 365.25)
        daily = np.cos(2 * np.pi * (times % DAY - 14.5 * HOUR) / DAY)
        fronts = 0.55 * np.sin(2 * np.pi * times / (DAY * _FRONT_DAYS) + self._phases).sum(axis=0)
        temperature = _MEAN_TEMPERATURE + season + _DAILY_SWING * daily + fronts
        return temperature, np.clip(_MEAN_HUMIDITY - 12 * daily - 3 * fronts, 15, 100)

    def demand(self, times: Times) -> Matrix:
        """In MW."""
        temperature, humidity = self.weather(times)
        shape = np.interp(times % DAY / HOUR, range(len(_DAILY_SHAPE)), _DAILY_SHAPE)
        cooling = 1 + 0.012 * (temperature - _MEAN_TEMPERATURE) + 0.0008 * (humidity - _MEAN_HUMIDITY)
        calendar = np.where(is_weekend(times), 0.95, 1.0)
        return np.asarray(_TYPICAL * shape * cooling * calendar * (1 + 0.008 * self.noise(0, times)))

    def noise(self, stream: int, times: Times) -> Matrix:
        """Noise of unit variance, the same whenever it is asked for: SplitMix64 of the time."""
        keys = [[(self.seed * 1_000_003 + stream * 101 + zone) % 2**64] for zone in range(len(ZONES))]
        bits = np.array(keys, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15) + times.astype(np.uint64)
        for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(multiplier)
        return np.asarray(((bits >> np.uint64(11)) / 2.0**53 - 0.5) * 12**0.5)

    @cached_property
    def _phases(self) -> Matrix:
        return np.pi * self.noise(1, np.arange(len(_FRONT_DAYS))).T[:, :, None]


def is_weekend(times: Times) -> NDArray[np.bool_]:
    return np.asarray((times // DAY + 3) % 7 >= 5)
