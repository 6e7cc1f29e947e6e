"""The SDK's report as an answer. The SDK ranks nothing, so its candidates are ranked as our rungs' are."""

from collections.abc import Mapping

from gridcast.incident.records import Json
from gridcast.investigators.answer import MAX_CITATIONS, Answer, Hypothesis, Verdict
from gridcast.investigators.checked import ranked
from gridcast.investigators.project.scope import Edge, Scope


def answer(report: Json, receipt_of_query: Mapping[str, str]) -> Answer:
    graph = report["context"]["graph"]
    names = {entity["id"]: entity["name"] for entity in graph["entities"]}
    edges = tuple(Edge(edge["source"], edge["kind"], edge["target"]) for edge in graph["relationships"])
    scope = Scope(frozenset(), names, edges, {}, ())
    query_of = {fact["id"]: fact["query_id"] for fact in report["context"]["evidence"]}

    def hypothesis(assessment: Json, verdict: Verdict) -> Hypothesis:
        claim = assessment["hypothesis"]
        support = [query_of[id] for id in assessment["supporting_evidence_ids"]]
        queries = dict.fromkeys([*(id for id in claim["evidence_needed"] if id in support), *support])
        return Hypothesis(
            component=scope.name(scope.root(claim["causal_path"][0])),
            statement=claim["statement"],
            citations=tuple(receipt_of_query[id] for id in queries if id in receipt_of_query)[:MAX_CITATIONS],
            verdict=verdict,
        )

    hypotheses = [hypothesis(each, each["state"]) for each in report["assessments"]]
    if report["route"] != "deterministic":
        matches = (each["assessment"] for each in report["findings"] if each["status"] == "match")
        hypotheses += [hypothesis(each, "matched") for each in matches]
    findings = {each["rule_id"]: each["status"] for each in report["findings"]}
    return Answer(
        conclusion=report["conclusion"],
        hypotheses=ranked(hypotheses),
        report="\n".join(f"{id}: {finding}" for id, finding in findings.items()),
        findings=findings,
        open_questions=tuple(report["unresolved_questions"]),
        suggestions=tuple(f"For review: {each['description']}" for each in report["suggestions"]),
        stop_reason=report["stop_reason"],
    )
