"""Starts a service from the source of its own release. Both hosts start services this way."""

from dataclasses import replace
from functools import lru_cache
from types import CodeType

from starlette.types import ASGIApp

from gridcast.estate import services
from gridcast.estate.platform.runtime import Runtime
from gridcast.estate.platform.service import Service
from gridcast.estate.platform.telemetry import Telemetry, describe


async def boot(source: str, path: str, runtime: Runtime) -> tuple[Service, ASGIApp] | None:
    """The service and its app, or None, with the reason in its log, when the process would exit."""
    try:
        # A fresh module each time, so that two pods share no state and two releases can run side by side.
        module = {"__name__": f"{services.__name__}.main", "__package__": services.__name__}
        exec(_compiled(source, path), module)
        service: Service = module["ENTRYPOINT"](runtime)  # type: ignore[operator]
        return service, await service.boot()
    except Exception as error:
        # At any LOG_LEVEL, since a wrong one may be the reason.
        telemetry = Telemetry(replace(runtime, env={}))
        telemetry.log("error", "start-up failed", error=describe(error))
        return None


@lru_cache(maxsize=32)
def _compiled(source: str, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)
