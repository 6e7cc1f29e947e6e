"""Reads the `Component:`, `Cause:`, `Evidence:` and `Action:` lines that end a free-text answer."""

import re
from collections.abc import Iterator
from typing import get_args

from gridcast.investigators.answer import Action, ActionKind, Answer, Hypothesis

MAX_HYPOTHESES = 5
_LONGEST_RANGE = 100
_UNTARGETED = ("do_nothing", "roll_back_model")

_LABEL = r"(?:root[ -]cause |root |faulty |recommended )?(component|cause|evidence|action)(?: ?#?\d)?"
_FIELD = re.compile(rf"(?:[\s>#+•|_-]|\d+[.)])*{_LABEL}[_ ]*(?:[:|]_*|[-\u2013\u2014] |$)(.*)", re.IGNORECASE)
_INLINE_FIELD = re.compile(r"[,;|]? (?=(?:Cause|Evidence|Action):)")
_OTHER_FIELD = re.compile(r"[\s>+•_-]*[A-Z][a-z]+(?: [a-z]+){0,2}_*:\s")
_FINAL = re.compile(r"^[ #]*(?:final (?:answer|diagnosis)\b:?|conclusion:? *$)", re.IGNORECASE | re.MULTILINE)
_BREAK = re.compile(r"\s*(?:$|#|---|(?:hypothesis|alternative)\b)", re.IGNORECASE)
_RECEIPTS = re.compile(r"\br(\d{1,6})(?: ?(?:-|\u2013|\.\.|to|through) ?r(\d{1,6}))?\b", re.IGNORECASE)
_NO_FAULT = re.compile(r"\W*(?:none(?! of)|no[ _-]fault|no component|nothing)\b", re.IGNORECASE)
_UNDECIDED = re.compile(r"\W*(?:unknown|unclear|undetermined|insufficient|cannot|n/a)\b", re.IGNORECASE)
_TARGET = r"\b(?:\W+(?:the|to|up|back|over|of|commit|service|vendor)(?= ))*\W*([\w./-]*)"


def parse(text: str) -> Answer:
    """The answer that a text gives. Its stop reason is `invalid_output` when it holds no such lines."""
    blocks = [block for block in _blocks(text) if block.get("component") and _says_enough(block)]
    if not blocks:
        return Answer(conclusion="insufficient_evidence", report=text, stop_reason="invalid_output")
    action = next(filter(None, (_action(block.get("action", "")) for block in blocks)), None)
    if _NO_FAULT.match(blocks[0]["component"]):
        return Answer(conclusion="no_fault", action=action, report=text)
    hypotheses = dict.fromkeys(
        Hypothesis(
            component=block["component"],
            statement=block["cause"],
            citations=cited_receipts(block.get("evidence", "")) or cited_receipts(block["cause"]),
        )
        for block in blocks
        if _names_a_component(block)
    )
    return Answer(
        conclusion="unchecked_diagnosis" if _names_a_component(blocks[0]) else "insufficient_evidence",
        hypotheses=tuple(hypotheses)[:MAX_HYPOTHESES],
        action=action,
        report=text,
    )


def cited_receipts(text: str) -> tuple[str, ...]:
    """The receipt ids in a text. A range such as r2-r9 cites all that it spans."""
    numbers: list[int] = []
    for first, last in _RECEIPTS.findall(text):
        numbers += [int(first), *range(int(first), int(last or first) + 1)[:_LONGEST_RANGE]]
    return tuple(f"r{number}" for number in dict.fromkeys(numbers))


def _blocks(text: str) -> list[dict[str, str]]:
    plain = re.sub(r"[*`]|\\(?=_)", "", text.rpartition("</think>")[2])
    # What comes before a "Final answer" heading is a draft, unless nothing follows the heading.
    for part in (_FINAL.split(plain)[-1], plain):
        fields = list(_fields(part))
        labels = [label for label, _ in fields if label in ("component", "cause")]
        if "component" in labels:
            # Some models give the cause before the component.
            return _grouped(
                fields, "cause" if labels[0] == "cause" and labels[-1] == "component" else "component"
            )
    return []


def _grouped(fields: list[tuple[str, str]], opener: str) -> list[dict[str, str]]:
    blocks: list[dict[str, str]] = [{}]
    for label, value in fields:
        if label == opener:
            blocks.append({})
        blocks[-1].setdefault(label, value)
    return blocks


def _fields(text: str) -> Iterator[tuple[str, str]]:
    """Each label with its value, which runs to the next label, heading or blank line."""
    label, words, inline = "", list[str](), False
    unfolded = re.sub("Component:.*", lambda line: _INLINE_FIELD.sub("\n", line[0]), text)
    for line in [*unfolded.splitlines(), "#"]:
        field = _FIELD.match(line)
        # A value below its label may be a list with labels of its own.
        other = inline and _OTHER_FIELD.match(line)
        if label and (field or other or (_BREAK.match(line) and (words or line.strip()))):
            yield label, " ".join(words).strip("_|-. " if label == "component" else "_|- ")
            label, words = "", []
        if field:
            label, words, inline = field[1].lower(), field[2].split(), bool(field[2].strip())
        elif label and not (words and label in ("component", "action")):
            words += line.split()


def _names_a_component(block: dict[str, str]) -> bool:
    return not (_NO_FAULT.match(block["component"]) or _UNDECIDED.match(block["component"]))


def _says_enough(block: dict[str, str]) -> bool:
    return bool(block.get("cause")) or not _names_a_component(block)


def _action(text: str) -> Action | None:
    for kind in get_args(ActionKind):
        name = kind.replace("_commit", "(?:_commit)?").replace("_", "[ _-]?")
        if found := re.match(name + _TARGET, text, re.IGNORECASE):
            return Action(kind=kind, target="" if kind in _UNTARGETED else found[1].rstrip("."))
    return None
