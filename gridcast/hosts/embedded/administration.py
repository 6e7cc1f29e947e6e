"""The statements that an administrator runs: roles, grants, locks and DDL."""

import asyncio
import re
import sqlite3
from itertools import product

from gridcast.errors import InputError, unknown
from gridcast.hosts.catalogs import masked
from gridcast.hosts.embedded.postgres import ADMINISTRATOR, Postgres, Role

_PRIVILEGES = ("SELECT", "INSERT", "UPDATE", "DELETE")


def administer(postgres: Postgres, script: str, hold: float = 0) -> None:
    """Run a script. With `hold`, its transaction and locks stay for that many seconds, and then roll back."""
    parts = re.findall(r"(?:'[^']*'|[^;'])+", re.sub(r"(?m)^\s*--.*$", "", script))
    statements = [" ".join(part.split()) for part in parts if part.strip()]
    if hold:
        _hold(postgres, statements, hold)
        return
    for statement in statements:
        try:
            _run(postgres, statement)
        except sqlite3.Error as error:
            raise InputError(f'the embedded database cannot run "{statement}": {error}') from None
        if re.match(r"(?i)CREATE|ALTER|DROP|GRANT|REVOKE", statement):
            postgres.log(postgres.backend(ADMINISTRATOR, "psql"), "LOG", f"statement: {masked(statement)}")


def _run(postgres: Postgres, statement: str) -> None:
    storage = postgres.storage
    if match := re.fullmatch(r"(?i)CREATE SCHEMA (\w+)", statement):
        storage.schemas.add(match[1])
    elif match := re.fullmatch(r"(?i)CREATE ROLE (\w+).*", statement):
        postgres.roles[match[1]] = Role()
    elif match := re.fullmatch(r"(?i)ALTER ROLE (\w+) (?:WITH )?(.*)", statement):
        _alter_role(_role(postgres, match[1]), match[2])
    elif match := re.fullmatch(r"(?i)(GRANT|REVOKE) (.+) ON (?:TABLE )?(.+) (?:TO|FROM) (\w+)", statement):
        _grant(postgres, *match.groups())
    elif re.match(r"(?i)(CREATE|ALTER|DROP) ", statement):
        storage.define(statement)
    else:
        storage.run(storage.plan(statement), {})


def _alter_role(role: Role, change: str) -> None:
    if match := re.fullmatch(r"(?i)PASSWORD '(.*)'", change):
        role.password = match[1]
    elif match := re.fullmatch(r"(?i)CONNECTION LIMIT (-?\d+)", change):
        role.connection_limit = int(match[1])
    elif change.upper() in ("LOGIN", "NOLOGIN"):
        role.can_login = change.upper() == "LOGIN"
    else:
        raise InputError(
            f'the embedded database knows PASSWORD, CONNECTION LIMIT and [NO]LOGIN, not "{change}"'
        )


def _grant(postgres: Postgres, verb: str, privileges: str, tables: str, role: str) -> None:
    if privileges.upper() == "USAGE" and verb.upper() == "GRANT":
        return
    names = (
        _PRIVILEGES if privileges.upper().startswith("ALL") else privileges.upper().replace(",", " ").split()
    )
    pairs = set(product(names, [_table(postgres, name) for name in tables.replace(",", " ").split()]))
    grantee = _role(postgres, role)
    grantee.grants = grantee.grants | pairs if verb.upper() == "GRANT" else grantee.grants - pairs


def _hold(postgres: Postgres, statements: list[str], seconds: float) -> None:
    backend, released = postgres.backend(ADMINISTRATOR, "psql"), asyncio.Event()
    backend.state, backend.query = "idle in transaction", statements[-1]
    backend.query_started = backend.started
    locking = [re.match(r"(?i)(?:LOCK|ALTER|TRUNCATE) (?:TABLE )?(\S+)", each) for each in statements]
    tables = [_table(postgres, match[1]) for match in locking if match]
    postgres.backends[backend.pid] = backend
    postgres.locks |= dict.fromkeys(tables, (backend, released))

    def release() -> None:
        postgres.backends.pop(backend.pid, None)
        for table in tables:
            postgres.locks.pop(table, None)
        released.set()

    asyncio.get_running_loop().call_later(seconds, release)


def _role(postgres: Postgres, name: str) -> Role:
    if name not in postgres.roles:
        raise InputError(unknown("role", name, postgres.roles))
    return postgres.roles[name]


def _table(postgres: Postgres, name: str) -> str:
    if name not in postgres.storage.sizes:
        raise InputError(unknown("table", name, postgres.storage.sizes))
    return name
