"""The forms that a question can have, and the one place that tells which it has."""

from yat.records.kinds import Question
from yat.rules.forms.choice import Choice
from yat.rules.forms.explanation import Explanation
from yat.rules.forms.flashcard import Flashcard
from yat.rules.forms.form import Form
from yat.rules.forms.keys import form_of_key, with_forms
from yat.rules.forms.open_exercise import OpenExercise
from yat.rules.forms.problem import Problem
from yat.rules.forms.short_answer import ShortAnswer

# Those that a question names. The forms of a short answer are in `keys.KEY_FORMS`, and go by the key's own shape.
NAMED_FORMS: dict[str, type[Form]] = {
    form.name: form for form in (Choice, Explanation, Flashcard, OpenExercise, Problem)
}


def form_of(question: Question) -> Form:
    """The question's form: the one that it names, or else the one that its fields show."""
    form = form_type(question)
    return form(question, with_forms(question.keys)) if issubclass(form, ShortAnswer) else form(question)


def form_type(question: Question) -> type[Form]:
    """The class of its form, which is quicker to get, for what holds of all such questions."""
    name = question.form or (Choice.name if question.options else Explanation.name if question.ideas else "")
    return NAMED_FORMS.get(name) or form_of_key("".join(question.keys[:1]))
