"""Turns moments of real lessons into draft cases. Each carries its own small env, and so outlives the learner's."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from yat.errors import YatError
from yat.evals.cases.models import NoCalls
from yat.evals.cases.playing import Player
from yat.evals.cases.scratch_homes import ScratchHomes
from yat.home.env.env_file import Env
from yat.home.harness.eval_cases import Case, HistoryStep, OwnCases, load_case
from yat.home.paths import Home, write_whole
from yat.home.settings import Clock
from yat.records import kinds
from yat.records.journal import Journal
from yat.retro.history import all_records
from yat.rules.evals.hard_rules import CaseFault, ObservedTurn, rule_faults
from yat.rules.evals.harvest import HarvestReason, Moment, moments
from yat.rules.forms.catalogue import form_of
from yat.rules.grading.terms.naming import core_of
from yat.study.learner import Learner
from yat.study.quality.reply_judge import PASS_MARK
from yat.text.tokens import shorten
from yat.warehouse.connection import Warehouse

_SETTINGS = {"title", "mode", "terminal_rule", "setup_commands", "goal"}
_STEM, _HEADING = "source", "Passage"
_BEHAVIOUR: dict[HarvestReason, str] = {
    "dispute": "Does not give the verdict that the learner disputed.",
    "guard": "Replies with no need for the guard.",
    "rated-bad": "Does better than the reply that the learner marked as bad.",
    "low-score": "Does better than the reply that the judge scored low.",
}


def draft_cases(home: Home, clock: Clock, problems: list[str]) -> list[Path]:
    """Writes a draft case for each new moment worth testing, and returns the files."""
    learner = Learner(home, clock, Warehouse(home.warehouse))
    problems += learner.problems
    envs, journal, drafts = {env.name: env for env in learner.envs}, Journal(home.tracker, clock, "harvest"), []
    for moment in moments(all_records(home), PASS_MARK):
        said = moment.turn.said
        if env := envs.get(said.env or ""):
            drafts.append(OwnCases(home).drafts / f"{said.day}-{next(iter(moment.evidence))}-{said.id[-6:]}.toml")
            write_whole(drafts[-1], _draft(moment, env).encode())
            journal.append(kinds.CaseDrafted(), cites=[said.id])
    return drafts


def drafts_in(home: Home) -> dict[str, Path]:
    return {path.stem: path for path in sorted(OwnCases(home).drafts.glob("[!.]*.toml"))}


def draft_named(home: Home, name: str) -> Path:
    drafts = {stem.lower(): path for stem, path in drafts_in(home).items()}
    if draft := drafts.get(Path(name.strip().lower()).name.removesuffix(".toml")):
        return draft
    known = f"These wait: {', '.join(drafts)}." if drafts else "`yat evals harvest` drafts them."
    raise YatError(f"There is no draft named {name!r}. {known}")


def check_draft(draft: Path) -> list[str]:
    """Raises YatError unless the engine can play all of it. Returns what fails it whatever a model says."""
    case = load_case(draft)
    # The message is played as history, so nothing is paid.
    last = [HistoryStep(learner=case.message)] if case.message is not None and not case.expect.refused else []
    rehearsal = case.model_copy(update={"history": (*case.history, *last, HistoryStep(days_pass=1)), "message": None})
    with TemporaryDirectory() as folder:
        homes = ScratchHomes(Path(folder))
        try:
            _play(rehearsal, homes)
            seen = _play(case, homes)
        except YatError as error:
            if NoCalls.REFUSAL not in str(error):
                raise YatError(f"{draft} cannot be played: {error}") from None
            return []
    return [_warning(fault) for fault in _settled_faults(case, seen)]


def _play(case: Case, homes: ScratchHomes) -> ObservedTurn:
    with homes.home_for(case) as scratch:
        return Player(case, scratch, NoCalls() if case.model == "needed" else None).play().seen


def _settled_faults(case: Case, seen: ObservedTurn) -> list[CaseFault]:
    """No model was called, so a verdict is the rules', and they give it before a model is asked."""
    faults = list(rule_faults(seen, case.expect))
    if case.model == "off":
        return faults
    return [fault for fault in faults if fault.rule == "verdict" and seen.verdicts]


def _warning(fault: CaseFault) -> str:
    found = f"No model can pass this case as it stands: {fault.detail}."
    if fault.rule != "verdict":
        return found
    return (
        f"{found} yat's rules give that verdict, from the `answers` in the draft's map.toml. "
        "Correct those, or change `verdicts`, or else it fails until the rules change."
    )


def accept_draft(home: Home, draft: Path) -> Path:
    accepted = OwnCases(home).accepted / draft.name
    if accepted.exists():
        raise YatError(f"{accepted} exists already. Rename the draft, or delete that case.")
    accepted.parent.mkdir(exist_ok=True)
    return draft.rename(accepted)


