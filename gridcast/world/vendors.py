"""The three outside vendors as HTTP services, each with an admin API that changes how it behaves."""

import asyncio
from collections import deque
from datetime import UTC, datetime
from hmac import compare_digest
from http import HTTPStatus
from typing import Annotated, Any

import numpy as np
from fastapi import FastAPI, Header, HTTPException
from fastapi.responses import JSONResponse

from gridcast.estate.platform.forecaster import Matrix
from gridcast.estate.platform.runtime import Clock, Row
from gridcast.estate.platform.zones import ZONES
from gridcast.world.behaviour import Behaviour
from gridcast.world.feeds import HISTORIAN, STATIONS, Fields, readings
from gridcast.world.nature import Nature, Times
from gridcast.world.recording import HOUR

LONGEST_EXPORT = 6 * HOUR
QUOTA_SECONDS = 300

Authorization = Annotated[str, Header()]


class Vendor:
    def __init__(self, name: str, nature: Nature, clock: Clock, admin_token: str) -> None:
        self._name, self._nature, self._clock, self._admin_token = name, nature, clock, admin_token
        self._behaviour = Behaviour()
        self._frozen_at: int | None = None
        self._stopped_at: int | None = None
        self._failing_since = 0.0
        self._requests: deque[float] = deque()
        self._last_token = ""
        self._expired_token: str | None = None
        self.app = FastAPI(openapi_url=None)
        self.app.add_api_route("/admin/behaviour", self._change, methods=["PATCH"])
        if name == HISTORIAN:
            self.app.add_api_route("/v1/demand", self._readings)
        else:
            self.app.add_api_route("/v1/observations", self._readings)
            self.app.add_api_route("/v1/forecasts", self._forecasts)

    async def _change(self, changes: dict[str, Any], authorization: Authorization = "") -> None:
        if not compare_digest(authorization.encode(), f"Bearer {self._admin_token}".encode()):
            raise HTTPException(403)
        self._behaviour = Behaviour.model_validate(self._behaviour.model_dump() | changes)
        self._frozen_at = (self._frozen_at or self._minute()) if self._behaviour.freeze else None
        self._stopped_at = (self._stopped_at or self._minute()) if self._behaviour.stop else None
        if "expire_token" in changes:
            self._expired_token = self._last_token if self._behaviour.expire_token else None
        if "status" in changes:
            self._failing_since = self._clock.now().timestamp()

    async def _readings(self, since: datetime, authorization: Authorization = "") -> JSONResponse:
        await self._admit(authorization)
        last, shift = self._stopped_at or self._minute(), self._behaviour.shift_hours * HOUR
        first = max(int(since.timestamp()) // 60 * 60 + 60 - shift, last - LONGEST_EXPORT)
        times = np.arange(first, last + 1, 60)
        fields = readings(self._name, self._nature, times)
        if self._frozen_at:
            stuck = readings(self._name, self._nature, np.minimum(times, self._frozen_at))
            fields = {name: self._in_zones(stuck[name], each) for name, each in fields.items()}
        return self._export("observed_at", times + shift, fields)

    async def _forecasts(self, authorization: Authorization = "") -> JSONResponse:
        await self._admit(authorization)
        if self._stopped_at:
            return JSONResponse({"records": []})
        hours, fields = STATIONS[self._name].forecasts(self._nature, self._minute())
        return self._export("valid_at", hours, fields, issued_at=_iso(self._minute()))

    async def _admit(self, token: str) -> None:
        await asyncio.sleep(self._behaviour.delay_seconds)
        behaviour, now = self._behaviour, self._clock.now().timestamp()
        self._last_token = token
        self._requests.append(now)
        while self._requests[0] <= now - QUOTA_SECONDS:
            self._requests.popleft()
        resting = behaviour.flap_seconds and (now - self._failing_since) // behaviour.flap_seconds % 2
        if behaviour.status != 200 and not resting:
            phrase = next((each.phrase for each in HTTPStatus if each == behaviour.status), "Error")
            raise HTTPException(behaviour.status, behaviour.message or phrase)
        if token == self._expired_token:
            raise HTTPException(401, behaviour.message or "The access token has expired")
        if behaviour.quota is not None and len(self._requests) > behaviour.quota:
            raise HTTPException(429, behaviour.message or "Too Many Requests")

    def _in_zones(self, altered: Matrix, true: Matrix) -> Matrix:
        return np.where([[zone in (self._behaviour.zones or ZONES)] for zone in ZONES], altered, true)

    def _export(self, time_field: str, times: Times, fields: Fields, **fixed: str) -> JSONResponse:
        behaviour = self._behaviour
        values = {
            name: self._in_zones(each * behaviour.scale.get(name, 1) + behaviour.offset.get(name, 0), each)
            .round(4)
            .tolist()
            for name, each in fields.items()
        }
        records: list[Row] = [
            {"zone": zone, time_field: _iso(time), **fixed}
            | {name: each[row][at] for name, each in values.items()}
            for at, time in enumerate(times.tolist())
            for row, zone in enumerate(ZONES)
            if zone not in behaviour.drop_zones
        ]
        renamed = [{behaviour.rename.get(key, key): value for key, value in each.items()} for each in records]
        return JSONResponse({"records": renamed * behaviour.copies})

    def _minute(self) -> int:
        return int(self._clock.now().timestamp()) // 60 * 60


def _iso(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()
