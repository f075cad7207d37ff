"""`yat lint`: each check fails on a broken file, and names the line to mend."""

import shutil
import tomllib
from pathlib import Path

import pytest

from yat.home.harness.prompts import harness_folder
from yat.home.paths import bundled
from yat.lint import everything
from yat.lint.line_numbers import toml_lines

pytestmark = pytest.mark.usefixtures("shipped_envs_linted_once")

GRILL = "skills/grill/SKILL.md"
MAP = "skills/mastery/references/map-toml.md"
RECORDS = "skills/memory/references/records.md"
PAGE = "skills/learn/references/notebook-page.md"
SCHEMA = "memory/schema.toml"


@pytest.fixture
def harness(tmp_path):
    return shutil.copytree(harness_folder(), tmp_path / "harness")


def lint(learner, *options):
    outcome = learner.run("lint", "--json", *options)
    assert outcome.code == any(row["severity"] == "error" for row in outcome.json)
    return outcome.json


def spoil(path, old, new):
    """Returns the line on which the change ends."""
    before, found, after = path.read_text().partition(old)
    assert found, f"{path} no longer holds {old!r}"
    path.write_text(before + new + after)
    return (before + new).count("\n") + 1


def assert_found(rows, path, *expected):
    """Exactly these, as (line, words of the message)."""
    assert [(Path(row["file"]), row["line"]) for row in rows] == [(path, line) for line, _ in expected], rows
    for row, (_, words) in zip(rows, expected, strict=True):
        assert words in row["message"]


def test_what_ships_is_clean_and_needs_no_home(learner, tmp_path):
    outcome = learner.ok("lint", "--home", tmp_path / "nowhere")
    assert (outcome.out, outcome.err) == ("", "No problems.\n")
    assert not (tmp_path / "nowhere").exists()


def test_a_home_that_has_been_studied_in_is_clean(reader):
    reader.ok("mastery", "draft", "all")
    reader.ok("start", "--starter")
    assert "location" in (reader.home.envs / "bees" / "map.toml").read_text()
    assert lint(reader) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (GRILL, "---", "", "no front matter"),
        (GRILL, "name: grill", "name: grill: hot", "not valid YAML"),
        (GRILL, "name: grill", "name: quiz", "its folder is `grill`"),
        (GRILL, "description:", "descripton:", "Did you mean `description`?"),
        (GRILL, "description: ", "description: " + "long " * 30, "at most 120"),
        (GRILL, "the misses.", "the misses. # a comment", "on one line"),
        (GRILL, "  tools:", "  tols:", "Did you mean `tools`?"),
        (GRILL, "  tools:", "  7:", "unknown key `7`"),
        (GRILL, "[lookup, quote, practise]", "lookup", "a list"),
        (GRILL, "/stop,", "\n    /stopp,", "Did you mean `/stop`?"),
        (GRILL, "yat practice quiz", "yat practise quiz", "`yat` has no `practise`"),
        (GRILL, "yat practice quiz", "yat practice exam", "`yat practice` has no `exam`"),
        (GRILL, "yat practice quiz", "practice quiz", "no command of yat's"),
        (GRILL, "quote, practise]", "browse]", "no tool `browse`"),
        (GRILL, "skills/mastery]", "skills/master]", "Did you mean `skills/mastery`?"),
        (GRILL, "skills/mastery]", "../harness]", "not in the harness"),
        (GRILL, "`/stop` ends", "`/halt` ends", "no command `/halt`"),
        (GRILL, "`/stop` ends", "`yat env delete NAME` ends", "`yat env` has no `delete`"),
        (GRILL, "`/stop` ends", "`yat add FILE --envv ENV` ends", "Did you mean `--env`?"),
        (GRILL, "`/stop` ends", "\nSee [this](references/gone.md), which ends", "no such file"),
        (MAP, 'kind = "procedure"', 'kind = "skill"', "'fact', 'concept' or 'procedure'"),
        (MAP, '["tidal-bulge"]', '["tidal-range"]', "circle: tidal-range → tidal-range"),
        (MAP, "```toml map.toml", "```toml maps.toml", "no file shape"),
        ("skills/new-env/references/env-toml.md", "tier = 2", "tier = two", "not valid TOML"),
        ("skills/new-env/references/env-toml.md", "done = true", "don = true", "Did you mean `done`?"),
        (RECORDS, '"kind": "preference_stated"', '"kind": "wish"', "'wish' is unknown"),
        (RECORDS, '["r1"]', '["r9"]', "cites 'r9'"),
        (PAGE, "· revision", "· tutor", "opens no version"),
        ("skills/memory/references/graph.md", 'target = ["point"]', 'target = ["unit"]', "no type of node"),
        ("system-prompt/turn.md", "$situation", "$situation $mood", "nothing fills in `$mood`"),
        ("system-prompt/situations/help.md", "$hint", "${hnt}", "Did you mean `$hint`?"),
        ("guardrails/3-web-safety.md", "buy anything", "spend $5", "lone `$`"),
        ("guardrails/3-web-safety.md", "buy anything", "buy $env", "nothing fills in `$env`"),
        ("system-prompt/acting/tools.md", "/dispute", "/appeal", "no command `/appeal`"),
        (SCHEMA, 'source = ["point"]', 'source = ["pont"]', "Did you mean `point`?"),
        (SCHEMA, '"note_kept"', '"note_made"', "no kind of record"),
        (SCHEMA, 'target = ["unit"]', 'targets = ["unit"]', "Did you mean `target`?"),
    ],
)
def test_a_slip_in_the_harness_is_named_once_at_its_line(learner, harness, file, old, new, words):
    line = spoil(harness / file, old, new)
    assert_found(lint(learner, "--harness", harness), harness / file, (line, words))


