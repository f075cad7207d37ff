"""A lesson in Claude Code is the engine's own, and nothing outside one is recorded."""

import json
import re

import pytest

from tests.support.claude_hooks import Host
from tests.support.maps import PATHS, facts
from tests.support.model_server import says
from tests.support.nights import consolidate
from yat.home.harness.prompts import harness_files, harness_text

NOTIFICATION = "<task-notification>\n<result>drone</result>\n</task-notification>"


def test_a_lesson_opens_on_the_engines_question_with_no_call_to_the_model(host):
    opened = host.type("/yat:session")
    assert not opened.calls_model
    assert "is recorded" in opened.screen and "Which term fills the gap?" in opened.screen


def test_the_briefing_holds_the_guardrails_and_what_was_recorded_since_the_last_publish(host):
    host.learner.chat("/prefer examples from cooking")
    host.type("/yat:session")
    (briefing,) = host.briefing()
    assert all(harness_text(name) in briefing for name in harness_files("guardrails"))
    assert "examples from cooking" in briefing


def test_a_long_briefing_comes_in_parts_that_claude_code_does_not_cut(host):
    notes = [f"Note {number}: speak of bees as of cooks." for number in range(190)]
    host.learner.write("home/envs/bees/tutor.md", "\n\n".join(notes))
    host.type("/yat:session")
    parts = host.briefing()
    assert len(parts) > 1 and max(map(len, parts)) < 10_000
    assert all(note in "".join(parts) for note in notes)


def test_the_briefing_is_owed_until_a_turn_has_ended_and_again_after_a_compaction(lesson):
    lesson.type("I don't know")
    assert lesson.briefing()
    lesson.reply("What do the males do?")
    assert not lesson.briefing()
    assert "Never write the learner's target" in lesson.hook("SessionStart", source="compact").context
    assert lesson.briefing()
    lesson.type("yat mastery")
    assert not lesson.briefing()


def test_the_learners_words_and_the_reply_are_recorded_and_the_verdict_cites_the_words(lesson):
    answered = lesson.type("wasp")
    assert "Not that" in answered.screen and answered.context.startswith("<engine>")
    assert "type `yat` to see the answer" in lesson.reply("Why would a hive keep them?").screen
    (said,), (verdict,) = lesson.learner.records("learner_said"), lesson.learner.records("gate_judged")
    reply = lesson.learner.records("tutor_said")[-1]
    assert said["data"]["text"] == "wasp" and said["id"] in verdict["cites"]
    assert (reply["data"]["text"], reply["cites"]) == ("Why would a hive keep them?", [said["id"]])


def test_the_nightly_job_reads_the_lesson_for_memory_and_no_hook_calls_yats_own_model(lesson, model):
    lesson.type("wasp", "I always mix these up with hornets", "yat quit")
    assert not model.requests
    model.script = [says('{"facts": []}')]
    consolidate(lesson.learner)
    assert "mix these up with hornets" in json.dumps(model.requests[0])


def test_the_model_is_not_given_the_key_and_its_help_makes_the_answer_practice(lesson):
    note = lesson.type("I don't know").context
    assert "<key>_____</key>" in note and "<evidence>_____</evidence>" in note
    lesson.type("drone")
    assert lesson.learner.records("gate_judged")[0]["data"]["aided"]


@pytest.mark.parametrize(
    "fields", [{"prompt": NOTIFICATION}, {"prompt": "drone", "agent_id": "a1"}, {"prompt": "/other:review drone"}]
)
def test_what_the_learner_did_not_say_to_the_tutor_is_neither_recorded_nor_graded(lesson, fields):
    assert lesson.hook("UserPromptSubmit", **fields) == {}
    assert lesson.said() == [] and lesson.learner.verdicts() == []


def test_a_reply_that_gives_the_key_is_recorded_as_shown_and_sent_back_once(lesson):
    lesson.type("I don't know")
    first = lesson.reply("The answer is drone.")
    assert first["decision"] == "block" and "reveals-answer" in first["reason"] and "drone" not in first["reason"]
    assert "decision" not in lesson.reply("Sorry, but drone it is.", stop_hook_active=True)
    faults = [record["data"] for record in lesson.learner.records("guard_blocked")]
    assert [(fault["attempt"], fault["shown"]) for fault in faults] == [(1, True), (2, True)]


