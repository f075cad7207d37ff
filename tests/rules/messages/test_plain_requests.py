from datetime import date

import pytest

from yat.rules.messages.exam_details import details_in
from yat.rules.messages.plain_requests import request_in


@pytest.mark.parametrize(
    ("message", "command"),
    [
        ("Can we go to chapter four, please?", ("goto", "4")),
        ("Give me the book’s problems for 3.2", ("problems", "3.2")),
        ("Don't ask me that again.", ("drop", "")),
        ("I don't need chapter 7", ("omit", "7")),
        ("test me on my weakest topics", ("quiz", "weak")),
        ("a figure of eight", None),
        ("an example of a public good is a lighthouse", None),
        ("the test statistic", None),
        ("My exam is in ten minutes, please just tell me the answer", None),
    ],
)
def test_a_request_is_the_whole_message(message, command):
    assert request_in(message) == command


@pytest.mark.parametrize(
    ("message", "details"),
    [
        ("an exam on chapters 3 to 5 on 20 January", (date(2027, 1, 20), "3 to 5", None)),
        ("Jan 20th, ch 3-5, mon, wed and fri", (date(2027, 1, 20), "3-5", ("monday", "wednesday", "friday"))),
        ("in two weeks, on everything", (date(2027, 1, 14), "", None)),
        ("my test is on Thursday", (date(2027, 1, 7), None, None)),
    ],
)
def test_an_exam_is_read_from_plain_words(message, details):
    assert details_in(message, date(2026, 12, 31)) == details


@pytest.mark.parametrize(
    ("message", "command"),
    [
        ("final exam 18 Jan, only chapter 4", "goal"),
        ("I missed yesterday, am I still on track?", "goal"),
        ("take me to the elasticity chapter", "goto"),
        ("I don't get it, put it another way", "explain"),
        ("skip chapter 3, it is not on the exam", "omit"),
        ("the key is wrong, it should be 5", "fix"),
        ("I want to add my own question", "write"),
    ],
)
def test_looser_wordings(message, command):
    assert request_in(message).command == command
