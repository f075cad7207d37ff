"""Files as people type and save them: the same result as the clean file, or a message with file, key and cause."""

import codecs

import pytest

from tests.support.books import COLONY
from tests.support.edited_files import CONFIG, ENV, SLIPS
from tests.support.maps import SUMS
from tests.support.projects import MEETING, PLAN
from yat.errors import YatError
from yat.evals.input_files import LabelledReply, read_rows
from yat.home.env.env_file import load_env, set_keys
from yat.home.env.point_map import Point, append_points, load_map, rename_point
from yat.home.env.project_plan import Subtask, Week, add_to_plan, load_plan
from yat.home.harness.eval_cases import load_case
from yat.home.harness.prompts import harness_text, shipped_harness, use_harness_of
from yat.home.harness.skills import load_skill
from yat.home.settings import load_settings, save_settings
from yat.lint.envs import check_home
from yat.study.project.files import read_briefing

CASE = 'version = 1\nlabelled_by = "person"\nenv = "cells"\nmessage = "Hi"\n[expect]\nbehaviour = "It greets."\n'
ROW = '{"id": 1, "reply": "Why?", "key": "né"}\n'


def bees(home):
    return load_env(home, "bees")


def in_own_harness(name, read):
    def reader(home):
        use_harness_of(home)
        return read()

    return f"harness/{name}", (shipped_harness() / name).read_text().replace("the", "thé", 1), reader


def agreements(home):
    briefing = read_briefing(bees(home))
    if briefing.problems:
        raise YatError(*briefing.problems)
    return briefing.agreements


FILES = [
    ("config.toml", CONFIG, load_settings),
    ("envs/bees/env.toml", ENV, lambda home: bees(home).spec),
    ("envs/bees/map.toml", SUMS, lambda home: load_map(bees(home)).points),
    ("envs/bees/plan.toml", PLAN, lambda home: load_plan(bees(home)).weeks),
    ("envs/bees/tutor.md", "<!-- mine -->\nParle français.\n", lambda home: bees(home).tutor_notes()),
    ("envs/bees/meetings/2027-02-26.md", MEETING, agreements),
    ("evals/cases/hi.toml", CASE, lambda home: load_case(home.root / "evals/cases/hi.toml")),
    ("labels.jsonl", ROW, lambda home: read_rows(home.root / "labels.jsonl", LabelledReply)),
    in_own_harness("skills/grill/SKILL.md", lambda: load_skill("grill").body.split()),
]
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
each_file = pytest.mark.parametrize(("name", "text", "read"), FILES, ids=[name for name, *_ in FILES])


@each_file
def test_how_a_file_is_saved_makes_no_difference(learner, name, text, read):
    learner.write(f"home/{name}", text)
    clean = read(learner.home)
    assert clean
    for how, saved in SAVED.items():
        learner.write(f"home/{name}", saved(text))
        assert read(learner.home) == clean, how


@each_file
def test_utf_16_is_named(learner, name, text, read):
    for encoding in ("utf-16", "utf-16-be"):
        path = learner.write(
            f"home/{name}", f"\n{text}".replace("é", "e").encode("ascii", "ignore").decode().encode(encoding)
        )
        with pytest.raises(YatError, match=rf"{path.name}.*UTF-16.*Save the file as UTF-8"):
            read(learner.home)


def test_an_agents_front_matter_never_reaches_the_model(learner):
    use_harness_of(learner.home)
    for saved in SAVED.values():
        learner.write("home/harness/agents/mine.md", saved("---\ndescription: Mine\n---\nJudge it.\n"))
        assert harness_text("agents/mine.md") == "Judge it."


def test_a_bare_date_or_number_may_stand_for_text(learner):
    learner.edit_env("title = 2027-03-01\nunits = [9]\n")
    learner.write_map('[[points]]\nid = 1\ntitle = "A"\nquestions = [{ ask = "When?", answers = [1066-10-14] }]\n')
    env = bees(learner.home)
    assert (env.spec.title, env.spec.units[0].title) == ("2027-03-01", "9")
    assert load_map(env).points[0].questions[0].answers == ("1066-10-14",)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        (r'workdir = "C:\Users\me"', "line 2: `workdir` .* 'single quotes'"),
        (r'workdir = "C:\temp\new"', "`workdir`.* 'single quotes'"),
        ('goal =\xa0"Honey"', "line 2: `goal` .* no-break space"),
        ("goal = “Honey”", 'line 2: `goal` .* "straight quotes"'),
        ('goal: "Honey"', "line 2: .* Write key = value"),
        ('title = "Wasps"', "line 2: `title` .* given twice"),
        ("goal_date = 15/06/2027", "line 2: `goal_date` .* as in 2027-03-31"),
        ("goal_date = 2027-02-30", "line 2: `goal_date` .* date that exists"),
        ('goal_date = "86400"', "`goal_date`.* such as 2027-03-31"),
        ("tier = 1,5", "line 2: `tier` .* no comma"),
        ('units = [{ title = "A", done = True }]', "line 2: `units` .* lower case"),
        ('[project.evidence]\nstatus = "paused"', "`status` is out of place"),
    ],
)
def test_a_line_that_cannot_mean_what_was_meant_is_named_with_its_fix(learner, line, told):
    learner.edit_env(f'title = "Bees"\n{line}\n')
    with pytest.raises(YatError, match=rf"env\.toml.*{told}"):
        bees(learner.home)


