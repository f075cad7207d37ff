"""A browser's lesson, on the thread that outlives its page, and in the file that outlives the server."""

import shutil

import pytest

from tests.support.books import COLONY, EXPLANATION
from tests.support.course_book import TERMS
from tests.support.model_server import Fails, Silent, says
from yat.errors import YatError
from yat.web.screens.book.bookmarks import bookmarks


@pytest.fixture
def site(visitor):
    return visitor.site


def rested(thread):
    assert thread.wait(30)
    return thread


def after(thread, *messages):
    for message in messages:
        rested(thread).send(message)
    return rested(thread)


def labels(thread):
    controls = thread.screen.controls
    return {button.label for button in (*controls.replies, *controls.others, *controls.more)}


def test_stop_ends_a_reply_and_the_lesson_goes_on(reader, model, site):
    model.script = [says("Think of the hive. Who lives there? And wh", ending="hang"), says("Never shown. Is it?")]
    thread = rested(site.open_lesson("bees"))
    thread.send("why is that?")
    thread.stop()
    events = rested(thread).screen.latest.events
    assert events[-1].metadata["status"] == "interrupted"
    assert "Never shown" not in "".join(event.content for event in events)
    assert after(thread, "drone") is site.lesson_in("bees") and reader.verdicts() == ["correct"]


def test_stop_hangs_up_on_a_server_that_has_sent_nothing_and_no_message_gets_in_meanwhile(reader, model, site):
    model.script = [Silent()]
    thread = rested(site.open_lesson("bees"))
    thread.send("why is that?")
    assert model.is_silent.wait(30)
    with pytest.raises(YatError, match="still answering"):
        thread.send("drone")
    thread.stop()
    assert rested(thread).screen.latest.events[-1].metadata["status"] == "interrupted"
    assert model.was_hung_up_on.wait(30) and reader.records("model_called")[-1]["data"]["status"] == "interrupted"
    assert after(thread, "/retry").screen.latest.events[-1].metadata["status"] == "completed"


def test_a_tab_left_open_overnight_starts_a_new_lesson_and_keeps_its_answers(reader, site):
    old = after(site.open_lesson("bees"), "wasp")
    reader.on(2)
    assert site.lesson_in("bees") is None
    with pytest.raises(YatError, match="has ended"):
        old.send("drone")
    assert rested(site.open_lesson("bees")) is not old and reader.verdicts() == ["wrong"]
    assert [record["day"] for record in reader.records("lesson_opened")] == ["2027-03-01", "2027-03-02"]


def test_a_failed_call_offers_a_retry_and_a_test_offers_no_help(reader, model, site):
    model.script = [Fails(400)]
    thread = after(site.open_lesson("bees"), "why is that?")
    assert {"Send it again", "Hint"} <= labels(thread)
    after(thread, "/skip", "propolis", "/test")
    assert not {"Send it again", "Hint"} & labels(thread) and thread.screen.controls.closed_book == "test"


@pytest.mark.parametrize(
    ("book", "messages"),
    [
        ("reader", ("drone", "wasp", "resin is propolis", EXPLANATION, "all", "/wrap", "all")),
        ("reader", (*COLONY, "/test", "drone", "/skip", "/stop", "/hint")),
        ("reader", ("/read", "", "", EXPLANATION, "all", "", "/stop")),
        ("reader", ("/goto swarming", "/undo", "/goto swarming", "swarm", "/next", "", "")),
        ("student", (*TERMS, "divide them", "", "/exercise 3", "5.5 m/s", "/hint", "/skip")),
    ],
    ids=["wrap-up", "test", "read-along", "end of the book", "example"],
)
def test_a_lesson_that_is_taken_up_anew_at_every_turn_goes_as_one_that_never_stopped(request, site, book, messages):
    def lesson(between):
        shown = []
        for message in messages:
            between()
            screen = after(site.open_lesson("bees"), message).screen
            said = [event.content for event in screen.latest.events if event.type in ("content", "error")]
            shown.append((said, screen.controls.model_dump(exclude={"question"})))
        site.close()
        return shown

    learner = request.getfixturevalue(book)
    before = shutil.copytree(learner.home.root, learner.folder / "before")
    unbroken = lesson(lambda: None)
    shutil.rmtree(learner.home.root)
    before.rename(learner.home.root)
    assert lesson(site.set_lessons_aside) == unbroken


