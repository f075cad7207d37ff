"""The dialogue, the plan, the map, the book's pictures and the learner's photo, as they reach the model."""

import base64
import json
from io import BytesIO

import pytest
from PIL import Image

from tests.support.course_book import TERMS
from tests.support.model_server import Fails, says, uses


def note_in(request):
    return request["messages"][-1]["content"][0]["text"]


def images_in(request):
    blocks = (block for message in request["messages"] for block in message["content"] if block["type"] == "image")
    return [Image.open(BytesIO(base64.b64decode(block["source"]["data"]))) for block in blocks]


def write_photo(learner, name="my working.jpg"):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "SecretCam"  # turned on its side, and the camera's maker
    Image.new("RGB", (4000, 3000), "white").save(path := learner.folder / name, exif=exif)
    return path


def test_it_sees_in_order_what_the_engine_handled_alone(student, model):
    student.chat("groundspeed", "/hint", "my exam is on 20 March", "why is that?")
    said = ["Learner: groundspeed", "✓ Correct", "Learner: /hint", "Hint:", "Learner: my exam", '"exam": "2027-03-20"']
    note = note_in(model.turns[0])
    assert sorted(said, key=note.index) == said
    assert '"date": "Monday 2027-03-01"' in note and '"place": "2 of' in note
    assert "2 Comb; 3 Winter" in model.turns[0]["system"][0]["text"]


def test_it_sees_both_tries_at_an_explanation(reader, model):
    wrong = says(json.dumps({"ideas": [{"met": False}, {"met": False}]}))
    model.script = [wrong]
    reader.chat("/learn the-colony", "bees", "they all live together in a wooden box somewhere")
    assert "Learner: bees" in note_in(model.turns[0]) and "wooden box" in json.dumps(model.turns[0])


def test_what_a_failed_call_was_to_be_told_is_told_in_the_next(student, model):
    model.script = [Fails(400)]
    student.chat("groundspeed", "why is that?", "how so?")
    assert "Learner: groundspeed" in note_in(model.turns[1]) and "Learner: why is that?" in note_in(model.turns[1])


def test_a_review_brings_its_passage_and_figure_once(student, model):
    student.chat(*TERMS)
    student.on(2).chat("why is that?", "how so?")
    first, second = model.turns
    assert "divide the distance" in note_in(first) and [image.size for image in images_in(first)] == [(90, 60)]
    assert len(images_in(second)) == 1 and "<passage>" not in note_in(second) and "<today>" not in note_in(second)


@pytest.mark.parametrize(
    "typed",
    ["/photo {} is this right?", "'{}' is this right?", "{escaped}", "file://{url}", 'my working is at "{}", ok?'],
)
def test_a_photo_is_sent_upright_and_small_and_is_neither_graded_nor_stored(reader, model, typed):
    path = str(write_photo(reader))
    model.script = [says("What did you divide by in line 2?")]
    turn = reader.chat(typed.format(path, escaped=path.replace(" ", "\\ "), url=path.replace(" ", "%20")))[1]
    (image,) = images_in(model.turns[0])
    assert image.size == (960, 1280) and not image.getexif()
    assert "first goes wrong" in note_in(model.turns[0]) and "line 2" in turn.text and reader.verdicts() == []
    assert not [file for file in reader.home.root.rglob("*") if file.is_file() and b"/9j/" in file.read_bytes()]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"not a picture", "JPEG or PNG"),
        ("b.heic", b"\0\0\0\x18ftypheic", "JPEG or PNG"),
        ("", b"", "no such"),
    ],
)
def test_a_photo_that_cannot_be_read_says_why_and_costs_nothing(reader, model, name, content, cause):
    path = reader.write(name, content) if name else reader.folder / "missing.png"
    _, refused, answered = reader.chat(f"/photo {path}", "drone")
    assert cause in refused.of("error") and "Gate passed" in answered.text and model.turns == []


def test_with_no_model_a_photo_is_refused(reader):
    assert "Only a model" in reader.chat(f"/photo {write_photo(reader)}")[1].of("error")


def test_the_words_of_a_long_lesson_outlast_its_pages_and_pictures(student, model):
    model.script = [uses("read_page", place="1.1"), says("Which part is unclear?")] * 40
    student.chat(*(f"why, for the {n}th time?" for n in range(40)))
    last = json.dumps(model.turns[-1]["messages"])
    assert "for the 0th time" in last and last.count("tool_result") < 30 and "no longer shown" not in last
