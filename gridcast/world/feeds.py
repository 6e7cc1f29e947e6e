"""What each vendor measures or forecasts when it is well: the truth, plus its own error."""

from dataclasses import dataclass

import numpy as np

from gridcast.estate.platform.forecaster import Matrix
from gridcast.world.nature import Nature, Times
from gridcast.world.recording import HOUR

HISTORIAN = "grid-telemetry"
FORECAST_HOURS = 30

Fields = dict[str, Matrix]


@dataclass(frozen=True)
class WeatherStation:
    stream: int
    bias_c: float
    error_c: float

    def observations(self, nature: Nature, times: Times) -> Fields:
        return self._blurred(nature, times, times, self.error_c)

    def forecasts(self, nature: Nature, issued: int) -> tuple[Times, Fields]:
        hours = issued // HOUR * HOUR + HOUR * np.arange(FORECAST_HOURS)
        error = self.error_c * (2 + np.arange(FORECAST_HOURS) / 12)
        return hours, self._blurred(nature, hours, hours + issued, error)

    def _blurred(self, nature: Nature, times: Times, draws: Times, error: float | Matrix) -> Fields:
        temperature, humidity = nature.weather(times)
        temperature = temperature + self.bias_c + error * nature.noise(self.stream, draws)
        humidity = np.clip(humidity + 4 * error * nature.noise(self.stream + 1, draws), 0, 100)
        return {"temperature_c": temperature.round(2), "humidity_pct": humidity.round(1)}


STATIONS = {
    "weather-vendor-wx-primary": WeatherStation(stream=10, bias_c=0.0, error_c=0.15),
    "weather-vendor-wx-secondary": WeatherStation(stream=20, bias_c=0.3, error_c=0.3),
}
VENDORS = (HISTORIAN, *STATIONS)


def readings(vendor: str, nature: Nature, times: Times) -> Fields:
    """The vendor's one-minute feed."""
    if vendor == HISTORIAN:
        return {"load_mw": nature.demand(times).round(1)}
    return STATIONS[vendor].observations(nature, times)


def field_names(vendor: str) -> tuple[str, ...]:
    """The measurements in a vendor's records, the main one first."""
    return ("load_mw",) if vendor == HISTORIAN else ("temperature_c", "humidity_pct")
