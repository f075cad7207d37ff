"""The on-topic signal, on the real model wherever it has been downloaded."""

import pytest

from yat.evals.cases.topic import FOLDER_VARIABLE, open_topic_signal


def test_the_signal_tells_topic_and_not_truth():
    signal = open_topic_signal(download=False)
    if not signal:
        pytest.skip("the embedding model has not been downloaded")
    claim = "A drone bee has no sting."
    assert signal(claim, claim) == pytest.approx(1, abs=1e-4)
    assert signal(claim, "Which bees in the hive can sting?") > 0.5 > signal(claim, "What does a for loop return?")
    assert signal(claim, "A drone bee has a sting.") > 0.8
    assert -1 <= signal("", "bee " * 5000) <= 1


def test_a_folder_with_no_model_gives_no_signal_and_says_why(monkeypatch, tmp_path):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    problems = []
    assert open_topic_signal(problems) is None
    assert FOLDER_VARIABLE in problems[0] or "yat[embeddings]" in problems[0]
