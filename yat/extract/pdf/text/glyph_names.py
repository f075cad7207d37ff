"""Tells what a glyph is by its name in its font, where the PDF gives it no Unicode value."""

import logging
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from io import BytesIO
from typing import Any

import pypdfium2 as pdfium

from yat.text.formulas.symbols import symbols

UNKNOWN = "\ufffd"
PIECE = "\u23aa"  # of a tall bracket: one that does not show which bracket it is
MAPS_FROM, HOOK = "\ufdd8", "\ufdd9"  # TeX builds ↦ and ↪ of these and an arrow

# TeX's names, where neither Adobe's list nor the LaTeX command has them.
_TEX_NAMES = {
    **{"negationslash": "\u0338", "mapsto": MAPS_FROM, "arrowhookleft": HOOK, "vector": "\u20d7", "bardbl": "‖"},
    **{"angbracketleft": "⟨", "angbracketright": "⟩", "floorleft": "⌊", "floorright": "⌋", "ceilingleft": "⌈"},
    **{"ceilingright": "⌉", "vextendsingle": "|", "vextenddouble": "‖", "braceex": PIECE, "contintegral": "∮"},
    **{"epsilon1": "ε", "theta1": "ϑ", "phi1": "φ", "rho1": "ϱ", "lscript": "ℓ", "Rfractur": "ℜ", "Ifractur": "ℑ"},
    **{"lessmuch": "≪", "greatermuch": "≫", "similarequal": "≃", "simequal": "≅", "owner": "∋", "follows": "≻"},
    **{"nelement": "∉", "nequal": "≠", "nequivalence": "≢", "notbar": "∤", "notsubseteql": "⊈", "subsetnoteql": "⊊"},
    **{"notexistential": "∄", "lessorequalslant": "⩽", "greaterorequalslant": "⩾", "squiggleright": "⇝"},
    **{"squaresolid": "■", "square": "□", "circledot": "⊙", "circleminus": "⊖", "unionsq": "⊔", "latticetop": "⊤"},
    **{"turnstileleft": "⊢", "turnstileright": "⊣", "coproduct": "∐", "planckover2pi": "ℏ", "planckover2pi1": "ℏ"},
    **{"hat": "ˆ", "tilde": "˜", "circlecopyrt": "", "visiblespace": "␣", "radicalvertex": "√", "Euro": "€"},
}
_LARGE = {"∪": "⋃", "∩": "⋂", "∧": "⋀", "∨": "⋁", "⊕": "⨁", "⊗": "⨂"}
_SIZED = re.compile(r"(.+?)(?:[bB]igg?|(text|display)|wide(?:r|st)?|tp|bt|mid|ex)?x?")
_MEANINGLESS = re.compile(r"[A-Za-z]{0,5}[0-9A-F]{1,5}|\.notdef")  # a65, G41: only its place in the font
_TYPE1_ENTRY = re.compile(rb"dup (\d+) ?/(\S+) put")

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it warns about harmless oddities in most real files
logging.getLogger("fontTools").setLevel(logging.CRITICAL)

# By font and code. A worker serves one file, and most of its pages use glyphs that earlier ones did.
_known: dict[tuple[str, int], str | None] = {}


def named_glyph(page: pdfium.PdfPage, index: int, font: str, code: int) -> str | None:
    """UNKNOWN if its name is none that yat knows, and None if it has no name that means anything."""
    key = font.rpartition("+")[2], code
    if key not in _known:
        _known.update(_glyphs_on(page.pdf, index))
    return _known.setdefault(key, None)


def forget_glyphs() -> None:
    """For a worker that goes on to another file, whose fonts may have the same names."""
    _known.clear()


def text_of(name: str) -> str | None:
    from fontTools.agl import toUnicode

    sized = _SIZED.fullmatch(name)
    stem = sized[1] if sized else name
    for known in (name, stem):
        if (text := _TEX_NAMES.get(known)) is not None or (text := toUnicode(known)):
            if known == name and "\uf8e5" <= text <= "\uf8fe":  # Adobe's private codes for the pieces of brackets
                continue
            return _LARGE.get(text, text) if known != name and sized and sized[2] else text
    return None if _MEANINGLESS.fullmatch(name) else symbols().get(f"\\{name}", UNKNOWN)


def _glyphs_on(pdf: pdfium.PdfDocument, index: int) -> dict[tuple[str, int], str | None]:
    """pypdf walks every page of a file as it opens it, so it gets a file of this page alone."""
    from fontTools.agl import LEGACY_AGL2UV
    from pypdf import PdfReader
    from pypdf.errors import PyPdfError

    names, excerpt = defaultdict[tuple[str, int], set[str]](set), BytesIO()
    # pypdf and fontTools are stricter than PDFium. Where they give up, the glyphs have no names.
    misshapen = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError, struct.error)
    with suppress(PyPdfError, pdfium.PdfiumError, NotImplementedError, *misshapen):
        with closing(pdfium.PdfDocument.new()) as part:
            part.import_pages(pdf, [index])
            part.save(excerpt)
        for font in _fonts(PdfReader(excerpt).pages[0], 3):
            for code, name in _encoding(font).items():
                names[str(font.get("/BaseFont", "/"))[1:].rpartition("+")[2], code].add(name)
    found = {}
    for key, candidates in names.items():
        # One font may be there under several encodings. PDFium knows Adobe's names, so the glyph has another.
        texts = {text_of(name) for name in {n for n in candidates if n not in LEGACY_AGL2UV} or candidates}
        found[key] = texts.pop() if len(texts) == 1 else UNKNOWN
    return found


def _fonts(holder: Any, depth: int) -> Iterator[Any]:
    resources = holder["/Resources"] if "/Resources" in holder else {}  # noqa: SIM401 - `get` follows no reference
    yield from (font.get_object() for font in (resources["/Font"].values() if "/Font" in resources else ()))
    for form in resources["/XObject"].values() if "/XObject" in resources and depth else ():
        yield from _fonts(form.get_object(), depth - 1)


def _encoding(font: Any) -> dict[int, str]:
    from fontTools.cffLib import CFFFontSet

    names: dict[int, str] = {}
    files = font["/FontDescriptor"] if "/FontDescriptor" in font else {}  # noqa: SIM401
    if "/FontFile" in files:
        names = {
            int(code): name.decode("latin-1") for code, name in _TYPE1_ENTRY.findall(files["/FontFile"].get_data())
        }
    elif "/FontFile3" in files and files["/FontFile3"].get("/Subtype") == "/Type1C":
        fonts = CFFFontSet()
        fonts.decompile(BytesIO(files["/FontFile3"].get_data()), None)
        own = fonts[0].Encoding
        names = {code: name for code, name in enumerate(own) if name != ".notdef"} if isinstance(own, list) else {}
    encoding, code = font["/Encoding"] if "/Encoding" in font else {}, 0  # noqa: SIM401
    for entry in encoding["/Differences"] if isinstance(encoding, dict) and "/Differences" in encoding else ():
        if isinstance(entry, str):
            names[code] = entry[1:]
        code = code + 1 if isinstance(entry, str) else int(entry)
    return names
