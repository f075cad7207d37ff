"""The manual's links, and the paths that the manual and the source mention, lead somewhere."""

import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
SOURCE_FOLDERS = ("yat", "flows", "harness", "envs", "evals", "warehouse", "tests")
SOURCE_SUFFIXES = {".py", ".md", ".sql", ".toml", ".sh"}
MANUAL = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md")]
SOURCE = [
    file
    for folder in SOURCE_FOLDERS
    for file in (CHECKOUT / folder).rglob("*")
    if file.suffix in SOURCE_SUFFIXES and file != Path(__file__)
]
# A path that starts at the checkout. The wheel alone has yat/_bundled/.
PATH = re.compile(r"(?<![\w/.~-])(docs/[\w/-]+\.md|yat/(?!_bundled)[\w/]+(?:\.\w+)*)")
# A learner's home has folders named like the others, so only code is looked for in them.
CODE_PATH = re.compile(r"(?<![\w/.~-])((?:flows|evals|harness|warehouse|tests)/[\w/-]+\.(?:py|sql|sh)|tests/[\w/]+)")


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each relative link, with the file and the anchor that it names."""
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


def missing_paths(pattern, files):
    mentions = {(file, path) for file in files for path in pattern.findall(file.read_text(encoding="utf-8"))}
    assert mentions
    return sorted(f"{file.relative_to(CHECKOUT)}: {path}" for file, path in mentions if not (CHECKOUT / path).exists())


@pytest.mark.parametrize(
    "page", [*MANUAL, CHECKOUT / "evals/cases/README.md"], ids=lambda page: page.relative_to(CHECKOUT).as_posix()
)
def test_every_link_leads_to_a_file_and_to_a_heading_in_it(page):
    broken = [
        link
        for link, file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {file for _, file, _ in links_of(CHECKOUT / "README.md")}
    assert {page.resolve() for page in CHECKOUT.glob("docs/**/*.md")} - linked == set()


def test_every_page_and_module_that_is_mentioned_exists():
    assert missing_paths(PATH, MANUAL + SOURCE) == []


def test_every_script_and_test_that_the_manual_mentions_exists():
    assert missing_paths(CODE_PATH, MANUAL) == []
