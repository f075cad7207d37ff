"""Gives the blocks in a callout or a toggle the purpose that it stands for."""

from dataclasses import dataclass, replace

from markdown_it.token import Token

from yat.extract.assembly import ParsedBlock
from yat.extract.blocks import BULLET
from yat.extract.document import Block, Look, Purpose
from yat.extract.notes.cards import Side, card
from yat.extract.textbook.titles import DEFINITION, EXAMPLE, SOLUTION
from yat.text.patterns import regex
from yat.text.tokens import ends_sentence

_PURPOSES: dict[str, Purpose] = {
    **dict.fromkeys(("definition", "def", "define", "defn", "définition", "definición"), "definition"),
    **dict.fromkeys(("abstract", "summary", "tldr"), "summary"),
    "todo": "furniture",
}
_QUESTIONS = ("question", "faq", "help", "q")
_DOUBT = regex(
    r"(?i)[?？]|\b(?:ask|todo|tbd|not sure|no idea|don['’]t (?:know|get|understand)|look (?:it |this )?up)\b"
)


@dataclass
class Box:
    """A list item, a quotation, a callout or a toggle, while it is being read."""

    opening: Token
    start: int  # the place of its first block
    kind: str = ""  # of a callout, as typed
    title: Block | None = None
    is_folded: bool = False
    is_task: bool = False
    is_toggle: bool = False  # one that Notion wrote as a list item


def closed(box: Box, pieces: list[ParsedBlock]) -> list[ParsedBlock]:
    """What stands in the place of the blocks that were read in it."""
    inside = [piece.block for piece in pieces]
    if not box.title:
        is_asked = inside and inside[0].text.endswith(("?", "？"))
        return (as_card(inside[:1], inside[1:]) if is_asked else []) or pieces
    title, purpose = box.title, _PURPOSES.get(box.kind)
    if box.kind in _QUESTIONS or title.text.endswith(("?", "？")):
        if made := _answered(box, title, inside):
            return made
        if box.kind in _QUESTIONS and any(block.text.endswith(("?", "？")) for block in (title, *inside[:1])):
            purpose = "furniture"  # what the learner has yet to find out teaches nothing
    if box.kind == "example" and not EXAMPLE.match(title.text):
        title.text = f"Example: {title.text}".removesuffix(": ")
    elif box.kind in ("answer", "solution") and not title.text:
        title.text = box.kind.capitalize()
    elif DEFINITION.match(title.text):
        purpose = "definition"
    if title.text:
        frames = inside[0].look.frames if inside else ()
        frames = frames[: frames.index(id(box.opening)) + 1] if id(box.opening) in frames else frames
        is_heading = inside and (box.kind == "example" or not ends_sentence(title.text.rstrip(":")))
        look = Look(title.text if is_heading else title.look.lead, 0, frames)
        pieces = [ParsedBlock(replace(title, kind="heading" if is_heading else "prose", look=look)), *pieces]
    for place, block in enumerate(piece.block for piece in pieces):
        block.purpose = block.purpose or (purpose if block.kind != "card" else None)
        if (box.is_folded or box.kind == "toggle") and not block.look.fold and (title.text or box.kind == "toggle"):
            block.look = block.look._replace(fold=id(box.opening), is_fold_title=bool(title.text) and not place)
    return pieces


def _answered(box: Box, title: Block, inside: list[Block]) -> list[ParsedBlock]:
    """A card, if the box holds a question and its answer."""
    blocks = [title, *inside] if title.text and title.text.lower() not in _QUESTIONS else inside
    for place, block in enumerate(blocks):
        if place and box.kind in _QUESTIONS and (label := SOLUTION.match(block.text)):
            rest = replace(block, text=block.text[label.end() :])
            return as_card(blocks[:place], [rest] * bool(rest.text) + blocks[place + 1 :])
    is_hidden = box.is_folded or box.kind == "toggle"
    is_asked = blocks and (blocks[0].text.endswith(("?", "？")) or (is_hidden and blocks[0] is title))
    return as_card(blocks[:1], blocks[1:]) if is_asked and (is_hidden or box.kind in _QUESTIONS) else []


def as_card(front: list[Block], back: list[Block]) -> list[ParsedBlock]:
    """There is none if the back is a doubt of the learner's, or a part of the note with headings or cards in it."""
    question, answer = Side.of(front), Side.of(back)
    if _DOUBT.search(answer.text) or any(block.kind in ("card", "heading") for block in back):
        return []
    return list(map(ParsedBlock, card(question._replace(text=question.text.removeprefix(BULLET)), answer)))
