import json
import re
from datetime import UTC, datetime, timedelta

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gridcast.sources.kubernetes.tables import age
from gridcast.tools.kubectl.command import _progress

SELECTED = "-l app=forecast-service"


@pytest.fixture
def kubectl(call):
    return lambda command: call("kubectl", command=command)


@pytest.mark.parametrize(
    ("command", "pattern"),
    [
        ("kubectl -n gridcast get po", r"0/1 +CrashLoopBackOff +\d \(\w+ ago\)"),
        ("get pods -A -owide", r"^NAMESPACE +NAME .* NODE\n"),
        ("get deploy/postgres svc/postgres", r"(?s)deployment.apps/postgres.*service/postgres"),
        ("get deploy -l 'app in (ingestion, x),!canary' -o name", r"^deployment.apps/ingestion$"),
        ("get deploy postgres -o jsonpath='{.spec.replicas}'", "^1$"),
        ("""get deploy ingestion -o jsonpath='{..env[?(@.name=="PGHOST")].value}'""", "^postgres$"),
        (
            f"""get pods {SELECTED} -o jsonpath='{{range .items[*]}}{{..limits.memory}}{{"\\n"}}{{end}}'""",
            r"^\w+\n\w+$",
        ),
        (
            f"get pods {SELECTED} --sort-by=.metadata.creationTimestamp -o custom-columns=M:..limits.memory",
            "^M\n1Gi\n160Mi$",
        ),
        ("get events --field-selector type=Warning", r"^LAST SEEN.*\n.*BackOff.*$"),
        ("events --for deploy/forecast-service", "Scaled up"),
        ("describe pod forecast-service", r"(?s)Last State: +Terminated.*OOMKilled.*Back-off"),
        ("describe deploy forecast-service", "1 desired .* 1 unavailable"),
        ("describe secret db-app", "password: +<not recorded>"),
        ("get secret db-app -o yaml", "password: <not recorded>"),
        ("get deploy postgres -L app -L tier", "APP +TIER"),
        (f"logs {SELECTED} --previous", r"(?s)^previous terminated container .* not found\n.*loading model"),
        (f"logs {SELECTED} --tail=1 --prefix", r"^\[pod/.*\n\[pod/.*$"),
        ("top pods --sort-by memory", r"forecast-service\S+ +\d+m +\d+Mi"),
        ("rollout history deploy/forecast-service --revision=2", "memory: +160Mi"),
        ("rollout status deployment postgres", "successfully rolled out"),
    ],
)
def test_answers(kubectl, command, pattern):
    receipt = kubectl(command)
    assert re.search(pattern, receipt.output)
    assert receipt.origins


def test_json_and_yaml_are_the_object(kubectl, incident):
    stored = incident.stores.kubernetes.get("svc", "postgres")
    assert json.loads(kubectl("get svc postgres -o json").output) == stored
    assert yaml.safe_load(kubectl("get svc postgres -o yaml").output) == stored


def test_a_cut_list_names_only_the_objects_shown(kubectl):
    receipt = kubectl("get pods -o yaml")
    assert receipt.truncated
    assert 0 < len(receipt.origins) < len(kubectl("get pods").origins)


def test_previous_logs_are_those_of_the_run_that_ended(kubectl, incident):
    last = max(incident.logs, key=lambda line: line.restart)
    run = [line.line for line in incident.logs if (line.pod, line.restart) == (last.pod, last.restart)]
    assert kubectl(f"logs {last.pod} --previous").output.splitlines() == run
    assert "previous terminated container" in kubectl("logs deploy/ingestion -p").output


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("get pods | grep x", "unsupported", "no shell"),
        ("delete pod x", "unsupported", "read-only"),
        ("exec -it x -- sh", "unsupported", "read-only"),
        ("get hpa", "unsupported", "records only"),
        ("get pods -n kube-system", "unsupported", "only the namespace"),
        ("get pods -o go-template=x", "unsupported", "jsonpath"),
        ("get pods --field-selector colour=red", "error", "status.phase"),
        ("logs deploy/forecast-service -p", "error", "(not forecast-service-"),
        ("get installations", "unsupported", "'installations'"),
        ("logs ingestion", "error", "did you mean ingestion-"),
    ],
)
def test_refuses_by_name(kubectl, command, status, words):
    receipt = kubectl(command)
    assert receipt.status == status
    assert words in receipt.output


def test_a_rollout_past_its_deadline_is_not_shown_as_under_way():
    stuck = {"conditions": [{"type": "Progressing", "reason": "ProgressDeadlineExceeded"}]}
    assert "exceeded its progress deadline" in _progress({"metadata": {"name": "api"}, "status": stuck})


def test_ages_are_written_as_kubernetes_writes_them():
    now = datetime(2024, 5, 1, tzinfo=UTC)
    ages = {
        0: "0s",
        119: "119s",
        120: "2m",
        150: "2m30s",
        9000: "150m",
        11_000: "3h3m",
        200_000: "2d7h",
        10**6: "11d",
    }
    assert {key: age((now - timedelta(seconds=key)).isoformat(), now) for key in ages} == ages


VERBS = ["get", "describe", "logs", "events", "top", "rollout history", "rollout"]
WORDS = """
    pods all ev no deploy/postgres deploy/ / , -A -l -o -o=yaml -ojsonpath={ -ojsonpath={..[0]}
    -ocustom-columns=a:b --sort-by --tail --since --for -p -c --revision --no-headers --show-labels -- ' a=b
    ( 1 -1 --field-selector
"""


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(VERBS), st.lists(st.sampled_from(WORDS.split()), max_size=4))
def test_any_command_gets_an_answer_or_a_refusal(incident, verb, words):
    assert incident.toolbox().call("kubectl", {"command": " ".join([verb, *words])}).output
