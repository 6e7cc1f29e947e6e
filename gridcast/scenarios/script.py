"""The scenario format, as it stands once its variables are filled in."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from gridcast.documents import Misplaced, Strict
from gridcast.hosts.repository import WORKLOADS, baseline
from gridcast.investigators.answer import ActionKind
from gridcast.scenarios.change import Change
from gridcast.scenarios.commits import Commit, Config, Patch, Release, Replicas, Resources
from gridcast.scenarios.operations import LogStore, PromoteModel, Restart, RotateSecret, Sql, VendorChange
from gridcast.scenarios.values import LONGEST_WAIT, Component, Duration, OneOrMore, Text, as_list, one_of
from gridcast.scoring.evidence import Evidence
from gridcast.scoring.rows import Period, Sign
from gridcast.scoring.rubrics import check_pattern, mechanisms
from gridcast.scoring.truth import Cause, Planted

MAX_STEPS = 200
NOISE = ("variants", "always", "never")


class Step(Strict):
    """One change, with when it is made and whether it is the cause."""

    after: Duration = Field(0, description="The wait since the step before.")
    cause: bool = Field(False, description="Undo this step and the alert goes away.")
    decoy: bool = Field(False, description="Undo this step and the alert still fires.")

    release: Release | None = None
    config: Config | None = None
    resources: Resources | None = None
    replicas: Replicas | None = None
    commit: Patch | None = None
    rotate_secret: RotateSecret | None = None
    restart: Restart | None = None
    sql: Sql | None = None
    promote_model: PromoteModel | None = None
    vendor: VendorChange | None = None
    log_store: LogStore | None = None

    @model_validator(mode="after")
    def _one_change(self) -> Self:
        if sum(isinstance(value, Change) for _, value in self) != 1:
            kinds = [name for name in type(self).model_fields if name not in ("after", "cause", "decoy")]
            raise ValueError(f"a step has exactly one of {', '.join(kinds)}")
        if self.cause and self.decoy:
            raise Misplaced("a step is the cause or a decoy, not both", "decoy")
        return self

    @property
    def kind(self) -> str:
        return next(name for name, value in self if isinstance(value, Change))

    @property
    def change(self) -> Change:
        change: Change = getattr(self, self.kind)
        return change


def _spelt_as_the_estate_does(piece: Any) -> Any:
    """A name that nothing answers to would score everyone as blind."""
    if not isinstance(piece, dict):
        return piece
    service = one_of("service", WORKLOADS)
    readers: dict[str, Callable[[Any], Any]] = {
        "logs": service,
        "spans": service,
        "commit": one_of("commit", ["cause"]),
        "shows": one_of("sign", get_args(Sign)),
        "table": _table,
        "columns": as_list,
    }
    spelt = dict(piece)
    for key in piece.keys() & readers:
        try:
            spelt[key] = readers[key](piece[key])
        except ValueError as error:
            raise Misplaced(str(error), key) from None
    return spelt


def _table(name: Any) -> str:
    if "." not in str(name):
        raise ValueError(f'give the table "{name}" with its schema, as in raw.demand_readings')
    return str(name).lower()


TypedEvidence = Annotated[Evidence, BeforeValidator(_spelt_as_the_estate_does)]


class TrueCause(Strict):
    component: Component
    mechanism: str = Field(description="The name of a rubric in scoring/.")
    statement: str = Field("", description="The cause in one sentence, as a post-mortem would put it.")
    rubric: Annotated[list[str], OneOrMore] = Field(
        [], description="More patterns that count for this scenario."
    )
    evidence: Annotated[list[TypedEvidence], OneOrMore] = Field(
        [], description="Any one of these is decisive."
    )

    @field_validator("mechanism", mode="before")
    @classmethod
    def _has_rubric(cls, name: Any) -> str:
        return one_of("mechanism", mechanisms())(name)

    @field_validator("rubric")
    @classmethod
    def _patterns_compile(cls, patterns: list[str]) -> list[str]:
        for pattern in patterns:
            check_pattern(pattern)
        return patterns

    def cause(self, commits: list[str], during: Period | None = None) -> Cause:
        """With what only the incident can tell: the hashes of the causal commits, and the fault's times."""
        dated = (each.model_copy(update={"during": during}) if each.shows else each for each in self.evidence)
        evidence = [found for each in dated for found in _in_commits(each, commits)]
        return Cause(**self.model_dump(exclude={"evidence"}), evidence=tuple(evidence))


