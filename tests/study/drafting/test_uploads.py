"""Adding, replacing and renaming a source from the browser."""

from io import BytesIO

import pytest
from markdown_it import MarkdownIt

from tests.support.books import NOTES
from yat.errors import YatError
from yat.home.env.env_file import env_names, load_env
from yat.home.settings import Clock, load_settings
from yat.study.drafting.sources import rename_source
from yat.study.drafting.uploads import Upload, add_uploads, replace_source


def upload(name, text=NOTES):
    return Upload(name, BytesIO(text if isinstance(text, bytes) else text.encode()))


def at(learner):
    return learner.home, Clock.of(load_settings(learner.home))


@pytest.mark.parametrize(("title", "wanted"), [("", "Keeping bees"), ("Bees", "Bees")])
def test_a_new_subject_takes_the_title_given_or_else_the_books(learner, title, wanted):
    env, added = add_uploads(*at(learner), None, [upload("notes.md")], title)
    assert env != "bees" and load_env(learner.home, env).spec.title == wanted and len(added.stored) == 1


def test_a_file_that_cannot_be_read_is_named_without_its_folder_and_leaves_no_subject(learner):
    _, added = add_uploads(*at(learner), None, [upload("bad.pdf", "junk")], "Wasps")
    assert "read bad.pdf" in added.failures[0] and env_names(learner.home) == ["bees"]
    assert not list(learner.home.root.rglob("bad.pdf"))


@pytest.mark.parametrize("name", ["../../../wax.md", "/wax.md", ".wax.md"])
def test_a_files_name_cannot_choose_its_folder(learner, name):
    add_uploads(*at(learner), "bees", [upload(name)])
    assert learner.sql("SELECT stem FROM sources") == [("wax",)]
    assert all(path.is_relative_to(learner.home.root) for path in learner.folder.parent.rglob("wax.md"))


def test_two_files_of_one_name_are_refused(learner):
    with pytest.raises(YatError, match="Two of those files"):
        add_uploads(*at(learner), "bees", [upload("a/wax.md"), upload("b/wax.md")])
    assert learner.records() == []


def test_a_text_file_is_read_in_the_encoding_chosen(learner):
    add_uploads(*at(learner), "bees", [upload("wax.txt", "Пчёлы делают воск.".encode("cp1251"))], encoding="cp1251")
    assert learner.lookup("воск") == ["wax:s1"]


@pytest.mark.parametrize(("name", "stem"), [("second edition.md", "notes"), ("second.html", "second")])
def test_a_new_version_takes_the_old_ones_place_and_the_history_carries_over(reader, name, stem):
    reader.chat("drone")
    text = NOTES.replace("no sting", "no stinger")
    replace_source(*at(reader), "bees", "notes", upload(name, MarkdownIt().render(text) if "html" in name else text))
    assert reader.sql("SELECT stem FROM sources") == [(stem,)] and reader.lookup("stinger")
    assert reader.states()["drone"] == "explained" and "is called _____" in reader.chat()[0].text


def test_a_new_version_that_cannot_be_read_leaves_the_old_one(reader):
    assert replace_source(*at(reader), "bees", "notes", upload("new.pdf", "junk")).failures
    assert reader.lookup("sting") == ["notes:s3"]
    with pytest.raises(YatError, match="no source"):
        replace_source(*at(reader), "bees", "other", upload("new.md"))


def test_a_sources_new_name_is_cited_and_outlasts_a_rebuild_and_a_new_version(reader):
    rename_source(*at(reader), "bees", "notes", "My handout")
    assert "My handout" in reader.chat()[0].text
    reader.home.warehouse.unlink()
    assert "My handout" in reader.chat()[0].text
    reader.add_notes(NOTES.replace("no sting", "no stinger"))
    assert reader.sql("SELECT stem, title FROM sources") == [("notes", "My handout")]


@pytest.mark.parametrize(("stem", "title", "why"), [("other", "A name", "no source"), ("notes", " ", "1 to 120")])
def test_a_rename_needs_a_source_and_a_name(reader, stem, title, why):
    with pytest.raises(YatError, match=why):
        rename_source(*at(reader), "bees", stem, title)
