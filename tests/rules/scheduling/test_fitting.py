"""FSRS is fitted to a learner only where that predicts their later reviews better."""

from datetime import date, timedelta
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from tests.support.books import NOTES
from yat.pipeline.nightly import run_nightly
from yat.rules.scheduling import fitting
from yat.rules.scheduling.intervals import Review, due_by_fsrs, postponed

START = date(2027, 1, 1)


def histories(recall):
    """`recall` gives the chance of a pass on each day."""
    chance, made = Random(1), []
    for point in range(200):
        days = [point // 2 + wait for wait in (0, 2, 6, 14, 30)]
        made.append([Review(START + timedelta(day), day == days[0] or chance.random() < recall(day)) for day in days])
    return made


def test_a_forgetful_learner_gets_shorter_gaps():
    fitted = fitting.fit(histories(lambda day: 0.5), ())
    passes = (Review(START, True), Review(START + timedelta(2), True))
    assert fitted.kept and fitted.loss_after < fitted.loss_before
    assert due_by_fsrs(passes, fitted.parameters) < due_by_fsrs(passes, ())


def test_a_fit_that_does_worse_on_the_later_reviews_is_not_kept():
    fitted = fitting.fit(histories(lambda day: 0.4 if day < 92 else 1), ())
    assert not fitted.kept and fitted.loss_after > fitted.loss_before


@given(st.integers(1, 60), st.lists(st.integers(0, 200), max_size=8))
def test_passes_that_count_in_part_at_most_double_a_gap(gap, waits):
    later = postponed(START + timedelta(gap), START, [START + timedelta(wait) for wait in sorted(waits)])
    assert gap <= (later - START).days <= 2 * gap


def test_a_new_subject_uses_fsrs_and_nightly_records_a_fit_once(learner, monkeypatch):
    learner.ok("env", "new", "hive")
    learner.ok("add", learner.write("notes.md", NOTES), "--env", "hive")
    learner.chat("drone", env="hive")
    assert learner.point("drone", "--env", "hive")["next_review"] == "2027-03-03"
    assert run_nightly(learner.home).problems == [] and learner.records("scheduler_fitted") == []

    # Years of reviews would take minutes to type, so the fit alone is given a long history.
    long_history, fit = histories(lambda day: 0.5), fitting.fit
    monkeypatch.setattr(fitting, "is_worth_fitting", lambda reviews, fitted_on: not fitted_on)
    monkeypatch.setattr(fitting, "fit", lambda _, current: fit(long_history, current))
    for day in (2, 3):
        assert run_nightly(learner.on(day).home).problems == []
    (record,) = learner.records("scheduler_fitted")
    assert record["env"] == "hive" and record["data"]["kept"]
    assert learner.point("drone", "--env", "hive")["next_review"] == "2027-03-02"
    assert learner.point("drone", "--env", "hive", "--as-of", "2027-03-01")["next_review"] == "2027-03-03"
