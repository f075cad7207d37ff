import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.extract.quotes import find_phrase, quote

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


@pytest.mark.parametrize(
    ("page", "phrase"),
    [
        ("Die Straße ist groß.", "STRASSE IST GROSS"),
        ("DIE STRASSE", "die Straße"),
        ("the ﬁrst oﬃce", "first office"),
        ("the first office", "ﬁrst oﬃce"),
        ("the first office", "first of-\nfice"),
        ("the first office", "first of\xad\nfice"),
        ("the first office", "first of- fice"),
        ("a well-known fact", "wellknown fact"),
        ("蜜蜂住在\n蜂巢里，很忙。", "住在蜂\n巢里,很忙"),
        ("用 Python 编程", "用Python编程"),
        ("Пчёлы соби-\nрают мёд", "ПЧЁЛЫ собирают"),
        ("ο κόσμος", "Ο ΚΌΣΜΟΣ"),
        ("un café noir", "cafe\u0301 noir"),
        ("il dit « oui » hier", 'dit "oui" hier'),
        ("bees—all of them", "bees -- all of them"),
        ("wait… what", "wait... what"),
        ("| Flower | Yield |\n| --- | --- |\n| Clover | 30 |", "Clover 30"),
        ("Flower | Yield\nClover | 30", "Clover | 30"),
        ("pages 3-5 of it", "5 of it"),
    ],
)
def test_the_same_words_are_found_in_any_script(page, phrase):
    assert quote(page, phrase) == page


@pytest.mark.parametrize(
    ("page", "phrase"),
    [
        ("it is -3 degrees", "3 degrees"),
        ("it is 3 degrees", "is -3"),
        ("pi is 3.14 or so", "pi is 3"),
        ("pi is 3.14 or so", "14 or so"),
        ("take 1, 500 times", "take 1,500"),
        ("from 3-5 days", "from 35 days"),
        ("so x < y holds", "x > y"),
        ("so a - b holds", "so a b holds"),
        ("so a | b holds", "so a b holds"),
        ("then i-- runs", "then i- runs"),
        ("schön ist es", "schon ist"),
        ("un café noir", "un cafe"),
        ("किताब पढ़ो", "कताब"),
        ("蜜蜂不住在蜂巢里", "蜜蜂住在"),
        ("the therapist came", "the the rapist"),
    ],
)
def test_a_changed_number_sign_or_letter_is_not_found(page, phrase):
    assert quote(page, phrase) is None


WORDS = st.lists(st.text("abfilnßéяж", min_size=2, max_size=8), min_size=5, max_size=9, unique_by=str.casefold)


def reset(words, random):
    """The same words, as another typesetter might give them."""
    pieces = []
    for word in words:
        cut = random.randrange(len(word))
        word = f"{word[:cut]}-\n{word[cut:]}" if cut and random.random() < 0.3 else word
        pieces.append(random.choice([word, word.upper(), word.replace("fi", "ﬁ")]) + random.choice([" ", "\n", "  "]))
    return "".join(pieces)


@given(WORDS, st.randoms(use_true_random=False))
def test_any_stretch_is_found_however_both_sides_are_set(words, random):
    before, stretch = reset(["zero", *words[:1]], random), reset(words[1:], random)
    assert find_phrase(before + stretch, reset(words[1:], random)) == (len(before), len(before + stretch.rstrip()))


@given(WORDS, st.integers(1, 2), st.randoms(use_true_random=False))
def test_a_changed_added_dropped_or_reordered_word_is_never_found(words, place, random):
    before, (word, following), after = words[:place], words[place : place + 2], words[place + 2 :]
    for middle in ([word + "n", following], [word, "not", following], [following], [following, word]):
        assert find_phrase(reset(words, random), reset([*before, *middle, *after], random)) is None
