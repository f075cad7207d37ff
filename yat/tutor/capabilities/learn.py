"""`/learn CONCEPT`: DeepTutor teaches it if it can. Otherwise yat does, from the same sources, and says so."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, cast, get_args

from yat.errors import YatError
from yat.extract.document import location
from yat.records import kinds
from yat.records.kinds import LearnMode, Question
from yat.rules.guard.key_masking import mask
from yat.rules.guard.reply_parts import FENCE, blanked
from yat.study.deeptutor.concepts import Concept, ConceptExcerpt
from yat.study.deeptutor.teaching import ask_deeptutor, own_questions, questions_of
from yat.study.mastery import grills
from yat.study.research import saved_files
from yat.text.cleaning import one_line
from yat.tutor.capabilities import interruptions, research
from yat.tutor.lesson import next_step
from yat.tutor.turn import prompt, teaching
from yat.tutor.turn.context import TurnContext
from yat.tutor.turn.guarded_stream import all_faults_in, record_block, show_reply
from yat.tutor.views import questions

MAX_CONCEPT_CHARS = 300
_OPTION = re.compile(r"(?:^|\s)(?:--|—)(mode|scope)(?:=|\s+|$)")
_EXCERPTS: dict[LearnMode, int] = {"explain": 2, "deep": 6, "quiz": 3}
_HELD_BACK = {
    "reveals-answer": "would give away your open question",
    "writes-target": "writes what is yours to write",
    "bad-citation": "cites a page that your sources do not have",
    "bad-quote": "quotes words that are not on the page that it names",
}
_BREAKS_A_RULE = "breaks a rule of the lesson"


class LearnRequest(NamedTuple):
    concept: str
    mode: LearnMode = "explain"
    scope: str = ""


def run(turn: TurnContext, argument: str) -> None:
    """A point of the map, named with no option, takes its gate."""
    lesson = turn.lesson
    grills.need_none_open(lesson)
    if not argument:
        raise YatError("Name a point or a concept, as in /learn hash table. /mastery UNIT lists a unit's points.")
    if not _OPTION.search(argument):
        lesson.course.draft_around(argument)
        # What no source has either is most likely a misspelt point, and its error names the nearest.
        if lesson.points_named(argument) or not (lesson.progress.kb or Concept(lesson, argument, "").excerpts):
            lesson.closing = None
            next_step.present(turn, lesson.learn(lesson.point(argument)))
            return
    teach(turn, _parsed(argument))


def _parsed(argument: str) -> LearnRequest:
    concept, *rest = (one_line(part).strip("\"'“”") for part in _OPTION.split(argument))
    options = dict(zip(rest[::2], rest[1::2], strict=True))
    mode, _, after = options.get("mode", "explain").partition(" ")
    if mode.lower() not in get_args(LearnMode):
        raise YatError("--mode is explain, deep or quiz.")
    return LearnRequest(f"{concept} {after}".strip(), cast(LearnMode, mode.lower()), options.get("scope", ""))


def teach(turn: TurnContext, request: LearnRequest) -> None:
    lesson, events, mode = turn.lesson, turn.events, request.mode
    if not 0 < len(request.concept) <= MAX_CONCEPT_CHARS:
        raise YatError(f"Name the concept in 1 to {MAX_CONCEPT_CHARS} characters, as in /learn hash table --mode quiz.")
    concept = Concept(lesson, request.concept, request.scope)
    if lesson.progress.kb:
        events.emit("tool_call", "deeptutor", step="tool")
    ran, studied = ask_deeptutor(concept, mode)
    if lesson.progress.kb:
        events.emit("tool_result", "deeptutor", success=not ran.fault, sources=list(studied.sources))
    if ran.fault:
        drawn_on = (excerpt.source for excerpt in concept.excerpts[: _EXCERPTS[mode]])
        studied = studied.model_copy(update={"sources": tuple(dict.fromkeys([*drawn_on, *studied.sources]))})
    record = lesson.record(studied, turn.cites)
    turn.rests_on.append(record.id)
    turn.publish(learned=studied.model_dump(mode="json") | {"record_id": record.id})
    questions.warn(lesson, events)
    if ran.fault:
        told = f"{ran.fault} yat teaches it from your sources."
        events.emit("warning", told) if lesson.progress.kb else events.say("note", told)
    else:
        stale = questions.stale_knowledge_base(lesson)
        events.say("note", " ".join(["From DeepTutor.", _basis(concept, studied), *stale]))
    if mode == "quiz":
        quiz = own_questions(concept) if ran.fault else questions_of(ran, concept)
        if not ran.fault and (dropped := len(ran.pairs) - len(quiz)):
            events.say("note", f"{dropped} of its questions were broken, repeated or gave their answers away.")
        _quiz(turn, concept, quiz)
    elif ran.fault:
        _teach_natively(turn, concept, mode)
    else:
        _show_answer(turn, concept, ran.text, studied)


def _basis(concept: Concept, studied: kinds.ConceptStudied) -> str:
    """Says what DeepTutor drew on. Its search returns passages however far off, so yat's own is asked too."""
    if not studied.sources:
        return "It had no source of yours."
    if not concept.excerpts:
        return f"yat's own search finds nothing on “{concept.name}” in your sources, so this may not come from them."
    return f"It drew on {', '.join(studied.sources)}."


