"""Has DeepTutor teach a concept, judges whether its run can be used, and records who taught."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from yat.connectors.apps.deeptutor_events import DeepTutorRun, QuizQuestion
from yat.errors import YatError
from yat.home.harness.prompts import harness_text
from yat.records import kinds
from yat.records.kinds import Idea, LearnMode, Question
from yat.rules.forms.catalogue import form_of
from yat.rules.forms.choice import TRUE_OR_FALSE
from yat.rules.forms.code import Code
from yat.rules.guard.key_masking import has_key, mask
from yat.rules.mastery import grills
from yat.rules.mastery.question_bank import explanation
from yat.study.deeptutor.concepts import Concept
from yat.study.deeptutor.contents import file_name
from yat.study.deeptutor.knowledge_base import open_deeptutor
from yat.study.drafting.question_citations import find_passage
from yat.study.lesson import Lesson
from yat.text.cleaning import one_line
from yat.text.tokens import content_terms, sentences

QUESTIONS = grills.LENGTHS["quiz"]
_KEY_WORDS = 5  # a longer answer is an explanation
_PLACEHOLDER = "[Generation failed]"
_SHARED_TERMS = 3  # between a question and the sentence that it is taken to come from


def ask_deeptutor(concept: Concept, mode: LearnMode) -> tuple[DeepTutorRun, kinds.ConceptStudied]:
    """DeepTutor's run, and the record of who taught. If the run has a `fault`, yat has to teach instead."""
    kb, capability = concept.lesson.progress.kb, ""
    try:
        run, capability = _run(concept, mode)
    except YatError as error:
        run = DeepTutorRun(fault=str(error))
    if not run.fault:
        run = replace(run, fault=_fault_in(run, concept, mode))
    synced = kb.sources if kb else ()
    studied = kinds.ConceptStudied(
        concept=concept.name,
        mode=mode,
        scope=concept.scope.label,
        tool=kinds.NATIVE if run.fault else kinds.DEEPTUTOR,
        capability=capability,
        session_id=run.session_id,
        knowledge_base=kb.name if kb and capability else None,
        sources=tuple(source.name for source in synced if file_name(source) in run.files),
        fallback=run.fault,
    )
    return run, studied


def _run(concept: Concept, mode: LearnMode) -> tuple[DeepTutorRun, str]:
    lesson, kb = concept.lesson, concept.lesson.progress.kb
    if not kb:
        raise YatError("This subject is not connected to DeepTutor.")
    deeptutor = open_deeptutor(lesson.learner.home, kb.connected)
    within = ", ".join(filter(None, [concept.scope.label, lesson.env.spec.title]))
    message = harness_text(f"system-prompt/deeptutor/{mode}.md", concept=concept.name, within=within)
    if not kb.name:
        if concept.excerpts and not kb.synced:
            raise YatError("Its knowledge base is not built yet: `yat kb refresh` builds it.")
        deeptutor.probe()
        spec = lesson.env.spec
        about = spec.model_dump_json(include={"title", "goal", "units"}, exclude_none=True)
        message += "\n\n" + harness_text("system-prompt/deeptutor/inline.md", env=about)
    capability = getattr(deeptutor.settings.modes, mode)
    configs: dict[str, dict[str, object]] = {
        "deep_question": {"num_questions": QUESTIONS, "question_types": ["fill_in_blank", "short_answer", "choice"]},
        # With no outline it would only propose one.
        "deep_research": {
            "mode": "notes",
            "depth": "quick",
            "confirmed_outline": [{"title": concept.name, "overview": message}],
        },
    }
    return deeptutor.run(capability, message, kb.name, configs.get(capability, {})), capability


def _fault_in(run: DeepTutorRun, concept: Concept, mode: LearnMode) -> str:
    kb = concept.lesson.progress.kb
    if kb and kb.name and not run.files:
        return "DeepTutor's answer drew on nothing in the knowledge base, which `yat kb refresh` checks."
    if mode == "quiz":
        is_usable = any(_as_question(pair, concept.name) for pair in run.pairs)
        return "" if is_usable else "DeepTutor gave no question that can be asked."
    return "" if run.text else "DeepTutor gave an empty answer."


