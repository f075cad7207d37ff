"""Lessons with no model."""

import shutil

import pytest

from tests.support.books import COLONY, EXPLANATION, PY4E, WHOLE_BOOK, needs_py4e
from tests.support.learner import turns_in


def test_a_first_lesson_names_the_block_offers_a_passage_and_then_asks(reader):
    (opener,) = reader.chat()
    assert [event["metadata"].get("style") for event in opener] == [
        "block",
        "note",
        "source",
        "passage",
        "passage",
        "question",
        None,
    ]
    assert opener.text.startswith("Today's plan: bees · The colony")
    assert "No model" in opener.of("note")
    assert opener.cited("question") == ["notes:s3"] and "A _____ is a male bee" in opener.of("question")


def test_events_are_numbered_and_the_key_is_sealed_before_the_answer(reader):
    turns = reader.chat("drone")
    events = [event for turn in turns for event in turn]
    assert [event["seq"] for event in events] == list(range(len(events)))
    assert [{event["turn"] for event in turn} for turn in turns] == [{0}, {1}]
    assert "drone" not in str([event["metadata"] for event in turns[0]]) + turns[0].of("question")
    asked, said, graded = (reader.records(kind)[0] for kind in ("question_asked", "learner_said", "gate_judged"))
    assert asked["id"] < said["id"] and asked["data"]["question"]["keys"] == ["drone"]
    assert graded["cites"] == [asked["id"], said["id"]]
    assert reader.records()[-1]["kind"] == "lesson_closed"


def test_a_miss_shows_the_source_and_opens_the_next_lesson_until_it_is_closed(reader):
    first, miss = reader.chat("wasp")
    assert "The answer is: drone" in miss.text and "A drone is a male bee" in miss.of("passage")
    review, closed = reader.on(2).chat("a drone")
    assert "yesterday" in review.of("question") and first.of("question").partition("\n")[2] in review.of("question")
    assert "drone" not in review.text
    assert "That miss is closed" in closed.text
    assert "missed" not in reader.on(3).chat()[0].text


@pytest.mark.parametrize(("day", "help_first"), [(1, []), (2, ["/hint"]), (2, ["/passage"]), (2, ["/lookup male"])])
def test_an_answer_on_the_same_day_or_with_help_does_not_close_a_miss(reader, day, help_first):
    reader.chat("wasp")
    reader.on(day).chat(*help_first, "drone")
    assert "missed" not in reader.chat()[0].text
    assert "missed" in reader.on(day + 1).chat()[0].text


def test_the_last_miss_opens_and_the_others_follow(reader):
    reader.chat("wasp", "", "swarm", "")
    questions = [turn.of("question") for turn in reader.on(2).chat("propolis")]
    assert "resin" in questions[0] and "male bee" in questions[1]


def test_a_killed_lesson_resumes_on_its_open_question(reader):
    unanswered = reader.chat("drone", "/hint")[1].of("question")
    journal = reader.lesson_file()
    *kept, closed = journal.read_text().splitlines(keepends=True)
    assert "lesson_closed" in closed
    journal.write_text("".join(kept))
    opener, answered = reader.chat("propolis")
    assert opener.of("question") == unanswered and "stopped on this question" in opener.text
    assert "You had help" in answered.text


def test_skips_questions_and_calls_for_help_record_no_miss(reader):
    turns = reader.chat("what does a queen do?", "I don't know", "help", "help", "thanks", "", "queen?", "/skip")
    assert "notes:s5" in turns[1].text and "drone" not in turns[1].text
    assert [record["data"]["rung"] for record in reader.records("hint_given")] == [1, 2, 4]
    assert "one word" in turns[2].text and "Keeping bees, The colony" in turns[3].text and "d····" in turns[4].text
    assert reader.verdicts() == []
    assert "missed" not in reader.on(2).chat()[0].text


def test_a_near_miss_gets_one_more_try(reader):
    turns = reader.chat("drone or queen", "drone", "wax or propolis", "propolis or glue")
    assert reader.verdicts() == ["partial", "correct", "partial"] and "Your call" in turns[-1].text


def test_a_shown_answer_comes_back(reader):
    assert "The answer is: drone" in reader.chat("/show")[1].text
    assert "missed" in reader.on(2).chat()[0].text


def test_a_disputed_miss_is_retracted_and_graded_by_the_learner(reader):
    turns = reader.chat("wasp", "/dispute", "/dispute", "propolis")
    assert "nothing to dispute" in turns[3].of("error") and "Correct" in turns[4].text
    assert reader.records("retracted")[0]["cites"] == [reader.records("gate_judged")[0]["id"]]
    assert reader.records("gate_judged")[1]["data"]["grader"] == "learner"
    assert "missed" not in reader.on(2).chat()[0].text


@pytest.mark.parametrize("where", ["2", "chapter 2", "honey", "p3", "hive:p6"])
def test_goto_moves_to_a_chapter_and_the_next_lesson_starts_there(learner, textbook, where):
    learner.ok("add", textbook)
    moved = learner.chat(f"/goto {where}")[1]
    assert "Chapter 2: Honey" in moved.text and moved.cited("question") == ["hive:p6"]
    assert "Honey" in learner.on(2).chat()[0].of("block")


