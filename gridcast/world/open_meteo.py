"""Reads an hourly export from Open-Meteo, as CSV or JSON, of one place or several."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from gridcast.errors import InputError
from gridcast.estate.platform.forecaster import Matrix
from gridcast.estate.platform.zones import ZONES
from gridcast.estate.services.forecast_pipeline import PLAUSIBLE_TEMPERATURE
from gridcast.tabular.grids import split
from gridcast.world.recording import DAY, HOUR, Recording

MAX_BYTES = 100_000_000
MAX_GAP_HOURS = 6
USUAL_HUMIDITY = 75
"""For an export without it. Open-Meteo's form asks for temperature alone until more is ticked."""

_POSITIONS = {"accra": (5.6, -0.2), "kumasi": (6.7, -1.6), "takoradi": (4.9, -1.8), "tamale": (9.4, -0.9)}
_HOW = "download hourly temperature_2m and relative_humidity_2m from Open-Meteo, as CSV or JSON"
_NOT_HOURLY = f"it has no hourly temperature_2m; {_HOW}"
_BLANK = ("", "nan", "null", "none")
_ZONED = r":\d\d(?:\.\d+)? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$"
# Room for the vendors' own error, so that real weather alone never fails the pipeline's range check.
_MARGIN_C = 2


class _Place(NamedTuple):
    about: Mapping[str, Any]
    """latitude, longitude and utc_offset_seconds."""
    columns: Mapping[str, Sequence[Any]]
    """By name, with the unit in brackets."""


def read(path: Path) -> Recording:
    """Each zone gets the weather of the nearest place in the file."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"larger than the limit of {MAX_BYTES:,} bytes")
        text = path.read_text("utf-8-sig")
        places = list(_json(text) if text.lstrip().startswith(("{", "[")) else _csv(text))
        if not places:
            raise ValueError(_NOT_HOURLY)
        nearest = [min(range(len(places)), key=lambda at: _distance(places[at], zone)) for zone in ZONES]
        readings = {at: _readings(places[at]) for at in set(nearest)}
        return _recording([readings[at] for at in nearest])
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; use the file as downloaded, or save it as UTF-8") from None
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None
    except (TypeError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"{path}: not laid out as an Open-Meteo export; {_HOW}") from None


def _json(text: str) -> Iterator[_Place]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: broken JSON: {error.msg}") from None
    for place in data if isinstance(data, list) else [data]:
        if place.get("error"):
            raise ValueError(f"it holds Open-Meteo's refusal: {place.get('reason')}")
        if hourly := place.get("hourly"):
            units = place.get("hourly_units", {})
            yield _Place(place, {f"{name} ({units.get(name, '')})": each for name, each in hourly.items()})


def _csv(text: str) -> Iterator[_Place]:
    """Several tables in a row: the places, then current, 15-minute, hourly and daily values."""
    tables: list[tuple[list[str], list[dict[str, str]]]] = []
    for number, row in enumerate(split(text).rows, 1):
        cells = [cell.strip() for cell in row]
        if {"time", "latitude"} & set(names := [cell.lower() for cell in cells]):
            tables.append((names, []))
        elif tables and any(cells) and not cells[0].startswith("#"):
            if any(cells[len(tables[-1][0]) :]):
                raise ValueError(f"line {number} has more values than its header has names")
            tables[-1][1].append(dict(zip(tables[-1][0], cells, strict=False)))
    about = {row.get("location_id"): row for names, rows in tables if "latitude" in names for row in rows}
    fit = [(names, rows) for names, rows in tables if rows and _named(names, "temperature_2m")]
    names, rows = fit[-1] if fit else ([], [])
    for id, group in groupby(sorted(rows, key=_location), _location):
        own = list(group)
        yield _Place(about.get(id or None, {}), {name: [row.get(name) for row in own] for name in names})


def _location(row: Mapping[str, str]) -> str:
    return row.get("location_id", "")


def _distance(place: _Place, zone: str) -> float:
    position = [_number(place.about.get(name, 0), name) for name in ("latitude", "longitude")]
    return math.dist(position, _POSITIONS[zone])


def _named(names: Iterable[str], wanted: str) -> str | None:
    """An export of several models adds each one's name to its columns. The first is taken."""
    stem = wanted.replace("_", "[_ ]?")
    hourly = re.compile(rf"(?i){stem}(?!_(?:max|min|mean))(?:_\w+)?\s*(?:\(.*)?")
    return next(filter(hourly.fullmatch, names), None)