def test_a_short_key_with_its_letters_swapped_is_no_field_of_a_data_sets_own(learner):
    with pytest.raises(YatError, match="line 1: unknown key `kye`"):
        read_rows(learner.write("labels.jsonl", ROW.replace("key", "kye")), LabelledReply)


def told_by(learner, command):
    if command == "lint":  # the command would check the harness too, each time
        return "\n".join(f"{problem.file} {problem.message}" for problem in check_home(learner.home))
    outcome = learner.run(command, *[learner.folder / "notes.md"] * (command == "add"), "--json")
    return outcome.out if command == "doctor" else outcome.err


COMMANDS = ["add", "lint", "doctor", "chat"]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_misspelt_key_at_any_depth_reaches_the_learner(reader, command):
    for name, text, right, wrong in SLIPS:
        reader.edit_env(ENV)
        path = reader.write(f"home/{name}", text.replace(right, wrong))
        told = " ".join(told_by(reader, command).split())
        assert path.name in told and f"Did you mean `{right.rpartition('.')[2]}`?" in told, (wrong, told)
        path.unlink()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_file_under_a_name_that_is_never_read_is_named(reader, command):
    strays = ["config.toml.txt", "envs/bees/tutor.md.txt", "envs/bees/plans.toml", "envs/bees/meeting/first.md"]
    for name in (*strays, "envs/bees/plan.toml.bak", "envs/bees/plan.toml~", "envs/bees/todo.md"):
        reader.write(f"home/{name}", "")
    told = " ".join(told_by(reader, command).split())
    assert told.count("yat does not read this") == len(strays)


@pytest.mark.parametrize(
    ("name", "text", "rewrite", "added"),
    [
        ("config.toml", CONFIG, lambda home: save_settings(home, model="mine"), 'model = "mine"'),
        ("envs/bees/env.toml", ENV, lambda home: set_keys(bees(home).folder, {"title": "Wasps"}), "Wasps"),
        ("envs/bees/map.toml", SUMS, lambda home: append_points(bees(home), [Point(id="wax", title="Wax")]), "Wax"),
        (
            "envs/bees/map.toml",
            SUMS.replace('["frames"]', '[" frames"]'),
            lambda home: rename_point(bees(home), "frames", "boxes", ""),
            'requires = ["boxes"]',
        ),
        ("envs/bees/plan.toml", PLAN, lambda home: add_to_plan(bees(home), [Week(tasks=[Subtask(title="Go")])]), "Go"),
    ],
)
def test_a_file_that_yat_rewrites_keeps_its_comments_its_line_endings_and_its_link(learner, name, text, rewrite, added):
    kept = learner.write("dotfiles/mine.toml", f"# Mine\n{text}# Also mine\n".replace("\n", "\r\n").encode("utf-8-sig"))
    link = learner.home.root / name
    link.unlink(missing_ok=True)
    link.symlink_to(kept)
    rewrite(learner.home)
    after = kept.read_bytes()
    assert after.startswith(codecs.BOM_UTF8 + b"# Mine\r\n") and b"# Also mine\r\n" in after and added.encode() in after
    assert after.count(b"\n") == after.count(b"\r\n") == after.count(b"\r") and link.is_symlink()


def test_a_notebook_page_keeps_its_line_endings_and_a_slip_in_its_front_matter_is_named(reader):
    reader.chat(*COLONY, "/wrap", "y")
    page = reader.home.envs / "bees" / "notebook" / "the-colony.md"
    page.write_bytes(page.read_text().replace("point:", "Point :").replace("\n", " \r\n").encode("utf-8-sig"))
    page = page.rename(page.with_name("mine.md"))
    reader.ok("notebook", "revise", "the-colony", "Males exist to breed, and tree glue keeps the draught out.")
    assert b"draught" in page.read_bytes() and page.read_bytes().count(b"\n") == page.read_bytes().count(b"\r\n")
    assert [record["data"]["origin"] for record in reader.records("note_kept")] == ["gate", "revision"]

    for name, front in {"a": "pont: drone", "b": "point: dorne", "c": "tags: bees"}.items():
        page.with_name(f"{name}.md").write_text(f"---\n{front}\n---\nA male bee.\n")
    told = reader.ok("notebook", "--json").err
    assert "a.md: unknown key `pont`" in told and "b.md: `point` is 'dorne'" in told and "c.md" not in told