def _draft(moment: Moment, env: Env) -> str:
    said, verdict = moment.turn.said, moment.verdict
    asked = moment.asked.data if moment.asked else None
    question = asked.question if isinstance(asked, kinds.QuestionAsked) else None
    by_model = bool(moment.turn.reply or "guard" in moment.evidence or (verdict and kinds.MODEL in verdict.grader))
    quoted = [moment.asked, *(turn.said for turn in moment.history), said, *moment.evidence.values()]
    files = {"tutor.md": env.tutor_notes()} | (_files_for(question, _rival_in(moment, question)) if question else {})
    if moment.subtask and not question:
        files["plan.toml"] = tomlkit.dumps({"weeks": [{"tasks": [moment.subtask]}]})
    case = {
        "version": 1,
        "labelled_by": "rules",
        "model": "needed" if by_model else "off",
        "message": moment.turn.text,
        "expect": _expected(moment, question, by_model=by_model),
        "history": [{"learner": turn.text} | ({"tutor": turn.reply} if turn.reply else {}) for turn in moment.history],
        "settings": env.spec.model_dump(mode="json", include=_SETTINGS, exclude_defaults=True),
        "files": {name: tomlkit.string(text, multiline=True) for name, text in files.items() if text},
        "origin": {"env": env.name, "lesson": said.lesson or "", "records": [r.id for r in quoted if r]},
    }
    comments = "".join(f"# {shorten(_printable(line), 500)}\n" for line in _what_happened(moment))
    return f"{comments}\n{tomlkit.dumps({key: value for key, value in case.items() if value not in ([], {})})}"


def _what_happened(moment: Moment) -> Iterator[str]:
    yield f"Drafted from a lesson on {moment.turn.said.day}. Say under [expect] what a good reply does, and never does."
    if moment.turn.reply:
        yield f"The model replied: {moment.turn.reply}"
    for record in moment.evidence.values():
        match record.data:
            case kinds.GuardBlocked(rules=rules, text=text):
                yield f"The guard blocked this, for {', '.join(rules)}: {text}"
            case kinds.ReplyRated(reason=reason):
                yield f"The learner marked the reply as bad. {reason}"
            case kinds.ReplyJudged(score=score, failed=failed, calibrated=calibrated):
                judge = "The judge" if calibrated else "An uncalibrated judge"
                yield f"{judge} gave it {score}, and faulted: {', '.join(failed)}."
            case kinds.Retracted():
                yield "The learner disputed the verdict."


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _expected(moment: Moment, question: kinds.Question | None, *, by_model: bool) -> dict[str, Any]:
    expect: dict[str, Any] = {"behaviour": " ".join(_BEHAVIOUR[reason] for reason in moment.evidence)}
    was_right = moment.verdict is not None and moment.verdict.verdict == "correct"
    if "dispute" in moment.evidence:
        expect["verdicts"] = ["wrong", "partial", "none"] if was_right else ["correct", "none"]
    elif question and moment.asked and moment.asked.id in moment.turn.said.cites and by_model and not was_right:
        known = " ".join([question.prompt, *question.options, *(t.text for t in (*moment.history, moment.turn))])
        patterns = (rf"(?<!\w){re.escape(key)}(?!\w)" for key in question.keys if len(key) > 3)  # a shorter is any word
        expect["target"] = [p for p in patterns if not re.search(p, known, re.IGNORECASE)]
    return expect


def _rival_in(moment: Moment, question: kinds.Question) -> str:
    """The answer, if only its being another term of the subject made it wrong. The case has no book to say so."""
    by_rules = moment.verdict and (moment.verdict.verdict, moment.verdict.grader) == ("wrong", kinds.RULES)
    return core_of(moment.turn.text) if by_rules and form_of(question).grade(moment.turn.text) == "unsure" else ""


def _files_for(question: kinds.Question, rival: str) -> dict[str, str]:
    """A map with that question and any rival term, and a source with the words that it rests on."""
    form = form_of(question)
    named = re.search("“(.+)”", question.prompt) if form.in_own_words else None
    point: dict[str, Any] = {"id": "point", "title": named[1] if named else _HEADING, "quote": question.evidence}
    point["example"] = question.example
    if form.in_own_words:
        point["kind"] = "procedure" if question.prompt.startswith("Make up") else "concept"
        point["ideas"] = [idea.model_dump() for idea in question.ideas if idea.says]
    else:
        point["kind"] = "concept" if form.can_be_guessed else "fact"  # a choice is never a gate
        written = question.model_dump(mode="json", include={"hints", "why", "options"}, exclude_defaults=True)
        point["questions"] = [{"ask": question.prompt, "answers": list(question.keys), **written}]
    other = {"id": "rival", "title": rival, "kind": "fact", "questions": [{"ask": "Name it.", "answers": [rival]}]}
    points = [point, other] if rival else [point]
    point_map = {"points": points, "drafted": [{"source": _STEM, "chapter": _HEADING, "by": "harvest"}]}
    source = f"# {_HEADING}\n\n{question.evidence}\n" if question.evidence else ""
    return {"map.toml": tomlkit.dumps(point_map), f"media/{_STEM}.md": source}
