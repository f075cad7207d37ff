"""Lists the questions that need mending: those whose key is disputed, and those often disputed or skipped."""

from typing import NamedTuple

from yat.errors import YatError
from yat.records.kinds import Question
from yat.rules.mastery import question_bank
from yat.rules.mastery.doubts import is_often_doubted
from yat.rules.mastery.mastery_map import MasteryMap
from yat.rules.mastery.practice import Doubts
from yat.text.tokens import counted


class DoubtedQuestion(NamedTuple):
    question: Question
    why: str


def doubted_questions(mastery: MasteryMap) -> list[DoubtedQuestion]:
    """In the map's order. A mended question has a new id, and so is not among them."""
    practice = mastery.progress.practice
    often = {name for name, doubts in practice.doubts.items() if is_often_doubted(doubts)}
    wanted = (often - practice.dropped.keys()) | practice.disputed_keys.keys()
    found = []
    for status in mastery.all() if wanted else ():
        derived = [question_bank.meaning(status.point), question_bank.explanation(status.point)]
        for question in filter(None, (*question_bank.keyed(status.point), *derived)):
            if question.id in wanted:
                wanted.remove(question.id)
                doubts = practice.doubts.get(question.id) or Doubts()
                reasons = ["its key is disputed, so it is not asked"] * (question.id in practice.disputed_keys)
                reasons += [f"disputed {counted(doubts.disputes, 'time')}"] * bool(doubts.disputes)
                reasons += [f"skipped on {counted(doubts.skips, 'day')}"] * (doubts.skips > 1)
                found.append(DoubtedQuestion(question, "; ".join(reasons)))
    return found


def doubted_numbered(mastery: MasteryMap, number: int) -> Question:
    listed = doubted_questions(mastery)
    if not 1 <= number <= len(listed):
        raise YatError(f"There is no question {number} to mend. /disputed lists them.")
    return listed[number - 1].question
