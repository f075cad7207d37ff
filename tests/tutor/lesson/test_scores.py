"""A score counts the marks that the learner saw, whatever they earned."""

from yat.home.settings import load_settings
from yat.tutor.lesson.opening import open_lesson


def parting(learner, *messages):
    tutor = open_lesson(learner.home, load_settings(learner.home), "", "bees", None)
    for message in messages:
        tutor.send(message)
    return tutor.close()


def test_a_miss_that_was_put_right_is_correct_in_the_wrap_up_and_still_earns_nothing(reader, model):
    assert parting(reader, "wasp", "drone") == "Lesson saved: 1 correct (1 after a miss)."
    assert reader.states()["drone"] == "introduced" and reader.ok("practice", "mistakes", "--json").json


def test_a_helped_pass_of_an_earlier_miss_is_not_also_missed(reader):
    reader.chat("wasp")
    assert parting(reader.on(2), "/hint", "drone") == "Lesson saved: 1 correct (1 with help)."


def test_a_quiz_counts_a_miss_that_was_put_right(student, model):
    over = student.chat("/problems 1", "60 m/s", "6 m/s", "", "50 m/s", "/stop")[-1]
    assert "Quiz over: 1 of 2 correct (1 after a miss), 1 missed." in over.text


def test_a_question_that_was_put_away_is_not_called_skipped(student):
    over = student.chat("/problems 1", "6 m/s", "/drop", "5.5", "/stop")[-1]
    assert "Quiz over: 1 of 3 correct, 1 not graded, 1 not answered." in over.text
