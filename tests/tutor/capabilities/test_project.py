"""The project copilot, on a real Git repository."""

import json
import re

import pytest

from tests.support.model_server import says, uses
from tests.support.projects import MEETING, PLAN, route, set_up, statuses, subtasks


def note_of(request):
    return request["messages"][-1]["content"][0]["text"]


def test_three_commits_to_one_route_are_told_from_a_pushed_api(builder):
    users = route("users")["routes/users.py"]
    builder.repo.commit({"routes/users.py": users}, "Add the whole API")
    builder.repo.commit({"routes/users.py": users + "# TODO: /orders and /products\n"}, "Orders and products")
    builder.repo.commit({"routes/users.py": users + "# TODO: /products\ncount = len(user.orders)\n"}, "Finish")
    builder.repo.push()
    opener, claim, yes = builder.chat("I pushed the API", "yes")
    assert opener.text.startswith("Today's plan: Shop") and "Build the API" in opener.of("question")
    assert "3 commits touch 1 file" in claim.text and claim[-1]["metadata"]["evidence"] == "partly"
    assert claim.of("table").strip().splitlines() == [
        '✓ | users | routes/users.py: @app.get("/users")',
        "✗ | orders | no such route in routes/users.py",
        "✗ | products | not seen",
    ]
    assert "Completed" not in yes.text and statuses(builder) == ["current", "open"]

    builder.repo.commit(route("orders") | route("products"))
    _, claim, yes = builder.chat("I pushed the API", "yes")
    assert "1 commit is not pushed" in claim.text and claim[-1]["metadata"]["paused"]
    assert yes[-1]["turn"] == claim[-1]["turn"] and "Take payments" in yes.of("question")
    assert statuses(builder) == ["completed", "current"]
    assert "Has completed 1 sub-task" in builder.ok("memory", "--json").json["summary"]["text"]


def test_work_that_closed_one_subtask_is_not_counted_for_the_next(builder):
    builder.repo.commit(route("users") | route("orders") | route("products"))
    builder.chat("/done", "yes")
    builder.repo.commit({"pay.py": "def refund(order):\n    return bank.send(order.total)\n"})
    check = builder.ok("project", "check", "--json").json
    assert (check["subtask"], check["verdict"], check["shown"]) == ("take-payments", "shown", ["refund"])
    assert check["summary"].startswith("1 commit touches 1 file")


@pytest.mark.parametrize("reply", ["", "no", "yes, but not the orders", "ok", "/plan", "/done"])
def test_only_a_plain_yes_to_the_engine_completes(builder, reply):
    builder.chat("/done", reply, *["/hint"], "yes")
    assert statuses(builder) == ["current", "open"]


def test_a_mistyped_command_leaves_the_question_waiting_and_a_stray_yes_completes_nothing(builder):
    turns = builder.chat("yes", "/done", "/yess", "/help", "yes, it's done", "/wrap")
    assert "completes nothing" in turns[1].text and "There is no /yess" in turns[3].of("warning")
    assert "You completed: Build the API" in turns[-1].text and statuses(builder) == ["completed", "current"]
    lesson = turns[0][0]["lesson"]
    assert builder.ok("forget", "lesson", lesson, "--dry-run", "--json").json["reopened"] == ["Build the API"]


def test_a_completion_that_cites_no_yes_does_not_count_even_in_the_records(builder):
    builder.chat("/done", "no", "/skip")
    file = builder.lesson_file()
    file.write_text(file.read_text().replace('"status":"skipped"', '"status":"completed"'))
    assert statuses(builder) == ["current", "open"]


def test_the_learner_may_overrule_the_evidence_and_the_plan_says_so(builder):
    turns = builder.chat("/done", "yes", "/plan")
    assert "on your word; nothing was seen" in turns[-1].text and statuses(builder) == ["completed", "current"]


@pytest.mark.parametrize("evidence", ['github = "me/shop"', 'git = "nowhere"', 'gitlab = "me/shop"', ""])
def test_a_service_that_cannot_be_reached_is_never_taken_for_missing_work(builder, evidence):
    set_up(builder, evidence=evidence)
    claim = builder.chat("I pushed the API")[1]
    assert "Could not check" in claim.text and "✗" not in claim.text and "Type yes or no" in claim.text
    assert subtasks(builder)[0]["evidence"] == "could_not_check"


