"""Measures how near a PDF's extracted text is to a corrected one, for yat, pypdfium2 and pdftotext.

Usage: python evals/benchmarks/fidelity.py BOOK.pdf TRUTH.txt. docs/measurements.md has the method and the figures.
"""

import argparse
import re
import shutil
import subprocess
import unicodedata
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from rapidfuzz.distance import Indel

from yat.extract.readers import extract
from yat.text.formulas.readable import readable

# A line that is a page number, alone or beside a title in capitals.
_RUNNING_HEADER = re.compile(r"(?<=\n\n)(?:[\divx]+ [\d. ]*[^\W\da-zäöü][^a-zäöü\n]{5,}|[ivx]+)(?=\n)")
_MARKUP = re.compile(r"\| --- | \| |^\| | \|$|\[Figure[^]]*\]|\[formula\]", re.MULTILINE)


def ratio(text: str, truth: str) -> float:
    """The Levenshtein ratio, with each stretch of white space folded to one space."""
    return float(Indel.normalized_similarity(" ".join(text.split()), " ".join(truth.split())))


def texts(book: Path) -> dict[str, str]:
    # The corrected text has its formulas flat.
    found = {
        "yat": unicodedata.normalize(
            "NFKC", _MARKUP.sub(" ", readable("\n\n".join(page.text for page in extract(book).pages)))
        )
    }
    with closing(pdfium.PdfDocument(book)) as pdf:
        found["pypdfium2"] = "\n".join(page.get_textpage().get_text_range() for page in pdf)
    if shutil.which("pdftotext"):
        found["pdftotext"] = subprocess.run(["pdftotext", book, "-"], capture_output=True, check=True).stdout.decode()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares a PDF's extracted text with a corrected one.")
    parser.add_argument("book", type=Path)
    parser.add_argument("truth", type=Path)
    arguments = parser.parse_args()
    truth = arguments.truth.read_text(encoding="utf-8")
    bare, headers = _RUNNING_HEADER.subn("", truth)
    print(f"{'':10} {'As given':>9} {f'Without its {headers} running headers':>34}")
    for name, text in texts(arguments.book).items():
        print(f"{name:10} {ratio(text, truth):9.4f} {ratio(text, bare):34.4f}")


if __name__ == "__main__":
    main()
