"""The gate's judgement as tables and as JUnit XML."""

from pathlib import Path
from xml.etree import ElementTree

from gridcast.report.table import Table, markdown, one_line
from gridcast.report.tabulate import caveat
from gridcast.runs.gate import Judgement

_JUNIT_TAGS = {"fail": "failure", "cannot judge": "error", "not gated": "skipped"}


def gate_tables(judgement: Judgement) -> list[Table]:
    checks, warning = judgement.checks, caveat(judgement.models)
    tables = [
        Table(
            f"Gate: {judgement.status}",
            ["Subject", "Criterion", "Result", "Detail"],
            [[each.subject, each.criterion, each.status, each.detail] for each in checks],
            judgement.notes,
            warning,
        ),
        Table(
            "Incidents",
            ["Subject", "Criterion", "Incident", "What happened"],
            [[each.subject, each.criterion, *found] for each in checks for found in each.incidents.items()],
            caveat=warning,
        ),
    ]
    return [table for table in tables if table.rows]


def write_judgement(judgement: Judgement, junit: Path, summary: Path) -> None:
    for path, data in (junit, _junit(judgement)), (summary, markdown(gate_tables(judgement)).encode()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _junit(judgement: Judgement) -> bytes:
    """A test case a check. What could not be judged is an error, which CI systems do not show as a pass."""
    statuses = [check.status for check in judgement.checks]
    counts = {
        "tests": str(len(statuses)),
        "failures": str(statuses.count("fail")),
        "errors": str(statuses.count("cannot judge")),
    }
    root = ElementTree.Element("testsuites", counts)
    skipped = str(statuses.count("not gated"))
    suite = ElementTree.SubElement(root, "testsuite", counts, name="gridcast gate", skipped=skipped)
    for check in judgement.checks:
        case = ElementTree.SubElement(
            suite, "testcase", classname=one_line(check.subject), name=check.criterion
        )
        lines = [check.detail, *(f"{name}: {what}" for name, what in check.incidents.items())]
        text = "\n".join(map(one_line, filter(None, [*lines, caveat(judgement.models)])))
        if tag := _JUNIT_TAGS.get(check.status):
            ElementTree.SubElement(case, tag, message=one_line(check.detail)).text = text
        else:
            ElementTree.SubElement(case, "system-out").text = text
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
