"""Finds the command that a plain request stands for, such as /goto 4 for "go to chapter 4"."""

import re
from typing import NamedTuple

from yat.records.kinds import Question
from yat.rules.messages import exercise_names
from yat.rules.messages.exam_details import MONTH
from yat.rules.messages.requests import is_request
from yat.rules.papers import names
from yat.text.numerals import NUMBER_WORDS
from yat.text.patterns import regex
from yat.text.tokens import content_terms, lowered

_LONGEST = 300  # characters
_POLITE = regex(
    r"^(?:(?:hm+|ok(?:ay)?|so|but|and|wait|sorry|well|now|just|actually|please|pls|hey|hi|no|thanks)\W+"
    r"|i (?:still )?don'?t (?:get|understand)(?: it| this| that)?[,.] "
    r"|(?:can|could|would|will) (?:you|we) |(?:can|could|may) i |let'?s |let me |i(?:'d| would) like (?:you )?(?:to )?"
    r"|i (?:want|need|wanna) (?:you )?(?:to )?)+|(?:\W+(?:please|pls|thanks|thank you|now|instead|first"
    r"|for me))*[\s.!?]*$"
)
_GIVE = (
    r"(?:(?:show|give|get|see|have|do|try|take|start|set|open|list|view|practi[cs]e|work(?: through)?) (?:me |us )?)"
)
_SOME = r"(?:(?:an?|the|some|another|more|one|that|this|its|my|all|a few|book'?s?|textbook'?s?|author'?s) )*"
_PLACE = r"(?:(?:chapter|ch\.?|section|sec\.?|unit) ?)?(?P<place>\d{1,3}(?:\.\d{1,3})?)"
_THIS = r"(?:this|that|it)(?: one| question| exercise| problem| term| card)?"
_CHAPTER = r"(?:(?:chapter|ch\.?|unit) ?(?P<place>\d{1,3})|(?:this|the)(?: whole)? chapter)"
_EXAM = r"(?:exam|test|midterm|finals?|quiz)"
_WEAK = r"(?:my )?(?:weak(?:est|er)? ?(?:spots?|points?|areas?|topics?|ness(?:es)?)|mistakes|what i got wrong)"
_EVERYWHERE = r"(?:in |across )?(?:(?:all|every)(?: of)?(?: my)? (?:subjects?|books?|envs?)|everywhere)"
# The first that matches the whole message is taken. `place` and `words` become the command's argument.
_REQUESTS = {
    "paper": rf"(?:{_GIVE}|ask (?:me )?|go to )?(?P<words>{names.ONE_QUESTION})|{_GIVE}{_SOME}past papers"
    rf"|(?:{_GIVE}|sit |(?:quiz|test) me on )(?!{_SOME}(?:mock|practice|problems|questions|exercises) )"
    rf"(?P<other>{names.WHOLE_PAPER})",
    "mock": rf"{_GIVE}?{_SOME}(?:mock(?: {_EXAM}| paper)?|practice {_EXAM})(?: (?:on|for|of) (?P<words>.+))?",
    "quiz weak": rf"(?:quiz|test|drill|practi[cs]e|work on|review|focus on)(?: me)?(?: on)? {_WEAK}",
    "weak": r"(?:what|where)(?: topics?| am| are|'s| is| do| should)* (?:i |my )(?:the )?(?:weak\w*|worst"
    r"|struggl\w+|bad"
    rf"|(?:need to )?(?:work on|practi[cs]e|focus on))(?: \w+){{0,2}}|{_GIVE}?(?:my )?weak\w*(?: \w+)?",
    "goal clear": rf"(?:clear|cancel|remove|delete|forget) (?:my|the) (?:goal|plan|{_EXAM})",
    "goal": r"(?P<words>(?:(?:i|we)(?: have|'ve)?(?: got)? (?:an?|my|our)|there(?:'s| is) an?|my"
    rf"|our) (?:\w+ )?{_EXAM}\b.*"
    rf"|(?:the )?{_EXAM}:? (?:is |date |was |has )?(?:on|in|covers|next|tomorrow|moved)\b.*"
    rf"|(?:\w+ )?{_EXAM}\b.*(?:\bch(?:apters?|\.)? ?\d|\d(?:\w\w)? {MONTH}|\b{MONTH} \d).*"
    rf"|(?:set|change|move|make) (?:me )?(?:an?|my|the) (?:study |exam |revision )?(?:goal|plan|{_EXAM})\b.*"
    rf"|i (?:can |will )?(?:only )?study (?:only )?(?:on |every ).*day.*)"
    rf"|(?:{_GIVE}|what'?s |what is )(?:my|the) (?:study |exam |revision )?(?:plan|goal|schedule)"
    r"|(?:.*\W)?(?:am i (?:still )?on track|re-?plan|i(?: am|'m) behind"
    r"|i missed (?:yesterday|a day|\w+ days))(?:\W.*)?",
    "exercise": rf"(?:{_GIVE}|ask (?:me )?|go to )?(?P<words>{exercise_names.IN_FULL})",
    "problems": rf"{_GIVE}?{_SOME}(?:practice )?(?:problems|exercises|questions)(?: from the book)?"
    rf" (?:for|on|from|of|in) (?:{_PLACE}|th(?:is|e) (?:section|book|chapter)|(?P<words>.+))"
    rf"|{_GIVE}{_SOME}(?:practice )?(?:problems?|exercises?)|{_GIVE}?{_SOME}practice problems?",
    "example": rf"(?:{_GIVE}|walk me through |is there ){_SOME}(?:worked |solved )?examples?"
    r"(?: (?:of|for) (?:this|that|it)(?: one| problem)?| (?:on|about) [\w ]{3,40})?"
    rf"|{_SOME}(?:worked |solved )examples?|(?:an|another) example|show me how(?: to do {_THIS}| it'?s done)?"
    r"|(?:show|open|work through) (?:me )?(?P<words>example [\d.]*\d)",
    "figure": rf"(?:{_GIVE}|where'?s |where is |is there |what ){_SOME}(?:figure|picture|diagram|graph|image|table)s?"
    rf"(?: again)?|{_GIVE}(?P<words>(?:fig(?:ure|\.)?|table) ?[\d.]*\d)",
    "explain": rf"(?:explain|say|put|rephrase|reword)(?: {_THIS})?(?: to me)? (?:differently|again"
    r"|(?:in )?(?:an?other|a "
    r"(?:different|simpler)) way|in other words|(?:in )?simpler(?: words| terms)?|more simply|better)"
    rf"|(?:explain|rephrase|reword) {_THIS}(?: to me)?",
    "drop": rf"(?:never|don'?t(?: ever)?|do not) (?:ask|show)(?: me)? {_THIS}(?: again| any ?more)?"
    rf"|stop asking(?: me)? {_THIS}|(?:drop|delete|remove|get rid of) {_THIS}(?: for good| forever)?",
    "known": rf"i (?:already )?know (?:{_CHAPTER}|(?:all )?(?:of )?(?:this|that|it)(?: stuff| material| all)?)"
    r"(?: already| well)?|(?:mark|test out of) (?:chapter (?P<words>\d+)|this(?: chapter)?)(?: as known)?",
    "omit": r"(?:skip|omit|drop|leave out|remove|i (?:don'?t|do not) (?:need|want)(?: to (?:study|learn"
    rf"|do))?) {_CHAPTER}(?:[,;] .*)?"
    rf"|chapter (?P<words>\d+) (?:isn'?t|is not|won'?t be) (?:on|in) (?:the|my) {_EXAM}(?: any ?more| after all)?",
    "quiz": rf"(?:quiz|test) me(?: on (?P<words>.+))?|{_GIVE}an? quiz",
    "chapters": rf"(?:{_GIVE}|what are ){_SOME}(?:chapters|(?:table of )?contents|progress)|how am i doing",
    "goto": r"(?:(?:go|jump|move|skip|switch|take me)(?: back| on| ahead)? to|study|start(?: with| on| at)?|teach me|do"
    rf"|learn) (?:{_PLACE}|(?:the )?(?P<words>next (?:chapter|section)|page \d+))(?:(?: now)?[?.,] i.*)?|(?:chapter"
    r"|section) (?P<other>[\d.]*\d)"
    r"|(?P<next>next (?:chapter|section))"
    r"|(?:go|jump|take me) to (?:the )?(?:(?:chapter|section) (?:on|about) )?(?P<title>.+?)(?: chapter| section)?",
    "lookup --all": rf"(?:search|look) {_EVERYWHERE} for (?P<words>.+)|(?:search for|search|look up"
    r"|find) (?P<other>.+?)"
    rf" {_EVERYWHERE}",
    "dispute key": r"(?:i think )?(?:th(?:e|is|at)|your) (?:(?:answer )?key|book(?:'s answer)?) is (?:wrong|incorrect)",
    "fix": r"(?:i think )?(?:th(?:e|is|at)|your) (?:answer )?(?:key|answer|question|wording) is (?:wrong|bad|broken"
    r"|incorrect|unclear)(?:\W.*)?|(?:fix|edit|correct) (?:the|this) (?:answer )?(?:key|question|wording)",
    "write": r"(?:add|write|make|create) (?:an?|my own|a new) (?:question|card|flashcard)s?(?: of my own)?",
    "today": r"what(?:'s| is) due(?: today)?|what (?:should|do) i (?:do|study) today",
    "skip": rf"skip {_THIS}",
    "show": r"(?:show|tell) me the (?:answer|solution)|show the (?:answer|solution)",
    "passage": rf"{_GIVE}the (?:passage|text)(?: again)?",
    "dispute": r"(?:i was|my answer (?:was|is)) (?:right|correct)",
    "undo": r"undo(?: that| it| this)?|take (?:that|it) back",
    "undispute": r"i was(?:n'?t| not) right(?: after all)?|undo (?:that|my|the) dispute",
}
_PATTERNS = {command: regex(pattern) for command, pattern in _REQUESTS.items()}
_OF_STUDYING = regex(
    r"\b(?:chapters?|sections?|exams?|quiz\w*|midterm|mock|examples?|figures?|exercises|problems|questions?|lessons?"
    r"|reviews?|weak\w*|stud(?:y|ying)|revis\w+|progress|easier|harder|boring|tired|break|already|again)\b"
)
_OF_ONESELF = regex(r"^(?:i|i'm|i've|i'll|my|we|you|stop|don'?t|never|please)\b(?! (?:think|guess|got|get|believe))")
_IS_IMMINENT = regex(r"\b(?:minutes?|hours?|answer|hint)\b")  # a plea, which leaves nothing to plan
_TO_BE_TAUGHT = regex(r"(?:teach me|(?:help me )?learn)(?: about)? (.+)")
_SHORT = 4  # words