def _show_answer(turn: TurnContext, concept: Concept, text: str, studied: kinds.ConceptStudied) -> None:
    """Shows DeepTutor's text, guarded a paragraph at a time, since DeepTutor cannot be asked to repair it."""
    lesson, events, shown, page = turn.lesson, turn.events, [], []
    cuts = [0, *(gap.end() for gap in re.finditer(r"\n\s*\n", blanked(FENCE, text))), len(text)]
    for paragraph in (text[start:end].strip() for start, end in pairwise(cuts)):
        if found := all_faults_in(turn, paragraph):
            record_block(turn, found, paragraph, attempt=1)
            page.append(f"[yat held back a paragraph here: it {_HELD_BACK.get(found[0].rule, _BREAKS_A_RULE)}.]")
            events.say("note", page[-1])
        else:
            show_reply(turn, paragraph + "\n\n")
            shown.append(paragraph)
            page.append(paragraph)
    if shown:
        lesson.record(kinds.TutorSaid(text="\n\n".join(shown), model=kinds.DEEPTUTOR), turn.cites)
        questions.note_shown(turn, shown, "model")
        where = "; ".join(_name(turn, one) for one in concept.excerpts[:3])
        events.say("note", "yat has not checked its claims." + f" Compare them with: {where}." * bool(where))
    if turn.dialogue:
        turn.dialogue.screen.add("\n\n".join(shown))
    if shown and studied.mode == "deep":
        stems = [stem for stem in studied.sources if stem in lesson.progress.course.sources]
        origin = saved_files.origin(lesson, [location(stem, True, 1) for stem in stems])
        report = "\n\n".join([*page, "Written by DeepTutor, and not checked by yat.", f"<!-- {origin} -->\n"])
        events.say("note", f"Saved as {saved_files.save(lesson, saved_files.REPORTS, concept.name, '.md', report)}")
    _hand_over(turn, concept)


def _name(turn: TurnContext, excerpt: ConceptExcerpt) -> str:
    lesson = turn.lesson
    return (
        lesson.place_name(excerpt.location, in_full=True)
        if excerpt.location
        else mask(excerpt.heading, lesson.sealed())
    )


def _teach_natively(turn: TurnContext, concept: Concept, mode: LearnMode) -> None:
    lesson, excerpts = turn.lesson, concept.excerpts[: _EXCERPTS[mode]]
    # /research searches all of the media and nothing else, and its calls cannot be relayed.
    can_research = turn.dialogue and not turn.dialogue.is_in_claude_code and not concept.scope.label
    if mode == "deep" and can_research and excerpts and all(one.location for one in excerpts):
        research.run(replace(turn, capability=research.RESEARCH, message=concept.name))
        return
    if turn.dialogue:
        turn.sources += (one.location for one in excerpts if one.location)
        instructions = prompt.concept_text(concept.name, mode, [f"{one.heading}\n{one.text}" for one in excerpts])
        teaching.instruct(turn, instructions, lesson.sealed_question)
        return
    if not excerpts:
        _say_nothing_found(turn, concept)
        return
    for excerpt in excerpts:
        turn.events.say("source", _name(turn, excerpt), location=excerpt.location or None)
        turn.events.say("passage", mask(excerpt.text, lesson.sealed()))
    questions.note_read(turn, "lookup")
    _hand_over(turn, concept)


def _hand_over(turn: TurnContext, concept: Concept) -> None:
    if not turn.lesson.asked:
        turn.events.say("note", f"Reading it earns nothing. To test yourself: /learn {concept.name} --mode quiz")
    interruptions.hand_back(turn)


def _quiz(turn: TurnContext, concept: Concept, quiz: list[Question]) -> None:
    if not quiz:
        _say_nothing_found(turn, concept)
        return
    grills.start_quiz_of(turn.lesson, quiz, concept.name, turn.cites)
    turn.events.say("block", f"Quiz on {concept.name}")
    turn.events.say("note", "Each answer is marked at once. /dispute overrules a mark, and /stop ends it early.")
    next_step.ask_next(turn)


def _say_nothing_found(turn: TurnContext, concept: Concept) -> None:
    within = f" in {concept.scope.label}" * bool(concept.scope.label)
    turn.events.say("plain", f"The sources of {turn.env} have nothing on “{concept.name}”{within}.")
    interruptions.hand_back(turn)
