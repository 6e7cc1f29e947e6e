"""Names, durations and quantities, in the ways that people type them."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator, WithJsonSchema

from gridcast.errors import unknown
from gridcast.hosts.host import SECRETS
from gridcast.hosts.quantities import quantity
from gridcast.hosts.repository import SERVICES, WORKLOADS
from gridcast.sources.querytext import seconds
from gridcast.world.feeds import VENDORS
from gridcast.world.registry import PROFILES

LONGEST_WAIT = 6 * 3600

_UNITS = {"seconds": "s", "second": "s", "secs": "s", "sec": "s", "minutes": "m", "minute": "m"}
_UNITS |= {"mins": "m", "min": "m", "hours": "h", "hour": "h", "hr": "h"}


def one_of(kind: str, names: Iterable[str]) -> Callable[[Any], str]:
    """Accepts a known name in any letter case."""

    def check(value: Any) -> str:
        if (name := str(value).strip().lower()) not in names:
            raise ValueError(unknown(kind, str(value), names))
        return name

    return check


def _workload(value: Any) -> str:
    if str(value).lower() in VENDORS:
        raise ValueError(f"{value} is run by another company; change how it behaves with a `vendor` step")
    return one_of("service", WORKLOADS)(value)


def _service(value: Any) -> str:
    if (name := _workload(value)) not in SERVICES:
        raise ValueError(f"{name} has no source of ours to release; change it with an `sql` step")
    return name


def _vendor(value: Any) -> str:
    name = str(value).strip().lower()
    return next((each for each in VENDORS if each == f"weather-vendor-{name}"), None) or one_of(
        "vendor", VENDORS
    )(value)


def duration(value: Any) -> float:
    text = re.sub(r"[a-z]+", lambda unit: _UNITS.get(unit[0], unit[0]), str(value).lower()).replace(" ", "")
    if not re.search("[a-z]", text) and text != "0":
        raise ValueError(f'the duration "{value}" needs a unit, as in 90s or 3m')
    try:
        length = seconds(text) if text != "0" else 0
    except ValueError:
        raise ValueError(f'"{value}" is not a duration such as 90s, 3m or 1h30m') from None
    if not 0 <= length <= LONGEST_WAIT:
        raise ValueError(f'the duration "{value}" is not between 0 and the limit of 6h')
    return length


def _cpu(value: Any) -> str:
    cores = quantity(str(value).replace(" ", ""))
    if not 0.001 <= cores <= 64:
        raise ValueError(f'cpu "{value}" is {cores:g} cores; write thousandths as 50m, or cores as 0.05')
    return f"{cores:g}" if cores.is_integer() else f"{round(cores * 1000)}m"


def _memory(value: Any) -> str:
    text = re.sub(r"(?i)([kmg])ib?$", lambda unit: f"{unit[1].upper()}i", str(value).replace(" ", ""))
    text = re.sub(r"(?i)([mg])b$", lambda unit: unit[1].upper(), text)
    if quantity(text) < 2**22:
        raise ValueError(
            f'memory "{value}" is {quantity(text):g} bytes, too few to start a container; write 160Mi'
        )
    return text


def _text(value: Any) -> Any:
    """YAML reads `2` and `true` as a number and a truth value, where an environment holds only text."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _offering(names: Iterable[str]) -> WithJsonSchema:
    """Editors complete these names, and let other spellings and variables pass."""
    return WithJsonSchema({"anyOf": [{"enum": list(names)}, {"type": "string"}]})


def _scalar(*examples: str) -> WithJsonSchema:
    return WithJsonSchema({"type": ["string", "number"], "examples": list(examples)})


_COMPONENTS = (*WORKLOADS, *VENDORS)

Text = Annotated[str, BeforeValidator(_text), WithJsonSchema({"type": ["string", "number", "boolean"]})]
Duration = Annotated[float, BeforeValidator(duration), _scalar("90s", "3m")]
Cpu = Annotated[str, BeforeValidator(_cpu), _scalar("50m")]
Memory = Annotated[str, BeforeValidator(_memory), _scalar("160Mi")]
Workload = Annotated[str, BeforeValidator(_workload), _offering(WORKLOADS)]
Service = Annotated[str, BeforeValidator(_service), _offering(SERVICES)]
VendorName = Annotated[str, BeforeValidator(_vendor), _offering(VENDORS)]
SecretName = Annotated[str, BeforeValidator(one_of("secret", SECRETS)), _offering(SECRETS)]
ProfileName = Annotated[str, BeforeValidator(one_of("profile", PROFILES)), _offering(PROFILES)]
Component = Annotated[str, BeforeValidator(one_of("component", _COMPONENTS)), _offering(_COMPONENTS)]
OneOrMore = BeforeValidator(as_list)