def _readings(place: _Place) -> Matrix:
    """Three rows in the order of time: Unix seconds, °C and percent. Hours with a blank are left out."""
    time_name, temperature_name, humidity_name = (
        _named(place.columns, name) for name in ("time", "temperature_2m", "relative_humidity_2m")
    )
    if not (time_name and temperature_name):
        raise ValueError(_NOT_HOURLY)
    times, temperatures = place.columns[time_name], place.columns[temperature_name]
    humidities = place.columns[humidity_name] if humidity_name else [USUAL_HUMIDITY] * len(times)
    if not len(times) == len(temperatures) == len(humidities):
        raise ValueError("its hourly lists differ in length")
    offset = _number(place.about.get("utc_offset_seconds", 0), "utc_offset_seconds")
    if not abs(offset) < DAY:
        raise ValueError("utc_offset_seconds must be a number of seconds, as in 0 or 3600")
    rows = [
        (second, _number(temperature, f"at {time}"), _number(humidity, f"at {time}"))
        for time, second, temperature, humidity in zip(
            times, _seconds(times, offset), temperatures, humidities, strict=True
        )
    ]
    readings = np.array(sorted({row for row in rows if not math.isnan(sum(row))})).reshape(-1, 3).T
    if not np.diff(readings[0]).all():
        raise ValueError("an hour is given twice, with different values")
    if temperature_name.lower().endswith("f)"):
        readings[1] = (readings[1] - 32) / 1.8
    return readings


def _number(value: Any, where: str) -> float:
    if (text := str(value).strip().lower()) in _BLANK:
        return math.nan
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-").removesuffix("%"))
    except ValueError:
        raise ValueError(f'{where}: "{text:.40}" is not a number') from None


def _seconds(times: Sequence[Any], offset: float) -> list[float]:
    """Unix times are in UTC. Others are in the zone that the export was asked for, unless they name one."""
    import pandas as pd  # Here, because most commands that import this module are given no weather.

    from gridcast.tabular import cells

    texts = pd.Series(times, dtype=str).str.upper()
    if texts.str.fullmatch(r"-?\d{9,10}").all():
        return list(texts.astype(float))
    readings, problems = set(), []
    for order in get_args(cells.DateOrder):
        try:
            readings.add(tuple(cells.times(texts, order) / 1000 - offset * ~texts.str.contains(_ZONED)))
        except ValueError as error:
            problems.append(str(error).partition(": ")[2])
    if not readings:
        raise ValueError(f"{problems[0]}; use the file as downloaded")
    # The hours follow one another, so of a spreadsheet's 01/03 and 02/03 the closer reading is meant.
    best, *others = sorted(readings, key=np.ptp)
    if others and np.ptp(others[0]) == np.ptp(best):
        raise ValueError(f'"{times[0]}" can be read in more than one order; use the file as downloaded')
    return list(best)


def _recording(zones: list[Matrix]) -> Recording:
    if not all(each.size for each in zones):
        raise ValueError("every hour in it is blank")
    for times, temperature, humidity in zones:
        _refuse_unfit(times, temperature, humidity)
    first, last = max(each[0][0] for each in zones), min(each[0][-1] for each in zones)
    if not (days := max(0, int(last + HOUR - first) // DAY)):
        raise ValueError("it covers less than 24 hours; download a day or more, and best a few weeks")
    hours = first + HOUR * np.arange(24 * days)
    temperatures, humidities = (
        tuple(tuple(np.interp(hours, each[0], each[row]).round(2).tolist()) for each in zones)
        for row in (1, 2)
    )
    return Recording(int(first), temperatures, humidities)


def _refuse_unfit(times: Matrix, temperature: Matrix, humidity: Matrix) -> None:
    def when(wrong: Any) -> str:
        return f"{datetime.fromtimestamp(times[wrong.argmax()], UTC):%Y-%m-%d %H:%M} UTC"

    if (gaps := np.diff(times) > (MAX_GAP_HOURS + 1) * HOUR).any():
        raise ValueError(f"more than {MAX_GAP_HOURS} hours are missing after {when(gaps)}")
    low, high = PLAUSIBLE_TEMPERATURE[0] + _MARGIN_C, PLAUSIBLE_TEMPERATURE[1] - _MARGIN_C
    if (outside := (temperature < low) | (temperature > high)).any():
        raise ValueError(
            f"the temperature is {temperature[outside][0]:.1f} °C at {when(outside)}, but the estate, "
            f"being in Ghana, takes only {low} to {high} °C as plausible; download a warmer place or season"
        )
    if (outside := (humidity < 0) | (humidity > 100)).any():
        raise ValueError(f"the humidity is {humidity[outside][0]:g}% at {when(outside)}")
