"""An exercise that is asked for by its number and its page."""

import pytest

BOOK = """# Bees

## 1 Flight

### 1.1 Speed

A **groundspeed** is the rate at which a bee covers the ground.

#### Exercises

1. A bee flies 60 m in 10 s. Find her groundspeed.
2. Sketch the flight of the bee in the previous exercise.

### 1.2 Load

A **payload** is the mass of nectar that a bee carries.

#### Exercises

1. A bee carries 40 mg on each of 5 trips. Find her whole payload.
2. Why does a payload slow a bee?
"""


@pytest.fixture
def pupil(learner):
    learner.add_notes(BOOK, "book.md")
    return learner


def test_of_two_with_one_number_it_is_the_one_on_that_page(pupil):
    rows = pupil.sql("SELECT location, question FROM exercises WHERE number = '1'")
    assert len(rows) == 2
    for where, words in rows:
        assert words in pupil.chat(f"/exercise 1 of {where}")[1].of("question")


def test_one_that_lessons_pass_over_is_asked_as_practice(pupil):
    ((where,),) = pupil.sql("SELECT location FROM exercises WHERE question LIKE 'Sketch%'")
    turn = pupil.chat(f"/exercise 2 of {where}")[1]
    assert "Sketch the flight" in turn.of("question") and "only for practice" in turn.of("note")
    assert [record["data"]["how"] for record in pupil.records("help_taken")] == ["page"]
