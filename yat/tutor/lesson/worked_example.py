"""Uncovers a worked example step by step. The learner predicts each step, and nothing is graded."""

from yat.rules.drafting.passages import PageBlock
from yat.rules.mastery.practice import Asked
from yat.sources.references import with_referenced
from yat.study.mastery import worked_examples
from yat.study.mastery.worked_examples import PlacedExample
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.events import terminal_only
from yat.tutor.views import questions


def begin(turn: TurnContext, asked: Asked | None, found: PlacedExample) -> None:
    """With no question that could wait for it, it is shown whole."""
    turn.events.say(
        "source", f"A worked example, from {turn.lesson.place_name(found.location)}", location=found.location
    )
    _show(turn, found, found.example.problem)
    if asked:
        worked_examples.note_shown(turn.lesson, asked, found.name, 0, is_last=False)
        ask_for_step(turn, found, 1)
    else:
        _show(turn, found, found.example.working)


def go_on(turn: TurnContext, *, steps: int | None = 1) -> None:
    """Uncovers so many steps, or with None all that are left. After the last, the waiting question is put."""
    lesson, asked = turn.lesson, turn.lesson.need_question()
    assert asked.example
    found, shown = worked_examples.in_hand(lesson) or (None, 0)
    every = found.example.steps if found else []
    coming = every[shown:][:steps]
    if found and coming:
        turn.events.say("source", "Compare yours with the book's:" if _has_predicted(turn) else "The book goes on:")
        _show(turn, found, [piece for step in coming for piece in step])
    is_last = not coming or shown + len(coming) == len(every)
    worked_examples.note_shown(lesson, asked, asked.example[0], shown + len(coming), is_last=is_last)
    if found and not is_last:
        ask_for_step(turn, found, shown + len(coming) + 1)
    elif asked.stage == "answering":
        turn.events.say("note", "Now it is your turn.")
        questions.show_question(turn, asked)
    else:
        turn.events.say("note", terminal_only("Press Enter to go on."))


def resume(turn: TurnContext) -> None:
    """Shows the example as far as it had been uncovered."""
    if not (in_hand := worked_examples.in_hand(turn.lesson)):
        go_on(turn)
        return
    found, shown = in_hand
    _show(turn, found, [*found.example.problem, *(piece for step in found.example.steps[:shown] for piece in step)])
    ask_for_step(turn, found, shown + 1)


def ask_for_step(turn: TurnContext, found: PlacedExample, number: int) -> None:
    lead = f"Step {number} of {len(found.example.steps)}, not graded."
    lead += terminal_only(" Enter uncovers it, and /skip goes to the question.")
    turn.events.say("question", f"{lead}\n{found.example.cue(number)}", purpose="prediction", location=found.location)


def _has_predicted(turn: TurnContext) -> bool:
    return bool(turn.message) and not turn.message.startswith("/")


def _show(turn: TurnContext, found: PlacedExample, pieces: list[PageBlock]) -> None:
    library, stem = turn.lesson.library, found.chapter.source.stem
    own = [(page.number, block) for page, block in pieces]
    is_problem = pieces[0].block.purpose == "example"
    questions.show_in_lesson(turn, library.source(stem), with_referenced(library, stem, own) if is_problem else own)
