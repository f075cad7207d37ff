"""Reads what a page draws besides its text: rules, boxes, dots, drawings and pictures."""

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from yat.extract.document import Box

_THIN = 2.6  # points, with the width of its stroke
_DOT = 7.0
_MOST_SEGMENTS = 300  # of a path that may be a table's grid
_WHOLE_PAGE = 0.6  # of its area: a form this large wraps the page, and is no drawing
_MOST_OBJECTS = 20_000  # past these a page has a map or a plot, whose paths are not worth reading one by one
_DEEPEST = 12


@dataclass
class Graphics:
    level_rules: list[Box] = field(default_factory=list)
    upright_rules: list[Box] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # filled rectangles
    dots: list[Box] = field(default_factory=list)
    drawings: list[Box] = field(default_factory=list)
    pictures: dict[Box, str] = field(default_factory=dict)  # each with its description, if the PDF has one

    def add_rule(self, box: Box) -> None:
        (self.level_rules if box.right - box.left > box.top - box.bottom else self.upright_rules).append(box)

    def shapes(self) -> list[Box]:
        """All but the rules."""
        return [*self.drawings, *self.pictures, *self.boxes, *self.dots]

    def leave_out(self, area: Box) -> None:
        """Drops what lies in a table or a figure that has been found."""
        wider = Box(area.left - _DOT, area.bottom - _DOT, area.right + _DOT, area.top + _DOT)
        for boxes in (self.level_rules, self.upright_rules, self.boxes, self.dots, self.drawings):
            boxes[:] = [box for box in boxes if wider.union(box) != wider]
        self.pictures = {box: alt for box, alt in self.pictures.items() if wider.union(box) != wider}


def read_graphics(page: pdfium.PdfPage) -> Graphics:
    graphics, paper = Graphics(), Box(*page.get_bbox())
    count = raw.FPDFPage_CountObjects(page.raw)
    marks: dict[Box, int] = {}
    objects = (raw.FPDFPage_GetObject(page.raw, place) for place in range(count))
    for kind, item, matrix in _drawn(objects, pdfium.PdfMatrix(), paper, 0):
        if not (box := _bounds(item, matrix)).touches(paper):
            continue
        box = Box(*map(max, box[:2], paper[:2]), *map(min, box[2:], paper[2:]))
        if count > _MOST_OBJECTS:
            graphics.drawings.append(box)
        elif min(box.right - box.left, box.top - box.bottom) <= _THIN < max(box.right - box.left, box.top - box.bottom):
            if kind != raw.FPDF_PAGEOBJ_PATH or _paint(item):  # some programs draw a rule as a picture of one pixel
                graphics.add_rule(box)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(graphics, item, box, matrix)
        else:
            marks[box] = raw.FPDFPageObj_GetMarkedContentID(item)
    described = _descriptions(page) if any(mark >= 0 for mark in marks.values()) else {}
    graphics.pictures = {box: described.get(mark, "") for box, mark in marks.items()}
    return graphics


def _drawn(
    items: Iterator[Any], matrix: pdfium.PdfMatrix, paper: Box, depth: int
) -> Iterator[tuple[int, Any, pdfium.PdfMatrix]]:
    """All but text. A form that wraps the page or holds only text is opened; any other is one picture."""
    for item in items:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = [raw.FPDFFormObj_GetObject(item, place) for place in range(raw.FPDFFormObj_CountObjects(item))]
            graphic = sum(raw.FPDFPageObj_GetType(part) != raw.FPDF_PAGEOBJ_TEXT for part in inner)
            is_wrapper = graphic < 3 or _area(_bounds(item, matrix)) > _WHOLE_PAGE * _area(paper)
            if is_wrapper and depth < _DEEPEST and len(inner) < _MOST_OBJECTS:
                yield from _drawn(iter(inner), _matrix_of(item).multiply(matrix), paper, depth + 1)
                continue
        if kind != raw.FPDF_PAGEOBJ_TEXT:
            yield kind, item, matrix


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.top - box.bottom)


