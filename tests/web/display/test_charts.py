"""The app skips Altair's check of a spec, which is made here."""

from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from yat.web.display import charts, map_charts

DAY = date(2027, 3, 1)


def test_every_chart_fits_the_vega_lite_schema():
    points = [
        {"point": name, "title": name, "unit": "u", "seq": seq, "state": state, "elsewhere": False}
        for seq, (name, state) in enumerate([("a", "recalled"), ("b", "new")])
    ]
    drawn = [
        charts.mastery_over_time([{"day": DAY, "explained": 1, "recalled": 2}]),
        charts.calendar([{"day": DAY, "lessons": 1, "unaided": 2, "helped": 0, "missed": 1}], date(2026, 3, 1), DAY),
        charts.review_load([{"day": DAY, "label": "Today", "reviews": 1}]),
        charts.bars([{"label": "a", "value": 0, "figure": "0", "colour": "#000000"}]),
        map_charts.whole_map(points, [("a", "b")], "a"),
        map_charts.one_unit(points, [("a", "b")], "a"),
    ]
    for chart in drawn:
        assert {"mark", "layer"} & chart.to_dict(validate=True).keys()


@given(st.permutations("abcdefghij"), st.sets(st.tuples(*[st.sampled_from("abcdefghij")] * 2), max_size=20))
def test_each_point_has_a_place_of_its_own_below_all_that_it_builds_on(names, pairs):
    edges = [(first, then) for first, then in pairs if first < then]
    places = map_charts.layered(names, edges)
    assert len(set(places.values())) == len(names)
    assert all(places[first][1] < places[then][1] for first, then in edges)


@given(st.sampled_from([1 / 6, 1 / 2, 5 / 6]), st.integers(2, 8))
def test_a_line_down_a_column_bends_around_the_points_in_it(x, rows):
    column = [(x, 84 * row) for row in range(rows + 1)]
    bend, _ = map_charts.around(column, column[0], column[-1])
    assert abs(bend) * 4 * (rows - 1) / rows**2 >= 0.05 and 0 < x + bend < 1
    assert map_charts.around(column, column[0], column[1]) == (0, 0)
