import json
import shutil
from dataclasses import replace

import pytest

from gridcast.errors import Finding, InputError
from gridcast.incident.reader import Incident
from gridcast.report import agreement
from gridcast.report.agreement import Pair, Reading
from gridcast.scoring.truth import Truth

CONTROL = Reading(frozenset(), {}, {"seconds": 0.3, "statements": 4, "errors": 0})
SLOW = Reading(frozenset({"Slow@pipeline"}), {"heavy": "match"}, {"seconds": 6, "statements": 4, "errors": 0})


def test_only_figures_that_the_fault_moves_are_judged_and_a_factor_of_two_agrees():
    pair = Pair("X", SLOW, replace(SLOW, figures={"seconds": 12, "statements": 40}), CONTROL)
    assert [each.query for each in pair.figures] == ["seconds"]
    agreement.require_agreement([pair])


@pytest.mark.parametrize(
    ("change", "part", "said"),
    [
        ({"alerts": frozenset()}, "alerts", "Slow@pipeline only embedded"),
        ({"findings": {"heavy": "unknown"}}, "findings", "heavy match / unknown"),
        ({"figures": {"seconds": 13}}, "figures", "seconds 6 / 13"),
        ({"figures": {}}, "figures", "seconds 6 / none"),
    ],
)
def test_a_difference_is_named_and_counted(change, part, said):
    pair = Pair("X", SLOW, replace(SLOW, **change), CONTROL)
    table = agreement.table([pair])
    assert f"DIFFERS: {said}" in table.rows[0] and f"{part} on 0 of 1" in table.notes[0]
    with pytest.raises(Finding, match="differ on X"):
        agreement.require_agreement([pair])


def test_an_incident_is_compared_with_its_twin_and_only_if_it_is_from_kind(frozen, tmp_path):
    with pytest.raises(InputError, match="is from the embedded host"):
        list(agreement.pairs([frozen("D")]))
    copy = shutil.copytree(frozen("D"), tmp_path / "D")
    shutil.copy(Truth.path(frozen("D")), Truth.path(copy))
    manifest = copy / "incident.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"host": "kind"}))
    [pair] = agreement.pairs([copy])
    assert pair.kind == pair.embedded and pair.kind.findings["forecast-out-of-memory"] == "match"
    assert "forecast-oom-kills 1 / 1" in map(str, pair.figures)


def test_a_store_that_is_down_costs_only_its_own_figures(frozen):
    figures = agreement.read(Incident(frozen("blind-spot"))).figures
    assert "feature-build-statements" in figures
    assert not [query for query in figures if query.endswith("-logs")]
