"""The retro's report and queue, from real lessons."""

import json
import re
import shutil

import pytest
from markdown_it import MarkdownIt

from tests.support.books import EXPLANATION
from tests.support.model_server import Fails, says
from tests.support.retros import QUEUE, files_in, miss_on, report, retro
from yat.errors import YatError
from yat.home.paths import Home
from yat.home.settings import Clock, load_settings
from yat.pipeline.publishing import publish
from yat.pipeline.run_ledger import recorded_run
from yat.records.journal import Journal
from yat.records.kinds import ProfileDecided, ProfileProposed
from yat.retro.files import scrub
from yat.retro.report import hold_retro
from yat.rules.retro.improvement_queue import items_in


def causes(learner, *options):
    return learner.ok("stats", "--json", *options).json["envs"][0]["causes"]


def queue_of(learner):
    return items_in((learner.home.retros / QUEUE).read_bytes().decode())


def erase(learner, day):
    """As `yat forget` does to the journal, leaving the warehouse stale."""
    files = list(learner.home.tracker.glob(f"2027-03-{day:02}/lesson-*.jsonl"))
    ids = {json.loads(line)["id"] for file in files for line in file.read_text().splitlines()}
    for file in files:
        file.unlink()
    scrub(learner.home, ids)
    return ids


@pytest.mark.parametrize(
    ("first", "second", "cause", "shown"),
    [
        ((), ("wasp",), "never_had", "you said “wasp”"),
        (("drone",), ("wasp",), "forgot", "last passed on 2027-03-01"),
        ((), ("/show", "/show"), "gave_up", "Asked to see the answer: 1"),
        ((), ("/hint", "drone"), "helped", "hint 1 was reached"),
        ((), ("drone", "a Drone"), "confused", "which answers **drone**"),
        ((), ("drone", "propolis", EXPLANATION, "1"), "half", "leaves out what “propolis” means"),
    ],
)
@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_failed_attempt_gets_its_cause_and_its_record(reader, first, second, cause, shown):
    if first:
        reader.chat(*first)
    reader.on(2).chat(*second)
    retro(reader)
    assert causes(reader) == {cause: 1}
    (line,) = re.findall(r"^- 2027-03-02 .*\(`(\w+)`\)$", report(reader, 2), re.MULTILINE)
    assert shown in report(reader, 2)
    assert line in [r["id"] for r in reader.records() if r["kind"] in ("gate_judged", "answer_graded", "key_shown")]


def test_an_empty_home_gets_a_report_a_queue_and_a_warehouse(tmp_path):
    home = Home(tmp_path / "home")
    with recorded_run(home, "retro") as run:
        hold_retro(run)
        publish(run)
    assert run.report.problems == [] and run.report.published
    assert "nothing new" in (home.retros / "2027-03-01.md").read_text() and (home.retros / QUEUE).exists()


def test_a_retro_that_fails_is_done_again(reader):
    miss_on(reader, 1, 2)
    path = reader.write(f"home/memory/retros/{QUEUE}", "# Mine\n".encode("utf-16"))
    with pytest.raises(YatError, match="Save the file as UTF-8"):
        retro(reader)
    path.write_text("# Mine\n")
    retro(reader)
    assert len(queue_of(reader)) == 1


def test_a_second_run_adds_nothing_and_a_missing_model_is_named(reader):
    miss_on(reader, 1, 2)
    reader.home.warehouse.unlink()
    assert "drafting was skipped" in retro(reader).summary[-1]
    assert "no unaided pass in 2 attempts since 2027-03-01" in report(reader, 2)
    (item,) = queue_of(reader)
    assert list(item.evidence) == [record["id"] for record in reader.records("gate_judged")]
    before = files_in(reader.home.retros)
    retro(reader)
    assert files_in(reader.home.retros) == before and len(reader.records("retro_held")) == 1
    assert not re.search(r"minute|hour|streak|days? (off|missed)", report(reader, 2))


def test_every_lesson_is_in_exactly_one_report(reader):
    miss_on(reader, 1)
    retro(reader)
    miss_on(reader, 1, 5, answer="hornet")
    retro(reader)
    miss_on(reader, 5, answer="moth")
    retro(reader)
    retro(reader.on(9))
    assert "| Lessons | 1 |" in report(reader, 1) and "hornet" not in report(reader, 1)
    assert report(reader, 5).startswith("# Retro: 2027-03-01 to 2027-03-05") and "| Lessons | 3 |" in report(reader, 5)
    assert report(reader, 9) == "# Retro: 2027-03-06 to 2027-03-09\n\nThere is nothing new to look back on.\n"


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.partition("- [ ]")[0],
        lambda text: "\ufeff" + re.sub(r"\[ \] “drone”.*", "[x] My own words", text).replace("\n", "\r\n").rstrip(),
    ],
)
@pytest.mark.usefixtures("terms_asked_one_way")
def test_the_queue_keeps_what_the_person_did_to_it(reader, change):
    miss_on(reader, 1, 2)
    retro(reader)
    path = reader.home.retros / QUEUE
    path.write_bytes(changed := change(path.read_text()).encode())
    known = len(queue_of(reader))
    miss_on(reader, 3)
    reader.chat("/dispute")
    miss_on(reader, 4, 5, answer="swarm")
    retro(reader)
    assert "no unaided pass" in report(reader, 5) and "disputed, given by the rules: 1" in report(reader, 5)
    now = path.read_bytes()
    assert now.startswith(changed) and now.count(b"\r\n") in (0, now.count(b"\n"))
    assert [item.text[:28] for item in queue_of(reader)[known:]] == ["A verdict given by the rules"]


