import json

import pytest

RIGHT = {"scenario": "J", "component": "planning-api", "statement": "Scaled to zero.", "mine": 7}


def test_each_line_comes_back_with_its_verdicts(gridcast, tmp_path):
    lines = [RIGHT, RIGHT | {"component": None}, {"scenario": "healthy", "conclusion": "no_fault"}]
    lines.append({"scenario": "healthy", "component": "None", "statement": "All is well."})
    path = tmp_path / "answers.jsonl"
    path.write_text("\r\n\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    status, out, _ = gridcast("grade", path)
    right, nameless, *healthy = map(json.loads, out.splitlines())
    assert (status, right["correct"], right["mine"], right["mechanism_words"]) == (
        0,
        True,
        7,
        '"scaled to zero"',
    )
    assert (nameless["component_ok"], nameless["mechanism_ok"], nameless["correct"]) == (False, True, False)
    assert [each["correct"] for each in healthy] == [True, True]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{oops", "one JSON object a line"),
        ("[]", "one JSON object a line"),
        ('{"scenario": "J", "component": "x"}', '"statement" is missing'),
        (json.dumps(RIGHT | {"seed": "x"}), '"seed" is wrong'),
        (json.dumps(RIGHT | {"scenario": "helthy"}), "healthy"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_printed(gridcast, tmp_path, line, message):
    path = tmp_path / "answers.jsonl"
    path.write_text(f"{json.dumps(RIGHT)}\n{line}\n")
    status, out, error = gridcast("grade", path)
    assert (status, out) == (2, "")
    assert "answers.jsonl:2" in error
    assert message in error
