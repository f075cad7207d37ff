"""The words of an exam paper: what asks a question, what instructs the candidate, and what only fills the page."""

import re

from yat.text.formulas.spans import FORMULA
from yat.text.patterns import regex

BLANK = "____"
PAPER = regex(
    r"\b(?:exam(?:ination)?s?|papers?|mid-?terms?|finals|mocks?|tests?|quiz|\w*sheets?|homework|hw|assignments?|psets?"
    r"|tutorials?|problems|problem sets?|exercises|questions|klausur|\w*blatt|aufgaben|examen|exercices|ejercicios)"
    r"(?![^\W\d_])",
    re.IGNORECASE,
)
ANSWERS = regex(
    r"\b(?:answers|answer (?:key|sheet)s?|solutions?|solns?|sols?|mark(?:ing)? ?(?:scheme|guide(?:lines)?|key)s?"
    r"|memo(?:randum)?|\w*lösung(?:en)?|corrigés?|soluciones|respuestas|soluzioni)\b",
    re.IGNORECASE,
)
OTHER_LIST = regex(
    r"\b(?:agenda|minutes of|syllabus|objectives|outcomes|goals|aims|steps|procedure|protocol|recipe|how to|checklist"
    r"|to-? ?do|faqs?|frequently asked|tips|able to|(?:questions|things) (?:to ask|for (?:my|the) \w+))\b",
    re.IGNORECASE,
)
RUBRIC_TITLE = regex(
    r"(?:\w+ ){0,2}(?:instructions?|information|advice|directions|guidance|rules|principles|hinweise|consignes)"
    r"(?: (?:to|for) (?:\w+ )?\w+)?:?|read these .*",
    re.IGNORECASE,
)
RUBRIC = regex(
    r"\b(?:(?:answer|attempt|do|choose) (?:all|any|each|every|only|both|one|two|three|four|five)\b"
    r"|this (?:section|part)"
    r"|questions|problems|exercises|marks?|marking|points? each|candidates?|examiners?|invigilators?|calculators?"
    r"|your (?:\w+ )?(?:name|answers?|work(?:ing)?|solutions?|reasoning)|all (?:\w+ )?work(?:ing)?|ink|pencils?|phones?"
    r"|booklet|paper|exam(?:ination)?|sheet|homework|assignment|(?:closed|open)[- ]book|time allowed|you have \d+"
    r"|hand(?:ed)? in|submit\w*|due|deadline|good luck|do not (?:open|turn|write|use)|credit|award\w*|best answer)\b",
    re.IGNORECASE,
)
PAGE_FURNITURE = regex(
    r"(?:\[|\()?(?:\b(?:please )?turn (?:over|the page)(?: for (?:the next question|section \w))?|\bP\.?T\.?O\b)"
    r"[\]).►▶ ]*(?=$|\n|(?-i:[A-Z(]))"
    r"|\bdo not write (?:in|outside|on) th(?:is|e) (?:area|margin|box|page)\.?|(?-i:BLANK PAGE)"
    r"|\bthis page (?:is|has been) (?:intentionally )?(?:left )?blank\.?"
    r"|\(?\bquestion \d+ (?:\(?continued\)?|continues)(?: on (?:the )?next page| overleaf)?[.)]*"
    r"|^\W*(?:page \d+(?: of \d+)?|continued(?: overleaf| on (?:the )?next page)?|go on to the next page"
    r"|(?:leave blank|(?:extra |answer )space|space for working|for examiner['’]s use))\W*$|^(?:©|copyright ©?).*",
    re.IGNORECASE | re.MULTILINE,
)
THE_END = regex(
    r"(?:^\W*|(?<=\s)(?=(?-i:END)))"
    r"end of (?:the )?(?:\w+ )?(?:paper|exam(?:ination)?|questions|test|quiz|section \w)\b.*"
    r"|^\W*(?:the )?end\W*$|^total for (?:paper|section)\b.*|^permission to reproduce\b.*",
    re.IGNORECASE,
)

_UNIT = r"(?:marks?|points?|pts?\.?|punkte?|puntos?)"
_TOTAL = regex(
    rf"[\[(]\s*total(?: for (?:this )?question(?: \d+)?)?(?: is| [=:]|:)? ?(\d{{1,3}})(?: {_UNIT})?\s*[\])]"
    rf"|\btotal:? (\d{{1,3}}) {_UNIT}$",
    re.IGNORECASE | re.MULTILINE,
)
_MARKS = regex(
    rf"[\[(]\s*(\d{{1,3}}) ?{_UNIT}(?: each| total)?\s*[\])]|^(\d{{1,3}}) {_UNIT}$"
    r"|(?<![^\s.?])(?<!= )\[(\d{1,2})\](?= *(?:$|\(?(?:[a-h]|[ivx]+)[.)] |(?-i:A) |\.{5}|…|_{3}|(?:\. ){5}))"
    r"|(?:^|(?<=[.?_] ))\((\d{1,2})\)$",
    re.IGNORECASE | re.MULTILINE,
)
_MARKING = regex(r"(?m)(?:(?<=[a-z]{2}) \([1-9]\)|(?: [MAB][1-3]){2,4}| [\[(][MAB][1-3][\])]| ✓)(?=;?$)")
_DOTS = regex(r"(?:\.{5,}|[.…]*+(?<=…)(?<=[.…]{2})|…\.{2,}|(?:\. ){5,}\.?|_{3,})(?:[ .…_]{3,}(?<! ))?")
_ANSWER_LINE = regex(
    rf"(?:(?:^|(?<=[.?!\])]) )(?:Answer:? ?)?{BLANK}(?: {BLANK})*|^Answer:?)(?= *(?:$|\(?(?:[a-h]|[ivx]+)\) ))", re.M
)
_VERBS = (
    "account|analy[sz]e|answer|apply|approximate|argue|assess|assume|balance|calculate|circle|classify|comment|compare"
    "|complete|compute|construct|contrast|convert|decide|deduce|define|demonstrate|derive|describe|design|determine"
    "|differentiate|discuss|distinguish|draw|establish|estimate|evaluate|examine|expand|explain|express|factor(?:i[sz]e)?"
    "|fill in|find|fix|give|identify|illustrate|implement|indicate|integrate|interpret|justify|label|list|match|name"
    "|obtain|outline|plot|predict|prove|provide|rank|rewrite|select|show|simplify|sketch|solve|state|suggest|summari[sz]e|tick"
    "|translate|true or false|verify|work out|write"
    "|berechnen?|beweisen?|bestimmen?|zeigen?|erklären?|nennen?|calcule[rz]|montre[rz]|explique[rz]|calcul[ae]|explica"
)
_TELLS = regex(rf"(?:^|[.?:;,)$] |\n|\band )(?:(?:hence|briefly|then|now|carefully),? )?(?:{_VERBS})\b", re.IGNORECASE)
_SENTENCE_END = regex(r"(?<=[.?!])\s+(?=[A-Z(])|\n")
_FIRST_OPTION = regex(r"(?:^|\s)\(?[aA][.)]\s")
_OPTION_LETTER = regex(r"(?<!\S)([A-E])(?=\s+(?!(?:and|or)\b|=)\S)")


