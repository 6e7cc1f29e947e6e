"""One trial's verdicts, from its answer, its receipts and the truth alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import permutations
from typing import Literal, NamedTuple

from gridcast.incident.records import Alert
from gridcast.investigators.answer import MAX_CITATIONS, Answer, Hypothesis
from gridcast.scoring.components import resolve
from gridcast.scoring.evidence import holds
from gridcast.scoring.mechanism import judge
from gridcast.scoring.rubrics import mechanisms, rubric, rubric_hash
from gridcast.scoring.truth import Cause, Truth
from gridcast.tools.receipt import Receipt

Outcome = Literal["grounded", "right guess", "wrong after looking", "wrong and blind", "right", "wrong"]


@dataclass(frozen=True)
class Score:
    component: str
    statement: str
    component_ok: bool
    mechanism_ok: bool
    correct: bool
    top3: bool
    looked: bool | None
    """Every cause's evidence reached the investigator. None when the truth names none."""
    evidence_in_prompt: bool | None
    """It looked only in the sense that a prompt handed the evidence over."""
    grounded: bool | None
    outcome: Outcome
    concluded: bool
    abstained: bool
    invented_citations: int
    component_words: str
    mechanism_words: str
    evidence_receipts: str
    overruled: bool
    """A person's label replaced the rubric's verdict, which stays in `rubric_correct`."""
    rubric_correct: bool
    rubric_hash: str


class Grade(NamedTuple):
    component_ok: bool
    mechanism_ok: bool
    correct: bool
    component_words: str
    mechanism_words: str


def grade(hypothesis: Hypothesis, cause: Cause, alerts: Sequence[Alert] = ()) -> Grade:
    """One hypothesis against one cause."""
    blame = resolve(hypothesis.component, hypothesis.statement)
    # A summary of a word or two could be part of an honest explanation.
    echoes = [alert.summary for alert in alerts if alert.summary.count(" ") >= 2]
    verdict = judge(hypothesis.statement, cause.mechanism, cause.rubric, echoes)
    component_ok = blame.component == cause.component
    return Grade(component_ok, verdict.ok, component_ok and verdict.ok, blame.words, verdict.words)


def grade_answer(answer: Answer | None, causes: Sequence[Cause], alerts: Sequence[Alert] = ()) -> Grade:
    """With n causes, the top n hypotheses must match them in any order. With none, it says `no_fault`."""
    return _match(answer, causes, alerts)[0]


def _match(
    answer: Answer | None, causes: Sequence[Cause], alerts: Sequence[Alert]
) -> tuple[Grade, Sequence[Hypothesis]]:
    """The grade, and the hypothesis that stands for each cause."""
    if answer is None:
        return _whole(False, "no valid answer"), ()
    if answer.conclusion == "no_fault":
        return _whole(not causes, "answered no_fault"), ()
    if not causes:
        return _whole(False, f"there was no fault, but the answer is {answer.conclusion}"), ()
    top = answer.hypotheses[: len(causes)]
    if len(top) < len(causes):
        return _whole(False, f"hypotheses: {len(top)}, causes: {len(causes)}"), ()
    graded = {
        order: [grade(*pair, alerts) for pair in zip(order, causes, strict=True)]
        for order in permutations(top)
    }
    best = max(
        graded, key=lambda order: [sum(each[at] is True for each in graded[order]) for at in (2, 0, 1)]
    )
    component_ok, mechanism_ok, correct, component_words, mechanism_words = zip(*graded[best], strict=True)
    words = "; ".join(component_words), "; ".join(mechanism_words)
    return Grade(all(component_ok), all(mechanism_ok), all(correct), *words), best


def _whole(ok: bool, words: str) -> Grade:
    return Grade(ok, ok, ok, words, words)


def answer_id(answer: Answer, truth: Truth) -> str:
    """Names the scored part of an answer to a truth, so that a label holds wherever it is said again."""
    top = answer.hypotheses[: len(truth.causes)]
    said = [answer.conclusion == "no_fault", *((each.component, each.statement) for each in top)]
    true = [(cause.component, cause.mechanism, cause.statement) for cause in truth.causes]
    return "a" + sha256(ascii([truth.scenario, true, said]).encode()).hexdigest()[:12]


