from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from yat.rules.evals.regressions import CaseOutcome, CaseStatus, findings

STANDINGS = st.builds(
    CaseOutcome,
    version=st.integers(1, 2),
    status=st.sampled_from(get_args(CaseStatus)),
    broken=st.sets(st.sampled_from(["says", "never"])).map(tuple),
)
SUITES = st.dictionaries(st.sampled_from("abc"), STANDINGS)


def stopped(now, baseline):
    return {finding.case for finding in findings(now, baseline) if finding.stops}


@given(SUITES, SUITES)
def test_a_pass_never_stops_the_gate_and_an_error_or_a_missing_case_always_does(now, baseline):
    red = stopped(now, baseline)
    assert not any(now[case].status == "passed" for case in red & set(now))
    assert red >= {case for case in now if now[case].status == "error"} | (set(baseline) - set(now))


@given(STANDINGS, STANDINGS)
def test_a_failure_is_let_by_only_if_the_same_version_broke_the_same_rules(now, before):
    now = now.model_copy(update={"status": "failed"})
    is_known = (before.status, before.version) == ("failed", now.version) and set(now.broken) <= set(before.broken)
    assert stopped({"a": now}, {"a": before}) == (set() if is_known else {"a"})


def test_a_case_may_not_leave_the_gate_by_coming_to_need_a_model():
    not_run = {"a": CaseOutcome(version=2, status="not-run")}
    assert stopped(not_run, {"a": CaseOutcome(status="passed")}) == {"a"} and stopped(not_run, {}) == set()
