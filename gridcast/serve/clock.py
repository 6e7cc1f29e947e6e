"""Reads a request's times. "Now" is the freeze, also for a client that takes it from its own clock."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from gridcast.sources.errors import QueryError
from gridcast.tools.times import duration_ms, stamp

_EPOCH = datetime.fromtimestamp(0, UTC)
_MILLISECOND = timedelta(milliseconds=1)
_MINUTE, _HOUR, _DAY = 60_000, 3_600_000, 86_400_000


class Clock:
    """Times are Unix milliseconds with their fraction, which each store rounds in its own way."""

    def __init__(self, freeze: datetime) -> None:
        self.freeze = milliseconds(freeze)
        self._present = time.time() * 1000

    def instant(self, text: str | None) -> float:
        """Nothing is known of the time after the freeze, so a later instant is the freeze."""
        return min(self.moved(_parse(text)), self.freeze) if text else self.freeze

    def span(self, start: str | None, end: str | None, length: float = _HOUR) -> tuple[float, float]:
        """With no start, the span has `length`."""
        last = self.instant(end)
        if not start:
            return max(last - length, 0), last
        first = _parse(start)
        asked = _parse(end) if end else self._present if first > self.freeze else self.freeze
        if end and asked < first:
            raise QueryError("end timestamp must not be before start time")
        # Just after a freeze, "an hour ago" by the client's clock falls inside the incident too.
        fresh = abs(self._present - self.freeze) < _DAY
        if self._is_clients(asked) and (fresh or first > self.freeze):
            first = last - round(asked - first, -3)
        if first > self.freeze:
            now = stamp(self.freeze)
            raise QueryError(f"the range starts after the freeze, which is now for this incident: {now}")
        return min(first, last), last

    def moved(self, at: float) -> float:
        """A time by the client's clock lies as far from the freeze as it does from the present."""
        if not self._is_clients(at):
            return at
        offset = at - self._present
        return self.freeze + (0 if abs(offset) < _MINUTE / 2 else round(offset, -3))

    def moved_time(self, at: datetime) -> datetime:
        given = milliseconds(at)
        return as_datetime(self.moved(given)) if self._is_clients(given) else at

    def moved_text(self, text: str) -> str:
        """Anything but a time by the client's clock stays as it is, for its reader to judge."""
        with suppress(QueryError):
            if self._is_clients(given := _parse(text)):
                return as_datetime(self.moved(given)).isoformat()
        return text

    def for_client(self, text: str) -> str:
        """The other way: as long before the present as a time in the incident is before the freeze."""
        return stamp(_parse(text) + self._present - self.freeze, "microseconds")

    def _is_clients(self, at: float) -> bool:
        return abs(at - self._present) < abs(at - self.freeze) and abs(at - self._present) < 7 * _DAY


def duration(text: str) -> int:
    """Milliseconds, from seconds or from a text such as `1h30m`."""
    if (length := duration_ms(text[:100])) < 1:
        raise QueryError(f'the duration "{text[:60]}" must be a millisecond or more')
    return length


def milliseconds(at: datetime) -> float:
    return ((at if at.tzinfo else at.replace(tzinfo=UTC)) - _EPOCH) / _MILLISECOND


def as_datetime(at: float) -> datetime:
    return _EPOCH + at * _MILLISECOND


def _parse(text: str) -> float:
    if re.fullmatch(r"-?\d{1,20}(\.\d{0,20})?([eE]\+?\d\d?)?", text):
        # Prometheus and Tempo count seconds, Loki nanoseconds, and dashboards milliseconds.
        number = Decimal(text)
        unit = next((unit for unit in (1, 10**3, 10**6) if abs(number) < 10**11 * unit), 10**9)
        return float(number * 1000 / unit)
    try:
        # The plus of an offset that nobody escaped arrives as a space.
        return milliseconds(datetime.fromisoformat(re.sub(r"(:\d\d[\d.]*) (\d\d:\d\d)$", r"\1+\2", text)))
    except ValueError:
        raise QueryError(f'cannot parse "{text[:60]}" to a valid timestamp: RFC 3339 or Unix time') from None