def _matrix_of(item: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    return pdfium.PdfMatrix.from_raw(matrix) if raw.FPDFPageObj_GetMatrix(item, matrix) else pdfium.PdfMatrix()


def _bounds(item: Any, matrix: pdfium.PdfMatrix) -> Box:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(item, *sides)
    return Box(*matrix.on_rect(*(side.value for side in sides)))


def _paint(path: Any) -> str:
    """ "stroke" or "fill", or nothing for a path that leaves no ink on white paper."""
    fill, stroke, colour = ctypes.c_int(), ctypes.c_int(), [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    if stroke.value:
        return "stroke"
    is_known = raw.FPDFPageObj_GetFillColor(path, *colour)
    is_unseen = is_known and (min(part.value for part in colour[:3]) > 252 or not colour[3].value)
    return "fill" if fill.value and not is_unseen else ""


def _add_path(graphics: Graphics, path: Any, box: Box, matrix: pdfium.PdfMatrix) -> None:
    if not (paint := _paint(path)):
        return
    if max(box.right - box.left, box.top - box.bottom) < _DOT and abs(box.right - box.left - box.top + box.bottom) < 1:
        graphics.dots.append(box)
    elif (outlines := _straight_outlines(path, _matrix_of(path).multiply(matrix))) is None:
        graphics.drawings.append(box)
    else:
        for sides in outlines:
            whole = Box(*map(min, *(side[:2] for side in sides * 2)), *map(max, *(side[2:] for side in sides * 2)))
            if paint == "fill" and min(whole.right - whole.left, whole.top - whole.bottom) > _THIN:
                graphics.boxes.append(whole)
            else:
                for side in sides if paint == "stroke" else [whole]:
                    graphics.add_rule(side)


def _straight_outlines(path: Any, matrix: pdfium.PdfMatrix) -> list[list[Box]] | None:
    """The sides of each outline in the path. None if any is curved or slants."""
    if (count := raw.FPDFPath_CountSegments(path)) > _MOST_SEGMENTS:
        return None
    outlines: list[list[Box]] = []
    x, y, last = ctypes.c_float(), ctypes.c_float(), (0.0, 0.0)
    for place in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, place)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point, kind = matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        elif kind != raw.FPDF_SEGMENT_LINETO or min(abs(point[0] - last[0]), abs(point[1] - last[1])) > 0.2:
            return None
        elif point != last:
            outlines[-1].append(Box(*map(min, point, last), *map(max, point, last)))
        last = point
    return list(filter(None, outlines))


def _descriptions(page: pdfium.PdfPage) -> dict[int, str]:
    """Of a tagged PDF's figures, by the marks on their content."""
    found: dict[int, str] = {}
    with ExitStack() as cleanup:
        if not (tree := raw.FPDF_StructTree_GetForPage(page.raw)):
            return found
        cleanup.callback(raw.FPDF_StructTree_Close, tree)
        count = raw.FPDF_StructTree_CountChildren(tree)
        waiting = [(raw.FPDF_StructTree_GetChildAtIndex(tree, place), "") for place in range(count)]
        for _ in range(_MOST_OBJECTS):
            if not waiting:
                break
            element, alt = waiting.pop()
            if element and (size := raw.FPDF_StructElement_GetAltText(element, None, 0)) > 2:
                buffer = ctypes.create_string_buffer(size)
                raw.FPDF_StructElement_GetAltText(element, buffer, size)
                alt = buffer.raw[:-2].decode("utf-16-le", "ignore")
            for place in range(raw.FPDF_StructElement_CountChildren(element) if element else 0):
                if child := raw.FPDF_StructElement_GetChildAtIndex(element, place):
                    waiting.append((child, alt))
                elif alt:
                    found[raw.FPDF_StructElement_GetChildMarkedContentID(element, place)] = alt
    found.pop(-1, None)
    return found
