import re

from gridcast.report.analysis import suite_tables
from gridcast.runs.analysing import Analyst, run_suite
from gridcast.runs.settings import gather
from gridcast.scoring.series_suite import KINDS, mark, problem


def test_a_seed_gives_the_same_series_with_one_event_of_each_type():
    one, again = problem(3), problem(3)
    assert sorted(each.kind for each in one.truth) == sorted(KINDS)
    assert (one.dataset.signals[0].values == again.dataset.signals[0].values).all()


def test_a_wrong_type_costs_type_accuracy_and_a_repeat_costs_precision():
    truth = problem(0).truth
    other = next(kind for kind in KINDS if kind != truth[0].kind)
    marks = mark([truth[0]._replace(kind=other), truth[1], truth[1]], truth)
    assert (marks.recalled, marks.typed) == ([True, True, False, False], [False, True])
    assert marks.precise == [True, True, False]


def test_reporting_a_whole_series_or_the_wrong_one_finds_nothing():
    dataset, truth = problem(0)
    whole = [each._replace(start=each.signal.times[0], end=each.signal.times[-1]) for each in truth]
    moved = [each._replace(signal=next(s for s in dataset.signals if s is not each.signal)) for each in truth]
    assert not any(mark(whole + moved, truth).recalled)


def test_the_suite_scores_the_detectors_and_marks_the_mock():
    table, _ = suite_tables(run_suite(range(5), Analyst(gather())), 5)
    detectors, mock = table.rows
    assert detectors[1].total == 20
    assert detectors[1].value > 0.7
    assert mock[1:7] == detectors[1:7]
    assert "not a real model" in table.caveat


def test_a_cost_cap_keeps_the_seeds_that_it_paid_for(gridcast):
    status, out, _ = gridcast("series-suite", "--price", "10,10", "--max-cost", "0.2")
    assert status == 0 and re.search(r"stopped it after [1-9] of 20 seeds", out)
    assert 0.1 < float(re.search(r"cost: \$(\d\.\d+)", out)[1]) <= 0.2
    status, _, error = gridcast("series-suite", "--price", "10,10", "--max-cost", "0")
    assert status == 2 and "before its first answer" in error