def test_help_is_counted_live_across_lessons_and_the_third_walks_through(builder, model):
    first = builder.chat("I'm stuck", "what did we agree?", "/hint")
    second = builder.on(2).chat("How do I list the orders?", "/plan", "/plan goto 1.2", "I'm stuck")
    levels = [turn[-1]["metadata"].get("level") for turn in (*first[1:], second[1], second[4])]
    assert levels == ["nudge", None, "explain", "walk-through", "nudge"]
    counts = [re.search(r"interventions: (\d)", note_of(request))[1] for request in model.turns]
    assert counts == ["1", "1", "2", "3", "1"] and "walk them through" in note_of(model.turns[3])
    assert "Build the API | harder than planned" in second[2].text
    assert [(one["interventions"], one["harder_than_planned"]) for one in subtasks(builder)] == [(3, True), (1, False)]


def test_a_known_gap_skips_the_nudge_and_all_of_it_works_with_no_model(builder):
    turns = builder.chat("/hint", "/hint", "/hint", "/plan add Document the API", "/plan goto document", "/hint")
    assert "Nudge" in turns[1].text and "“users”" in turns[3].text and "harder than planned" in turns[3].text
    assert turns[-1][-1]["metadata"]["level"] == "explain"
    builder.add_notes("Publishes the records too.", "more.txt")
    assert builder.sql("SELECT text FROM gaps") == [("The sub-task “Build the API” has needed help 3 times.",)]


def test_a_walk_through_still_writes_none_of_the_work(builder, model):
    builder.chat("/hint", "/hint")
    model.script = [
        says('First this:\n\n```python\n@app.get("/orders")\ndef orders(): ...\n```'),
        says("1. List them."),
    ]
    assert "@app" not in builder.chat("/hint")[1].text
    assert builder.records("guard_blocked")[0]["data"]["rules"] == ["writes-target"]


def test_context_comes_in_a_fixed_order_and_trace_shows_it(builder, model):
    builder.write("home/envs/bees/meetings/2027-02-26.md", MEETING)
    builder.chat("/hint", "/hint", "/hint", "/done", "yes", "/plan goto 1.1", "Which database suits this?")
    note = note_of(model.turns[-1])
    assert re.findall(r"<(patterns|summary|gaps|subtask|agreed)>", note) == list(
        builder.ok("trace", "6", "--json").json["context"]
    )
    assert list(builder.ok("trace", "6", "--json").json["context"])[:4] == ["patterns", "summary", "gaps", "subtask"]
    assert "needed help 3 times" in note and "Use SQLite, not Postgres (meetings/2027-02-26.md)" in note


def test_a_reply_may_not_advise_against_the_mentor(builder, model):
    builder.write("home/envs/bees/meetings/2027-02-26.md", MEETING)
    model.script = [says("I would switch to Postgres here."), says("You agreed on SQLite. What worries you?")]
    opener, turn = builder.chat("Is my database right?")
    assert "Send the schema by Friday" in opener.text
    assert "Postgres" not in turn.text and "What worries you?" in turn.text


def test_the_enrolment_is_read_each_lesson_and_copied_nowhere(builder, model):
    set_up(builder, more='[project]\nenrolment = "../../../enrolment.json"')
    for score in (4137, 9251):
        builder.write("enrolment.json", json.dumps({"course": "Back end", "starting score": score}))
        assert str(score) in builder.chat("What now?")[0].text
        assert f"starting score: {score}" in model.turns[-1]["system"][0]["text"]
    assert not [path for path in builder.home.root.rglob("*.*") if path.is_file() and b"Back end" in path.read_bytes()]
    assert builder.ok("trace", "1", "--json").json["calls"][0]["system"] == model.turns[-1]["system"][0]["text"]
    (builder.folder / "enrolment.json").unlink()
    assert "enrolment, not copied" in builder.ok("trace", "1").out
    assert "Your enrolment could not be read" in builder.chat()[0].of("warning")


