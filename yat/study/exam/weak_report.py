"""The learner's weakest topics, with the evidence, as plain data."""

from typing import Any

from yat.rules.exam.weak_topics import weak_topics
from yat.rules.guard.key_masking import mask
from yat.study.study import Study


def weak_rows(study: Study) -> list[dict[str, Any]]:
    """A wrong answer is given without its key, since its question comes back."""
    return [
        {
            "topic": topic.title,
            "misses": topic.misses,
            "passes": topic.passes,
            "mistakes": [
                {"day": one.day, "question": one.question.prompt, "answer": mask(one.answer, one.question.keys)}
                for one in topic.mistakes
            ],
        }
        for topic in weak_topics(study.mastery, study.today)
    ]
