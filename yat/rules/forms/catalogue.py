"""The forms that a question can have, and the one place that tells which it has."""

from yat.records.kinds import Question
from yat.rules.forms.choice import Choice
from yat.rules.forms.explanation import Explanation
from yat.rules.forms.form import Form
from yat.rules.forms.keys import form_of_key, with_forms
from yat.rules.forms.open_exercise import OpenExercise
from yat.rules.forms.problem import Problem

# Those that a question names. The forms of a short answer are in `keys.KEY_FORMS`, and go by the key's own shape.
NAMED_FORMS: dict[str, type[Form]] = {form.name: form for form in (Choice, Explanation, OpenExercise, Problem)}


def form_of(question: Question) -> Form:
    """The question's form: the one that it names, or else the one that its fields show."""
    name = question.form or (Choice.name if question.options else Explanation.name if question.ideas else "")
    if name in NAMED_FORMS:
        return NAMED_FORMS[name](question)
    return form_of_key("".join(question.keys[:1]))(question, with_forms(question.keys))
