"""Labels each number in a report by where it came from. The report is untrusted text, and is only matched."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations
from typing import Literal, NamedTuple, get_args

from gridcast.investigators.answer import Answer
from gridcast.investigators.freetext import cited_receipts
from gridcast.scoring.provenance.numbers import SHARE, STORED_AS, TIMES, Quantity, claims, facts
from gridcast.tools.receipt import Receipt

Label = Literal["verified", "derived", "wrong_citation", "uncited", "unsupported"]
LABELS: tuple[Label, ...] = get_args(Label)
SOUND = ("verified", "derived")

MAX_CHARACTERS = 50_000
# Among more numbers than this, some pair would give almost any result.
_OPERANDS = 6

_PARAGRAPH = re.compile(r"\n\s*\n")
# A citation after the full stop belongs to the sentence before it.
_SENTENCE = re.compile(
    r"\n|(?<=[.!?])(?<!approx\.)(?<!vs\.)\s+(?=[A-Z*`])|(?<=r\d[])])\s+(?=[A-Z])|(?<=r\d\d[])])\s+(?=[A-Z])"
)
_EVIDENCE = re.compile(r"\s*\n[\s*_>#-]*(?=(?:evidence|sources?)\b[*_ ]*:)", re.IGNORECASE)
_ARITHMETIC = re.compile(
    r"\b(?:by|up|down|more|less|fewer|higher|lower|slower|faster|times|fold|total|sum|together|average|mean|each"
    r"|per(?! r\d)|out of|ratio|share|difference"
    r"|increas\w+|decreas\w+|rise|rose|drop\w*|fell|grew|jump\w*)\b|\dx\b",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"(?<![\w.-])-?\d")
_ROUNDING_ERROR = 1 + 1e-9


class Checked(NamedTuple):
    text: str
    label: Label
    sentence: str


@dataclass(frozen=True)
class Provenance:
    """How many of an answer's numbers have each label."""

    numbers_verified: int
    numbers_derived: int
    numbers_wrong_citation: int
    numbers_uncited: int
    numbers_unsupported: int


def provenance(answer: Answer | None, receipts: Sequence[Receipt]) -> Provenance:
    counts = Counter(each.label for each in check(_words(answer), receipts)) if answer else Counter[Label]()
    return Provenance(*(counts[label] for label in LABELS))


def check(report: str, receipts: Sequence[Receipt]) -> list[Checked]:
    """A sentence with no citation of its own may lean on its paragraph's."""
    shown = {receipt.id: receipt for receipt in receipts if receipt.status == "ok"}
    checked: list[Checked] = []
    for paragraph in _PARAGRAPH.split(report[:MAX_CHARACTERS]):
        if not _DIGIT.search(paragraph):
            continue
        paragraph = _EVIDENCE.sub(" ", re.sub(r"\s{40,}", "\n", paragraph))
        nearby = cited_receipts(paragraph)
        sentences = [(each, list(claims(each))) for each in _SENTENCE.split(paragraph)]
        checked += _paragraph([each for each in sentences if each[1]], nearby, shown)
    return checked


def _words(answer: Answer) -> str:
    """The report, and any hypothesis that it lacks. A draft in JSON holds predictions, not claims."""
    report = "" if answer.report.lstrip().startswith("{") else answer.report
    plain = " ".join(report.replace("*", "").replace("`", "").split())
    lacking = (each for each in answer.hypotheses if " ".join(each.statement.split()) not in plain)
    return "\n\n".join([report, *(f"{each.statement} [{', '.join(each.citations)}]" for each in lacking)])


def _paragraph(
    sentences: list[tuple[str, list[Quantity]]], nearby: Sequence[str], shown: Mapping[str, Receipt]
) -> Iterator[Checked]:
    stated: list[Quantity] = []
    for sentence, numbers in sentences:
        own = cited_receipts(sentence)
        cited = [shown[id] for id in own or nearby if id in shown]
        verified = [any(_shows(receipt, claim) for receipt in cited) for claim in numbers]
        stated += [claim for claim, found in zip(numbers, verified, strict=True) if found]
        for claim, found in zip(numbers, verified, strict=True):
            label: Label = "unsupported"
            if found:
                label = "verified"
            elif _derived(claim, stated[-_OPERANDS:], cited, sentence):
                label = "derived"
            elif any(_shows(receipt, claim) for receipt in shown.values()):
                label = "wrong_citation" if own else "uncited"
            yield Checked(claim.text, label, sentence.strip())


