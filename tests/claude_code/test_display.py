"""A reply is guarded before it is shown. hook.sh runs for real, since it holds the pieces and answers for a failure."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.claude_hooks import run_script, set_python, wait_until

HELD_BACK, UNCHECKED = "yat held back a reply", "yat could not check this reply"
OTHER_TOPIC = "What is the capital of France?"


@pytest.fixture
def piece(lesson, plugin):
    def piece(delta, index=0, *, final=True, message="m1", **options):
        call = lesson.call("MessageDisplay", message_id=message, index=index, final=final, delta=delta)
        return run_script(plugin, call, "display", **options).displayed

    return piece


@pytest.fixture
def stream(piece):
    """What the screen shows of a message that comes in these pieces."""

    def stream(*deltas, **options):
        return "".join(piece(delta, at, final=at == len(deltas) - 1, **options) for at, delta in enumerate(deltas))

    return stream


def blocks(lesson):
    return [(one["data"]["attempt"], one["data"]["shown"]) for one in lesson.learner.records("guard_blocked")]


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_a_clean_reply_is_shown_whole_and_recorded(lesson, stream, separators):
    deltas = ['Is `"final":true` é?\n\n', "- 100%s of $(them) \\n\n", *["More.\n"] * 9, "Why?"]
    lesson.type("I don't know")
    assert stream(*deltas, separators=separators) == "".join(deltas)
    assert "decision" not in lesson.reply("".join(deltas))
    assert [reply["text"] for reply in lesson.replies()] == ["".join(deltas)]


def test_a_key_that_spans_pieces_is_never_shown_and_the_model_tries_once_more(lesson, stream):
    deltas = ["Spell it:\nd\nr\n", "o\nn\ne\n", ""]
    lesson.type("I don't know")
    assert stream(*deltas).startswith(f"({HELD_BACK}")
    again = lesson.reply("".join(deltas))
    assert again["decision"] == "block" and "saw none of it" in again["reason"]
    assert HELD_BACK in stream("It is drone.", message="m2")
    assert "decision" not in lesson.reply("It is drone.", stop_hook_active=True)
    assert blocks(lesson) == [(1, False), (2, False)] and lesson.replies() == []


def test_a_key_that_spans_messages_is_stopped_before_it_is_whole(lesson, stream):
    lesson.type("I don't know")
    assert stream("Spell it:\nd\nr\no") == "Spell it:\nd\nr\no"
    assert HELD_BACK in stream("n\ne", message="m2")


def test_a_slip_before_a_tool_call_does_not_spoil_the_reply_after_it(lesson, stream):
    lesson.type("I don't know")
    assert HELD_BACK in stream("The answer is drone.")
    lesson.write_reply("The answer is drone.")
    assert stream("What does the page say?", message="m2") == "What does the page say?"
    assert "decision" not in lesson.reply("What does the page say?")
    assert blocks(lesson) == [(1, False)] and [one["text"] for one in lesson.replies()] == ["What does the page say?"]


@pytest.mark.parametrize("asked", [[OTHER_TOPIC], ["yat mastery"]], ids=["another topic", "unasked"])
def test_a_reply_that_was_never_shown_costs_no_credit(lesson, stream, asked):
    lesson.type(*asked)
    stream("Paris.", "The answer is drone.")
    lesson.reply("Paris.\nThe answer is drone.")  # Stop puts a line between two blocks, and the pieces do not
    lesson.type("drone")
    assert not lesson.learner.records("gate_judged")[0]["data"]["aided"]


def test_the_second_try_at_a_reply_that_no_hook_asked_for_is_help(lesson, stream):
    stream("The answer is drone.")
    lesson.reply("The answer is drone.")
    stream("Paris.", message="m2")
    lesson.reply("Paris.", stop_hook_active=True)
    assert lesson.learner.records("help_taken")


def test_the_calls_may_overtake_one_another(lesson, piece):
    lesson.type("I don't know")
    with ThreadPoolExecutor() as pool:
        last = pool.submit(piece, "Got it?", 1)
        wait_until((lesson.state / "held" / "m1" / "1.piece").exists)
        assert piece("The answer is drone.\n", 0, final=False) == ""
        assert lesson.reply("The answer is drone.\nGot it?")["decision"] == "block"
        assert HELD_BACK in last.result()
    assert blocks(lesson) == [(1, False)]


@pytest.mark.parametrize("whole_lines", ["The answer\n", ""])
def test_a_reply_that_was_cut_short_while_held_is_not_recorded_as_seen(lesson, piece, whole_lines):
    lesson.type("I don't know")
    piece("Why?")
    lesson.reply("Why?")
    if whole_lines:
        piece(whole_lines, final=False, message="m2")
    lesson.write_reply(f"{whole_lines}It is drone")
    lesson.type("yat skip")
    assert blocks(lesson) == [] and [reply["text"] for reply in lesson.replies()] == ["Why?"]


@pytest.mark.parametrize("python", ["exit 1", 'echo \'{"hookSpecificOutput": {"displayContent": "\'', "exec sleep 600"])
def test_a_check_that_crashes_or_hangs_shows_nothing(lesson, plugin, stream, python):
    lesson.type(OTHER_TOPIC)
    set_python(plugin, python, patience=1)
    assert stream("The answer\n", "is drone.").startswith(f"({UNCHECKED}")
    lesson.reply("The answer\nis drone.")
    assert lesson.replies() == lesson.learner.records("help_taken") == []


def test_a_lesson_that_cannot_be_read_shows_nothing(lesson, stream):
    lesson.learner.edit_env("title = ")
    assert UNCHECKED in stream("The answer is drone.")


def test_pieces_that_cannot_be_kept_show_nothing(lesson, stream):
    (lesson.state / "held").write_text("")
    assert stream("The answer\n", "is drone.").startswith(f"({UNCHECKED}")


def test_of_two_copies_of_the_hook_one_shows_the_message(piece):
    assert [piece("Why?\n", final=False) for _ in range(2)] == ["", ""]
    assert [piece("", 1) for _ in range(2)] == ["Why?\n", None]


def test_forgetting_erases_what_is_held(lesson, piece):
    lesson.type("I don't know")
    piece("Think of a zebrafish.\n", final=False)
    lesson.learner.ok("forget", "lesson", lesson.learner.records("learner_said")[0]["lesson"], "--yes")
    assert not any("zebrafish" in path.read_text() for path in lesson.state.rglob("*") if path.is_file())
