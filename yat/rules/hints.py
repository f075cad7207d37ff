"""The hints for a question, weakest first. None of them holds the key."""

from yat.reading.document import cite
from yat.records.kinds import Question
from yat.rules.questions import mask


def ladder(question: Question) -> list[str]:
    citation = question.citation
    under = f", under “{mask(citation.section, question.keys)}”" if citation.section else ""
    where = f"It is explained at {cite(citation.location, citation.page_label)}{under}."
    if question.point:
        return [*question.hints[:1], where, *question.hints[1:]]
    parts = question.keys[0].split()
    count = "one word" if len(parts) == 1 else f"{len(parts)} words"
    shape = " ".join(part[0] + "·" * (len(part) - 1) for part in parts)
    return [f"{where} The answer is {count}.", f"It looks like this: {shape}"]
