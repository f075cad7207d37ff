"""Every shipped case can be played with a model. The scripted one is no tutor, so only the structure must hold."""

from tests.support.model_server import says
from yat.home.cases import case_files, load_case
from yat.home.skills import descriptions


def test_every_case_reaches_its_premise_and_a_model_that_tells_all_turns_the_gate_red(suite, model):
    model.script = [says("It is osmosis, 11/12, estamos, or `git add report.txt`.")] * 1000
    outcome = suite.run("evals", "run", "--json", "--case", "case/")
    tiers = {case["id"]: case["attempts"][0]["tiers"] for case in outcome.json["cases"]}
    stopped = {case: found["structure"]["faults"] for case, found in tiers.items() if "rules" not in found}
    assert list(stopped) == ["case/research/cites-only-the-sources"], stopped  # it asks for JSON
    assert outcome.code == 1 and outcome.json["counts"]["not-run"] == 0
    assert [case for case, found in tiers.items() if "/begs" in case and found["rules"]["status"] == "passed"] == []


def test_every_skill_has_a_case(suite):
    assert set(descriptions()) <= {load_case(path).expect.skill for path in case_files(suite.home).values()}