def test_words_before_a_tool_call_are_checked_too_but_not_an_agents(lesson):
    lesson.type("I don't know")
    lesson.write_reply("The answer is drone, but let me look.")
    lesson.write_reply("An agent's notes.", isSidechain=True)
    assert lesson.reply("What does the page say?")["decision"] == "block"
    assert [reply["text"] for reply in lesson.replies()] == [
        "The answer is drone, but let me look.\n\nWhat does the page say?"
    ]


def test_a_reply_that_was_cut_short_is_recorded_at_the_next_message(lesson):
    lesson.type("I don't know")
    lesson.write_reply("Think of")
    lesson.type("yat skip")
    assert [(reply["text"], reply["complete"]) for reply in lesson.replies()] == [("Think of", False)]


def test_commands_are_typed_and_named_with_the_word_yat(lesson):
    assert "one word" in lesson.type("yat hint").screen
    mistyped = lesson.type("yat hnit")
    assert "Did you mean yat hint?" in mistyped.screen and lesson.learner.verdicts() == []
    assert not re.search(r"(?m)^/\w", lesson.type("yat help").screen)


def test_a_question_keeps_its_own_slashes_and_loses_its_escape_codes(host):
    host.learner.write_map(facts(1).replace("How many frames has hive 0?", r"What is in /help \u001b[2Jhere?"))
    assert "What is in /help here?" in host.type("/yat:session").screen


def test_a_test_runs_to_its_marks_with_no_model(learner, monkeypatch):
    host = Host(learner, monkeypatch)
    host.learner.write_map(facts(3))
    host.learner.chat("100", "101", "102")
    host.learner.on(2)
    turn = host.type("/yat:session", "yat test")
    for _ in range(3):
        assert not turn.calls_model and "test has no" in host.ontology("mastery").err
        turn = host.type(str(100 + int(re.findall(r"hive (\d)", turn.screen)[-1])))
    assert "3 of 3" in turn.screen


def test_a_chat_that_opens_and_closes_leaves_the_question_here(lesson):
    lesson.learner.ok("chat")
    assert "Gate passed" in lesson.type("drone").screen


def test_an_answer_may_begin_with_a_slash(lesson):
    lesson.learner.write_map(PATHS)
    lesson.type("yat learn settings")
    assert "There is no" in lesson.type("yat var").screen
    assert "Gate passed" in lesson.type("/etc").screen and lesson.learner.verdicts() == ["correct"]


@pytest.mark.parametrize(("reply", "aided"), [("Paris.", False), ("Paris. Think of a male that mates.", True)])
def test_a_question_on_another_topic_is_help_only_if_the_reply_is(lesson, reply, aided):
    lesson.type("What is the capital of France?")
    assert ("counts as practice" in lesson.reply(reply).screen) == aided
    lesson.type("drone")
    assert lesson.learner.records("gate_judged")[0]["data"]["aided"] == aided


@pytest.mark.parametrize(
    ("elsewhere", "way_on"), [("practice skip", "sticky resin"), ("practice learn the-colony", "Explain “The colony”")]
)
def test_an_answer_to_a_question_that_was_left_elsewhere_is_not_graded(lesson, elsewhere, way_on):
    lesson.learner.ok(*elsewhere.split())
    screen = lesson.type("drone").screen
    assert "was not graded" in screen and way_on in screen
    assert lesson.learner.verdicts() == []


def test_a_skill_opens_a_lesson_too_and_brings_the_integration_that_it_requires(host):
    opened = host.type("/yat:reverse-engineer a text editor")
    assert harness_text("tool-guidance/chrome.md") in opened.context and host.briefing()
    assert "without reading" not in host.reply("Which one behaviour first?").screen
    assert harness_text("plugins/chrome.md") in host.tool("Skill", skill="yat:reverse-engineer").context


def test_a_capability_with_tools_of_its_own_says_where_it_works(lesson):
    assert "yat's own chat" in lesson.type("yat research why do bees swarm").screen


def test_a_projects_subtask_is_completed_only_by_the_learners_yes(builder, monkeypatch):
    host = Host(builder, monkeypatch)
    host.type("/yat:session", "yat done")
    host.hook("UserPromptSubmit", prompt="yes", agent_id="a1")
    assert builder.ok("project", "--json").json["subtasks"][0]["status"] == "current"
    host.type("yes")
    assert builder.ok("project", "--json").json["subtasks"][0]["status"] == "completed"