@pytest.mark.parametrize(
    ("file", "old", "words"),
    [
        ("system-prompt/system.md", "$guardrails", "`$guardrails` is missing"),
        ("agents/judge.md", "$schema", "`$schema` is missing"),
        (GRILL, "name: grill\n", "`name` is missing"),
        (PAGE, 'point: "spring-tide"', "names no `point`"),
    ],
)
def test_what_is_left_out_of_a_file_is_named(learner, harness, file, old, words):
    spoil(harness / file, old, "")
    (row,) = lint(learner, "--harness", harness)
    assert Path(row["file"]) == harness / file and words in row["message"]


def test_the_schema_must_hold_all_that_a_publish_writes(learner, harness):
    spoil(harness / SCHEMA, "[events.recalled]", "[events.remembered]")
    (row,) = lint(learner, "--harness", harness)
    assert "[events.recalled] is missing" in row["message"]


@pytest.mark.parametrize(
    "file", ["tool-guidance/skill.md", "system-prompt/situations/wrong.md", "agents/map.md", SCHEMA]
)
def test_a_file_that_the_code_loads_must_be_there(learner, harness, file):
    (harness / file).unlink()
    assert_found(lint(learner, "--harness", harness)[:1], harness / file, (1, "No such file"))


def test_a_skill_file_that_would_not_load_is_named(learner, harness, tmp_path):
    page, records = harness / PAGE, harness / RECORDS
    (harness / "skills" / "empty").mkdir()
    page.write_text(page.read_text() + "x" * 8000)
    records.symlink_to(records.rename(tmp_path / "outside.md"))
    empty, long, linked = (row["message"] for row in lint(learner, "--harness", harness))
    assert "No such file" in empty and "at most 8,000" in long and "leads out" in linked


def test_a_warning_alone_is_no_failure(learner, harness):
    path = harness / "skills" / "grill" / "references" / "extra.md"
    path.write_text("See [a site](https://example.org/a), and/or /usr/bin.\n\n```toml\nx = 1\n```\n")
    outcome = learner.ok("lint", "--harness", harness)
    first, second = outcome.out.splitlines()
    assert first.startswith(f"{path}:1: warning: nothing in this skill links here")
    assert second.startswith(f"{path}:3: warning: this example is not checked")


def test_every_slip_in_an_env_is_reported_in_one_run(learner):
    lines = [
        'titel = "Bees"',
        "# tier = 1",
        "cadence = [",
        '  "mon",',
        '  "someday",',
        "]",
        "tier = -1",
        "colour = 3",
        "[[units]]",
        "done = true",
    ]
    learner.edit_env("\ufeff" + "\r\n".join(lines))
    path = learner.home.envs / "bees" / "env.toml"
    expected = [(1, "mean `title`?"), (5, "not a weekday"), (7, "`tier`"), (8, "`colour`"), (9, "title` is missing")]
    assert_found(lint(learner), path, *expected)

    outcome = learner.run("lint")
    assert outcome.out.splitlines()[0] == f"{path}:1: unknown key `titel`. Did you mean `title`?"
    assert (outcome.code, outcome.err) == (1, "5 errors, 0 warnings.\n")
    assert list(lint(learner)[0]) == ["file", "line", "severity", "message"]


BROKEN_MAP = '''\
[[points]]
id = "a"
title = "A"
requires = ["b"]
example = """
[[points]]
location = "notes:s99"
"""
location = "notes:s99"

[[points]]
id = "b"
title = "B"
kind = "thing"
requires = [
  "a",
  "drones",
]
location = "atlas:p1"

[[points]]
id = "drone"
title = "Drone"
requires = ["old"]
was = ["old", "b"]
location = "page 3"

[[points.questions]]
ask = "Which?"
answers = ["drone"]
quote = "It has no sting"

[[points.questions]]
ask = "Why?"
answers = [""]
quote = "bees are made of cheese"
'''


