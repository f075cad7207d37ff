"""A map is cut at its tables and nowhere else, whatever its strings and comments hold."""

import tomllib

import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from yat.home.env.map_editing import joined, split

PIECES = st.sampled_from(["[[points]]", "\n[[drafted]]\n", "#", '"', '"""', "'", "'''", "\\", "\n", " ", "é", "bee"])
TEXTS = st.lists(PIECES, max_size=5).map("".join)


@st.composite
def typed_points(draw):
    """A table in one of the ways that TOML lets it be typed, its title, and its comment."""
    title, comment = draw(TEXTS), "# " + draw(TEXTS).replace("\n", " ").strip() + "."
    is_literal = draw(st.booleans()) and "'" not in title
    is_multiline = "\n" in title or draw(st.booleans())
    value = tomlkit.string(f"a{title}z", literal=is_literal, multiline=is_multiline).as_string()
    header = draw(st.sampled_from(["[[points]]", "  [[ points ]]"]))
    layout = draw(st.sampled_from(["{2}\n{0}\ntitle = {1}\n", "{0} {2}\ntitle = {1}\n", "{0}\ntitle = {1} {2}\n\n"]))
    return layout.format(header, value, comment), f"a{title}z", comment


@given(st.lists(typed_points(), min_size=1, max_size=4), TEXTS, st.data())
def test_changing_one_point_leaves_the_others_and_every_comment(points, new_title, data):
    text, rows = "".join(typed for typed, _, _ in points), [{"title": title} for _, title, _ in points]
    top, *tables = split(text)
    assert top.text + "".join(table.text for table in tables) == text
    assert [tomllib.loads(table.text)["points"] for table in tables] == [[row] for row in rows]
    place = data.draw(st.integers(0, len(points) - 1))
    tables[place] = tables[place].changed(rows[place], {"title": new_title})
    rows[place] = {"title": new_title}
    written = joined([top, *tables])
    assert tomllib.loads(written)["points"] == rows
    assert all(comment in written for _, _, comment in points)