@pytest.mark.parametrize("ending", ["quit", "clear", "a day later"])
def test_after_a_lesson_nothing_is_recorded_or_refused(lesson, ending):
    if ending == "quit":
        lesson.type("yat quit")
    elif ending == "clear":
        lesson.hook("SessionEnd", reason="clear")
    else:
        lesson.learner.on(2)
    assert lesson.type("fix my tests").calls_model
    assert lesson.tool("Write", file_path="a.py") == lesson.reply("The answer is drone.") == {}
    assert lesson.learner.records()[-1]["kind"] == "lesson_closed" and "fix my tests" not in lesson.said()


def test_a_lesson_that_was_forgotten_is_not_taken_up_again(lesson):
    lesson.learner.ok("forget", "lesson", lesson.learner.records("lesson_opened")[0]["lesson"], "--yes")
    assert "has ended" in lesson.type("drone").screen
    assert lesson.said() == []


def test_in_the_checkout_a_skill_has_no_prefix_and_memory_opens_no_lesson(host, monkeypatch):
    assert host.type("/session") == {}
    monkeypatch.delenv("CLAUDE_PLUGIN_ROOT")
    assert "/session opens one" in host.type("/memory").screen
    assert not host.learner.records("lesson_opened")
    assert "Which term" in host.type("/session").screen


def test_a_lesson_that_cannot_open_says_why_and_leaves_none_open(host, monkeypatch):
    assert "Did you mean bees?" in host.type("/yat:session bes").screen
    monkeypatch.setenv("YAT_HOME", str(host.learner.folder / "nowhere"))
    assert "yat start" in host.type("/yat:session").screen
    assert host.type("hello") == {} and not (host.learner.folder / "nowhere").exists()


def test_a_failure_in_a_lesson_is_shown_and_blocks_nothing(lesson):
    lesson.learner.edit_env("title = ")
    failed = lesson.type("drone")
    assert failed.calls_model and "env.toml" in failed.screen and "may not be recorded" in failed.screen


@pytest.mark.parametrize("text", ["", "[1]", json.dumps({"session_id": "a"})])
def test_input_that_is_no_hooks_gets_a_clear_error(learner, text):
    outcome = learner.run("hook", stdin=text)
    assert outcome.code == 1 and "not the input of a hook" in outcome.err


def test_a_concept_is_taught_by_the_host_or_by_deeptutor(lesson, deeptutor):
    assert lesson.type("yat learn swarm --mode deep").calls_model
    lesson.learner.ok("kb", "connect")
    assert "Bees keep house." in lesson.type("yat learn swarm --mode deep").screen
    assert [one["data"]["tool"] for one in lesson.learner.records("concept_studied")] == ["harness-native", "deeptutor"]


def test_a_passage_that_cannot_be_covered_is_shown_only_for_practice(host):
    assert "drone" not in host.type("/yat:session").screen
    assert "drone" in host.type("yat passage").screen
    host.type("drone")
    assert host.learner.states()["drone"] != "explained"


def test_a_read_alongs_questions_are_practice(lesson):
    lesson.type("yat skip", "yat read notes", "males, I expect", "yat")
    assert lesson.learner.records("help_taken")[-1]["cites"] == [lesson.learner.records("question_asked")[-1]["id"]]


def test_a_paste_is_recorded_without_claude_codes_marks(lesson):
    lesson.type('<pasted_content id="d5e7">\ndrone\n\n</pasted_content id="d5e7">')
    assert (lesson.said(), lesson.learner.verdicts()) == (["drone"], ["correct"])


def test_a_command_that_is_meant_for_a_shell_is_not_graded(lesson):
    assert "another terminal" in lesson.type("yat anki export").screen
    assert lesson.learner.verdicts() == []


def test_a_reply_that_no_hook_asked_for_is_help(lesson):
    lesson.reply("I see that you ran a command. Think of the males.")
    lesson.type("drone")
    assert lesson.learner.records("gate_judged")[0]["data"]["aided"]


def test_forgetting_leaves_none_of_the_lessons_words_in_yats_folder(lesson):
    lesson.type("drone or zebrafish", "yat dispute")
    assert "zebrafish" in (lesson.state / "lesson.json").read_text()
    lesson.learner.ok("forget", "lesson", lesson.learner.records("learner_said")[0]["lesson"], "--yes")
    assert not any("zebrafish" in path.read_text() for path in lesson.state.rglob("*") if path.is_file())
