"""A problem that is being solved step by step: its committed plan, and how far the learner has come."""

from yat.records import kinds
from yat.records.record import Record
from yat.rules.reveals import reveals
from yat.rules.scene import Scene
from yat.rules.state import Progress, Solving

MAX_REPLANS = 2
MAX_STEPS = 8
_LATELY = 3  # messages


def apply(progress: Progress, record: Record) -> None:
    solving = progress.solving
    is_on_it = solving and solving.record in record.cites
    match record.data:
        case kinds.SolvePlanned(steps=steps) if solving and is_on_it:
            if solving.replans < MAX_REPLANS:
                kept = solving.steps[: solving.place]
                update = {"steps": (*kept, *steps), "replans": solving.replans + 1, "has_tried": False}
                progress.solving = solving.model_copy(update=update)
        case kinds.SolvePlanned(problem=problem, steps=steps) if steps:
            progress.solving = Solving(record=record.id, problem=problem, steps=steps)
        case kinds.SolveMoved(how="tried") if solving and is_on_it:
            progress.solving = solving.model_copy(update={"has_tried": True})
        case kinds.SolveMoved(how=how) if solving and is_on_it:
            is_over = how == "stopped" or solving.place + 1 == len(solving.steps)
            moved = solving.model_copy(update={"place": solving.place + 1, "has_tried": False})
            progress.solving = None if is_over else moved


def results_ahead(progress: Progress) -> list[str]:
    """Sealed, but for one that the learner has just reached, which the tutor must be able to confirm."""
    solving = progress.solving
    if not solving:
        return []
    said = [text for text in progress.history[-_LATELY:] if solving.problem not in text]
    results = (step.result for step in solving.steps[solving.place :] if step.result)
    return [result for result in results if not any(reveals(text, result, Scene()) for text in said)]
