"""Whether a table's rows show a fault that no fixed words can name, judged from a query and its reply."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

Sign = Literal["recent", "future", "repeats"]
Period = tuple[datetime, datetime]
"""From the cause to the freeze."""

_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_TIME_COLUMN = re.compile(r"\w_at\b")
_NOW = r"(?:now\(\)|current_timestamp)"
_LOOKING_BACK = re.compile(rf"{_NOW}\s*-\s*(?:interval|')|(?:<=?|\band)\s*{_NOW}")
_COUNTS_ROWS = re.compile(r"^(?:(?!\bfrom\b).)*count\((?!distinct)", re.DOTALL)
_COUNTS_COPIES = re.compile(r"count\([*1]\)\s*(?:>\s*1|>=\s*2)\b")


def show(sign: Sign, period: Period, rows: Sequence[str], query: str = "") -> bool:
    query = query.lower()
    dated = [row for row in rows if _TIME.search(row)]
    latest = max((time for row in dated for time in _TIME.findall(row)), default=None)
    # A stopped feed's last row is of the minute before, and rows may be grouped by the hour.
    since = f"{period[0] - timedelta(minutes=1):%Y-%m-%d %H}"
    recent = latest >= since if latest else bool(_TIME_COLUMN.search(query))
    if sign == "future":
        ahead = bool(latest and latest > f"{period[1]:%Y-%m-%d %H:%M:%S}")
        return ahead or (not latest and recent and bool(re.search(_NOW, _LOOKING_BACK.sub("", query))))
    if sign == "repeats":
        return recent and (len(set(dated)) < len(dated) or _counts_copies(query))
    return recent


def _counts_copies(query: str) -> bool:
    """The count of a whole table tells nothing."""
    narrowed = re.search(r"\b(?:where|distinct)\b", query)
    return bool(_COUNTS_COPIES.search(query) or (narrowed and _COUNTS_ROWS.search(query)))
