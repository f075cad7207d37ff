"""Words the score of a grill or a lesson."""

from yat.rules.mastery.counts import Score, score_of
from yat.study.lesson import Lesson
from yat.text.tokens import counted


def score_parts(score: Score, out_of: int | None = None) -> list[str]:
    """Such as "3 correct (1 with help)" and "1 missed". Given `out_of`, the first is there even if it is none."""
    how = _listed(
        {"self-assessed": score.self_assessed, "with help": score.with_help, "after a miss": score.after_a_miss}
    )
    total = "" if out_of is None else f" of {out_of}"
    correct = f"{score.correct}{total} correct" + f" ({', '.join(how)})" * bool(how)
    rest = _listed({"missed": score.missed, "not graded": score.ungraded, "not answered": score.unanswered})
    return [correct] * bool(score.correct or total) + rest


def _listed(counts: dict[str, int]) -> list[str]:
    return [f"{count} {what}" for what, count in counts.items() if count]


def parting(lesson: Lesson) -> str:
    parts = score_parts(score_of(lesson.so_far()))
    pending = len(lesson.progress.notebook.pending)
    parts += [f"{counted(pending, 'note')} pending"] * bool(pending)
    return f"Lesson saved: {', '.join(parts)}." if parts else "Lesson saved."
