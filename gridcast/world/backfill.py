"""What the database holds before the estate starts: ten days of demand, recent weather, and a model."""

from datetime import datetime, timedelta
from typing import Any

import numpy as np

from gridcast.estate.platform.zones import ZONES
from gridcast.world.feeds import HISTORIAN, STATIONS, Fields, readings
from gridcast.world.nature import Nature, Times
from gridcast.world.recording import DAY
from gridcast.world.registry import registration

FIRST_MODEL_VERSION = 14

Columns = dict[str, list[Any]]  # Columns whose names end in `_at` hold Unix seconds.


def backfill(nature: Nature, now: datetime) -> dict[str, Columns]:
    minute = int(now.timestamp()) // 60 * 60
    history = np.arange(minute - 10 * DAY, minute + 1, 60)
    recent, issued = history[-180:], minute // 900 * 900
    vendor = next(iter(STATIONS))
    hours, forecast = STATIONS[vendor].forecasts(nature, issued)
    promoted = now.replace(hour=9, minute=12, second=0, microsecond=0) - timedelta(days=12)
    alias, team = {"alias": "production", "version": FIRST_MODEL_VERSION}, "forecasting-team"
    registry = registration("standard", FIRST_MODEL_VERSION, promoted) | {
        "ml.model_aliases": [alias | {"updated_at": promoted, "updated_by": team}],
        "ml.alias_history": [alias | {"changed_at": promoted, "changed_by": team, "note": "Monthly retrain"}],
    }
    return {
        "raw.demand_readings": _columns("observed_at", history, readings(HISTORIAN, nature, history)),
        "raw.weather_observations": _columns(
            "observed_at", recent, readings(vendor, nature, recent), vendor=vendor
        ),
        "raw.weather_forecasts": _columns("valid_at", hours, forecast, vendor=vendor, issued_at=issued),
    } | {
        table: {
            key: [value.timestamp() if isinstance(value, datetime) else value] for key, value in row.items()
        }
        for table, [row] in registry.items()
    }


def _columns(time_field: str, times: Times, fields: Fields, **fixed: object) -> Columns:
    keys: Columns = {"zone": ZONES * len(times), time_field: times.repeat(len(ZONES)).tolist()}
    return (
        keys
        | {name: values.T.ravel().tolist() for name, values in fields.items()}
        | {name: [value] * len(times) * len(ZONES) for name, value in fixed.items()}
    )
