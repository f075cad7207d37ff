import json

from tests.support.textbooks import write_flight_epub

ROWS = [
    {
        "chapter": 1,
        "number": 1,
        "question": "A bee in Figure 1.1 flies 600 metres in 100 seconds.",
        "key": "She flies at zugspeed six.",
    },
    {"chapter": 1, "number": 2, "question": "Why does a loaded forager fly more slowly?", "key": "She is heavier."},
    {"chapter": 1, "number": 3, "question": "Which bee forages?", "choices": ["the queen", "a worker"], "key": "C"},
    {"chapter": 1, "number": 4, "question": "Is this one in the book?", "key": None},
]


def score(learner, rows):
    truth = learner.write("truth.jsonl", "\n".join(map(json.dumps, rows)))
    return learner.ok("evals", "book", write_flight_epub(learner.folder / "flight.epub"), truth, "--json").json


def test_a_missing_exercise_a_missing_key_and_a_wrong_key_each_count(learner):
    assert score(learner, ROWS) == {"exercises": 4, "found": 3, "answers": 3, "joined": 2, "wrong": 1}


def test_the_right_number_with_other_words_is_not_found_and_a_key_that_the_book_lacks_is_wrong(learner):
    rows = [ROWS[0] | {"key": None}, ROWS[1] | {"question": "Name three parts of a flower."}]
    assert score(learner, rows) == {"exercises": 2, "found": 1, "answers": 1, "joined": 1, "wrong": 1}