def questions_of(run: DeepTutorRun, concept: Concept) -> list[Question]:
    """The run's usable questions, cited, and with no later question's key in an earlier one's feedback."""
    usable = {question.id: question for pair in run.pairs if (question := _as_question(pair, concept.name))}
    questions, sealed = list(usable.values())[: grills.MAX_LENGTH], []
    for place, question in enumerate(questions, start=1):
        later = [key for other in questions[place:] if not form_of(other).can_be_guessed for key in other.keys]
        sealed.append(_cited(question, concept.lesson, later).model_copy(update={"why": mask(question.why, later)}))
    return sealed


def _as_question(pair: QuizQuestion, heading: str) -> Question | None:
    """None for one that DeepTutor failed to write, or whose answer is in its own words or in the quiz's heading."""
    if not (pair.question and pair.answer) or pair.question.startswith(_PLACEHOLDER):
        return None
    key = one_line(pair.options.get(pair.answer.upper().rstrip("."), pair.answer))
    options = tuple(filter(None, pair.options.values()))[:9] or TRUE_OR_FALSE * (key.capitalize() in TRUE_OR_FALSE)
    key = next((option for option in options if one_line(option).casefold() == key.casefold()), key)
    if key not in options if options else has_key(f"{heading}\n{pair.question}", [key]):
        return None
    is_keyed = options or len(key.split()) <= _KEY_WORDS or Code.fits(key)
    return Question(
        id=f"deeptutor-{sha256(pair.question.encode()).hexdigest()[:12]}",
        prompt=pair.question,
        keys=(key,) if is_keyed else (),
        ideas=() if is_keyed else (Idea(about="the main point", says=key),),
        options=options,
        why=pair.explanation,
        citation=None,
        evidence="",
        author="DeepTutor",
    )


def _cited(question: Question, lesson: Lesson, later_keys: Sequence[str]) -> Question:
    """DeepTutor names no page. One is cited only where a sentence holds the key and the question's own words."""
    asked = set(content_terms(question.prompt))
    for hit in lesson.library.lookup(f"{question.prompt} {question.keys[0]}"[:500], 3) if question.keys else ():
        for sentence in sentences(lesson.library.locate(hit.location)[1].without_answers().reliable_part().text):
            is_it = len(asked.intersection(content_terms(sentence))) >= min(_SHARED_TERMS, len(asked)) > 0
            is_it = is_it and has_key(sentence, question.keys) and not has_key(sentence, later_keys)
            if is_it and (found := find_passage(lesson.course, sentence, hit.location)):
                return question.model_copy(update={"citation": found.citation, "evidence": found.evidence})
    return question


def own_questions(concept: Concept) -> list[Question]:
    """A quiz from the map's points on the concept. With none, it is one explanation of the best excerpt."""
    lesson = concept.lesson
    if points := concept.points()[:QUESTIONS]:
        picks = grills.candidates(lesson.mastery, points, "quiz", lesson.today)[: len(points)]
        # The learner has just typed the concept's name, so they explain it and are not asked for it.
        return [
            lesson.prepare(status, explanation(status.point) if has_key(concept.name, asked.keys) else asked)
            for status, asked in picks
        ]
    if not concept.excerpts:
        return []
    best = concept.excerpts[0]
    found = find_passage(lesson.course, sentences(best.text)[0], best.location) if best.location else None
    question = Question(
        id=f"concept-{sha256(f'{concept.name} {best.heading}'.encode()).hexdigest()[:12]}",
        prompt=f"In your own words: what do your sources say of “{concept.name}”?",
        keys=(),
        ideas=(Idea(about="the main point", says=best.text),),
        citation=found.citation if found else None,
        evidence=found.evidence if found else "",
        author=best.heading,
    )
    return [question]
