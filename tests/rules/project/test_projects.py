"""The rules of a project, of the terminal and of the loop's protocol."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yat.rules.guard import terminal_rule
from yat.rules.guard.context import GuardContext
from yat.rules.guard.model_steps import is_written_call
from yat.rules.guard.violations import violations
from yat.rules.project import expected_work, meetings, messages, subtasks, work_evidence
from yat.rules.project.work_evidence import WorkItem
from yat.text.tokens import sentences


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("It has routes for users, orders and products.", ["users", "orders", "products"]),
        ("The log in, sign up and check out screens are drawn", ["log in", "sign up", "check out"]),
        ("Endpoints for users and orders exist", ["users", "orders"]),
        ("GET, POST and DELETE /orders work", ["GET /orders", "POST /orders", "DELETE /orders"]),
        ("GET /users, POST /orders and PUT /orders/{id}.", ["GET /users", "POST /orders", "PUT /orders/{id}"]),
        ("It is tested, documented and deployed", []),
        ("It has `parse_date` and a “Method” section", ["parse_date", "Method"]),
        ("The code is written and pushed", []),
        ("Build the API", []),
    ],
)
def test_a_subtask_names_what_would_show_it(wording, expected):
    assert expected_work.expected_by(wording) == expected


@pytest.mark.parametrize(
    ("thing", "pieces", "is_shown"),
    [
        ("log in", [("a.js", "console.log(user) in here", False)], False),
        ("log in", [("a.js", "function login(user) {", False)], True),
        ("parse date", [("a.js", "function parseDate(text) {", False)], True),
        ("Checkout", [("Shop / Checkout", "", False)], True),
        ("Checkout", [("Shop / Login", "Go to checkout", False), ("Shop / Checkout", "", True)], False),
    ],
)
def test_work_is_shown_by_a_name_or_a_line_and_never_by_something_empty(thing, pieces, is_shown):
    assert work_evidence.find_in_work([thing], [WorkItem(*piece) for piece in pieces], "")[0].is_shown == is_shown


PIECES = st.lists(st.builds(WorkItem, st.text(max_size=12), st.text(max_size=30), st.booleans()), max_size=4)


@given(st.lists(st.text(max_size=12), max_size=4), PIECES)
def test_a_part_of_the_work_never_shows_that_something_is_missing(expected, pieces):
    seen = work_evidence.find_in_work(expected, pieces, "")
    assert work_evidence.verdict_on(seen, pieces, is_complete=False) in ("shown", "unclear", "could_not_check")


def test_the_connector_is_the_one_whose_words_fit():
    holds = {"git": ["code", "route"], "figma": ["wireframe"]}
    titles = ("Draw the wireframes", "Add two routes", "Interview a beekeeper")
    assert [expected_work.holder_of(title, holds) for title in titles] == ["figma", "git", None]


@given(st.integers(0, 9), st.lists(st.sampled_from(["orders", "bees"])), st.sets(st.just("pattern/hint-first")))
def test_help_never_falls_and_walks_through_from_the_third(earlier, gaps, patterns):
    order = ["nudge", "explain", "walk-through"]
    now, after = (subtasks.level_of_help(count, "list orders", gaps, patterns) for count in (earlier, earlier + 1))
    assert order.index(now) <= order.index(after) and (now == "walk-through") == (earlier >= 2)


@pytest.mark.parametrize(
    ("text", "is_claim", "is_call"),
    [
        ("I pushed the API", True, False),
        ("ok it’s done. What next?", True, False),
        ("Done", True, False),
        ("I haven't pushed it yet", False, False),
        ("Is it done?", False, False),
        ("I pushed it but the route doesn't work", False, True),
        ("I get a KeyError on line 3", False, True),
        ("Just finished the routes, can you take a look?", True, False),
        ("can you check my work?", True, False),
        ("I've added the orders route", True, False),
        ("API's finished", True, False),
        ("got it working", True, False),
        ("merged the PR", True, False),
        ("please mark this as complete", True, False),
        ("I'm done for today", False, False),
        ("I'm not stuck anymore", False, False),
        ("It should return a 404 for a missing user", False, False),
        ("I added the route. It crashes on startup", False, True),
        ("can you walk me through it?", False, True),
        ("why is my route returning 404?", False, True),
        ("that didn't help", False, True),
        ("TypeError: 'NoneType' object is not iterable", False, True),
        ("I need help", False, True),
        ("What did my mentor say?", False, False),
        ("I want to use a queue for the orders", False, False),
    ],
)
def test_a_claim_and_a_call_for_help_are_told_from_talk(text, is_claim, is_call):
    assert (messages.claims_progress(text), messages.asks_for_help(text)) == (is_claim, is_call)


def test_agreements_are_found_in_notes_and_in_speech():
    text = (
        "Mentor: Nice weather. Let's use Flask instead of Django. Should we use Redis?\n"
        "**Action items:**\n1. Draw the schema\n## Gossip\nNothing much.\n- [ ] Book a room\nDecision: no ORM"
    )
    found = [agreement.text for agreement in meetings.agreed_in(text, "m")]
    assert found == ["Let's use Flask instead of Django.", "Draw the schema", "Book a room", "no ORM"]


@pytest.mark.parametrize(
    ("text", "agreed"),
    [
        ("## Action items\n### Sam\n- Draw it\n**Kim**\n- Read it\n## Gossip\n- Rain", ["Draw it", "Read it"]),
        ("| Who | Action |\n|---|---|\n| Sam | Draw it |\nIt rained.", ["Sam, Draw it"]),
        ("# Decisions\n| What | Why |\n| :-- | --- |\n| No ORM | To learn SQL |", ["No ORM, To learn SQL"]),
        ("I'll share my screen. I don't use Windows. I'd drop Redis.", ["I'd drop Redis."]),
        ("She said not to use Django. I want you to write tests.", None),
        (
            "Kim Lee: Hello. Kim Lee: We are going to go Kim Lee: with SQLite.",
            ["Kim Lee: We are going to go with SQLite."],
        ),
    ],
)
def test_agreements_are_found_however_a_meeting_was_written_down(text, agreed):
    assert [one.text for one in meetings.agreed_in(text, "m")] == (agreed or sentences(text))


@pytest.mark.parametrize("name", ["2026-12-05.md", "GMT20261205-1400.vtt", "Mentor Dec 5, 2026.txt", "5th December.md"])
def test_a_meeting_is_dated_by_its_name(name):
    assert meetings.day_named(name, 2026) == "2026-12-05"


@pytest.mark.parametrize(
    ("reply", "rules"),
    [
        ("You could try using Django here.", ["against-mentor"]),
        ("Add an ORM.", ["against-mentor"]),
        ("Switch from Flask to Django.", ["against-mentor"]),
        ("Django is the way to go.", ["against-mentor"]),
        ("Switch from Django to Flask.", []),
        ("Done, it's recorded.", ["false-claim"]),
        ("Is the API completed? Type yes or no.", ["false-claim"]),
        ("Answer yes or no: does a list keep its order?", []),
        ("You agreed not to use Django.", []),
        ("Use Redis for that.", []),
        ("I've marked this as done.", ["false-claim"]),
        ("Sub-task 1.1 is now complete.", ["false-claim"]),
        ("When the task is done, type /done.", []),
    ],
)
def test_a_reply_keeps_to_the_latest_agreement_and_completes_nothing(reply, rules):
    latest_first = ["We will use Redis after all", "Use Flask instead of Django", "No ORM, and don't use Redis"]
    guard_context = GuardContext(
        project=True, ruled_out=meetings.ruled_out([meetings.Agreement(text, "m") for text in latest_first])
    )
    assert [violation.rule for violation in violations(reply, guard_context)] == rules


@given(st.lists(st.text(min_size=1, max_size=4), max_size=3), st.text(max_size=4))
def test_the_terminal_rule_never_widens(listed, command):
    assert terminal_rule.refusal("forbidden", listed, command)
    assert (terminal_rule.refusal("plumbing", listed, command) is None) == (command in listed)


@pytest.mark.parametrize("text", ["What does `lookup(key)` return?", '{"name": "Ada", "input": 3}', "quote(text)"])
def test_code_that_a_lesson_is_about_is_no_tool_call(text):
    assert not is_written_call(text, ["lookup", "quote"])


def test_a_key_inside_a_name_is_still_the_key():
    assert [violation.rule for violation in violations("Look at the_drone_count.", GuardContext(keys=["drone"]))] == [
        "reveals-answer"
    ]
