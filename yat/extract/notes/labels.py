"""Recognises the headings, labels and properties that any note may have, whatever it is about."""

import re

from yat.extract.textbook.titles import DEFINITION
from yat.text.patterns import regex

_BOOKKEEPING = (
    r"(?:date |last )?(?:created|edited|modified|updated|reviewed)(?: (?:time|by|on|at|date))?|tags?|status|owner"
    r"|assign(?:ee|ed to)?|due(?: date)?|priority|alias(?:es)?|verification|files & media|materials|multi-select"
    r"|erstellt|créée?|creado|étiquettes|etiquetas|生成日|作成日時?|タグ|创建时间|标签|생성일|태그"
)
# A note on programming may define some of these, so they are properties only beside others, or before `::`.
_FILING = (
    r"type|class|course|subject|topics?|category|module|unit|week|date|author|lecturer|professor|teacher|source|url"
    r"|links?|related|up|down|parent|next|prev(?:ious)?|id|title|collapsed|public|icon|rating|project|summary|mood"
    r"|description|references?|see also|semester|heading|template|card-[\w-]+|logseq\.[\w.-]+"
)
BOOKKEEPING = regex(_BOOKKEEPING, re.IGNORECASE)
_IS_KEY = regex(f"{_BOOKKEEPING}|{_FILING}", re.IGNORECASE)
_SAYS_WHAT_IT_IS = regex(
    r"defn?|definição|meaning|overview|summary|tl;?dr|in short|description|what (?:is it|it is|are they)"
    r"|определение|定義|정의"
)
_LABEL = regex(
    r"(?:(?:key|main|other|common|more|further|important|my|exam|next|useful|quick|general|real[ -]world) )?"
    r"(?:example|e\.g|eg|note|nb|ps|tip|hint|idea|point|term|concept|word|keyword|fact|thought|question|answer|detail"
    r"|intro(?:duction)?|background|context|recap|conclusion|takeaway|intuition|analogy|mnemonic|explanation|proof"
    r"|pro|con|advantage|disadvantage|benefit|drawback|strength|weakness|limitation|evaluation|objection|mistake"
    r"|cause|effect|use|usage|application|feature|propertie|characteristic|type|kind|stage|step|formula|syntax"
    r"|aim|goal|method|result|equipment|stud(?:y|ie)|evidence|symptom|treatment|born|died|time|space|resource|reading"
    r"|homework|agenda|attendee|to ?-?do|task|deadline|reminder|log|highlight|untitled|misc|important|today|tomorrow"
    r"|week|day|lecture|lesson|seminar|tutorial|lab|para(?:graph)?|part|page|slide|chapter|section|question|q"
    r"|\w+s to \w+|how to \w+"
    r"|how it works|why it matters|beispiel|notiz|ejemplo|exemple|exemplo|esempio|nota|remarque|пример|例子?|注意"
    r")(?:e?s|e|en|ы)?"
)
# One side of whatever the note is about, as on a page for each drug or muscle, or a verdict on a claim.
_ASPECT = regex(
    r"(?:(?:main|clinical|basic) )?(?:mechanism|(?:mechanism|mode) of action|moa|action|function|role|purpose|structure"
    r"|location|origin|insertion|innervation|blood supply|(?:contra)?indication|(?:side|adverse)[ -]effect|interaction"
    r"|dos(?:e|age|ing)|diagnosis|management|prognosis|pathophysiology|a?etiology|presentation|complication|sign"
    r"|risk factor|investigation|significance|importance|impact|outcome|consequence|history"
    r"|wrong|right|(?:in)?correct|true|false|myth|misconception|trap|pitfall)s?"
)


def is_property_name(key: str) -> bool:
    return bool(_IS_KEY.fullmatch(key.strip()))


def _bare(title: str) -> str:
    return re.sub(r"^\W+|[\W\d]+$", "", title[:80]).casefold()


def is_definition_label(title: str) -> bool:
    """Whether what follows it says what the note's own subject is."""
    return bool(DEFINITION.fullmatch(bare := _bare(title)) or _SAYS_WHAT_IT_IS.fullmatch(bare))


def is_label(title: str) -> bool:
    """Whether it names a part of a note, as "Examples" and "Week 3" do, and no subject."""
    return is_definition_label(title) or bool(_LABEL.fullmatch(bare := _bare(title))) or is_property_name(bare)


def is_aspect(title: str) -> bool:
    return bool(_ASPECT.fullmatch(_bare(title)))
