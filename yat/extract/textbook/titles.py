"""Recognises the titles and labels by which textbooks say what follows."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from yat.extract.document import Block
from yat.extract.roles import bare_title
from yat.text.patterns import regex

Topic = Literal["exercises", "answers", "glossary", "summary", "objectives", "apparatus"]

_TASKS = (
    r"exercises?|problems?|questions?|(?:problem|exercise) sets?|quiz(?:zes)?|homework|worksheet|drills?|assessments?"
    r"|(?:übungs|haus)?aufgaben|übungen|exercices|problèmes|ejercicios|problemas|preguntas|esercizi|exercícios"
    r"|练习题?|习题|упражнения|задачи"
)
_KINDS_OF_TASK = (
    r"additional|applied|brief|application|and|&|answer|challenge|chapter|check|choice|comprehension|concept(?:ual)?"
    r"|connection|critical|cumulative|discussion|end|essay|exam|extra|further|general|interactive|link|mixed|more"
    r"|multiple|numerical|odd|of|practice|programming|quick|reading|review|sample|section|self|short|study"
    r"|supplementa(?:l|ry)|test|thinking|thought|unit|up|visual|warm|art"
)
_FOR_PART = r"(?:[:,]? (?:(?:for|to|on|in|zu) )?(?:(?:chapter|section|unit|kapitel) )?(?:[\d.]+[a-z]?|[ivxl]+))?"
_SOLUTIONS = r"answers|solutions|lösungen|lösungshinweise|corrigés|réponses|respuestas|soluciones|soluzioni|答案|ответы"
_TOPICS: dict[Topic, re.Pattern[str]] = {
    "answers": regex(
        rf".*\b(?:solutions? manual|answer key)\b.*|(?:answer )?explanations|key (?:to|for) .*(?:{_TASKS}|chapter \d+)|"
        rf"(?:(?:selected|brief|short|worked|model|suggested|numerical|hints (?:and|&)|chapter|{_TASKS}|参考|习题) ?)*"
        rf"(?:(?:{_TASKS}|assignment|sheet|tutorial|exam|midterm) ?#?\d+[ :–-]+)?"
        rf"(?:{_SOLUTIONS}|(?:answer|solution)s? (?:keys?|manual|sheet)|mark scheme)"
        r"(?:(?: and | & | with |/)(?:hints|solutions|explanations|rationales))?"
        rf"(?:{_FOR_PART}|:? (?:to|for|of|zu|der|des|a los)\b.*"
        rf"(?:{_TASKS}|chapter|section|test|check|try it|numbered).*)"
    ),
    "exercises": regex(
        rf"(?:(?:{_KINDS_OF_TASK}|{_TASKS})[ ,-]+)*(?:{_TASKS}){_FOR_PART}"
        rf"|.* (?:chapter|section|review) (?:{_TASKS})"
        rf"|(?:{_TASKS}) (?:and|for) (?:applications|review|discussion|practice|thought|study)|(?:pre|post)[ -]?test"
        r"|multiple[ -]choice|(?:free|extended)[ -]response|short[ -]answer|true(?: or |/)false"
        r"|fill[ -]in[ -]the[ -]blanks?"
        r"|(?:check|test) your(?:self| understanding| knowledge| learning)|self[ -](?:check|test|assessment)"
        rf"|(?:practice|chapter) test|(?:concept|quick|knowledge) check{_FOR_PART}|practice|try it"
        r"|(?:art|visual) connections"
    ),
    "glossary": regex(r"glossary|key terms|vocabulary|definitions|glossar|glossaire|glosario|术语表?"),
    "summary": regex(
        r"(?:(?:chapter|section|lesson) )?(?:summary|recap)|key (?:concepts|points|takeaways|ideas)(?: and summary)?"
        r"|zusammenfassung|résumé|resumen|riepilogo|(?:本章)?小结"
    ),
    "objectives": regex(
        r"(?:(?:learning|chapter|section|lesson) )(?:objectives?|outcomes|goals)|objectives|lernziele|objectifs"
        r"|objetivos(?: de aprendizaje)?|what you will learn|学习目标"
    ),
}
_AROUND_NAME = regex(
    r"^(?:appendix\b|part [a-h\d][:.]|(?:section|part) [\divx.]+(?= ))[ :.]*| \(optional\)$| \(?page \d+\)?$"
)
_NUMBER = r"(?P<number>(?:[A-Z]{1,2}(?=\d+-)|[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3}){0,2})"
BARE_LABEL = regex(r"Q?\d{1,3}(?:[.-]\d{1,3}){0,2}[.):]?")  # of an exercise or an answer
_EXERCISE_NAME = (
    r"q(?=\d)|exercise|(?:practice |review )?problem|question|task|try it|checkpoint|check your understanding"
    r"|aufgabe|übung|exercice|ejercicio|esercizio|exercício|练习|习题|упражнение|задача"
)
_ENDS_LABEL = r"(?:[.:)：]+(?!\d)\s*|\s+|$)"
_NAMED_EXERCISE = regex(rf"(?P<name>{_EXERCISE_NAME}) ?#?{_NUMBER}?{_ENDS_LABEL}", re.IGNORECASE)
_NUMBERED = regex(rf"(?:[*†⋆★•]{1, 3} ?)?\(?{_NUMBER}(?:[.)]|(?<=\.\d)|(?<=\.\d\d)|(?P<bare>))(?:\s+|$)")
_NAMED_ANSWER = regex(
    rf"(?:(?:solution|answer|lösung)(?: (?:to|for|of|zu|de))?|zu) (?:l[’'])?(?:(?:{_EXERCISE_NAME}) )?"
    rf"{_NUMBER}(?: \(page \d+\))?{_ENDS_LABEL}",
    re.IGNORECASE,
)
EXAMPLE = regex(
    r"(?:(?:worked|solved) )?(?:example|beispiel|exemple|ejemplo|esempio|exemplo|例题?|пример)"
    rf"(?: ?{_NUMBER})?(?=[.:：)]|\s|$)|(?:sample|solved) (?:problem|exercise)(?: [\d.-]*\d)?|work it out",
    re.IGNORECASE,
)
SOLUTION = regex(
    r"(?:show |sample |suggested )?(?:solution|answers?|ans|sol|lösung|solución|réponse|soluzione|答案|解)"
    r"(?: (?:for |to )?(?:part )?\(?[a-h]\)?)?(?:[.:：]\s*|$)",
    re.IGNORECASE,
)
_REVEALS = regex(
    r"(?:(?:click|tap|here|to|for|show|hide|reveal|see|view|check|toggle|expand|open|me|it|the|your|my|model|worked|full"
    r"|correct|sample|suggested|spoiler|answer|solution|key|result|and|working|explanation|lösung|solución|réponse)"
    r"\b[ /]*)+",
    re.IGNORECASE,
)
DEFINITION = regex(r"(?:definition|définition|definición|definizione|定义)(?: ?[\d.]*\d)?(?=[.:\s]|$)", re.IGNORECASE)


class Label(NamedTuple):
    number: str
    end: int  # in the block's text
    name: str = ""  # as in "Exercise 3"


@lru_cache(maxsize=4096)
def topic_of(title: str) -> Topic | None:
    bare = _AROUND_NAME.sub("", bare_title(title[:120]))
    if found := next((topic for topic, pattern in _TOPICS.items() if pattern.fullmatch(bare)), None):
        return found
    # "Test Your Knowledge: Quiz", and "Quick Quiz Answers"
    first, colon, rest = bare.partition(": ")
    first, _, rest = (first, colon, rest) if colon else bare.rpartition(" ")
    is_set = _TOPICS["exercises"].fullmatch(first) and (colon or rest in ("answers", "solutions"))
    return topic_of(rest) if is_set else None


def is_exercises(title: str) -> bool:
    return topic_of(title) == "exercises"


def names_tasks(title: str) -> bool:
    """As "Personal Application Questions" does, and "Environmental Problems" too."""
    return bool(re.search(rf"^(?:{_TASKS})\b|(?:\b(?:{_TASKS}|check|review)|fragen)$", bare_title(title[-120:])))


def mentions_tasks(text: str) -> bool:
    """As the few words that open a key do."""
    return len(text) < 400 and bool(re.search(rf"\b(?:{_TASKS}|answers?|yourself)\b", text, re.IGNORECASE))


def is_answers(title: str) -> bool:
    """By its title alone. "Solutions" may as well be a chapter of chemistry."""
    return topic_of(title) == "answers" and bare_title(title) not in (
        "solutions",
        "explanations",
        "lösungen",
        "soluciones",
        "soluzioni",
    )


def is_glossary(title: str) -> bool:
    return topic_of(title) == "glossary"


def exercise_label(text: str, lead: str) -> Label | None:
    """`lead` is what opens the text in bold. Without it, a label needs its full stop, to differ from a sentence."""
    if (named := _NAMED_EXERCISE.match(text)) and named["number"]:
        is_closed = named[0].rstrip()[-1] in ".:)：" or text[named.end() :][:1] in ("", "(")
        if lead or (is_closed and not text[named.end() :][:1].islower()):
            return Label(named["number"], named.end(), named["name"])
    if (found := _NUMBERED.match(text)) and (lead or found["bare"] is None):
        # "2.5 kg of water" opens with no label.
        is_amount = found[0].rstrip()[-1].isdigit() and lead.removesuffix(" a").rstrip(". ") != found[0].rstrip()
        return None if is_amount and not text[found.end() :][:1].isupper() else Label(found["number"], found.end())
    return None


def answer_label(text: str, lead: str) -> Label | None:
    named = _NAMED_ANSWER.match(text)
    return Label(named["number"], named.end(), "answer") if named else exercise_label(text, lead)


def is_lone_exercise(title: str) -> bool:
    """A title such as "Exercise", which heads one exercise and gives it no number."""
    return title.lower() in ("exercise", "aufgabe", "übung", "exercice", "ejercicio", "esercizio", "exercício")


def is_folded_answer(title: Block) -> bool:
    """Whether it is the title of a fold that hides an answer, as "Reveal" is and "Show hint" is not."""
    return title.look.is_fold_title and bool(_REVEALS.fullmatch(title.text.strip(" .:!…▶►▸")))
