import pytest

from gridcast.incident.reader import Incident
from gridcast.scoring.evidence import holds
from gridcast.scoring.truth import Truth
from gridcast.sources.stores import Stores
from gridcast.tools.toolbox import Toolbox

LATELY = "observed_at > now() - interval '10 minutes'"
NEWEST = "* FROM {} ORDER BY observed_at DESC LIMIT 8"
PEEKS = [
    "* FROM {} LIMIT 5",
    "DISTINCT zone FROM {}",
    "count(*) FROM {}",
    "zone, avg(load_mw) FROM {} GROUP BY 1",
]

CASES = {
    "O": (
        [
            NEWEST,
            "zone, max(observed_at) FROM {} GROUP BY zone",
            f"count(DISTINCT zone) FROM {{}} WHERE {LATELY}",
            "zone, date_trunc('hour', observed_at), count(*) FROM {} GROUP BY 1, 2 ORDER BY 2 DESC LIMIT 8",
        ],
        ["* FROM {} WHERE observed_at > now() - interval '2 days' ORDER BY observed_at"],
    ),
    "historian-clock": (
        [
            NEWEST,
            "max(observed_at) FROM {}",
            "now() - max(observed_at) FROM {}",
            "count(*) FROM {} WHERE observed_at > now()",
        ],
        [
            f"count(*) FROM {{}} WHERE {LATELY}",
            f"count(*) FROM {{}} WHERE {LATELY} AND observed_at <= now()",
            "now(), min(observed_at) FROM {}",
            "* FROM {} WHERE observed_at < now() ORDER BY observed_at DESC LIMIT 8",
        ],
    ),
    "echoing-vendor": (
        [
            NEWEST,
            "zone, observed_at FROM {} GROUP BY 1, 2 HAVING count(*) > 1",
            "count(*), count(DISTINCT (zone, observed_at)) FROM {}",
            f"zone, count(*) FROM {{}} WHERE {LATELY} GROUP BY zone",
        ],
        [
            "zone, max(observed_at), count(*) FROM {} GROUP BY zone",
            "observed_at FROM {} ORDER BY 1 DESC LIMIT 8",
            f"count(DISTINCT zone) FROM {{}} WHERE {LATELY}",
            f"zone, avg(load_mw) FROM {{}} WHERE {LATELY} GROUP BY zone HAVING count(*) > 5",
        ],
    ),
}


@pytest.mark.parametrize("scenario", CASES)
def test_reading_the_table_is_looking_only_where_the_reply_shows_the_fault(frozen, scenario):
    showing, blind = CASES[scenario]
    [cause] = Truth.beside(frozen(scenario)).causes
    with Stores(Incident(frozen(scenario))) as stores:
        receipts = {
            query: Toolbox(stores).call("sql", {"query": f"SELECT {query.format('raw.demand_readings')}"})
            for query in (*showing, *blind, *PEEKS)
        }
    assert {receipt.status for receipt in receipts.values()} == {"ok"}
    looked = [
        query for query, each in receipts.items() if any(holds(each, piece) for piece in cause.evidence)
    ]
    assert looked == showing