def test_the_model_reads_the_learners_files_and_nothing_else(builder, model):
    builder.write("home/envs/bees/drive/app.py", "total = sum(order.price for order in orders)\n")
    builder.write("home/envs/bees/drive/.env", "PASSWORD=hunter2")
    (builder.home.envs / "bees/drive/link.txt").symlink_to(builder.write("diary.txt", "hunter2"))
    paths = ["drive/.env", "drive/link.txt", "drive/../env.toml", "drive/app.py"]
    quoted = says("What does `total = sum(order.price for order in orders)` give with no orders?")
    model.script = [*(uses("read_file", path=path) for path in paths), quoted]
    assert "with no orders?" in builder.chat("Look at my code, please.")[1].text
    assert [request["messages"][-1]["content"][0]["is_error"] for request in model.turns[1:]] == [True] * 3 + [False]
    assert "hunter2" not in json.dumps(model.requests)


def test_a_plan_is_drafted_once_and_keeps_to_what_was_agreed(builder, model):
    def draft(title):
        return says(json.dumps({"weeks": [{"title": "Data", "tasks": [{"title": title, "done_when": "It opens."}]}]}))

    plan = builder.home.envs / "bees/plan.toml"
    plan.write_text("# Mine.\n")
    builder.write("home/envs/bees/meetings/notes.md", MEETING)
    model.script = [draft("Use Postgres for the orders"), draft("Store the orders")]
    opener, drafted, again = builder.chat("/plan draft in two weeks", "/plan draft")
    assert "no plan yet" in opener.text and "Store the orders" in drafted.of("question")
    assert "There is a plan already" in again.of("error") and plan.read_text().startswith("# Mine.")
    builder.chat("/done", "yes")
    plan.write_text(plan.read_text().replace('"Store the orders"', '"Keep the orders"'))
    assert statuses(builder) == ["completed"]


@pytest.mark.parametrize(
    "plan",
    [PLAN, "[[weeks]]\ntasks = ['One', 'One']\n", "weeks = [{ tasks = ['One', 'Two'] }]\n", "[[weeks]]\ntitle = 'x'\n"],
)
def test_a_subtask_can_be_added_however_the_plan_was_typed(builder, plan):
    builder.write("home/envs/bees/plan.toml", b"\xef\xbb\xbf" + plan.replace("\n", "\r\n").encode())
    before = len(subtasks(builder))
    builder.chat('/plan add Say "hi" [twice]: it greets')
    assert [(one["title"], one["done_when"]) for one in subtasks(builder)[before:]] == [
        ('Say "hi" [twice]', "it greets")
    ]


def test_a_plan_cannot_complete_anything_and_a_typo_in_it_is_named(builder):
    builder.write("home/envs/bees/plan.toml", PLAN + 'status = "completed"\n')
    opener, helped = builder.chat("/help")
    assert "plan.toml" in opener.of("error") and "`status`" in opener.of("error") and "/plan" in helped.text
    assert "plan.toml" in builder.run("lint").out


def test_questions_and_the_project_take_turns(builder):
    builder.add_notes()
    _, question, back, talk = builder.chat("/next", "/project", "wasp")
    assert "male bee" in question.of("question") and "Build the API" in back.of("question")
    assert talk[-1]["metadata"]["capability"] == "project" and builder.verdicts() == []


def test_a_project_with_sources_and_no_plan_is_studied_as_before(reader):
    set_up(reader)
    assert "Correct" in reader.chat("drone")[1].text


def test_the_first_request_stays_under_12_kb_however_much_is_known(builder, model):
    builder.add_notes()
    set_up(builder, more='terminal_rule = "allowed"\ngoal = "Sell honey online"\n[project]\nenrolment = "me.txt"')
    builder.write("home/envs/bees/me.txt", "Enrolled in the back-end track with a score of 41.\n" * 50)
    for day in range(10, 28):
        builder.write(f"home/envs/bees/meetings/2027-02-{day}.md", MEETING + f"- Rewrite part {day} of the API\n" * 9)
        builder.write(f"home/envs/bees/drive/module_{day}.py", "x = 1")
    builder.chat(*["/hint"] * 3, "/done", "yes", *["/hint"] * 3, "/plan goto 1.1", "/check")
    model.requests.clear()
    builder.chat("I'm stuck on the orders, and I have no idea why the list comes back empty.")
    assert len(json.dumps(model.turns[0])) < 12_000