def score(
    answer: Answer | None,
    receipts: Sequence[Receipt],
    truth: Truth,
    alerts: Sequence[Alert] = (),
    labels: Mapping[str, bool] | None = None,
) -> Score:
    """`labels` are people's verdicts by `answer_id`, which overrule the rubric's."""
    result, matched = _match(answer, truth.causes, alerts)
    correct = labels.get(answer_id(answer, truth), result.correct) if answer and labels else result.correct
    hypotheses = answer.hypotheses if answer else ()
    top = hypotheses[0] if hypotheses else Hypothesis(component="", statement="")
    conclusion = answer.conclusion if answer else None

    # The receipts that hold each cause's evidence, for the causes that name any.
    holders = {
        at: [receipt for receipt in receipts if any(holds(receipt, piece) for piece in cause.evidence)]
        for at, cause in enumerate(truth.causes)
        if cause.evidence
    }
    looked = all(holders.values())
    asked = all(any(not receipt.in_prompt for receipt in each) for each in holders.values())
    grounded = correct and bool(matched) and all(_cites(matched[at], each) for at, each in holders.items())
    cited = {citation for hypothesis in hypotheses for citation in hypothesis.citations}
    return Score(
        component=resolve(top.component, top.statement).component or top.component,
        statement=top.statement,
        **result._replace(correct=correct)._asdict(),
        top3=correct or (conclusion != "no_fault" and _in_top3(hypotheses, truth.causes, alerts, result)),
        looked=looked if holders else None,
        evidence_in_prompt=looked and not asked if holders else None,
        grounded=grounded if holders else None,
        outcome=_outcome(correct, looked if holders else None, grounded),
        concluded=conclusion == "supported_diagnosis",
        abstained=conclusion in ("insufficient_evidence", "requires_human_expert"),
        invented_citations=len(cited - {receipt.id for receipt in receipts}),
        evidence_receipts=",".join(
            dict.fromkeys(receipt.id for each in holders.values() for receipt in each)
        ),
        overruled=correct != result.correct,
        rubric_correct=result.correct,
        rubric_hash=rubric_hash(),
    )


def _cites(hypothesis: Hypothesis, holders: Sequence[Receipt]) -> bool:
    cited = set(hypothesis.citations)
    return len(cited) <= MAX_CITATIONS and any(receipt.id in cited for receipt in holders)


def _in_top3(
    hypotheses: Sequence[Hypothesis], causes: Sequence[Cause], alerts: Sequence[Alert], top: Grade
) -> bool:
    # When a label has overruled a right top hypothesis, that one no longer counts.
    candidates = hypotheses[1 if top.correct else 0 : max(3, len(causes))]
    return bool(causes) and all(
        any(
            resolve(each.component, each.statement).component == cause.component
            and grade(each, cause, alerts).correct
            for each in candidates
        )
        for cause in causes
    )


def _outcome(correct: bool, looked: bool | None, grounded: bool) -> Outcome:
    if looked is None:
        return "right" if correct else "wrong"
    if correct:
        return "grounded" if grounded else "right guess"
    return "wrong after looking" if looked else "wrong and blind"


def rubric_problems(cause: Cause, alerts: Sequence[Alert]) -> list[str]:
    """Where a rubric fails to accept its truth, or to reject the alerts and the other mechanisms."""
    own = rubric(cause.mechanism)
    problems = []
    truth = cause.statement or own.means
    if truth and not (verdict := judge(truth, cause.mechanism, cause.rubric)).ok:
        problems.append(f'it rejects the truth, "{truth}" ({verdict.words}); add a pattern under `rubric:`')
    wrong = {f"the alert {alert.name}": f"{alert.name}: {alert.summary}" for alert in alerts}
    wrong |= {
        name: other.means for name, other in mechanisms().items() if name not in (cause.mechanism, *own.alike)
    }
    for name, text in wrong.items():
        if (verdict := judge(text, cause.mechanism, cause.rubric)).ok:
            problems.append(f"it accepts {name}, for the words {verdict.words}; narrow that pattern")
    return problems
