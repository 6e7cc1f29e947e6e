import json
import math
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from gridcast.errors import InputError
from gridcast.scenarios import catalogue, freezing
from gridcast.world import open_meteo

START = datetime(2024, 3, 1, tzinfo=UTC)
ABOUT = "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation"


def hours(days=2, mean=28, offset=0):
    """Made up, in Open-Meteo's layout."""
    for hour in range(24 * days):
        wave = math.cos(2 * math.pi * (hour - 14) / 24)
        time = START + timedelta(hours=hour, seconds=offset)
        yield f"{time:%Y-%m-%dT%H:%M}", round(mean + 4 * wave + math.sin(hour / 40), 1), round(75 - 15 * wave)


def as_csv(rows, offset=0, unit="°C"):
    head = (
        f"{ABOUT}\n5.6,-0.2,61.0,{offset},GMT,GMT\n\ntime,temperature_2m ({unit}),relative_humidity_2m (%)\n"
    )
    return head + "".join(f"{time},{temperature},{humidity}\n" for time, temperature, humidity in rows)


def dated(spelling, days=2, offset=0):
    rows = ((f"{datetime.fromisoformat(time):{spelling}}", *rest) for time, *rest in hours(days))
    return as_csv(rows, offset)


def as_json(rows, latitude=5.6):
    names = ("time", "temperature_2m", "relative_humidity_2m")
    hourly = dict(zip(names, zip(*rows, strict=True), strict=True))
    units = dict(zip(names, ("iso8601", "°C", "%"), strict=True))
    return {
        "latitude": latitude,
        "longitude": -0.5,
        "utc_offset_seconds": 0,
        "hourly_units": units,
        "hourly": hourly,
    }


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "export").write_text(text, "utf-8")
        return open_meteo.read(tmp_path / "export")

    return read


PLAIN = as_csv(hours())
SAME = {
    "json": json.dumps(as_json(hours())),
    "local time": as_csv(hours(offset=7200), offset=7200),
    "fahrenheit": as_csv(
        ((time, round(each * 1.8 + 32, 2), rest) for time, each, rest in hours()), unit="°F"
    ),
    "unix time": as_csv((int(START.timestamp()) + 3600 * at, *row[1:]) for at, row in enumerate(hours())),
    "times that name their zone": dated("%Y-%m-%dT%H:%M+00:00", offset=7200),
    "day first": dated("%d/%m/%Y %H:%M"),
    "month first": dated("%m/%d/%y %I:%M %p"),
    "the month's name": dated("%d %b %Y %H:%M"),
    "blank hours at the end": PLAIN + "2024-03-03T00:00,NaN,NaN\n2024-03-03T01:00,,\n",
    "daily values too": PLAIN + "\ntime,temperature_2m_max (°C)\n2024-03-01,32.1\n",
    "quarter hours too": PLAIN.replace(
        "\n\n", "\n\ntime,temperature_2m (°C)\n" + "2024-03-01T00:15,25.0\n" * 99 + "\n"
    ),
    "several models": PLAIN.replace("_2m ", "_2m_best_match ").replace("%)", "%),temperature_2m_era5 (°C)"),
    "the older name for humidity": PLAIN.replace("relative_humidity", "relativehumidity"),
    "saved by a spreadsheet": "\ufeff" + PLAIN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
}


@pytest.mark.parametrize("form", SAME)
def test_each_form_of_an_export_gives_the_same_weather(read, form):
    assert read(SAME[form]) == read(PLAIN)


def test_an_export_of_temperature_alone_gets_the_usual_humidity(read):
    recording = read(PLAIN.replace("relative_humidity_2m", "rain"))
    assert recording.temperature == read(PLAIN).temperature
    assert set(recording.humidity[0]) == {open_meteo.USUAL_HUMIDITY}


def test_weather_is_interpolated_between_hours_and_repeats_beyond_them(read):
    first, second = (row[1] for row in list(hours())[:2])
    times = int(START.timestamp()) + np.array([0, 1800, 2 * 86400, -2 * 86400])
    temperature, _ = read(PLAIN).weather(times)
    assert temperature[0] == pytest.approx([first, (first + second) / 2, first, first])


def test_each_zone_takes_the_nearest_place(read):
    south, north = list(hours(mean=26)), list(hours(mean=33))
    rows = "".join(
        f"{at},{','.join(map(str, row))}\n" for at, place in enumerate((south, north)) for row in place
    )
    recording = read(
        f"location_id,{ABOUT}\n0,5.6,-0.5,61,0,GMT,GMT\n1,9.4,-0.5,180,0,GMT,GMT\n\n"
        f"location_id,time,temperature_2m (°C),relative_humidity_2m (%)\n{rows}"
    )
    assert [zone[0] for zone in recording.temperature] == [south[0][1]] * 3 + [north[0][1]]
    assert recording == read(json.dumps([as_json(south), as_json(north, latitude=9.4)]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("temperature_2m", "temperature_2m_mean"), "no hourly temperature_2m"),
        (as_csv(list(hours())[:20]), "less than 24 hours"),
        (
            as_csv(row for at, row in enumerate(hours(3)) if not 10 < at < 20),
            "missing after 2024-03-01 10:00",
        ),
        (as_csv(hours(mean=4)), "download a warmer place"),
        (PLAIN.replace("2024-03-01T05:00", "2024-03-41T05:00"), '"2024-03-41T05:00" is not a time'),
        (dated("%d/%m/%Y %H:%M", days=1), '"01/03/2024 00:00" can be read in more than one order'),
        (PLAIN + "2024-03-03T00:00,warm,70\n", '"warm" is not a number'),
        (PLAIN + "2024-03-01T00:00,30,70\n", "given twice"),
        ('{"error": true, "reason": "Latitude must be in range"}', "Latitude must be in range"),
        ('{"hourly": {"time": [', "line 1: broken JSON"),
        ("[1, 2]", "not laid out as an Open-Meteo export"),
        ("", "no hourly temperature_2m"),
    ],
    ids=lambda value: value[:30],
)
def test_an_unfit_export_is_refused_with_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("mean", [18, 40])
def test_a_well_estate_stores_the_real_weather_and_stays_silent(read, tmp_path, mean):
    recording, [healthy] = read(as_csv(hours(14, mean))), catalogue.select(names=["healthy"])
    incident = freezing.freeze(healthy, 1, tmp_path / "incident", weather=recording)
    assert [alert.name for alert in incident.alerts] == ["ManualPage"]
    assert START + timedelta(days=8) < incident.ended_at < START + timedelta(days=13)
    assert incident.id != freezing.incident_id(healthy, 1)
    last = incident.table("raw.weather_observations").to_pylist()[-1]
    real, _ = recording.weather(np.array([int(last["observed_at"].timestamp())]))
    assert last["temperature_c"] == pytest.approx(real[-1, 0], abs=0.3)
