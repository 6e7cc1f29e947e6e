import socket
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import psycopg
import pytest

from gridcast.serve.postgres.statements import split


@pytest.fixture
def connection(served):
    with psycopg.connect(served.dsn, autocommit=True) as connection:
        yield connection


def test_psql_gets_rows_at_the_freeze_and_the_receipts_id(program, served, stores):
    result = program("psql", served.dsn, "-XAtc", "SELECT now(); SELECT count(*) FROM ml.models -- ; twice")
    assert result.stdout.splitlines() == [
        f"{stores.incident.ended_at:%F %T}+00",
        str(len(stores.incident.table("ml.models"))),
    ]
    assert "receipt r2" in result.stderr and served.requests[1].origins == ("table:ml.models",)


def test_a_backslash_command_is_an_explicit_error(program, served):
    result = program("psql", served.dsn, "-Xc", r"\dt")
    assert "ERROR" in result.stderr and len(served.unserved) == 1


def test_a_read_only_transaction_with_binary_timestamps_is_served(served, stores):
    window = {"start": stores.incident.started_at, "end": stores.incident.ended_at}
    dsn = served.dsn.partition("?")[0]  # so that it first asks for encryption
    with psycopg.connect(dsn, options="-c statement_timeout=5000") as connection:
        connection.read_only = True
        assert connection.execute("SELECT %(end)s - %(start)s", window).fetchone() == (
            window["end"] - window["start"],
        )
        assert connection.info.transaction_status.name == "INTRANS"
        connection.rollback()
        assert connection.info.transaction_status.name == "IDLE"
    assert len(served.requests) == 1


@pytest.mark.parametrize("binary", [False, True])
def test_values_make_the_round_trip(connection, binary):
    values = [
        7,
        2**40,
        0.1,
        Decimal("1.50"),
        True,
        "it's é",
        date(2026, 1, 2),
        datetime(2020, 1, 2, 3, 4, 5, 6, UTC),
        timedelta(hours=25),
        [1, 2],
        None,
    ]
    query = f"SELECT {', '.join(['%s'] * len(values))}"
    assert list(connection.execute(query, values, binary=binary).fetchone()) == values


def test_a_parameter_from_the_clients_clock_is_the_freeze(connection):
    assert connection.execute("SELECT %s = now()", [datetime.now(UTC)]).fetchone() == (True,)


def test_a_prepared_statement_leaves_one_receipt_each_time(connection, served):
    assert [connection.execute("SELECT %s + 1", [n], prepare=True).fetchone()[0] for n in range(3)] == [
        1,
        2,
        3,
    ]
    assert [each.arguments["parameters"] for each in served.requests] == [["0"], ["1"], ["2"]]
    # libpq's blocking calls hold the interpreter's lock, which the server's thread needs.
    connection.pgconn.send_prepare(b"own", b"SELECT version FROM ml.models WHERE version > $1")
    connection.wait(psycopg.generators.execute(connection.pgconn))
    connection.pgconn.send_describe_prepared(b"own")
    [described] = connection.wait(psycopg.generators.execute(connection.pgconn))
    assert (described.nparams, described.fname(0)) == (1, b"version")


@pytest.mark.parametrize(
    ("query", "parameters", "error"),
    [
        ("DELETE FROM ml.models", None, psycopg.errors.ReadOnlySqlTransaction),
        ("SELECT * FROM ml.modles WHERE version = %s", [1], psycopg.errors.UndefinedTable),
        ("SELECT 1 FROM", None, psycopg.errors.SyntaxError),
        ("SET TIME ZONE 'Asia/Tokyo'", None, psycopg.errors.FeatureNotSupported),
        ("SELECT generate_series(1, 10001)", None, psycopg.errors.ProgramLimitExceeded),
    ],
)
def test_a_refusal_is_counted_and_the_session_goes_on(connection, served, query, parameters, error):
    with pytest.raises(error):
        connection.execute(query, parameters)
    assert connection.execute("SELECT 1").fetchone() == (1,)
    assert len(served.unserved) == 1


def test_an_empty_result_still_names_its_table_and_a_credential_is_masked(connection, served):
    assert connection.execute("SELECT * FROM ml.models WHERE version < 0").fetchall() == []
    assert served.requests[0].origins == ("table:ml.models",)
    assert connection.execute("SELECT 'hunter2x9' AS password").fetchone() == ("[redacted]",)


def test_another_protocol_is_told_what_the_port_speaks(connection):
    with socket.create_connection((connection.info.host, connection.info.port)) as raw:
        raw.sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert b"PostgreSQL's protocol" in raw.recv(1000)


def test_statements_are_split_only_outside_quotes_and_comments():
    text = """SELECT ';' AS ";"; /* ; */ SELECT $a$;$a$, E'\\';';; -- ;"""
    assert split(text) == ["""SELECT ';' AS ";\"""", "SELECT $a$;$a$, E'\\';'"]
