"""The verdicts of `gridcast scenarios check`, in words."""

import json
from collections.abc import Sequence
from textwrap import shorten

from gridcast.report.table import one_line
from gridcast.scenarios.check import Verdict

_REGISTRY = {
    True: "the registry reaches its evidence",
    False: "only raw tools reach its evidence",
    None: "",
}


def text(verdict: Verdict, *, with_timeline: bool) -> str:
    status = "FAIL" if verdict.failures else "ok"
    reached = "" if verdict.failures else _REGISTRY[verdict.registry]
    lines = [f"{status:4}  {verdict.scenario:20}  seed {verdict.seed:<3}  {reached}"]
    if with_timeline:
        lines += [f"  {at:%H:%M:%S}  {kind:7}  {shorten(said, 180)}" for at, kind, said in verdict.timeline]
    for proof, problem, mend in verdict.failures:
        lines += [f"  {proof}: {problem}", f"    To mend it, {mend}."]
    lines += [f"  note: {note}" for note in verdict.notes if with_timeline]
    return "\n".join(one_line(line).rstrip() for line in lines)


def summary(verdicts: Sequence[Verdict]) -> str:
    reached = [each.registry for each in verdicts if each.registry is not None]
    passed = f"{sum(not each.failures for each in verdicts)} of {len(verdicts)} passed."
    if len(reached) < 2:
        return passed
    return f"{passed} The operator's registry reaches the evidence in {sum(reached)} of {len(reached)}."


def as_json(verdicts: Sequence[Verdict]) -> str:
    listed = [
        vars(each)
        | {
            "passed": not each.failures,
            "failures": [failure._asdict() for failure in each.failures],
            "timeline": [moment._asdict() | {"at": moment.at.isoformat()} for moment in each.timeline],
        }
        for each in verdicts
    ]
    return json.dumps(listed, indent=2)
