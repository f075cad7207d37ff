"""Types real keys in harmless ways and in harmful ones, and counts how many of each the rules call correct.

Usage: python evals/benchmarks/spellings.py HOME. The keys are the terms that yat drafts from the books of that home,
and the amounts printed in them. It adds every chapter to the maps, so give it a scratch home.
docs/measurements.md has the figures.
"""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.rules.forms.keys import grade
from yat.study.learner import Learner
from yat.study.study import Study
from yat.warehouse.connection import Warehouse

Variants = dict[str, Callable[[str], str]]

_AMOUNT = re.compile(r"(?<![\w.,/^-])\d+(?:\.\d+)? (?:[kcmM]?(?:m|g|N|J|W|L|s))(?:/[sh])?(?=[ ,.](?!\d))")


def other_number(key: str) -> str:
    """By rule, so a few are no words."""
    return key[:-1] if re.search("[^suichxe]s$|[^ishxc]es$", key) else re.sub("(?<=[a-rt-w])(?<!h)$", "s", key)


HARMLESS: Variants = {
    "Term in lower case": str.lower,
    "Term with a capital": lambda key: key[0].upper() + key[1:],
    "Term with a full stop": lambda key: f"{key}.",
    "Term in a sentence": lambda key: f"I think it's the {key}",
    "Term with no hyphens": lambda key: key.replace("-", " "),
    "Term in the other number": other_number,
}
HARMFUL: Variants = {
    "Term with a sign added": lambda key: f"{key}+",
    "Term with an accent added": lambda key: key.replace("e", "é", 1),
}
HARMLESS_AMOUNTS: Variants = {
    "Amount with no space": lambda key: key.replace(" ", ""),
    "Amount in a sentence": lambda key: f"It is {key}.",
}
HARMFUL_AMOUNTS: Variants = {
    "Amount with m and M swapped": lambda key: re.sub("(?<= )[mM]", lambda letter: letter[0].swapcase(), key),
    "Amount per second": lambda key: f"{key}/s",
    "Amount squared": lambda key: f"{key}²",
}


def studies(folder: Path) -> Iterator[Study]:
    home = Home.locate(folder)
    learner = Learner(home, Clock.of(load_settings(home)), Warehouse(home.warehouse))
    return (Study(learner, env) for env in learner.envs)


def main(folder: Path) -> None:
    terms: dict[str, str] = {}  # with a question of each
    amounts: dict[str, str] = {}
    for study in studies(folder):
        study.course.draft(study.course.undrafted())
        drafted = (q for point in study.course.map.points if point.kind == "fact" for q in point.questions)
        terms |= {key: q.ask for q in drafted if not q.label for key in q.answers}
        for chapter in study.course.chapters:
            pages = study.library.pages(chapter.source.stem, chapter.pages)
            amounts |= dict.fromkeys((found for page in pages for found in _AMOUNT.findall(page.text)), "")
    sets = ((HARMLESS, terms), (HARMLESS_AMOUNTS, amounts), (HARMFUL, terms), (HARMFUL_AMOUNTS, amounts))
    for variants, keys in sets:
        for name, vary in variants.items():
            passed = {key: grade(vary(key), [key], ask) == "correct" for key, ask in keys.items() if vary(key) != key}
            odd = [key for key, is_passed in passed.items() if is_passed == (variants in (HARMFUL, HARMFUL_AMOUNTS))]
            print(f"{name}: {sum(passed.values())} of {len(passed)} correct", odd[:10] or "")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
