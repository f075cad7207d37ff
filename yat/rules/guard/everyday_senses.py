"""Tells a subject's term from the same word in a tutor's small talk: "work" in physics, and "good work"."""

from yat.rules.guard.key_mentions import KeyMention
from yat.text.dictionary import is_noun
from yat.text.patterns import regex

_PRAISE = r"(?:good|great|nice|excellent|fine|solid|fair)"
# Phrases that are about the learner or the lesson, whichever of their words is the key.
_SET_PHRASE = regex(
    r"\b(?:(?:you|you're|we|we're|that's|that is|this is|step|heading|headed|thinking)(?: \w+){0,3} (?:in|on|along) "
    r"the (?:right|wrong) (?:direction|track|path|lines)|(?:right|wrong) (?:track|idea|approach)"
    r"|(?:you're|you are|that's|that is|all|quite|almost|nearly|partly|half|exactly) right|right (?:now|away)"
    r"|(?:your|show (?:the|some)) work(?:ing)?|work(?:s|ed|ing)? (?:(?:it|this|that) )?(?:out|through|backwards?)"
    r"|take (?:your time|a (?:second|minute|moment|step back))|(?:this|next|last|one more) time"
    r"|(?:wait|for) a (?:second|moment)(?=[,:])|good work(?=[,.!])"
    r"|(?:stay|be|keep it) positive|makes? sense|in order to|of course|no matter|in (?:fact|general|other words)"
    r"|(?:i|you) (?:mean|meant)|(?:you|you've|you have) left (?:out|off)|what(?:'s| is) left"
    r"|it(?:'s| is) true that"
    r"|your current (?:answer|\w+ing)|(?:starting|key|main) point|keep in mind|false start)\b"
    rf"|^\W*(?:(?:that's|that is|what) an? )?{_PRAISE} (?:work|point|start|effort|question|observation|\w+ing)\b"
    r"|^\W*(?:right|first|second|well|true|good)(?=, \w+\W+\w)"
)
_ASKS_TO = regex(r"\b(?:let's|let us|let me|please|(?:can|could|would) (?:you|we)|how (?:did|do|would) you) $")
_REACH = 50  # characters; more than any set phrase has on one side of a word


def is_everyday(word: str, mention: KeyMention) -> bool:
    """Whether it stands in a set phrase, or is a noun that serves as a verb: "let's focus", "can you state it?"."""
    before = mention.before if len(mention.before) <= _REACH else f"x{mention.before[-_REACH:]}"
    if _ASKS_TO.search(before) and is_noun(word):
        return True
    phrases = _SET_PHRASE.finditer(before + word + mention.after[:_REACH])
    return any(phrase.start() <= len(before) < phrase.end() for phrase in phrases)
