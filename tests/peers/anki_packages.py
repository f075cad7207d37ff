"""Run by Anki's own Python: writes the packages in tests/extract/cards/packages/, and what Anki says of their cards.

    .peers/anki/bin/python tests/peers/anki_packages.py tests/extract/cards/packages

Reviews are written into the log with the days that the tests use, since Anki's clock cannot be set.
"""

import json
import struct
import sys
import tempfile
import zlib
from datetime import UTC, date, datetime, timedelta
from itertools import count
from pathlib import Path

from anki.collection import Collection, ExportAnkiPackageOptions

TODAY = date(2026, 3, 1)  # Anki exports no review that is still to come
AGAIN, GOOD = 1, 3
GUIDS = count()


def picture(colour):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 48, 48, 8, 2, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + head
        + chunk(b"IDAT", zlib.compress((b"\0" + bytes(colour) * 48) * 48))
        + chunk(b"IEND", b"")
    )


def add(deck, kind, *fields):
    note = collection.new_note(collection.models.by_name(kind))
    note.fields[: len(fields)] = fields
    note.guid = f"note {next(GUIDS)}"
    collection.add_note(note, collection.decks.id(deck))
    return note


def add_type(name, fields, front, back, css=""):
    models = collection.models
    kind = models.new(name)
    for field in fields:
        models.add_field(kind, models.new_field(field))
    models.add_template(kind, models.new_template("Card") | {"qfmt": front, "afmt": back})
    models.add(kind | {"css": css})


def review(card, answers, interval):
    """`answers` has a button for each day, counted from TODAY. The card is due `interval` days after the last."""
    for day, button in answers.items():
        moment = datetime.combine(TODAY + timedelta(day), datetime.min.time(), UTC) + timedelta(hours=8)
        time = int(moment.timestamp() * 1000) + collection.db.scalar("SELECT count(*) FROM revlog")
        collection.db.execute(
            "INSERT INTO revlog VALUES (?, ?, -1, ?, ?, 1, 2500, 4000, 1)", time, card.id, button, interval
        )
    ankis_today = datetime.fromtimestamp(collection.sched.day_cutoff, UTC).astimezone().date() - timedelta(1)
    card.type, card.queue, card.ivl, card.factor = 2, 2, interval, 2500
    card.due = collection.sched.today + (TODAY - ankis_today).days + max(answers) + interval
    collection.update_card(card)


def export(name, *, legacy=False, scheduling=True, media=True):
    options = ExportAnkiPackageOptions(
        with_scheduling=scheduling, with_deck_configs=False, with_media=media, legacy=legacy
    )
    collection.export_anki_package(out_path=str(out / name), options=options, limit=None)


out = Path(sys.argv[1])
with tempfile.TemporaryDirectory() as folder:
    collection = Collection(f"{folder}/collection.anki2")
    collection.crt -= 9000 * 86_400
    collection.media.write_data("the heart.png", picture((200, 0, 0)))
    collection.media.write_data("lung.png", picture((0, 0, 200)))
    collection.media.write_data("chien.mp3", b"ID3")
    add_type(
        "Vocabulary",
        ["Word", "Reading", "Meaning", "Example", "Clue", "Audio"],
        '<div class="tags">{{Tags}} {{Deck}}</div>Translate: {{furigana:Word}}{{#Clue}}<br>{{hint:Clue}}{{/Clue}}'
        '<span class="later">{{Meaning}}</span>{{Audio}}<script>var word = "{{Meaning}}";</script>',
        "{{FrontSide}}<hr id=answer>{{Reading}}<br><b>{{Meaning}}</b>{{#Example}}<br>e.g. {{Example}}{{/Example}}",
        ".later { display: none }",
    )
    cells, french, maths = "School::Cells", "School::French::Animals", "School::Maths"
    mature = add(cells, "Basic", "Which organelle makes <b>ATP</b>?", "<div>the mitochondrion</div>")
    overdue = add(cells, "Basic", "What surrounds a plant cell?", "cell&nbsp;wall")
    suspended = add(cells, "Basic", "Who named the cell?", "Robert Hooke")
    deleted = add(cells, "Basic", "Where is DNA kept?", "nucleus")
    add(
        cells,
        "Cloze",
        "{{c1::Ribosomes}} build {{c2::proteins::what?}} from {{c2::amino acids}}.",
        "On the rough ER too.",
    )
    add(cells, "Cloze", "{{c1::Mitosis makes {{c2::two}} cells}} from one.")
    add(cells, "Basic", 'Name this organ.<br><img src="the heart.png">', "heart")
    add(cells, "Basic", "What does a lung look like?", '<img src="lung.png">')
    add(
        cells,
        "Image Occlusion",
        "{{c1::image-occlusion:rect:left=.1:top=.1:width=.2:height=.2}}",
        '<img src="lung.png">',
    )
    pair = add(french, "Basic (and reversed card)", "le chien", "the dog [sound:chien.mp3]")
    add(french, "Basic (optional reversed card)", "le chat", "the cat", "y")
    add(french, "Basic (optional reversed card)", "la vache", "the cow")
    add(french, "Basic (type in the answer)", "the horse", "le cheval")
    add(french, "Basic", "[sound:chien.mp3]", "dog")
    add("School::Japanese", "Vocabulary", "猫[ねこ]", "neko", "cat", "猫が好きです。", "It purrs.", "[sound:chien.mp3]")
    add(maths, "Basic", r"Differentiate \(x^2\).", r"\(2x\)")
    add(maths, "Basic", r"[latex]The area of a circle of radius $r$[/latex]", r"[$]\pi r^2[/$]")
    add(maths, "Cloze", r"Einstein: \[E = {{c1::mc^2}}\] It cost $5 or $6.")
    review(mature.cards()[0], {-400: GOOD, -390: GOOD, -340: GOOD, -190: GOOD}, 200)
    review(overdue.cards()[0], {-40: GOOD, -35: AGAIN, -34: GOOD, -25: GOOD}, 20)
    review(suspended.cards()[0], {-9: AGAIN}, 1)
    review(deleted.cards()[0], {-8: GOOD, -5: GOOD}, 8)
    for card in pair.cards():
        review(card, {-12: GOOD, -10: GOOD}, 10)
    collection.sched.suspend_cards(suspended.card_ids())
    export("school.apkg")
    export("school-legacy.apkg", legacy=True)
    export("school-bare.apkg", scheduling=False, media=False)
    collection.export_note_csv(
        out_path=str(out / "school.txt"),
        limit=None,
        with_html=True,
        with_tags=True,
        with_deck=True,
        with_notetype=True,
        with_guid=True,
    )
    print(json.dumps({"cards": collection.card_count()}))

    mature["Front"], overdue["Back"] = "Which organelle makes most of a cell's ATP?", "cellulose"
    collection.update_notes([mature, overdue])
    collection.db.execute("UPDATE notes SET mod = mod + 60 WHERE id IN (?, ?)", mature.id, overdue.id)
    collection.remove_notes([deleted.id])
    collection.sched.unsuspend_cards(suspended.card_ids())
    review(pair.cards()[0], {2: GOOD}, 25)
    add(cells, "Basic", "What fills a cell?", "cytoplasm")
    export("school-later.apkg")
    collection.export_collection_package(str(out / "school-later.colpkg"), include_media=True, legacy=False)
