"""Reading the journal as a stream admits the same records, in the same order, as seeing all its lines at once."""

from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from yat.records import kinds
from yat.records.record import new_record
from yat.records.scan import admit, scan
from yat.records.stream import read_whole, retractions

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
CLOSED = kinds.LessonClosed()


def line(number, minute, cites=(), data=CLOSED, env="a"):
    at = START + timedelta(minutes=minute)
    fields = {"v": 1, "id": f"r{number:02}", "kind": data.kind, "actor": "learner", "at": at, "day": at.date()}
    return new_record(**fields, env=env, lesson=None, cites=[f"r{n:02}" for n in cites], data=data).as_line().decode()


def read(tracker):
    """What the last try gave, and how many there were."""
    tries = []

    def consume(stream):
        tries.append(1)
        entries = list(stream.entries)
        undone = {e.record.id for e in entries if e.record.id in stream.retracted[e.record.env]}
        return entries, undone, stream.bad, stream.bookmarks

    return read_whole(tracker, consume), len(tries)


def all_at_once(tracker):
    found = admit(scan(tracker, {}))
    retracted = retractions(found.entries)
    undone = {e.record.id for e in found.entries if e.record.id in retracted[e.record.env]}
    return found.entries, undone, found.bad, found.bookmarks


@st.composite
def journals(draw):
    """Mostly as yat writes them, with now and then a line that is late, torn, doubled, or cites ahead."""
    files, rarely = [[], [], []], st.sampled_from([False] * 11 + [True])
    for number in range(draw(st.integers(1, 9))):
        cites = draw(st.lists(st.integers(0, 9 if draw(rarely) or not number else number - 1), max_size=2))
        data = draw(st.sampled_from([CLOSED, kinds.Retracted(), kinds.LearnerSaid(text="retracted")]))
        minute = draw(st.integers(0, 4)) if draw(rarely) else number // 2
        text = line(0 if draw(rarely) else number, minute, cites, data, draw(st.sampled_from("ab")))
        for file in draw(st.lists(st.integers(0, 2), min_size=1, max_size=2)):
            files[file].append(text[:-9] if draw(rarely) else text)
    return files


def write(tracker, files):
    for number, lines in enumerate(files):
        (tracker / f"{number}.jsonl").write_text("\n".join(lines))
    return tracker


@settings(max_examples=300)
@given(journals())
def test_the_stream_equals_admitting_all_at_once(tmp_path_factory, files):
    tracker = write(tmp_path_factory.mktemp("tracker"), files)
    assert read(tracker)[0] == all_at_once(tracker)


def test_the_usual_mishaps_are_read_in_one_pass(tmp_path):
    lesson = [line(0, 0), line(2, 2, [0]), line(3, 3)[:-9], line(4, 4, [3]), line(5, 5, [2], kinds.Retracted())]
    (entries, undone, bad, _), tries = read(write(tmp_path, [lesson, lesson[:2], [line(1, 1), line(6, 6, [4])]]))
    assert [entry.record.id for entry in entries] == ["r00", "r01", "r02", "r05"]
    assert (undone, len(bad), tries) == ({"r02"}, 3, 1)
