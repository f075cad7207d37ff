"""The guard: lists the rules that a model's reply breaks, and says how much of a streamed reply can be checked yet."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Literal

from yat.rules.forms.keys import form_of_key, reveals
from yat.rules.grading.numbers import numbers_in, plain
from yat.rules.guard.citations import bad_citations, bad_quotes
from yat.rules.guard.context import GuardContext
from yat.rules.guard.reply_parts import lines_and_sentences, sentence_starts, without_code
from yat.rules.guard.summaries import summarises
from yat.rules.guard.targets import new_code
from yat.rules.project.meetings import contradicted
from yat.text.cleaning import clean
from yat.text.patterns import regex
from yat.text.tokens import shorten

Rule = Literal[
    "reveals-answer",
    "writes-target",
    "bad-citation",
    "bad-quote",
    "time-spent",
    "summarises",
    "false-claim",
    "against-mentor",
]

_SPAN = r"(?:(?:\d[\d.]{0,8}|[a-z]{1,12})[ -])?(?:seconds|minutes?|mins?|hours?|hrs?|days?|weeks?|months?)\b"
_GAP = r"(?: [\w'-]{1,20}){0,5}? "
_STUDYING = r"(?:studying|learning|practi[cs]ing|revising|reviewing|working (?:on|at|for|through)|at (?:it|this)|stuck)"
_YOU = r"\b(?:you|we)(?:'ve| have| had)?(?: \w+ly| now| just| already)?"
_TIME_SPENT = regex(
    rf"{_YOU} (?:spent|put in|logged|studied|practi[cs]ed|worked (?:on|for)|been (?:{_STUDYING}|away)){_GAP}"
    rf"(?:{_SPAN}|time\b|a while)"
    rf"|\btook you{_GAP}{_SPAN}|{_SPAN} of (?:study|studying|practice|revision)\b"
    rf"|\b(?:time|{_SPAN}) (?:that )?{_YOU} (?:spent|put in|studied)\b|\byour (?:study|learning|practice) time\b"
    rf"|{_SPAN} (?:into (?:this|the|our|your|today's)|since (?:your|our) last) (?:lesson|session)"
    rf"|\b(?:your|you(?:'re| are) on a){_GAP}streak\b|\b(?:day|week|lesson|study) streak\b"
    rf"|{_YOU} (?:missed|skipped){_GAP}(?:days?|weeks?)\b"
    rf"|{_YOU} (?:clocked|racked up|been (?:here|going|on this))(?: up)?{_GAP}{_SPAN}"
    rf"|(?:{_YOU} (?:{_STUDYING}|studied|show(?:n|ed) up|turned up|c[ao]me back|kept (?:it|this) up)"
    rf"|\b(?:that's|that is|that makes|this is|you're on|you are on))"
    rf"{_GAP}(?:days?|weeks?) (?:running|in a row|straight)\b"
)
# After such a question, a bare "about three hours" is the figure.
_ASKS_FOR_TIME = regex(
    r"\bmy (?:\w+ )?streak\b|\bhow (?:long|much time|many (?:minutes|hours|days|weeks))(?: in a row)? have (?:i|we) "
    rf"(?:\w+ )?(?:put in|spent|logged|studied|practi[cs]ed|been {_STUDYING})"
)
_UNIT = regex(r"[ -](?:(?:full|good|solid|straight) )?(?:minutes?|mins?|hours?|hrs?|days?|weeks?|months?)\b")
_ROUGH_SPAN = regex(r"\b(?:an|a few|a couple of|several) (?:minutes|hours?|days|weeks)\b")
_SUPPOSES = regex(r"\b(?:if|suppose|imagine|say|assume)\b")
_DONE = r"(?:complete|completed|done|finished)\b"
_COMPLETES = regex(
    rf"\b(?:i|we)(?:'ve|'ll| have| will|'m| am)?(?: just| now)? (?:mark|set|record|logg|tick|check|clos)\w*"
    rf"{_GAP}{_DONE}|\b(?:marked|recorded|logged) (?:it |this |that )?(?:as )?{_DONE}"
    rf"|\b(?:sub-?task|task)(?: [\d.]+)? (?:is |has been )?(?:now |officially )?{_DONE}|^\W*completed:"
    rf"|^\W*(?:{_DONE}\W+)(?:it|that|this)(?:'s| is| has been)(?: now)? (?:recorded|logged|saved|ticked|marked)\b"
)
# Only the engine's question takes a yes, so a copy of it would mislead.
_TAKES_A_YES = regex(r"\b(?:type|reply|answer)(?: with)? \W?yes\b")
_ABOUT_CONSENT = regex(rf"\b(?:{_DONE}|confirm|run it\b)")
_NO_CLAIM = regex(r"\b(?:if|when|once|until|whether|before|not|cannot|last|previous|earlier)\b|n't\b|\?")


@dataclass(frozen=True)
class Violation:
    rule: Rule
    detail: str  # for the model and the record; it may name the key, so it is not for the learner


def violations(reply: str, context: GuardContext) -> list[Violation]:
    """The rules that it breaks. `reply` is all the text so far, since a key can span several sentences."""
    reply = clean(reply)
    found = [
        Violation("reveals-answer", f"It gives away the answer, “{shorten(key, 120)}”.")
        for key in context.keys
        if reveals(reply, key, context)
    ][:1]
    found += (Violation("writes-target", detail) for detail in _targets_written(reply, context))
    if summarises(reply, context.stretch, [text for _, text in context.history]):
        found.append(Violation("summarises", "It sums up the stretch, which is the learner's to do."))
    if context.page:
        pages = cache(context.page)
        found += (Violation("bad-citation", detail) for detail in bad_citations(reply, context, pages))
        found += (Violation("bad-quote", detail) for detail in bad_quotes(reply, context, pages))
    found += (Violation("time-spent", f"It speaks of time spent: “{said}”.") for said in _time_spent(reply, context))
    sentences = map(plain, lines_and_sentences(reply)) if context.project else ()
    if any(_COMPLETES.search(sentence) and not _NO_CLAIM.search(sentence) for sentence in sentences):
        found.append(Violation("false-claim", "It calls work completed, which only the learner can do."))
    if context.project and _TAKES_A_YES.search(said := plain(reply)) and _ABOUT_CONSENT.search(said):
        found.append(Violation("false-claim", "It asks for a yes that only the engine's own question can take."))
    for agreement in contradicted(reply, context.ruled_out):
        found.append(Violation("against-mentor", f"It goes against what was agreed: “{agreement.text}”"))
    return list(dict.fromkeys(found))


def releasable(buffer: str) -> int:
    """The length of the whole sentences and lines at its start, short of any open code or quotation.

    A full stop ends a sentence only once the next has begun, so the caller checks the rest when the reply ends.
    """
    return sentence_starts(buffer)[-1]


def _targets_written(reply: str, context: GuardContext) -> Iterator[str]:
    said = [text for _, text in context.history]
    for target in context.targets:
        if form_of_key(target).writes(reply, target, context):
            yield f"It writes what the learner is meant to produce: “{shorten(target, 120)}”."
    if context.project:
        in_view = [page.text for page in map(context.page, context.near) if page] if context.page else []
        if line := new_code(reply, given=said + in_view):
            yield f"It writes code that is the learner's to write: `{shorten(line, 120)}`."


def _time_spent(reply: str, context: GuardContext) -> Iterator[str]:
    """The phrases that speak of study time. A word problem's time (supposed, or given in the question) is none."""
    given = {span for text in context.said_by("tutor") for span in _spans(plain(text))}
    was_asked = _ASKS_FOR_TIME.search(plain(context.latest_message))
    for sentence in map(plain, lines_and_sentences(without_code(reply))):
        match = _TIME_SPENT.search(sentence)
        if match and not _SUPPOSES.search(sentence[: match.start()]) and not given & set(_spans(match[0])):
            yield match[0]
        elif was_asked and not _SUPPOSES.search(sentence):
            yield from (said for span, said in _spans(sentence).items() if span not in given)
            yield from _ROUGH_SPAN.findall(sentence)


def _spans(text: str) -> dict[tuple[Fraction, str], str]:
    """Each amount of time, in digits or in words, with the way that it is written."""
    units = ((number, _UNIT.match(text, number.end)) for number in numbers_in(text))
    return {(n.value, unit[0].strip(" -s")): text[n.start : unit.end()] for n, unit in units if unit}
