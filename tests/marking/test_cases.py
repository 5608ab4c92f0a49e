import pytest
import yaml

from tests.support import DATA, judge

CASES = [
    case
    for name in ("marking", "answers")
    for case in yaml.load((DATA / f"{name}.yaml").read_text("utf-8"), yaml.BaseLoader)
]
ATTEMPTS = [
    pytest.param(case["problem"], attempt, id=f"{case['name']} {number}")
    for case in CASES
    for number, attempt in enumerate(case["attempts"], 1)
]


@pytest.mark.parametrize(("problem", "attempt"), ATTEMPTS)
def test_each_answer_gets_its_verdict(problem, attempt):
    judged = judge(problem, **{question: typed for question, (typed, _) in attempt.items()})
    for question, (typed, expected) in attempt.items():
        allowed = set(expected) if isinstance(expected, list) else {expected}
        assert judged[question].verdict in allowed | ({"mistake"} if "wrong" in allowed else set()), typed
