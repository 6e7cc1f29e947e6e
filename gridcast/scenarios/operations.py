"""The steps that leave no commit: secrets, the database, the model registry, the stores and the vendors."""

from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from gridcast.documents import Misplaced
from gridcast.errors import unknown
from gridcast.estate.platform.zones import ZONES
from gridcast.hosts.host import SECRETS
from gridcast.hosts.repository import WORKLOADS, baseline, manifest_path
from gridcast.incident.records import Gap
from gridcast.scenarios.change import Change, Done, Stage
from gridcast.scenarios.values import (
    Duration,
    OneOrMore,
    ProfileName,
    SecretName,
    VendorName,
    Workload,
    duration,
    one_of,
)
from gridcast.world.behaviour import Behaviour
from gridcast.world.feeds import field_names
from gridcast.world.registry import registration


class RotateSecret(Change):
    """Give a Secret, and its database role, a new value. Running pods keep the old one."""

    secret: SecretName
    restart: Annotated[list[Workload], OneOrMore] = Field(
        [], description="The services to restart afterwards."
    )

    async def apply(self, stage: Stage) -> Done:
        value, role = f"{stage.random.getrandbits(96):024x}", SECRETS[self.secret][1]
        if role:
            await stage.host.sql(f"ALTER ROLE {role} PASSWORD '{value}'")
        await stage.host.set_secret(self.secret, value)
        for service in self.restart:
            await stage.host.restart(service)
        restarted = ", ".join(self.restart) or "nothing"
        return Done("postgres" if role else "ingestion", f"rotate {self.secret}; restart {restarted}")

    def touches(self) -> set[str]:
        return {name for name in WORKLOADS if f"name: {self.secret}\n" in baseline()[manifest_path(name)]}


class Restart(Change):
    """Replace a service's pods, as `kubectl rollout restart` does."""

    service: Workload

    async def apply(self, stage: Stage) -> Done:
        await stage.host.restart(self.service)
        return Done(self.service, f"restart {self.service}")

    def touches(self) -> set[str]:
        return {self.service}


class LogStore(Change):
    """Stop or start the log store. While it is down it takes no lines and answers no query."""

    down: bool

    async def apply(self, stage: Stage) -> Done:
        now, gaps = int(stage.host.now().timestamp()) * 10**9, stage.log_gaps
        was_down = bool(gaps) and gaps[-1].end is None
        if self.down and not was_down:
            gaps.append(Gap(now, None))
        elif was_down and not self.down:
            gaps[-1] = gaps[-1]._replace(end=now)
        return Done("", f"the log store {'goes down' if self.down else 'comes back'}")

    def touches(self) -> set[str]:
        return set()


class Sql(Change):
    """Run statements as the database's administrator."""

    run: str
    hold: Duration = Field(
        0, description="Keep the transaction and its locks open this long, then roll back."
    )

    async def apply(self, stage: Stage) -> Done:
        await stage.host.sql(self.run, self.hold)
        return Done("postgres", " ".join(self.run.split()))

    def touches(self) -> set[str]:
        return {"postgres"}


class PromoteModel(Change):
    """Register a model and move the production alias to it."""

    profile: ProfileName
    message: str = Field("Promoted after offline evaluation", description="The note in the registry.")

    async def apply(self, stage: Stage) -> Done:
        stage.model_version += 1
        version = stage.model_version
        for table, rows in registration(self.profile, version, stage.host.now()).items():
            await stage.host.insert(table, rows)
        await move_alias(stage, version, "forecasting-team", self.message)
        return Done("forecast-service", f"promote model {version} ({self.profile})")

    def touches(self) -> set[str]:
        return {"forecast-service"}


async def move_alias(stage: Stage, version: int, team: str, note: str) -> None:
    """Put a registered model into production."""
    move = {"changed_at": stage.host.now(), "changed_by": team, "note": note}
    await stage.host.insert("ml.alias_history", [{"alias": "production", "version": version} | move])
    await stage.host.sql(
        f"UPDATE ml.model_aliases SET version = {version}, updated_by = '{team}', "
        "updated_at = (SELECT max(changed_at) FROM ml.alias_history) WHERE alias = 'production'"
    )


class VendorChange(Change, Behaviour):
    """Change how a vendor behaves. What is not named stays as it is."""

    name: VendorName

    @model_validator(mode="before")
    @classmethod
    def _bare_numbers(cls, data: Any) -> Any:
        """A bare number applies to the vendor's main measurement."""
        if not isinstance(data, dict):
            return data
        main = field_names(str(data.get("name")).lower())[0]
        bare = [key for key in ("scale", "offset") if isinstance(data.get(key), int | float | str)]
        return data | {key: {main: data[key]} for key in bare}

    @field_validator("delay_seconds", "flap_seconds", mode="before")
    @classmethod
    def _may_have_a_unit(cls, value: Any) -> Any:
        return duration(value) if str(value)[-1:].isalpha() else value

    @field_validator("zones", "drop_zones", mode="before")
    @classmethod
    def _known_zones(cls, zones: Any) -> list[str]:
        return [one_of("zone", ZONES)(zone) for zone in (zones if isinstance(zones, list) else [zones])]

    @model_validator(mode="after")
    def _known_fields(self) -> Self:
        if not self._changes():
            raise ValueError(f"say what the vendor does: any of {', '.join(Behaviour.model_fields)}")
        measured = field_names(self.name)
        sent = (*measured, "zone", "observed_at")
        for key, known in (("scale", measured), ("offset", measured), ("rename", sent)):
            for name in getattr(self, key):
                if name not in known:
                    raise Misplaced(unknown(f"{self.name} field", name, known), key, name)
        return self

    def _changes(self) -> dict[str, Any]:
        return self.model_dump(exclude={"name"}, exclude_unset=True)

    async def apply(self, stage: Stage) -> Done:
        await stage.host.tell_vendor(self.name, self._changes())
        changes = ", ".join(f"{key}: {value}" for key, value in self._changes().items())
        return Done(self.name, f"{self.name} changes: {changes}")

    def touches(self) -> set[str]:
        return {self.name}
