import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from yat.records.kinds import Citation, Question
from yat.rules.forms.keys import grade
from yat.rules.grading.letter_case import is_cased
from yat.rules.messages.intent import classify


@pytest.mark.parametrize(
    ("answer", "key", "verdict"),
    [
        ("the Hash Tables.", "hash table", "correct"),
        ("hashtable", "hash table", "correct"),
        ("I think it's a dictionary", "dictionaries", "correct"),
        ("branch", "branches", "correct"),
        ("cache", "caches", "correct"),
        ("resume", "résumé", "unsure"),
        ("字典", "字典", "correct"),
        ("0.5", "1/2", "correct"),
        ("1990 bicycles", "1,990", "correct"),
        ("90 out of 360", "25%", "correct"),
        ("90/360 = 25 percent", "25%", "correct"),
        ("ten", "10", "correct"),
        ("memory", "main memory", "unsure"),
        ("main memry", "main memory", "correct"),
        ("exothermic", "endothermic", "wrong"),
        ("compile", "compiler", "unsure"),
        ("drone or queen", "drone", "partial"),
        ("queen worker drone larva", "drone", "unsure"),
        ("10 40 50", "40", "partial"),
        ("secondary memory", "main memory", "unsure"),
        ("not a drone", "drone", "wrong"),
        ("-273", "273", "wrong"),
        ("'ANA'", "'ana'", "partial"),
        ("ana", "'ana'", "correct"),
        ("1/0", "10", "unsure"),
        ("C", "C++", "unsure"),
        ("the", "rules of the game", "unsure"),
        ("wasp", "drone", "unsure"),
        ("I think it is the queen bee", "drone", "unsure"),
        ("hypotonic", "hypertonic", "wrong"),
        ("abiotic", "biotic", "wrong"),
        ("meiosis", "mitosis", "unsure"),
        ("vitamin c", "vitamin A", "wrong"),
        ("it isn't a drone", "drone", "wrong"),
        ("not 1,990", "1990", "unsure"),
        ("273 °C", "−273 °C", "wrong"),
        ("!=", "==", "wrong"),
        ("dictoinary", "dictionary", "correct"),
        ("more than 40", "40", "unsure"),
        ("40", "40 metres", "partial"),
        ("1000 metres", "1,000 metres", "correct"),
        ("two hundred and five", "205", "correct"),
        ("three quarters", "0.75", "correct"),
        ("one in four", "25%", "correct"),
        ("½", "0.5", "correct"),
        ("$1990.00", "1,990", "correct"),
        ("`x+=1`", "x += 1", "correct"),
        ("The bee that mates is called a drone.", "drone", "correct"),
        ("drone, because it has no sting", "drone", "unsure"),
        ("a drone because it mates", "drone", "correct"),
        ("The queen, since the drone only mates", "drone", "unsure"),
        ("the male bee whose single job is mating", "drone", "unsure"),
        ("x = x + 1", "x += 1", "unsure"),
        ("x -= 1", "x += 1", "unsure"),
        ("40 feet", "40 metres", "wrong"),
        ("4 million", "4", "wrong"),
        ("10²", "102", "wrong"),
        ("1½", "5.5", "wrong"),
        ("0,5", "0.5", "correct"),
        ("CPU", "central processing unit", "correct"),
        ("not mutable", "immutable", "unsure"),
        ("i dont think it is a drone", "drone", "unsure"),
        ("volatile", "non-volatile", "wrong"),
        ("1 990", "1,990", "correct"),
        ("No, it doesn't", "no", "correct"),
    ],
)
def test_verdicts(answer, key, verdict):
    assert grade(answer, [key]) == verdict


@pytest.mark.parametrize(
    ("answer", "key", "verdict"),
    [
        ("bees fan their wings to cool a hive", "The bees fan their wings to cool the hive.", "correct"),
        ("They beat the air so it gets less hot", "The bees fan their wings to cool the hive.", "unsure"),
        ("Bees do not fan their wings to cool the hive", "The bees fan their wings to cool the hive.", "wrong"),
        ("Bees fan their wings to warm the hive", "The bees fan their wings to cool the hive.", "wrong"),
        ("Bees fan their legs to cool the hive", "The bees fan their wings to cool the hive.", "unsure"),
        ("Prices fall when demand rises", "Prices rise when demand rises.", "unsure"),
        ("The queen feeds the workers", "The workers feed the queen.", "unsure"),
        ("Absolute zero lies at 273 degrees", "Absolute zero lies at -273 degrees.", "unsure"),
        ("Yes, it can.", "No. A drone has no sting.", "wrong"),
        ("No, it lacks the organ.", "No. A drone has no sting.", "unsure"),
        ("B, because it is full.", "A. That hive has more room.", "wrong"),
        ("It is magic.", "Scouts dance on the comb, and the angle shows the bearing of the food.", "wrong"),
    ],
)
def test_a_sentence_is_graded_only_where_the_words_leave_no_doubt(answer, key, verdict):
    assert grade(answer, [key]) == verdict


@given(st.integers(-(10**9), 10**9), st.integers(1, 50))
def test_a_number_is_right_however_it_is_written(number, times):
    assert grade(f"{number:,}", [str(number)]) == grade(f"{number * times}/{times}", [f"{number:,}"]) == "correct"
    assert grade(str(-number or 1), [str(number)]) == "wrong"


@given(st.text(max_size=30), st.text(max_size=30), st.text(max_size=30))
def test_no_key_or_prompt_breaks_the_grader(answer, key, prompt):
    assert grade(answer, [key], prompt) in ("correct", "partial", "wrong", "unsure")


def test_a_full_sentence_may_repeat_the_question():
    assert grade("A drone is a male bee", ["drone"], "“A _____ is a male bee.”") == "correct"


def test_repeating_every_option_of_a_question_is_not_an_answer():
    assert grade("rise fall", ["fall"], "Does it rise, fall or stay?") != "correct"


@given(st.from_regex(r"[a-z]{4,10}( [a-z]{4,10})?|[1-9][0-9]{0,5}", fullmatch=True))
def test_a_key_is_right_in_any_case_and_never_when_denied(key):
    assume(not any(map(is_cased, key.split())))  # the genotype aabb is not AABB
    assert grade(f" {key.upper()}. ", [key]) == "correct"
    assert grade(f"not {key}", [key]) != "correct"


@given(st.text(max_size=40))
def test_no_text_breaks_the_grader_or_passes_by_chance(answer):
    assert grade(answer, ["waggle dance", "73.25%"]) != "correct"


def asking(key):
    citation = Citation(stem="s", sha256="", location="s:p1", page_label="1")
    return Question(id="q", prompt="?", keys=(key,), citation=citation, evidence="")


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("queen", "answer"),
        ("I'm not sure but I think it's a drone", "answer"),
        ("what is a queen", "question"),
        ("Can you explain that", "question"),
        ("drone?", "question"),
        ("I don't understand how bees mate", "question"),
        ("I don’t know", "help"),
        ("idk", "help"),
        ("hint please", "help"),
        ("help!", "help"),
        ("I'm stuck", "help"),
        ("?", "help"),
        ("ok thanks", "remark"),
        ("", "go_on"),
        ("next", "go_on"),
    ],
)
def test_only_an_answer_is_graded(message, intent):
    assert classify(message, asking("drone")) == intent


@pytest.mark.parametrize("key", ["help", "next", "where clause", "yes"])
def test_a_key_is_an_answer_whatever_else_the_word_may_mean(key):
    assert classify(key, asking(key)) == "answer"
