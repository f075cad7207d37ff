"""Packages that Anki wrote, by tests/peers/anki_packages.py, and small ones that a test makes."""

from pathlib import Path

PACKAGES = Path(__file__).parents[1] / "extract" / "cards" / "packages"
ANKIS_DAY = "2026-03-01T09:00"  # on which school.apkg has two notes due


def write_apkg(path, front, back, *notes, css="", is_cloze=False):
    """One note type with these templates. Each note is a dict of its fields."""
    import genanki

    names, templates = list(notes[0]), [{"name": "Card", "qfmt": front, "afmt": back}]
    model = genanki.Model(7, "Own", [{"name": name} for name in names], templates, css=css, model_type=int(is_cloze))
    deck = genanki.Deck(8, "Deck")
    for note in notes:
        deck.add_note(genanki.Note(model, [note[name] for name in names]))
    genanki.Package(deck).write_to_file(path)
    return path


def sides(document):
    return [(card.front, card.back) for card in document.cards]
