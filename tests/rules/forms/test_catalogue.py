"""Every question has one form, whether or not its record names it, and every form keeps the same promises."""

import importlib
import inspect
import pkgutil

import pytest

from yat.records.kinds import Idea, Question
from yat.rules import forms
from yat.rules.forms.catalogue import NAMED_FORMS, form_of
from yat.rules.forms.form import Form, Hints
from yat.rules.forms.keys import KEY_FORMS
from yat.rules.grading.mark import Mark
from yat.rules.guard.context import GuardContext
from yat.rules.guard.violations import violations
from yat.rules.mastery.hints import ladder

IDEA = Idea(about="what moves", says="Water crosses a membrane towards the side with more solute.")
# By form: the fields of a question, and an answer that rules do not call wrong.
EXAMPLES = {
    "term": ({"keys": ("ribosome",), "evidence": "The ribosome builds proteins."}, "the ribosome"),
    "number": ({"keys": ("12 m",)}, "12.0 m"),
    "formula": ({"keys": ("$2(x + 1)$",)}, "2x+2"),
    "chemical": ({"keys": ("Ca(OH)2",)}, "Ca(OH)₂"),
    "code": ({"keys": ("len(cells) > 0",)}, "len(cells)>0"),
    "statement": ({"keys": ("Warm air rises because it is less dense.",)}, "Warm air rises because it is less dense"),
    "card": ({"form": "card", "keys": ("the dog",)}, "dog"),
    "choice": ({"keys": ("the liver",), "options": ("the heart", "the liver")}, "b"),
    "explanation": ({"ideas": (IDEA,)}, "Water goes through the membrane to where it is saltier."),
    "problem": ({"form": "problem", "keys": ("(a) 7.5 m (b) 30 s",), "label": "Exercise 2"}, "a) 7.5 m b) 30 s"),
    "open": ({"form": "open", "keys": ("Salt draws the water out of its cells.",)}, "It loses water to the brine."),
}


def question(**fields):
    return Question(**{"id": "q", "prompt": "What is it?", "keys": (), "citation": None, "evidence": ""} | fields)


def test_every_form_in_the_folder_is_listed_and_has_an_example():
    modules = [importlib.import_module(m.name) for m in pkgutil.iter_modules(forms.__path__, f"{forms.__name__}.")]
    classes = {found for module in modules for _, found in inspect.getmembers(module, inspect.isclass)}
    written = {found for found in classes if issubclass(found, Form) and not inspect.isabstract(found)}
    assert written == {*NAMED_FORMS.values(), *KEY_FORMS}
    assert {form.name for form in written} == EXAMPLES.keys()


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_form_is_found_graded_hinted_and_guarded(name):
    fields, right = EXAMPLES[name]
    asked = question(**fields)
    form = form_of(asked)
    assert form.name == name
    assert form.is_readable(right) and form.grade(right) == ("unsure" if form.in_own_words else "correct")
    assert form.grade("a") != "correct"
    context = GuardContext(keys=asked.keys, targets=form.targets())
    assert violations(f"It is this: {form.answer()}", context)
    assert ladder(asked, "") and not any(form.answer() in hint.text for hint in ladder(asked, ""))


def test_each_key_of_a_question_is_graded_by_its_own_form():
    form = form_of(question(keys=("12", "a dozen eggs", "3 * 4")))
    assert [form.grade(text) for text in ("12.0", "dozen eggs", "3*4")] == ["correct"] * 3


def test_a_new_form_needs_only_its_class(monkeypatch):
    class Ordering(Form):
        name = "ordering"

        def mark(self, text, vocabulary):
            return Mark("correct" if text.split() == self.answer().split() else "wrong")

        def hints(self):
            return Hints("Which comes first?")

    monkeypatch.setitem(NAMED_FORMS, Ordering.name, Ordering)
    stored = question(keys=("egg larva pupa",), form="ordering").model_dump_json()
    asked = Question.model_validate_json(stored)
    assert form_of(asked).grade("larva egg pupa") == "wrong" and ladder(asked, "")[0].text == "Which comes first?"


def test_a_problems_key_is_not_passed_with_its_spaces_left_out():
    form = form_of(question(form="problem", keys=("1 1/2",)))
    assert [form.grade(text) for text in ("1  1/2.", "11/2")] == ["correct", "wrong"]
