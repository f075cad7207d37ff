"""Says what an erasure plan would do."""

from typing import Any

from yat.forget.plan import ErasurePlan
from yat.home.paths import Home
from yat.text.tokens import counted

_OUT_OF_REACH = (
    "exports, backups, and copies that you made yourself",
    "what a model provider has already been sent",
    "what you wrote in env.toml, tutor.md or your own harness",
)
_LEFT_IN_DEEPTUTOR = "DeepTutor's recycle bin, its logs and the files that its runs wrote"
_NAMED_COPIES = 10
# The kinds of record that a learner would miss, by what they would call them.
_TOLD_AS = {
    "lesson": ("lesson_opened",),
    "question": ("question_asked",),
    "marked answer": ("answer_graded", "gate_judged"),
    "correction": ("correction_written",),
    "note": ("note_kept",),
}


def report_of(home: Home, plan: ErasurePlan) -> dict[str, Any]:
    intent = plan.intent
    files = {path.relative_to(home.root).as_posix(): content for path, content in plan.files.items()}
    return {
        **intent.target.model_dump(),
        "erased": False,
        "records": sum(plan.kinds.values()),
        "kinds": plan.kinds,
        "records_changed": len(intent.rewritten),
        "bad_lines": len(intent.bad_lines),
        "points": plan.points,
        "profile_lines": plan.profile_lines,
        "reopened": plan.reopened,
        "deleted": sorted(name for name, content in files.items() if content is None),
        "edited": sorted(name for name, content in files.items() if content is not None),
        "knowledge_bases": [held.env for held in plan.in_deeptutor if held.knowledge_bases],
        "deeptutor_runs": sum(len(held.runs) for held in plan.in_deeptutor),
        "out_of_reach": [*plan.elsewhere, *[_LEFT_IN_DEEPTUTOR] * bool(plan.in_deeptutor), *_OUT_OF_REACH],
        "warnings": [],
    }


def _listed(names: list[str]) -> str:
    """A vault has a kept copy of each of its notes."""
    copies = [name for name in names if name.startswith("media/.versions/")]
    if len(copies) <= _NAMED_COPIES:
        return "\n".join(names)
    others = [name for name in names if not name.startswith("media/.versions/")]
    return "\n".join([*others, f"{len(copies):,} kept copies in media/.versions"])


def in_words(report: dict[str, Any]) -> list[tuple[str, object]]:
    """A label and a value for each thing that it touches."""
    sizes = {noun: sum(report["kinds"].get(kind, 0) for kind in kinds) for noun, kinds in _TOLD_AS.items()}
    by_kind = ", ".join(counted(size, noun) for noun, size in sizes.items() if size)
    parts = {
        "Entries erased from your history": f"{report['records']:,}" + f", among them {by_kind}" * bool(by_kind),
        "Entries that lose some words": report["records_changed"],
        "Unreadable lines erased": report["bad_lines"],
        "Points taken off the map": ", ".join(report["points"]),
        "Lines taken off your profile": "\n".join(report["profile_lines"]),
        "Sub-tasks that reopen": "\n".join(report["reopened"]),
        "Deleted": _listed(report["deleted"]),
        "Edited": "\n".join(report["edited"]),
        "Knowledge base to delete in DeepTutor": ", ".join(report["knowledge_bases"]),
        "Runs to delete in DeepTutor": report["deeptutor_runs"],
        "Made anew without it": "search, the charts, the history of runs, and retro reports with their proposals",
        "Out of reach": "\n".join(report["out_of_reach"]),
    }
    return [(label, value) for label, value in parts.items() if value]
