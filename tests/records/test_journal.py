import json
from datetime import UTC, datetime

import pytest

from yat.home.settings import Clock
from yat.records.journal import Journal
from yat.records.kinds import LearnerSaid, Retracted
from yat.records.scan import admit, scan

CLOCK = Clock(datetime(2027, 3, 1, 9, tzinfo=UTC), UTC)


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path, CLOCK, "lesson", "one")


def read(tracker):
    found = admit(scan(tracker, {}))
    return [entry.record for entry in found.entries], [(bad.line, bad.reason) for bad in found.bad]


def test_a_record_is_one_line_with_the_whole_envelope(journal, tmp_path):
    record = journal.append(LearnerSaid(text="two\nlines\u2028"), env="bees")
    (line,) = (tmp_path / "2027-03-01" / "lesson-one.jsonl").read_bytes().splitlines()
    assert json.loads(line) == {
        **{"v": 1, "id": record.id, "kind": "learner_said", "actor": "learner", "at": "2027-03-01T09:00:00Z"},
        **{"day": "2027-03-01", "env": "bees", "lesson": "one", "cites": []},
        "data": {"text": "two\nlines\u2028", "sent": True, "clock": None},
    }


def test_under_a_fixed_clock_records_still_fold_in_the_order_of_writing(tmp_path):
    journals = [Journal(tmp_path, CLOCK, "lesson", name) for name in "ba"]
    written = [journals[number % 2].append(LearnerSaid(text=str(number))) for number in range(40)]
    assert read(tmp_path) == (written, [])


def test_a_torn_line_costs_only_itself(journal, tmp_path):
    first = journal.append(LearnerSaid(text="before"))
    with (tmp_path / journal.file).open("ab") as file:
        file.write(b'{"v": 1, "id": "\xff')
    second = journal.append(LearnerSaid(text="after"))
    records, bad = read(tmp_path)
    assert records == [first, second]
    assert [line for line, _ in bad] == [2]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"v": 2}, "newer yat"),
        ({"kind": "invented"}, "'invented' is unknown"),
        ({"kind": 7}, "kind: Input should be a valid string"),
        ({"actor": "cat"}, "actor"),
        ({"at": "2027-03-01T09:00:00"}, "timezone"),
        ({"at": "0001-01-01T00:00:00+14:00"}, "at"),
        ({"data": {}}, "data.text: Field required"),
        ({"cites": ["nothing"]}, "cites a record that is missing"),
    ],
)
def test_a_line_that_is_no_valid_record_is_set_aside_with_a_reason(journal, tmp_path, change, reason):
    good = journal.append(LearnerSaid(text="fine"))
    with (tmp_path / journal.file).open("a") as file:
        file.write(json.dumps(json.loads(good.as_line()) | {"id": "other"} | change) + "\n")
    records, [(line, why)] = read(tmp_path)
    assert (records, line) == ([good], 2)
    assert reason in why


def test_a_copied_file_counts_once_but_a_changed_copy_is_reported(journal, tmp_path):
    records = [journal.append(LearnerSaid(text=text)) for text in ("one", "two")]
    original = (tmp_path / journal.file).read_bytes()
    (tmp_path / "copy.jsonl").write_bytes(b"\xef\xbb\xbf" + original.replace(b"\n", b"\r\n").replace(b"two", b"2"))
    kept, [(line, why)] = read(tmp_path)
    assert (kept, line) == (records, 2)
    assert "other content" in why


def test_whatever_rests_on_a_bad_line_is_set_aside_with_it(journal, tmp_path):
    first = journal.append(LearnerSaid(text="one"))
    second = journal.append(Retracted(), cites=[first.id])
    journal.append(Retracted(), cites=[second.id])
    path = tmp_path / journal.file
    path.write_bytes(b"x" + path.read_bytes())
    records, bad = read(tmp_path)
    assert (records, [line for line, _ in bad]) == ([], [1, 2, 3])