def marks_for(text: str) -> int:
    """What a question is worth, or 0 if it does not say."""
    if total := _TOTAL.search(text):
        return int(total[1] or total[2])
    found = list(_MARKS.finditer(text))
    values = [int(next(filter(None, one.groups()))) for one in found]
    # A total may stand at the head, before those of the parts.
    return values[0] if len(values) > 2 and found[0].start() < 3 and 2 * values[0] == sum(values) else sum(values)


def bare_text(text: str) -> str:
    """Without marks, lines to write on or notes on turning the page. A gap in a sentence stays."""
    text = _MARKS.sub("", _TOTAL.sub("", _DOTS.sub(BLANK, PAGE_FURNITURE.sub("", text))))
    text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    return _ANSWER_LINE.sub("", text).strip()


def without_marking(answer: str) -> str:
    """A mark scheme notes after each line what it earns: (1), or M1 A1 for the method and the accuracy."""
    return _MARKING.sub("", answer).rstrip(",;")


def is_rubric(text: str) -> bool:
    """Whether it tells how to sit or to mark the paper. A question that ends "Show your working" does not."""
    first = _SENTENCE_END.split(text.strip(), maxsplit=1)[0]
    return bool(RUBRIC.search(first)) and len(first) < 250 and "?" not in text and not marks_for(text)


def without_formulas(text: str) -> str:
    """Of the same length, so that a place in it is a place in the text."""
    return FORMULA.sub(lambda found: "$" * len(found[0]), text) if "$" in text else text


def sets_a_task(text: str) -> bool:
    return bool("?" in text or "？" in text or "___" in text or _TELLS.search(text))


def asks(text: str, *, anywhere: bool = False) -> bool:
    """Whether it leaves something to be answered. A question that goes on to its own answer does not.

    The task must come near its end, unless it may be `anywhere`.
    """
    text = without_formulas("".join(text.split("```")[::2]))
    stem = _FIRST_OPTION.split(text, maxsplit=1)[0]
    if "___" in text or (stem != text and re.search(r"\s\(?[cC][.)]\s", text) and text[len(stem) :].strip()[0] == "A"):
        return True
    if stem != text:
        return sets_a_task(text) or bool(re.search(r"\s\(?d[.)]\s", text))
    said = [
        one
        for one in _SENTENCE_END.split(text)
        if not re.match(r"\(|\[|Hint|Note|You may|Use|Take|\d+\. |\||\$|$", one)
    ]
    # A statement that sets the scene may come first, and data may come last.
    is_answered = said and said[0].endswith("?") and not sets_a_task(said[-1]) and not re.search(r"[\d$]", said[-1])
    return any(map(sets_a_task, said[0 if anywhere else -2 :] or [text])) and not is_answered


def with_options_marked(text: str) -> str:
    """Exam boards set a bare letter before each option. It gets a bracket, which is how options are known elsewhere."""
    if _FIRST_OPTION.search(text):
        return text
    no_tables = re.sub(r"(?m)^\|.*", lambda row: "|" * len(row[0]), without_formulas(text))
    letters = list(_OPTION_LETTER.finditer(no_tables))
    on_lines = [one for one in letters if text[one.start() - 1 : one.start()] == "\n"]
    row = _from_a_to_the_end(on_lines)
    if len(row) < 3 and len(row := _from_a_to_the_end(letters)) < 4:
        return text
    if (
        not row[0].start()
        or sets_a_task(text[row[-1].end() :].replace(BLANK, "").partition(". ")[2])
        or text.endswith("?")
    ):
        return text
    for one in reversed(row):
        text = f"{text[: one.start()].rstrip()}\n{one[1]}){text[one.end() :]}"
    return text


def _from_a_to_the_end(letters: list[re.Match[str]]) -> list[re.Match[str]]:
    """The last run of letters that counts up from A."""
    row: list[re.Match[str]] = []
    for one in reversed(letters):
        if (not row and one[1] in "CDE") or (row and ord(one[1]) == ord(row[0][1]) - 1):
            row.insert(0, one)
        elif len(row) == 1 and one[1] > row[0][1]:  # the last option names another, as in "D both B and C"
            row = [one]
        elif row and one[1] == row[0][1] == "A" and one.end() + 1 == row[0].start():
            row[0] = one  # "A A cell divides"
    return row if row and row[0][1] == "A" else []
