"""Report: ranks checked hypotheses and decides what may be concluded from them."""

from collections.abc import Iterator, Sequence

from gridcast.investigators.answer import MAX_CITATIONS, Answer, Conclusion, Hypothesis, Verdict
from gridcast.investigators.case import Case
from gridcast.investigators.conversation import Outcome
from gridcast.investigators.drafts import Proposal
from gridcast.investigators.project.assessment import Assessment, assess
from gridcast.investigators.project.evidence import Evidence
from gridcast.investigators.project.scope import Scope, prepare
from gridcast.investigators.project.triage import Triage

# The page that a person raises. Every other alert comes from a rule that measured something.
MANUAL_PAGE = "ManualPage"

_ORDER = ("supported", "matched", "unresolved", "contradicted")
_NO_TRIAGE = Triage({}, sufficient=False)


def open_evidence(case: Case) -> Evidence:
    return Evidence(case.project, prepare(case.project, case.tools.stores, case.alerts), case.tools)


def fetch_named(outcome: Outcome[Proposal], evidence: Evidence) -> None:
    """Collect whatever the hypotheses' conditions need and nobody has asked for yet."""
    for claim, _ in outcome.value.claims if outcome.value else ():
        evidence.collect(claim.evidence_needed)


def from_triage(case: Case, scope: Scope, triage: Triage) -> Answer:
    """What the signatures alone can say."""
    findings = triage.findings
    conclusion: Conclusion = "requires_human_expert"
    if triage.sufficient:
        conclusion = "supported_diagnosis"
    elif set(findings.values()) == {"no_match"} and all(alert.name == MANUAL_PAGE for alert in case.alerts):
        conclusion = "no_fault"
    verdict: Verdict = "supported" if triage.sufficient else "matched"
    return Answer(
        conclusion=conclusion,
        hypotheses=tuple(_hypothesis(each, verdict, (), scope) for each in triage.matches),
        report="\n".join(f"{id}: {finding}" for id, finding in findings.items()),
        findings=findings,
        open_questions=tuple(_unsettled(list(triage.assessments.values()), scope)),
        stop_reason="sufficient_signature" if triage.sufficient else "completed",
    )


def from_model(outcome: Outcome[Proposal], evidence: Evidence, triage: Triage = _NO_TRIAGE) -> Answer:
    """The model's hypotheses, checked against the facts in hand and ranked among the matched signatures."""
    scope, proposal = evidence.scope, outcome.value
    assessed = [(assess(claim, evidence), cited) for claim, cited in (proposal.claims if proposal else ())]
    hypotheses = [_hypothesis(each, each.state, cited, scope) for each, cited in assessed]
    hypotheses += [_hypothesis(each, "matched", (), scope) for each in triage.matches]
    conclusion, doubts = _conclude(hypotheses, bool(proposal and proposal.draft.no_fault))
    questions = [*doubts, *_unsettled([each for each, _ in assessed], scope)]
    return Answer(
        conclusion=conclusion if outcome.accepted else "insufficient_evidence",
        hypotheses=ranked(hypotheses),
        action=proposal.draft.action if proposal else None,
        report=outcome.text,
        findings=triage.findings,
        open_questions=(*(proposal.draft.open_questions if proposal else ()), *questions),
        suggestions=tuple(f"For review: {each}" for each in (proposal.draft.suggestions if proposal else ())),
        stop_reason=outcome.stop_reason,
    )


def ranked(hypotheses: Sequence[Hypothesis]) -> tuple[Hypothesis, ...]:
    return tuple(sorted(hypotheses, key=lambda each: _ORDER.index(each.verdict)))


def _conclude(hypotheses: Sequence[Hypothesis], no_fault: bool) -> tuple[Conclusion, list[str]]:
    if no_fault:
        if hypotheses:
            return "insufficient_evidence", ["The model found no fault, yet a signature matches."]
        return "no_fault", []
    # A matched signature is a lead. It counts only if the model takes it up.
    standing = [each for each in hypotheses if each.verdict in ("supported", "unresolved")]
    roots = list(dict.fromkeys(each.component for each in standing))
    if len(roots) > 1:
        return "insufficient_evidence", [f"The explanations compete: {', '.join(roots)}."]
    if standing and all(each.verdict == "supported" for each in standing):
        return "supported_diagnosis", []
    return "insufficient_evidence", []


def _hypothesis(assessment: Assessment, verdict: Verdict, cited: Sequence[str], scope: Scope) -> Hypothesis:
    claim = assessment.claim
    return Hypothesis(
        component=scope.name(scope.root(claim.causal_path[0])),
        statement=claim.statement,
        citations=tuple(dict.fromkeys([*cited, *assessment.support]))[:MAX_CITATIONS],
        verdict=verdict,
    )


def _unsettled(assessments: Sequence[Assessment], scope: Scope) -> Iterator[str]:
    for each in assessments:
        if each.state == "unresolved":
            facts = dict.fromkeys(f"{test.key} of {scope.name(test.entity_id)}" for test in each.unsettled)
            yield f"{each.claim.id}: no usable fact for {', '.join(facts)}."
