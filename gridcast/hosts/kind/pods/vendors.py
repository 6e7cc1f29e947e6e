"""The vendors' process. Each answers under its own host name."""

import os
from pathlib import Path

import httpx
from pydantic import TypeAdapter
from starlette.routing import Host, Router

from gridcast.estate.platform.service import PORT
from gridcast.hosts.kind.pods import calendar, serving
from gridcast.world.feeds import VENDORS
from gridcast.world.nature import Nature
from gridcast.world.vendors import Vendor


async def main() -> None:
    clock, _starting = await calendar.follow(httpx.AsyncClient(trust_env=False))
    nature = TypeAdapter(Nature).validate_json(Path("nature.json").read_bytes())
    token = os.environ["ADMIN_TOKEN"]
    hosts = [Host(f"{name}.{{domain}}", Vendor(name, nature, clock, token).app) for name in VENDORS]
    await serving.serve(Router(hosts), PORT)