class Request(NamedTuple):
    command: str
    argument: str


def request_in(message: str) -> Request | None:
    if len(message) > _LONGEST:
        return None
    said = _POLITE.sub("", lowered(message))
    said = re.sub(r"(?<=chapter )[a-z]+", lambda word: str(NUMBER_WORDS.get(word[0], word[0])), said)
    for command, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(said):
            if command == "goal" and _IS_IMMINENT.search(said):
                return None
            name, _, fixed = command.partition(" ")
            return Request(name, " ".join(filter(None, [fixed, *found.groupdict().values()])))
    return None


def topic_in(message: str) -> str:
    """What "teach me Spanish verbs" asks to be taught, as it was typed. Only a subject with no course takes it so."""
    found = _TO_BE_TAUGHT.fullmatch(_POLITE.sub("", lowered(message))) if len(message) <= _LONGEST else None
    typed = found and re.search(re.escape(found[1]), message, re.IGNORECASE)
    return typed[0] if typed else found[1] if found else ""


def may_be_request(message: str, question: Question) -> bool:
    """Whether it speaks to the tutor or of studying, with hardly a word of the question's subject."""
    said, terms = lowered(message), set(content_terms(message))
    if len(message) > _LONGEST or message.startswith(('"', "“")):
        return False
    subject = set(content_terms(" ".join([question.prompt, question.evidence, *question.secrets, *question.options])))
    is_of_studying = any(not subject.issuperset(content_terms(word)) for word in _OF_STUDYING.findall(said))
    is_addressed = is_request(message) or bool(_OF_ONESELF.match(said))
    if is_of_studying and (is_addressed or len(said.split()) <= _SHORT):
        return 2 * len(terms & subject) <= len(terms)
    return (
        is_addressed and len(said.split()) > 1 and 4 * len(terms & subject) <= len(terms) and not re.search(r"\d", said)
    )
