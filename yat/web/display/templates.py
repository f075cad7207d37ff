"""Fills the templates, which escape whatever is not `Markup`."""

from datetime import date
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from yat.text.cleaning import clean
from yat.text.formulas.readable import readable
from yat.text.tokens import counted, shorten
from yat.tutor.views.questions import grader_of, when
from yat.web.addresses import in_subject, url
from yat.web.display import markup
from yat.web.display.static_files import STATIC


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _cleaned(value: object) -> object:
    return clean(value) if type(value) is str else value


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1] / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_cleaned,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"url": url, "in_subject": in_subject, "static": STATIC}
_templates.filters |= {
    "maths": markup.with_maths,
    "markdown": markup.markdown,
    "sentence": markup.sentence,
    "readable": readable,
    "counted": counted,
    "shorten": shorten,
    "day": _day,
    "when": when,
    "grader": grader_of,
}


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)


def render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)
