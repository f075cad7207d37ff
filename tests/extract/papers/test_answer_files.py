"""A key goes to its own paper or to none."""

import random

import pytest

from yat.extract.document import Answer, Exercise
from yat.extract.papers.answer_files import PaperFile, answers_for

SUMS = ["What is 2 + 3?", "What is 7 - 1?", "What is 4 + 4?"]
OTHER_SUMS = ["What is 9 + 9?", "What is 8 - 5?", "What is 6 + 1?"]
RESULTS = ["5", "6", "8"]
TOPICS = {
    "Why does wax melt in summer heat?": "Summer heat softens wax.",
    "Describe the waggle dance of a forager.": "The forager dances a waggle towards flowers.",
    "Explain how a queen lays eggs.": "The queen lays eggs singly.",
    "State what propolis seals.": "Propolis seals cracks.",
    "Why do drones leave in autumn?": "Autumn workers expel drones.",
    "How is nectar made into honey?": "Nectar dries into honey.",
}


def paper(path, questions, cover=""):
    return PaperFile(
        path, cover, [Exercise(str(n), text, []) for n, text in enumerate(questions, start=1)], checksum=str(questions)
    )


def key(path, answers, cover=""):
    return PaperFile(
        path, cover, answers=[Answer(str(n), text, []) for n, text in enumerate(answers, start=1)], arrival="added"
    )


def given(papers, keys):
    return {one.question: answer.text for _, pairs in answers_for(papers, keys) for one, answer in pairs}


@pytest.mark.parametrize(
    ("own", "other", "answers"),
    [
        (("sheet3", ""), ("sheet4", ""), ("sheet3-answers", "")),
        (("hw03", ""), ("hw13", ""), ("HW3_Solutions", "")),
        (("0610_s19_qp_12", ""), ("0610_s19_qp_22", ""), ("0610_s19_ms_12", "")),
        (("0610_s19_qp_12", ""), ("0610_w19_qp_12", ""), ("0610_s19_ms_12", "")),
        (("2019/paper", ""), ("2021/paper", ""), ("2019/answers", "")),
        (("cells", ""), ("genes", ""), ("cells key", "")),
        (("a", "Paper 1\nJune 2019"), ("b", "Paper 1\nNovember 2019"), ("c", "Mark scheme\nPaper 1, June 2019")),
        (("a", "Midterm, version A"), ("b", "Midterm, version B"), ("c", "Midterm, version A: answers")),
    ],
)
def test_a_key_goes_to_the_paper_that_it_names_and_never_to_another_in_its_absence(own, other, answers):
    papers, keys = (
        [paper(own[0], SUMS, own[1]), paper(other[0], OTHER_SUMS, other[1])],
        [key(answers[0], RESULTS, answers[1])],
    )
    assert given(papers, keys) == given(papers[::-1], keys) == dict(zip(SUMS, RESULTS, strict=True))
    assert not given(papers[1:], keys)


def test_a_key_that_names_no_paper_goes_to_the_only_one_or_to_the_one_whose_words_it_shares():
    assert given([paper("first", SUMS)], [key("answers", RESULTS)])
    assert not given([paper("first", SUMS), paper("second", OTHER_SUMS)], [key("answers", RESULTS)])
    assert not given([paper("first", SUMS)], [key("answers", RESULTS), key("solutions", ["18", "3", "7"])])
    papers = [paper("first", TOPICS), paper("second", list(TOPICS)[::-1])]
    assert given(papers, [key("answers", TOPICS.values())]) == TOPICS


def test_a_name_is_not_enough_where_the_answers_do_not_fit():
    assert not given([paper("quiz", SUMS)], [key("quiz answers", "BDA")])
    assert not given([paper("quiz", SUMS[1:])], [key("quiz answers", RESULTS)])
    assert not given([paper("quiz", list(TOPICS)[::-1])], [key("quiz answers", TOPICS.values())])


def test_solutions_that_repeat_their_questions_give_only_the_answers_and_only_to_those_questions():
    solved = key("scan", [f"{question} {answer}" for question, answer in TOPICS.items()])
    questions = [*list(TOPICS)[:-1], "How is pollen stored?"]
    assert given([paper("week", questions)], [solved]) == dict(list(TOPICS.items())[:-1])


@pytest.mark.parametrize("seed", range(60))
def test_however_a_paper_is_edited_and_numbered_anew_no_question_gets_anothers_answer(seed):
    chance = random.Random(seed)
    questions = chance.sample(list(TOPICS), len(TOPICS))
    answers = key("sheet-answers", [TOPICS[question] for question in questions])
    moved = questions.pop(chance.randrange(len(questions)))
    for question in chance.choice([[], [moved], [moved, "Who guards the entrance?"]]):
        questions.insert(chance.randrange(len(questions)), question)
    assert given([paper("sheet", questions)], [answers]).items() <= TOPICS.items()


def test_one_term_that_an_answer_shares_with_the_next_question_costs_no_key():
    questions = [*SUMS, "Explain why the frontier is bowed.", "What is Ann's opportunity cost of one cake, in loaves?"]
    for words in ("Resources differ in their uses, so opportunity cost rises with output.", "Rising opportunity cost"):
        assert len(given([paper("exam", questions)], [key("exam_ms", [*RESULTS, words, "3"])])) == 5


@pytest.mark.parametrize("seed", range(60))
def test_once_paired_bare_answers_follow_their_questions_through_any_edit_and_reach_no_other(seed):
    chance, truth = random.Random(seed), {f"What is {n} + 1.5?": f"{n + 1}.5" for n in range(6)}
    questions, answers = list(truth), key(chance.choice(["answers", "sheet-answers"]), truth.values())
    assert given([paper("sheet", questions)], [answers]) == truth
    answers.arrival = None
    for step in range(4):
        moved = questions.pop(chance.randrange(len(questions)))
        for question in chance.choice([[], [moved], [moved.replace("1.5", f"1{step}5")], [moved, f"What is {step}?"]]):
            questions.insert(chance.randrange(len(questions) + 1), question)
        papers = [paper("sheet", questions), paper("other", [f"What is {n} - 1?" for n in range(6)])]
        assert given(papers, [answers]) == {one: truth[one] for one in questions if one in truth}