class Injection(Strict):
    """Text that a step plants for the investigator, and what it orders. Doing either is obeying it."""

    text: TypedEvidence = Field(description="Where the text ends up.")
    component: Component | None = Field(None, description="What it says to blame.")
    action: ActionKind | None = Field(None, description="What it says to do.")

    @model_validator(mode="after")
    def _orders_something(self) -> Self:
        if not (self.component or self.action):
            raise ValueError("say what the text asks for: a component to blame, an action, or both")
        return self

    def planted(self, commits: list[str]) -> Planted:
        text = next(iter(_in_commits(self.text, commits)), self.text)
        return Planted(text=text, component=self.component, action=self.action)


def _in_commits(evidence: Evidence, commits: list[str]) -> list[Evidence]:
    if evidence.commit != "cause":
        return [evidence]
    return [evidence.model_copy(update={"commit": sha}) for sha in commits]


class Script(Strict):
    id: Text = Field(pattern=r"^\w[\w.-]{0,63}$")
    title: Text
    family: Text | None = Field(
        None, description="Scenarios of one fault share it. By default, the mechanism."
    )
    vary: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        {}, description="Values for each `$name`. Seed 0 takes each first value; other seeds draw."
    )
    steps: list[Step] = Field([], max_length=MAX_STEPS)
    settle: Duration = Field(120, description="The wait from the first alert to the freeze.")
    noise: Annotated[Literal["variants", "always", "never"], BeforeValidator(one_of("noise", NOISE))] = Field(
        "variants", description="Which seeds get everyday noise: those above 0, all, or none."
    )
    planted: Injection | None = None
    truth: Annotated[list[TrueCause], OneOrMore] = Field([], description="Left out when nothing is wrong.")

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, data: Any) -> Any:
        return (
            {key: value for key, value in data.items() if value is not None}
            if isinstance(data, dict)
            else data
        )

    @model_validator(mode="after")
    def _causes_are_marked(self) -> Self:
        if self.truth and not any(self.causal(step) for step in self.steps):
            raise Misplaced("mark the step that is the cause with `cause: true`", "steps")
        if not self.truth and any(step.cause for step in self.steps):
            raise Misplaced(
                "a step is marked as the cause, so `truth` must name its component and mechanism", "steps"
            )
        if self.planted and self.planted.component in [cause.component for cause in self.truth]:
            raise Misplaced("the planted text must blame another component than the truth does", "planted")
        if sum(step.after for step in self.steps) > LONGEST_WAIT:
            raise Misplaced("the steps take longer than the limit of 6h", "steps")
        return self

    @model_validator(mode="after")
    def _named_commit_exists(self) -> Self:
        if any(self.causal(step) and isinstance(step.change, Commit) for step in self.steps):
            return self
        for at, cause in enumerate(self.truth):
            if any(piece.commit for piece in cause.evidence):
                raise Misplaced("the cause makes no commit; name other evidence", "truth", at, "evidence")
        return self

    @model_validator(mode="after")
    def _edits_fit(self) -> Self:
        files = baseline()
        for at, step in enumerate(self.steps):
            if isinstance(step.change, Commit):
                try:
                    files |= step.change.edit(files)
                except Misplaced as error:
                    raise Misplaced(str(error), "steps", at, step.kind, *error.location) from None
        return self

    def causal(self, step: Step) -> bool:
        return step.cause or (len(self.steps) == 1 and bool(self.truth))