def test_items_are_read_as_a_person_writes_them():
    text = "\ufeff- [ ] One\r\n  more <!-- item 0123abcd -->\r\n* [X] Two\r\n- [a](link)\r\n1. [] Three\r\n- [ ]\r\n"
    items = items_in(text)
    assert [(item.text, item.is_open) for item in items] == [("One more", True), ("Two", False), ("Three", True)]
    assert items[0].id == "0123abcd"


def test_guard_and_judge_findings_reach_the_report_and_the_queue(reader, model, monkeypatch):
    model.script = [says("The answer is drone."), says("Which bee cannot sting?")]
    reader.chat("why?")
    monkeypatch.setenv("YAT_PROVIDER", "none")
    reader.on(2).chat("drone", "propolis")
    monkeypatch.setenv("YAT_PROVIDER", "anthropic")
    model.script = [says("Looks right to me.")] * 2
    reader.chat(EXPLANATION, "all")
    monkeypatch.setenv("YAT_PROVIDER", "none")
    retro(reader)
    (blocked,), (referred,) = reader.records("guard_blocked"), reader.records("answer_referred")
    assert f"- reveals-answer: 1 (`{blocked['id']}`)" in report(reader, 2) and "answer is" not in report(reader, 2)
    assert f"could not be verified: 1 (`{referred['id']}`)" in report(reader, 2)
    assert "Graded by you: 1 of 3, or 33%" in report(reader, 2)
    assert [item.evidence for item in queue_of(reader)] == [(blocked["id"],), (referred["id"],)]


def test_a_judge_that_was_down_is_no_fault_of_the_harness(reader, model, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setenv("YAT_PROVIDER", "none")
        reader.chat("drone", "propolis")
    model.script = [Fails(400)]
    reader.chat(EXPLANATION)
    retro(reader)
    assert "could not be reached to judge: 1" in report(reader, 1) and queue_of(reader) == []


def test_the_learners_words_stay_text(reader):
    said = "![a](b) <i>`c`"
    miss_on(reader, 1, answer=said)
    retro(reader)
    tokens = [token for block in MarkdownIt().parse(report(reader, 1)) for token in block.children or ()]
    assert any(said in token.content for token in tokens if token.type == "text")


def test_only_undecided_profile_proposals_are_listed(reader):
    journal = Journal(reader.home.tracker, Clock.of(load_settings(reader.home)), "run")
    _, decided = (journal.append(ProfileProposed(text=text, why="Seen twice.", by="rules")) for text in ("Hm", "Ho"))
    journal.append(ProfileDecided(decision="rejected"), cites=[decided.id])
    retro(reader)
    assert "- Hm Seen twice." in report(reader, 1) and "`yat profile`" in report(reader, 1)
    assert "- Ho" not in report(reader, 1)


def test_scrubbing_leaves_no_trace_and_keeps_the_rest(reader, model, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setenv("YAT_PROVIDER", "none")
        miss_on(reader, 1, answer="hornet")
        miss_on(reader, 2)
        reader.add_notes("Publishes the records too.", "more.txt")
        retro(reader)
    with (reader.home.retros / QUEUE).open("a") as file:
        file.write("- [x] Be warmer\n")
    edit = {"file": "agents/repair.md", "old": "corrected", "new": "mended"}
    model.script = [says(json.dumps({"title": "Mend", "why": "They said hornet.", "edits": [edit]}))]
    retro(reader)
    assert len(list(reader.home.retros.glob("proposals/*"))) == 2
    ids = erase(reader, 1)
    left = b" ".join(files_in(reader.home.retros).values()).decode()
    assert [trace for trace in [*ids, "hornet", "mended"] if trace in left] == []
    assert "wasp" in report(reader, 2) and "| Lessons | 1 |" in report(reader, 2)
    assert [item.text for item in queue_of(reader)] == ["Be warmer"]


def test_scrubbing_other_records_changes_nothing_and_makes_no_folder(reader):
    scrub(reader.home, {"unknown"})
    assert not reader.home.retros.exists()
    miss_on(reader, 1, 2)
    retro(reader)
    miss_on(reader, 3, 4)
    retro(reader)
    miss_on(reader, 5)
    before = files_in(reader.home.retros)
    erase(reader, 5)
    assert files_in(reader.home.retros) == before


@pytest.mark.usefixtures("terms_asked_one_way")
def test_stats_are_fresh_and_the_same_with_no_warehouse(reader):
    reader.chat("drone", "wasp")
    reader.add_notes("Publishes the records too.", "more.txt")
    reader.on(3).answer_all("next", limit=2)
    everything = reader.ok("stats", "--json").json
    (recent,) = reader.ok("stats", "--days", 2, "--env", "bees", "--json").json["envs"]
    assert [everything["envs"][0][key] for key in ("attempts", "unaided", "missed")] == [4, 3, 1]
    assert [recent[key] for key in ("attempts", "reviews_passed", "points_recalled", "mistakes_closed")] == [2, 1, 1, 1]
    assert re.search(r"Right, unaided +3 of 4", reader.ok("stats").out)
    shutil.rmtree(reader.home.warehouse.parent)
    assert reader.ok("stats", "--json").json == everything
    assert reader.run("stats", "--env", "wasps").code == 1 and reader.run("stats", "--days", 0).code == 2


@pytest.mark.usefixtures("terms_asked_one_way")
def test_a_renamed_point_keeps_its_history_and_a_broken_map_is_only_a_warning(reader):
    reader.chat("drone")
    reader.ok("mastery", "rename", "drone", "male")
    miss_on(reader, 2)
    assert causes(reader) == {"forgot": 1}
    reader.write_map("[[points")
    assert "map.toml" in retro(reader).warnings[0] and "wasp" in report(reader, 2)