def _shows(receipt: Receipt, claim: Quantity) -> bool:
    """In its output, or as the length of the window that was asked for."""
    output = receipt.output
    # Most numbers are copied as they stand, and one line is quicker to read than all.
    if (at := output.find(claim.text.partition(" ")[0])) >= 0:
        line = output[output.rfind("\n", 0, at) + 1 :].partition("\n")[0]
        if _among(claim, _index(line)):
            return True
    if _among(claim, _index(output)):
        return True
    windows = _windows(str(receipt.arguments)) if claim.unit else ""
    return bool(windows) and _among(claim, _index(windows))


@lru_cache(maxsize=4096)
def _windows(arguments: str) -> str:
    return " ".join(re.findall(r"\b\d+[smhd]\b", arguments))


@lru_cache(maxsize=4096)
def _index(text: str) -> dict[str | None, list[float]]:
    """Sorted values by dimension, in base units; and under None all of them, as written."""
    index: dict[str | None, list[float]] = {}
    for fact in facts(text):
        index.setdefault(None, []).append(fact.value)
        index.setdefault(fact.dimension, []).extend(fact.value * factor for factor in fact.factors)
    return {key: sorted(set(values)) for key, values in index.items()}


def _among(claim: Quantity, index: dict[str | None, list[float]]) -> bool:
    if not claim.unit:
        return _between(index.get(None, []), claim, [1]) or _between(index.get("", []), claim, [1])
    dimension, factors = claim.dimension, claim.factors
    if dimension:
        if dimension in index and _between(index[dimension], claim, factors):
            return True
        return "" in index and _between(index[""], claim, _bare_scales(dimension, factors))
    return any(_between(values, claim, factors) for key, values in index.items() if key is not None)


@cache
def _bare_scales(dimension: str, factors: tuple[float, ...]) -> list[float]:
    return [1, *(factor / stored for factor in factors for stored in STORED_AS[dimension])]


def _between(values: Sequence[float], claim: Quantity, scales: Iterable[float]) -> bool:
    for scale in scales:
        at = bisect_left(values, claim.low * scale / _ROUNDING_ERROR)
        if at < len(values) and values[at] <= claim.high * scale * _ROUNDING_ERROR:
            return True
    return False


def _derived(claim: Quantity, stated: Sequence[Quantity], cited: Sequence[Receipt], sentence: str) -> bool:
    """One step from two numbers verified in the paragraph or shown by a short receipt; or a line count."""
    lines = (receipt.output.count("\n") for receipt in cited)
    if not claim.unit and any(claim.high - claim.low == 1 and claim.value - n in (0, 1) for n in lines):
        return True
    operands = stated
    # Numbers that the report does not give are tried only where it says that it worked something out.
    if len(stated) < 2 and _ARITHMETIC.search(sentence):
        shown = [fact for receipt in cited if len(receipt.output) < 400 for fact in facts(receipt.output)]
        operands = shown if len(shown) <= _OPERANDS else stated
    spans = (span for pair in permutations(operands, 2) for span in _results(claim, *pair))
    return any(low <= claim.high and claim.low <= high for low, high in spans)


def _results(claim: Quantity, one: Quantity, other: Quantity) -> list[tuple[float, float]]:
    """What a claim in this unit could have made of the two, before they were rounded."""
    dimensions = {one.dimension, other.dimension} - {""}
    (a_low, a_high), (b_low, b_high) = (
        (each.low * each.factors[0], each.high * each.factors[0]) for each in (one, other)
    )
    if b_low <= 0 or (a_low, a_high) == (b_low, b_high):
        return []
    least, most = a_low / b_high, a_high / b_low
    if claim.dimension == TIMES:
        return [(least, most)] if len(dimensions) < 2 else []
    if claim.dimension == SHARE and dimensions != {SHARE}:
        shares = [(least, most), (least - 1, most - 1), (1 - most, 1 - least)]
        return [(100 * low, 100 * high) for low, high in shares] if len(dimensions) < 2 else []
    spans = []
    if dimensions <= {claim.dimension}:
        spans += [(a_low - b_high, a_high - b_low), (a_low + b_low, a_high + b_high)]
    if one.dimension == claim.dimension and (other.dimension != one.dimension or not claim.unit):
        spans.append((least, most))  # for each, as in milliseconds a query
    unit = claim.factors[0] if dimensions or not claim.dimension else 1
    return [(low / unit, high / unit) for low, high in spans]
