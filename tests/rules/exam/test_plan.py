from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from yat.home.env.env_file import WEEKDAYS
from yat.rules.exam.plan import room_in, spread, study_days

TODAY = date(2027, 3, 1)


@given(st.integers(1, 90), st.sets(st.sampled_from(WEEKDAYS), min_size=1), st.integers(0, 900), st.integers(1, 12))
def test_a_plan_places_all_that_fits_and_overloads_no_day(wait, weekdays, points, usual):
    exam = TODAY + timedelta(wait)
    days = study_days(TODAY, exam, weekdays)
    counts = spread(points, days, usual, 0)
    assert all(TODAY <= day < exam and WEEKDAYS[day.weekday()] in weekdays for day in days)
    assert sum(counts) == min(points, room_in(days, usual)) and max(counts, default=0) <= 2 * usual
    assert len(days) < 2 or counts[-1] == 0
