import pytest

from yat.reading.quotes import quote

PAGE = (
    "One. The bee’s well-known dance is per-\nformed at -3 degrees, e.g. in winter. "
    "It is not able to fly. Four. Five. Six."
)


@pytest.mark.parametrize(
    "phrase", ["THE BEE'S well-known", "dance is performed", "dance\n  is per-\nformed", "at −3 degrees"]
)
def test_case_line_breaks_quotes_and_hyphenation_do_not_matter(phrase):
    assert quote(PAGE, phrase) == "The bee’s well-known dance is per-\nformed at -3 degrees, e.g. in winter."


@pytest.mark.parametrize(
    "phrase", ["dance was performed", "at 3 degrees", "is able to fly", "notable to fly", "ance is", "", " . "]
)
def test_a_changed_word_is_not_found(phrase):
    assert quote(PAGE, phrase) is None


def test_at_most_three_sentences_come_back():
    assert quote(PAGE, "to fly. Four. Five. Six.") == "It is not able to fly. Four. Five."


def test_a_phrase_is_found_inside_text_without_spaces():
    assert quote("蜜蜂会跳舞。它们住在蜂巢里。", "住在蜂巢") == "它们住在蜂巢里。"
