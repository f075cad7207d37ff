"""Requests, exam details and numeric answers, as a learner might mistype them."""

from datetime import date

from yat.rules.forms.keys import grade
from yat.rules.messages.exam_details import details_in
from yat.rules.messages.plain_requests import request_in
from yat.tutor.commands.table import COMMANDS

REQUESTS = [
    "I have an exam on chapters 3 to 5, 7 and 9 on Friday 20th January 2028, and I study mon-wed",
    "my test is in 3 weeks, on the first 4 chapters",
    "the exam is on 2027-03-31",
    "give me the book's problems for 3.2",
    "search all subjects for drone",
]
RESULTS = ["(a) 7.0 m (b) -3.00×10⁸ m/s² (c) $1,500", r"$v = \frac{d}{t} = 6.0 \times 10^{-3}$ m/s", "12.5%, or so"]


def test_a_request_names_a_command_and_its_details_are_read_or_refused(fuzz):
    def check(text):
        assert not (request := request_in(text)) or request.command in COMMANDS
        details_in(text, date(2027, 3, 1))

    fuzz.texts(1500, REQUESTS, check)


def test_no_key_is_a_wrong_answer_to_itself(fuzz):
    def check(text):
        assert grade(f"{text} ", [text]) != "wrong"
        for key in RESULTS:
            grade(text, [key])

    fuzz.texts(1000, RESULTS, check)