@pytest.mark.parametrize("has_warehouse", [True, False])
def test_every_slip_in_a_map_is_reported_in_one_run(reader, has_warehouse):
    if not has_warehouse:
        reader.home.warehouse.unlink()
    path = reader.write("home/envs/bees/map.toml", BROKEN_MAP)
    rows = lint(reader)
    assert_found(
        rows,
        path,
        (4, "circle: a → b → a"),
        (9, "There is no notes:s99"),
        (14, "'thing'"),
        (17, "Did you mean `drone`?"),
        (19, "no source 'atlas'"),
        (24, "circle: drone → drone"),
        (25, "the point at line 11 has the id 'b' too"),
        (26, "not a location"),
        (35, "answers[1]"),
        (36, "in no paragraph"),
    )
    assert [row["line"] for row in rows if row["severity"] == "warning"] == [36]


def test_a_cycle_is_named_in_the_order_of_its_prerequisites(learner):
    points = [f'{{ id = "{a}", title = "{a}", requires = ["{b}"] }},' for a, b in ("ab", "bc", "ca")]
    path = learner.write("home/envs/bees/map.toml", "\n".join(["points = [", *points, "]"]))
    assert_found(lint(learner), path, (2, "a → b → c → a"))


@pytest.mark.parametrize(
    ("file", "content", "line", "words"),
    [
        ("envs/bees/env.toml", 'title = "Bees"\ngoal = “honey”', 2, "not valid TOML"),
        ("envs/bees/env.toml", 'title = "Bees"\ngoal = """honey\n', 2, "not valid TOML"),
        ("envs/bees/env.toml", b'title = "Bees"\ngoal = "caf\xe9"', 2, "not UTF-8"),
        ("envs/bees/env.toml", "", 1, "`title` is missing"),
        ("envs/out/env.toml", 'title = "Out"', 1, "keeps the name"),
        ("envs/bees/map.toml", "\npoints = 3", 2, "a list"),
        ("envs/bees/map.toml", '\npoints = ["drone"]', 2, "points[1]"),
        ("envs/bees/map.toml", '\n[points]\nid = "drone"', 2, "a list"),
        ("envs/bees/tutor.md", b"Be kind.\n\xff", 2, "not UTF-8"),
        ("envs/bees/tutor.md", "x" * 8001, 1, "reads only 8,000"),
        ("config.toml", '\nprovider = "another"', 2, "`provider`"),
    ],
)
def test_a_broken_file_in_the_home_is_named(learner, file, content, line, words):
    path = learner.write(f"home/{file}", content)
    assert_found(lint(learner), path, (line, words))


def test_one_broken_env_hides_no_other(learner):
    learner.edit_env("title = ")
    learner.write("home/envs/bees/map.toml", "pints = []")
    (learner.home.envs / "wasps").mkdir()
    files = [Path(row["file"]).relative_to(learner.home.envs).as_posix() for row in lint(learner)]
    assert files == ["bees/env.toml", "bees/map.toml", "wasps/env.toml"]


def test_the_shipped_envs_are_checked_against_their_own_sources(learner, tmp_path, monkeypatch):
    envs = shutil.copytree(bundled() / "envs", tmp_path / "shipped" / "envs")
    monkeypatch.setattr(everything, "bundled", lambda: envs.parent)
    path = next(envs.glob("*/map.toml"))
    stem = next(path.parent.glob("media/*")).stem
    line = spoil(path, "[[points]]", f'[[points]]\nlocation = "{stem}:s99"')
    assert_found(lint(learner), path, (line, f"runs from {stem}:s1"))


def test_a_harness_that_is_not_there_is_wrong_usage(learner, tmp_path):
    assert learner.run("lint", "--harness", tmp_path / "nowhere").code == 2


def test_every_key_of_awkward_toml_is_found_on_its_line():
    text = "\n".join(
        [
            "a.'b.c' = 1 # [not] = \"a key",
            '"q\\u0041" = """one \\""" [two]',
            'x = 9""""',
            "when = 2027-03-01 09:00:00.5",
            "[[ t ]]",
            "[[t]]",
            "[[t.u]]",
            "raw = '''",
            "'' # \"''''",
            "[t.v]",
            "n = [[1.5, 'x\\'], # ]",
            "  { k = [], 'l' = { m = \"\" } }]",
        ]
    )
    assert tomllib.loads(text)["t"][1]["v"]["n"][1]["l"] == {"m": ""}
    expected = {
        ("a", "b.c"): 1,
        ("qA",): 2,
        ("when",): 4,
        ("t", 0): 5,
        ("t", 1, "u", 0, "raw"): 8,
        ("t", 1, "v", "n", 0, 1): 11,
        ("t", 1, "v", "n", 1, "l", "m"): 12,
    }
    lines = toml_lines(text)
    assert {key: lines.get(key) for key in expected} == expected and ("x",) not in lines


def test_a_case_that_notepad_gave_a_second_extension_is_named(learner):
    learner.write("home/evals/cases/mine.toml.txt", "version = 1")
    assert "Rename it to mine.toml" in learner.run("lint", "--json").out
