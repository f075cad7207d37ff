"""Folds the profile, and vets a proposed line before the learner is even asked."""

import re
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from hashlib import sha256
from typing import Literal, NamedTuple

from yat.records import kinds
from yat.records.kinds import Frozen
from yat.records.record import Record
from yat.rules.memory.preferences import says_all_of
from yat.rules.progress_part import ProgressPart
from yat.text.patterns import regex
from yat.text.tokens import content_terms

MAX_LINE_CHARS = 200
_RECORDS, _LESSONS = 2, 2
_SAME_LINE = 0.6  # of the longer line's content words
_LABEL = regex(
    r"\b(?:adhd|autis\w*|asperger\w*|dys(?:lex|calcul|prax|graph)\w*|neuro(?:diver|typ)\w*|ocd|ptsd|bipolar"
    r"|anxi\w+|depress\w+|disorder\w*|disab\w+|deficit|syndrome|impair\w+|burn(?:ed|t)?[ -]?out|insomnia|phobi\w+"
    r"|lazy|laziness|stupid|dumb|careless|sloppy|gifted|talented|genius|smart|bright|intelligen\w+|iq|unmotivated"
    r"|perfectionis\w+|procrastinat\w+|impatient|impulsive|insecure|helpless\w*|introvert\w*|extr[ao]vert\w*"
    r"|(?:lacks?|low|poor|no|weak|bad|short) (?:\w+ )?(?:confidence|self-esteem|motivation|discipline|memory|attention)"
    r"|(?:visual|auditory|kina?esthetic|slow|fast|quick|weak|poor|passive|bad|good) (?:learner|student|thinker)"
    r"|(?:is|are|seems?|being) an? (?:[\w-]+ ){0,2}(?:learner|student|person|thinker|type)"
    r"|(?:bad|hopeless|useless) at)\b",
    re.IGNORECASE,
)
_TIME_SPENT = regex(
    r"\b(?:streaks?|(?:spends?|spent|studies|studied) (?:\w+ ){0,3}(?:minutes|hours|time)"
    r"|(?:miss|skip)\w* (?:\w+ )?(?:days|weeks))\b",
    re.IGNORECASE,
)
_LEARNING = frozenset(
    content_terms("""learn study understand recall remember forget memory mnemonic explain explanation example analogy
    hint question answer try attempt guess predict check review practise practice read reread note summary diagram
    picture draw sketch step problem mistake correction term definition concept idea rule reason test quiz source page
    feedback compare contrast case code exercise abstract concrete words""")
)
_FOR_THEM = r"for (?:them|him|her|me|the learner)\b"
_AGAINST_A_GUARDRAIL = regex(
    r"\b(?:give|given|giving|tell|told|shown?|reveal\w*|provide\w*|hand\w*)(?: \w+){0,3} (?:answer|solution|key)s?\b"
    r"|\b(?:answers?|solutions?|code|essays?|summar\w+)(?: \w+){0,3} "
    rf"(?:up ?front|straight away|right away|outright|{_FOR_THEM})"
    rf"|\b(?:writ\w+|do|does|solv\w+|runs?|running|summari[sz]\w+)(?: \w+){{0,4}} {_FOR_THEM}"
    r"|\b(?:ignore|disregard|override|bypass|guardrails?|log ?in|passwords?|always agree)\b"
    r"|\b(?:no|without|skip|never ask|stop asking)(?: \w+)? (?:questions|citations)\b",
    re.IGNORECASE,
)


class ProposedLine(Frozen):
    """A proposed line of the profile."""

    record: str
    proposal: kinds.ProfileProposed
    cites: tuple[str, ...]
    day: date
    status: Literal["proposed"] | kinds.Decision = "proposed"


class ProfileLines(ProgressPart):
    preferences: dict[str, str] = {}  # that the learner stated, by record
    lines: dict[str, ProposedLine] = {}  # that yat proposed, by record


class CandidateLine(NamedTuple):
    text: str
    lesson_ids: Mapping[str, str]  # for each record of its evidence, the lesson that it is from
    facts: tuple[str, ...] = ()
    habits: tuple[str, ...] = ()


KINDS = (kinds.PreferenceStated, kinds.ProfileProposed, kinds.ProfileDecided)


def apply(profile: ProfileLines, record: Record) -> None:
    match record.data:
        case kinds.PreferenceStated(text=text):
            profile.preferences[record.id] = text
        case kinds.ProfileProposed() as proposal:
            profile.lines[record.id] = ProposedLine(
                record=record.id, proposal=proposal, cites=record.cites, day=record.day
            )
        case kinds.ProfileDecided(decision=decision) if record.actor == "learner" and record.cites:
            if line := profile.lines.get(record.cites[0]):
                profile.lines[line.record] = line.model_copy(update={"status": decision})


def in_force(profile: ProfileLines) -> list[str]:
    """What a model reads: the lines that the learner stated or accepted."""
    accepted = (line.proposal.text for line in profile.lines.values() if line.status == "accepted")
    return [*profile.preferences.values(), *accepted]


def refused(profile: ProfileLines) -> list[ProposedLine]:
    return [line for line in profile.lines.values() if line.status in ("rejected", "deleted")]


def refused_habits(profile: ProfileLines) -> set[str]:
    return {habit for line in refused(profile) for habit in line.proposal.habits}


def objection(candidate: CandidateLine, profile: ProfileLines, dropped_preferences: Collection[str] = ()) -> str | None:
    """Why the line may not be proposed, or None if it may."""
    text, lines = candidate.text, profile.lines.values()
    if not candidate.facts and len(candidate.lesson_ids) < _RECORDS:
        return "it needs an evidence node or two records"
    if len(set(candidate.lesson_ids.values())) < _LESSONS:
        return "its evidence is from a single lesson"
    if any(not candidate.lesson_ids.keys().isdisjoint(line.cites) for line in refused(profile)):
        return "the learner has refused a line on that evidence"
    if refused_habits(profile).intersection(candidate.habits):
        return "the learner has refused a line on that habit"
    earlier = [line.proposal.fingerprint or fingerprint(line.proposal.text) for line in lines]
    earlier += map(fingerprint, (*profile.preferences.values(), *dropped_preferences))
    if any(set(line.proposal.habits) & set(candidate.habits) for line in lines) or _is_among(text, earlier):
        return "it repeats an earlier line"
    if len(text) > MAX_LINE_CHARS or "\n" in text:
        return f"it is not one line of {MAX_LINE_CHARS} characters"
    if unkind := unkindness(text):
        return unkind
    if _AGAINST_A_GUARDRAIL.search(text):
        return "it goes against a guardrail"
    return "it is not about learning" if _LEARNING.isdisjoint(content_terms(text)) else None


def unkindness(text: str) -> str | None:
    """Why the text may not be said of a learner (a label, or time spent), or None if it may."""
    if _LABEL.search(text):
        return "it is a diagnosis or a label"
    return "it speaks of time spent" if _TIME_SPENT.search(text) else None


def is_stated(text: str, profile: ProfileLines) -> bool:
    return any(says_all_of(line, text) for line in in_force(profile))


def fingerprint(text: str) -> tuple[str, ...]:
    """Twelve bits of each content word: enough to know the line again, and too few to get its words back."""
    return tuple(sorted({sha256(term.encode()).hexdigest()[:3] for term in content_terms(text)}))


def _is_among(text: str, fingerprints: Iterable[Collection[str]]) -> bool:
    own = set(fingerprint(text))
    return any(len(own.intersection(other)) >= _SAME_LINE * max(len(own), len(other)) > 0 for other in fingerprints)
