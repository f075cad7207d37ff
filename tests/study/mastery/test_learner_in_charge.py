"""Dropping, fixing and writing questions, and choosing chapters."""

import re

from tests.support.course_book import FIRST_CHAPTER


def test_a_dropped_question_is_not_asked_until_it_is_brought_back(student):
    first, dropped = student.chat("/drop")
    assert "covers ground" in first.of("question") and "pushes against" in dropped.of("question")
    assert "covers ground" not in student.on(2).chat()[0].of("question")
    student.chat("/undrop")
    assert "covers ground" in student.ok("practice", "learn", "groundspeed").out


def test_a_fixed_key_and_wording_are_kept_in_the_map_and_used(student):
    student.chat("/fix question How fast a bee crosses the land is her what?", "/fix key pace")
    assert "crosses the land" in student.on(2).ok("practice", "learn", "groundspeed").out
    student.ok("practice", "answer", "pace")
    assert student.verdicts() == ["correct"]
    assert student.ok("lint").code == 0


def test_a_question_of_ones_own_is_stored_as_text_and_asked(student):
    student.chat('/write What does "[[x]]" weigh? :: a tenth of a gram')
    (point,) = [name for name in student.states() if "weigh" in name]
    assert 'What does "[[x]]" weigh?' in student.on(2).ok("practice", "learn", point).out
    student.ok("practice", "answer", "a tenth of a gram")
    assert student.verdicts() == ["correct"]


def test_lessons_pass_over_a_chapter_that_is_not_wanted_until_it_is_included(student):
    *_, onward = student.chat("/omit 2", *FIRST_CHAPTER)
    assert "share their heat" in onward.of("question") and "resin" not in onward.text
    assert "resin" in student.chat("/include 2", "/goto 2")[-1].of("question")


def test_a_chapter_is_known_only_by_passing_its_check(student):
    student.ok("practice", "known", "3")
    assert "explained" not in student.states().values()
    student.ok("practice", "stop")
    assert len(student.answer_all("known 3", limit=2)) == 2
    assert re.search(r"Winter +known", student.ok("practice", "chapters").out)


def test_a_search_of_all_subjects_names_the_subject_of_each_hit(student):
    student.ok("env", "new", "cakes")
    student.ok("add", student.write("icing.md", "# Icing\n\nRoll the fondant thinly.\n"), "--env", "cakes")
    assert {hit["env"] for hit in student.ok("lookup", "fondant", "--all", "--json").json} == {"bees", "cakes"}
    assert "Roll the fondant" in student.chat("search all subjects for fondant")[-1].text


def test_a_question_of_ones_own_is_asked_the_next_day_ahead_of_the_book(student):
    assert "weigh" not in student.chat("/write What does a drone weigh? :: a fifth of a gram", "/skip")[-1].text
    assert any("weigh" in turn.of("question") for turn in student.on(2).chat("/skip"))


def test_a_mistake_is_tried_again_by_its_number(student):
    missed, *_, again = student.chat("headwind", "", "/mistakes", "/redo 1")
    assert missed.of("question").partition("\n")[2] == again.of("question").partition("\n")[2]
