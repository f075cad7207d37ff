import pytest

from yat.rules.memory.preferences import says_all_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I prefer short replies", "I like shorter answers"),
        ("I prefer short replies", "From now on, keep your replies short."),
        ("I prefer short replies", "I'd really prefer a short reply, please"),
        ("I don't like long explanations", "I dislike long explanations"),
        ("I prefer diagrams to text", "I prefer diagrams over text"),
        ("I learn best with examples from cooking", "I like cooking examples"),
    ],
)
def test_one_wish_in_other_words(one, other):
    assert says_all_of(one, other) and says_all_of(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I prefer short replies", "I prefer long replies"),
        ("I like worked code examples", "I don't like worked code examples"),
        ("I like worked code examples", "I hate worked code examples"),
        ("I prefer diagrams to text", "I prefer text to diagrams"),
        ("Give examples before theory", "Give examples after theory"),
        ("I want more hints", "I want fewer hints"),
        ("Explain with formulas", "Explain without formulas"),
        ("Short questions and long answers", "Long questions and short answers"),
        ("Write code examples in C", "Write code examples in C++"),
        ("Ask me 3 questions", "Ask me 5 questions"),
    ],
)
def test_two_wishes_stay_two(one, other):
    assert not says_all_of(one, other) and not says_all_of(other, one)
