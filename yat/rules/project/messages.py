"""Tells whether a message in a project is a call for help, or a claim of progress."""

from yat.rules.messages.intent import classify
from yat.text.patterns import regex
from yat.text.tokens import lowered

_STUCK = regex(
    r"\bhow (?:do|can|should|would) (?:i|we)\b|\bwhere (?:do|should) (?:i|we) (?:start|begin)\b|\btraceback\b"
    r"|\b(?:(?:does|did|is|are)(?:n'?t| not)|won'?t|not) (?:work|run|compil|build|pass|start|load|help)\w*"
    r"|\b(?:(?:i (?:get|got|keep getting)|getting)|throw|raise|give|return|show)(?:s|ing)? "
    r"(?:\w+ ){0,3}\w*(?:error|exception|[45]\d\d)\b"
    r"|\b(?:keeps|still|is|are|it'?s) (?:failing|crashing|breaking|broken|stuck|fails|crashes|hangs)\b"
    r"|\b(?:it|this|that|(?:my|the) \w+) (?:crashe[sd]|fail(?:s|ed)|hangs|broke|breaks)\b|\w(?:error|exception):"
    r"|\bwhy (?:is|are|does|do|did|won|can)(?:n?'?t)? (?:my|it|this|i)\b|\bwhat(?:'s| is| am i doing) wrong\b"
    r"|\bwalk me through\b|\b(?:can|could) you help\b|\b(?:write|do|fix|code) (?:it|this|that|the \w+) for me\b"
)
# "I want" and "I need" mostly begin a plan here, and no plea.
_NO_PLEA = regex(
    r"\bi (?:want|need)\b(?! help)|\b(?:not|no longer) (?:stuck|lost|confused)\b|\b(?:should|must)\b(?! (?:i|we)\b).*"
)
_CLAIM = regex(
    r"(?:^(?:ok(?:ay)?\W+)?|\b(?:i|we)(?:'ve| have|'m| am|'re| are)? )(?:(?:just|now|finally|already|all|think i'?m) )*"
    r"(?:pushed|committed|finished|completed|done|shipped|uploaded|submitted|merged|added|implemented|written|built)\b"
    r"|(?:\b(?:is|its|are)|\w's)(?: all| now)* (?:done|finished|complete|pushed|ready)\b|\bgot (?:it|\w+ \w+) working"
)
_NOT_YET = regex(
    r"\b(?:not|never|almost|nearly|half|when|once|if|until|after|before|but|for (?:today|tonight|now|the day)"
    r"|coffee|tea|breakfast|lunch|dinner)\b|n't\b|\?"
)
_ASKS_FOR_A_CHECK = regex(
    r"(?:^|\b(?:(?:can|could|would) you|please) )(?:(?:check|review|verify) (?:my (?:work|commits?|repo|progress)|it)"
    r"\W*(?:please|now)?\W*$|mark (?:\w+ ){1,3}(?:as )?(?:done|completed?|finished)\b)"
)
_BEFORE_A_REQUEST = regex(r"(?<=[.!?])\s+|[,;–—-] (?=(?:can|could|would) you\b|what(?:'s| is)? next)")


def asks_for_help(text: str) -> bool:
    said = _NO_PLEA.sub("", lowered(text))
    return classify(said, None) == "help" or bool(_STUCK.search(said))


def claims_progress(text: str) -> bool:
    return any(
        _ASKS_FOR_A_CHECK.search(part) or (_CLAIM.search(part) and not _NOT_YET.search(part))
        for part in _BEFORE_A_REQUEST.split(lowered(text))
    ) and not _STUCK.search(lowered(text))