def test_goto_lists_real_chapters_and_refuses_others(reader):
    _, listed, refused = reader.chat("/goto", "/goto 99")
    assert listed.of("table").splitlines()[:2] == ["1 | The colony ◂ | 0 of 3 passed", "2 | Foraging | not begun"]
    assert "No chapter matches" in refused.of("error")


def test_a_lesson_ends_by_quoting_one_success_and_one_miss_to_explain_again(reader):
    reader.chat(*COLONY, "the tango", "n", "", "/wrap", "It is a waggle, run as a figure of eight.", "n")
    (mistake,) = reader.ok("practice", "mistakes", "--json").json
    assert mistake["correction"] == "It is a waggle, run as a figure of eight."
    looked_back = next(r["data"]["text"] for r in reader.records("tutor_said") if "Looking back" in r["data"]["text"])
    assert f"“{EXPLANATION}”" in looked_back and "self-assessed" in looked_back and "“the tango”" in looked_back


def test_the_end_of_the_map_is_said(reader):
    *_, end, again = reader.chat(*WHOLE_BOOK, "/goto foraging")
    assert "last question" in end.text and "last question" in again.text


def test_the_roadmap_sets_the_order(reader):
    reader.edit_env('title = "Bees"\nunits = [{ title = "Foraging", done = true }, "swarming", "The colony"]')
    turns = reader.chat("swarm", *COLONY)
    assert "Bees · swarming" in turns[0].of("block")
    assert "male bee" in turns[1].of("question") and "last question" in turns[-1].text


def test_on_a_rest_day_the_learner_may_pick_an_env(reader):
    reader.edit_env('title = "Bees"\ncadence = ["sun"]')
    rest, again, picked = reader.chat("hello", "bees", env=None)
    assert "rest day" in rest.text and "rest day" in again.text
    assert "male bee" in picked.of("question")


def test_envs_of_one_tier_take_turns_and_a_broken_one_stops_no_other(reader):
    reader.ok("env", "new", "ants")
    reader.edit_env("title = ", env="broken")
    openers = [reader.on(day).chat(env=None)[0] for day in (1, 2, 3)]
    assert [opener[0]["metadata"]["env"] for opener in openers] == ["ants", "bees", "ants"]
    assert "broken" in openers[0].of("warning") and "yat add FILE --env ants" in openers[0].text


@pytest.mark.parametrize("damage", [lambda path: shutil.rmtree(path.parent), lambda path: path.write_text("junk")])
def test_a_lesson_needs_no_warehouse(reader, damage):
    reader.chat("wasp")
    damage(reader.home.warehouse)
    opener, next_question = reader.on(2).chat("drone")
    assert "reads your files directly" in opener.of("warning") and "missed" in opener.of("question")
    assert "resin" in next_question.of("question")
    assert reader.lookup("propolis") == ["notes:s3"]


def test_the_opener_says_when_the_warehouse_is_stale(reader):
    assert reader.chat()[0].of("warning") == ""
    assert "not up to date yet (last updated 2027-03-01)" in reader.on(2).chat()[0].of("warning")
    reader.write("home/media/bees/dropped.md", "About wax.")
    assert "not up to date yet: dropped.md" in reader.chat()[0].of("warning")


def test_odd_input_ends_its_turn_and_never_the_lesson(reader):
    lines = b"/gotoo\n/page nowhere\n" + b"x" * 30_000 + b"\n\xff\xfe?\n/quit\nnever read\n"
    turns = turns_in(reader.ok("chat", "--json", stdin=lines).out)
    assert "Did you mean /goto?" in turns[1].of("error") and "no page or section" in turns[2].of("error")
    assert "over the limit" in turns[3].of("error")
    assert len(turns) == 6 and reader.verdicts() == []
    assert len(reader.records("learner_said")[2]["data"]["text"]) == 30_000


def test_markup_and_escape_codes_print_as_text(learner):
    learner.add_notes(
        "[red]Bees[/red] :smile: \x1b[2J gather a sticky resin from buds, which is called propolis.", "n.txt"
    )
    printed = learner.ok("chat", stdin="[bold]\x1b[31m\n").out
    assert "[red]Bees[/red] :smile:" in printed and "\x1b" not in printed


def test_the_starter_env_is_a_whole_lesson(learner):
    explain = ("my own words, whose worth only I can judge here", "all")
    answers = ["2%", *explain, "1990", "10", *explain, "40", *explain, "1/4", "precision", *explain, "12", *explain]
    turns = turns_in(learner.ok("start", "--starter", "--json", stdin="\n".join([*answers, "20 percent"])).out)
    assert set(learner.verdicts()) == {"correct"} and "last question" in turns[-1].text
    counts = learner.ok("mastery", "--env", "base-rates", "--json").json["counts"]
    assert counts == {"new": 0, "introduced": 0, "explained": 8, "recalled": 0}


@needs_py4e
def test_a_real_book_starts_in_its_first_chapter(learner):
    opener, miss = turns_in(learner.ok("start", PY4E, "--json", stdin="main memory\n").out)
    assert "Python for Everybody · Why should you learn to write programs?" in opener.of("block")
    assert "From Python for Everybody, " in opener.of("question") and ", p. 3." in opener.of("question")
    assert opener.cited("question") == ["py4e:p15"]
    assert "central processing unit" in miss.of("miss")
