import shutil

import pytest

from yat.evals.regression import baselines


@pytest.fixture
def suite(learner, monkeypatch, tmp_path):
    """A learner whose runs change no baseline of the checkout's, and load no embedding model."""
    copy = shutil.copytree(baselines.shipped_baselines(), tmp_path / "baselines")
    monkeypatch.setattr(baselines, "shipped_baselines", lambda: copy)
    monkeypatch.setattr("yat.evals.cases.topic.open_topic_signal", lambda *arguments, **options: None)
    return learner
