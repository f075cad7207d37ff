import pytest

from tests.support.documents import srt
from yat.extract.readers import extract


@pytest.fixture
def read(tmp_path):
    def read(text, suffix=".srt"):
        path = tmp_path / f"talk{suffix}"
        path.write_text(text, encoding="utf-8")
        return extract(path)

    return read


def test_parts_start_with_a_sentence_and_carry_its_time(read):
    document = read(srt({2: "Bees fly", 40: "far, and they\ncome", 65: "home. They dance", 70: "there.", 3700: "Bye."}))
    assert not document.paged
    assert [(page.label, page.text) for page in document.pages] == [
        ("0:02", "Bees fly far, and they come home."),
        ("1:05", "They dance there."),
        ("1:01:40", "Bye."),
    ]


def test_speech_without_full_stops_is_still_cut(read):
    document = read(srt({second: f"and so on to word{second}" for second in range(0, 180, 2)}))
    assert [page.label for page in document.pages] == ["0:00", "1:00", "2:00"]
    assert max(len(block.text) for page in document.pages for block in page.blocks) < 200


def test_tags_and_sounds_go_but_a_comparison_stays(read):
    cues = {
        1: '{\\an8}- <font color="red"><i>If</i></font> a < b and c > d,',
        2: "[Music]",
        3: "use vector<int> &amp; go.",
    }
    assert read(srt(cues)).pages[0].text == "If a < b and c > d, use vector<int> & go."


def test_scrolling_captions_say_each_line_once(read):
    cues = [
        " \nbees<00:00:00.500><c> fly</c>",
        "bees fly\n ",
        "bees fly\nto<00:00:02.500><c> flowers</c>",
        "to flowers\n ",
        "to flowers\nall day",
    ]
    body = "".join(f"00:0{at}.000 --> 00:0{at + 1}.000 align:start\n{text}\n\n" for at, text in enumerate(cues))
    document = read(f"WEBVTT\nKind: captions\n\nNOTE by a machine\n\n{body}", ".vtt")
    assert document.pages[0].text == "bees fly to flowers all day"


def test_a_repeat_in_ordinary_captions_was_really_said(read):
    cues = {1: "Say it.", 2: "Say it.", 3: "Good.", 4: "Now rest."}
    assert read(srt(cues)).pages[0].text == "Say it. Say it. Good. Now rest."


def test_stray_spaces_and_blank_lines_do_not_matter(read):
    text = srt({1: "Bees fly.", 2: "They land."})
    assert read("\n" + text.replace("\n", "  \n")) == read(text)


def test_a_caption_that_cannot_be_read_is_reported(read):
    document = read(srt({1: "Fine."}) + "2\n00:07 --> soon\nLost.\n")
    assert "1 of its captions" in document.warnings[0]


def test_each_turn_has_its_speaker_outside_its_sentences(read):
    cues = {
        "00:01": "<v Dr. Ng &amp; Co>Bees fly</v>",
        "00:02": "<v Dr. Ng &amp; Co>far.</v>\n<v.loud Ann>Why?",
        "00:03": "Tell me.",
        "01:30": "<v Ann>Well?",
    }
    document = read("WEBVTT\n\n" + "".join(f"{at}.000 --> {at}.900\n{text}\n\n" for at, text in cues.items()), ".vtt")
    assert [[(block.kind, block.text) for block in page.blocks] for page in document.pages] == [
        [("note", "Dr. Ng & Co:"), ("prose", "Bees fly far."), ("note", "Ann:"), ("prose", "Why? Tell me.")],
        [("note", "Ann:"), ("prose", "Well?")],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "00:00:01,000 --> 00:00:02,000\nCount to\n42\n\n00:01:10,000 --> 00:01:11,000\nThey land.\n",
        "1\n0:00:01.0-->0:00:02.0\nCount to\n42\n2\n0:01:10,5 --> 0:01:11 X1:5\nThey land.",
        "00:01,000 --> 00:02,000\nCount to 42\n01:10,000 --> 01:11,000\nThey land.\n",
    ],
)
def test_srt_needs_neither_cue_numbers_nor_blank_lines_nor_padded_times(read, text):
    assert read(text) == read(srt({1: "Count to 42", 70: "They land."}))
