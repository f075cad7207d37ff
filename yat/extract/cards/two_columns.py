"""Reads cards from two-column text, as Quizlet, Anki and spreadsheets save it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from yat.errors import NothingToRead
from yat.extract.cards.blocks import deck_document, left_out_in_words
from yat.extract.cards.card import MAX_CARDS, MAX_SIDE_CHARS, Card
from yat.extract.cards.cloze import MAX_GAPS, TOO_MANY_GAPS, cloze_of, numbers_in
from yat.extract.cards.columns import Columns, columns_of, from_header_on
from yat.extract.cards.rows import Rows, rows_of, too_many
from yat.extract.cards.sides import plain_side, side_of
from yat.extract.document import Document
from yat.extract.maths.marks import formula
from yat.text.card_ids import id_from_wording, lasting_id
from yat.text.cleaning import one_line
from yat.text.formulas.spans import FORMULA, latex_of

_SEPARATORS = "\t;,"
_OPENING_CHARS, _FEWEST_ROWS = 20_000, 2
_FIRST_LINES = 1000  # characters
_MOST = 0.8
_LONGEST_FRONT = 300  # characters, in a .txt
_MARKER = re.compile(r"\W*|\(?(?:\d+|[a-z]|[ivx]+)[.)]|[\d.:,\[\] ]*\d[.:]\d[\d.:,\[\] ]*|.*:", re.IGNORECASE)
_MARKUP = re.compile(r"<br ?/?>|</(?:div|b|i|u|span|sub|sup)>|&nbsp;|<img src=")


def read_two_columns(text: str) -> Document:
    """For a .csv or a .tsv. Raises NothingToRead if it is a table of something else."""
    return _deck(rows_of(text, _SEPARATORS))


def cards_in_text(text: str) -> Document | None:
    """For a .txt, which is most often prose: None unless all of its shape says that it is cards."""
    opening = text if len(text) <= _OPENING_CHARS else text[:_OPENING_CHARS].rpartition("\n")[0]
    if not re.search("^#separator:|[\t;,][^ \n]", opening[:_FIRST_LINES]):
        return None
    sample = rows_of(opening, _SEPARATORS)
    if "separator" in sample.settings or "html" in sample.settings:
        return read_two_columns(text)
    try:
        return read_two_columns(text) if _is_a_list_of_pairs(sample, opening) else None
    except NothingToRead:
        return None


def _is_a_list_of_pairs(rows: Rows, text: str) -> bool:
    """Tabs also follow a list's numbers and a transcript's speakers, and lead to the page numbers of contents."""
    pairs = [
        (row[0].strip(), row[1].strip()) for row in rows.cells if len(row) > 1 and row[0].strip() and row[1].strip()
    ]
    share = _MOST if rows.separator == "\t" else 1
    if len(pairs) < max(_FEWEST_ROWS, share * len(rows.cells)) or len(rows.cells[0]) < 2:
        return False
    if rows.separator != "\t":  # in prose a space follows a comma, unless that is inside a number
        parted = re.findall(rf'(?m)^(?:"[^"]*"|[^{rows.separator}\n"]+){rows.separator}(?!\s|(?<=\d.)\d)', text)
        if len(pairs) <= _FEWEST_ROWS or len(parted) < _MOST * len(pairs):
            return False
    fronts, pages = [front for front, _ in pairs], [int(back) for _, back in pairs if re.fullmatch(r"\d{1,3}", back)]
    if max(map(len, fronts)) > _LONGEST_FRONT:
        return False
    is_numbered = all(map(str.isdecimal, fronts)) and any(len(back.split()) > 3 for _, back in pairs)
    is_contents = len(pages) > _MOST * len(pairs) and all(page <= later for page, later in pairwise(pages))
    worded = [re.sub(r"\d+", "", front) for front in fronts if re.search(r"[^\W\d]{2}", front)]
    is_marked = 2 * sum(bool(_MARKER.fullmatch(front)) and len(front.split()) < 3 for front in fronts) > len(fronts)
    is_repeated = 2 * len(set(worded)) <= len(worded) > _FEWEST_ROWS
    return not (is_numbered or is_contents or is_marked or is_repeated)


def _deck(rows: Rows) -> Document:
    if len(rows.cells) > MAX_CARDS:
        raise too_many()
    special = {
        name.split()[0]: int(value) - 1
        for name, value in rows.settings.items()
        if name.endswith(" column") and re.fullmatch("[1-9][0-9]{0,2}", value)
    }
    is_ankis = bool(rows.settings) or all(numbers_in(row[0]) for row in rows.cells)
    cells = rows.cells if is_ankis else from_header_on(_with_lines_joined(rows))
    used = Counter(place for row in cells for place, cell in enumerate(row) if cell.strip())
    places = [place for place in sorted(used) if place not in special.values()]
    if is_ankis and places:
        columns = Columns(
            places[0], places[0] + 1, [place for place in places if place > places[0] + 1], chapter=special.get("deck")
        )
    elif len(places) > 1:
        columns = columns_of(cells, places)
    else:
        raise NothingToRead("it has one column, and a flashcard needs two. Part them with a tab or a comma.")
    is_html = rows.settings.get("html", "").lower() == "true" or (
        "html" not in rows.settings and any(_MARKUP.search(cell) for row in cells for cell in row)
    )
    cards, left_out = list[tuple[str, Card]](), Counter[str]()
    for row in cells[columns.has_header :]:
        for card in list(_cards(row, columns, special, is_html=is_html)) or ["with an empty side"]:
            if isinstance(card, str):
                left_out[card] += 1
            else:
                cards.append((one_line(_cell(row, columns.chapter)).replace("::", " › "), card))
        if len(cards) > MAX_CARDS:
            raise too_many()
    if not cards:
        raise NothingToRead("it has no row with both a front and a back.")
    header = f"its first row, “{one_line(', '.join(cells[0]))}”, was taken for a header, and is no card."
    return deck_document(cards, warnings=[*left_out_in_words(left_out), *[header] * columns.is_guess])


def _with_lines_joined(rows: Rows) -> list[list[str]]:
    """Quizlet writes a definition of several lines as it is, so a line with no tab goes on from the one before."""
    joined: list[tuple[list[str], list[str]]] = []
    for row in rows.cells:
        if len(row) == 1 and rows.separator == "\t" and joined and len(joined[-1][0]) == 2:
            joined[-1][1].append(row[0])
        else:
            joined.append((row, []))
    return [[*row[:-1], "\n".join([row[-1], *more])] for row, more in joined]


def _cell(row: Sequence[str], place: int | None) -> str:
    return row[place] if place is not None and place < len(row) else ""


def _cards(row: Sequence[str], columns: Columns, special: dict[str, int], *, is_html: bool) -> Iterator[Card | str]:
    """The row's cards, or for each why it is left out. `special` has the columns that Anki names."""

    def text_of(cell: str) -> str:
        return side_of(cell).text if is_html else plain_side(FORMULA.sub(lambda found: formula(latex_of(found)), cell))

    guid, kind = (_cell(row, special.get(name)).strip() for name in ("guid", "notetype"))
    first, second, others = _cell(row, columns.front), _cell(row, columns.back), [_cell(row, n) for n in columns.extra]
    if "::image-occlusion:" in first:
        yield "of image occlusion"
        return
    if max(map(len, row)) > MAX_SIDE_CHARS:
        yield f"with over {MAX_SIDE_CHARS:,} characters on a side"
        return
    if first.count("{{c") > MAX_GAPS:
        yield TOO_MANY_GAPS
        return
    if is_html and "<img" in first:
        yield "with a picture, which a text file lacks"
        return
    if gaps := {number: cloze_of(first, number) for number in numbers_in(first)}:
        sides = {number: (one.text, ", ".join(one.answers)) for number, one in gaps.items()}
        others, note = [second, *others], guid or cloze_of(first, 0).text
    elif kind and not kind.lower().startswith("basic") and any(map(str.strip, others)):
        # Without its template, any of the note's fields may be the one that is asked for.
        sides, note, others = {1: (first, ("<br>" if is_html else "\n").join([second, *others]))}, guid, []
    else:
        sides, note = {1: (first, second)}, guid
        if "reversed" in kind.lower():
            is_wanted = "optional" not in kind.lower() or bool(others and others.pop(0).strip())
            sides |= {2: (second, first)} if is_wanted else {}
    extra, hint = "\n".join(filter(None, map(text_of, others))), text_of(_cell(row, columns.hint))
    for number, (front, back) in ((number, map(text_of, both)) for number, both in sides.items()):
        if front and back:
            name = lasting_id(note, number) if note else id_from_wording(front, back)
            yield Card(name, front, back, extra, hint, has_lasting_id=bool(guid))