def test_a_lesson_that_a_terminal_has_gone_on_with_is_taken_up_at_the_terminals_question(reader, site):
    rested(site.open_lesson("bees"))
    site.set_lessons_aside()
    reader.chat("drone")
    after(site.lesson_in("bees"), "propolis")
    assert reader.verdicts() == ["correct", "correct"]


def test_an_answer_that_is_refused_as_copied_has_a_button_to_stand_by_it(reader, site):
    copied = "A drone is a male bee whose only work is to mate with a young queen."
    thread = after(site.open_lesson("bees"), "/learn the-colony", copied)
    assert "I was right" in labels(thread) and "None of them" in labels(after(thread, "/dispute"))


def test_the_saved_screen_holds_no_api_key(reader, site):
    api_key = "sk-ant-api03-" + "madeUp" * 15
    after(site.open_lesson("bees"), f"/ask is {api_key} a hive?")
    saved = (reader.home.web_screens / "bees.lesson.json").read_text()
    assert "a hive?" in saved and "madeUp" not in saved


@pytest.mark.parametrize("target", [("env", "bees"), ("source", "notes")])
def test_erasing_at_a_terminal_takes_the_saved_screen_too(reader, site, target):
    rested(site.open_lesson("bees"))
    site.close()
    assert "male bee" in (saved := reader.home.web_screens / "bees.lesson.json").read_text()
    reader.ok("forget", *target, "--yes")
    assert not saved.exists()


def add_wasps(learner):
    learner.ok("env", "new", "wasps")
    learner.ok("add", learner.write("nests.md", "# Nests\n\nA *gall* is a swelling on a plant."), "--env", "wasps")


@pytest.mark.parametrize("what", ["env", "source", "lesson"])
def test_erasing_in_one_subject_leaves_the_screen_and_the_bookmark_of_another(reader, visitor, site, what):
    add_wasps(reader)
    lesson = after(site.open_lesson("wasps"), "gall").screen.lesson
    visitor.get("subjects/bees/book/notes:s3")
    after(site.open_lesson("bees"), "drone")
    site.close()
    reader.ok("forget", what, {"env": "wasps", "source": "nests", "lesson": lesson}[what], "--yes")
    assert site.screen_of("wasps") is None and site.screen_of("bees").latest.said == "drone"
    assert bookmarks(reader.home, "bees") == {"notes": "notes:s3"}
    assert "Correct" in after(site.last_lesson_in("bees"), "propolis").screen.latest.model_dump_json()


def test_a_screen_that_names_an_erased_subject_goes_with_it(reader, site):
    add_wasps(reader)
    after(site.open_lesson("bees"), "/ask how do wasps differ?")
    site.close()
    reader.ok("forget", "env", "wasps", "--yes")
    assert site.screen_of("bees") is None


def test_every_screen_goes_with_a_line_of_the_profile(reader, site):
    add_wasps(reader)
    reader.chat("/prefer no puns", env="wasps")
    assert "no puns" in after(site.open_lesson("bees"), "/profile").screen.model_dump_json()
    site.close()
    reader.ok("forget", "env", "wasps", "--yes")
    assert site.screen_of("bees") is None


def test_an_erased_source_loses_its_bookmark_and_the_others_keep_theirs(reader, visitor, site):
    reader.add_notes("# Nests\n\nA *gall* is a swelling on a plant.", "nests.md")
    visitor.get("subjects/bees/book/notes:s3")
    visitor.get("subjects/bees/book/nests:s1")
    assert len(bookmarks(reader.home, "bees")) == 2
    site.close()
    reader.ok("forget", "source", "nests", "--yes")
    assert bookmarks(reader.home, "bees") == {"notes": "notes:s3"}


def test_a_server_does_not_show_from_memory_a_lesson_that_a_terminal_has_erased(reader, site):
    add_wasps(reader)
    thread = after(site.open_lesson("bees"), "drone")
    thread.set_aside()
    site.snapshot.drop()
    reader.ok("forget", "lesson", thread.screen.lesson, "--yes")
    rested(site.open_lesson("wasps"))
    assert site.last_lesson_in("bees") is None
