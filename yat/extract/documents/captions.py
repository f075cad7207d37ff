"""Reads SRT and WebVTT captions as running text, in sections that are labelled with their start time."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from webvtt import WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from yat.errors import YatError
from yat.extract.assembly import LONGEST_PART, ParsedBlock, assemble
from yat.extract.blocks import text_block
from yat.extract.document import Document, timestamp
from yat.text.cleaning import one_line
from yat.text.tokens import UNSPACED, ends_sentence, sentences

_PART_SECONDS, _LONGEST_PART_SECONDS = 60, 120
_PARAGRAPH_CHARS = 400
_UNPUNCTUATED_CHARS = 160  # with no sentences to go by, a paragraph has to be short enough to stand in for one
_OVERLAP_WORDS = 60

_TAG = re.compile(r"<rt>[^<]*|</?(?:[biucv]|font|lang|ruby|rt|span)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.I)
_SOUND = re.compile(r"[\[(](?:\w+ )?(?:music|applause|laugh\w*|silence|noise|blank_audio)(?: \w+)?[\])]|[♪♫]", re.I)
_SPEAKER_MARK = re.compile(r"^[^\S\n]*(?:-(?!\d)|>>(?!>))\s*", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]+([^<>]*)>", re.IGNORECASE)
_SRT_TIME = r"(?:([0-9]{1,3}):)?([0-9]{1,2}):([0-9]{1,2})(?:[,.:]([0-9]{1,3}))?"
_SRT_TIMING = re.compile(rf"^(?:[ \t]*[0-9]+\n)?[ \t]*{_SRT_TIME} *--> *{_SRT_TIME}.*", re.MULTILINE)
_TIMING = re.compile(r"^[\d:., ]+-->", re.MULTILINE)
_UNSPACED_GAP = re.compile(rf"(?<=[{UNSPACED}，。！？]) (?=[{UNSPACED}])")


class _Spoken(NamedTuple):
    start: int
    text: str
    speaker: str = ""


def read_captions(text: str) -> Document:
    text = text.lstrip()
    is_vtt = text.startswith("WEBVTT")
    try:
        captions = WebVTT.from_buffer((text if is_vtt else _as_webvtt(text)).split("\n"), "vtt").captions
        if not captions and not is_vtt:
            raise MalformedFileError
    except (MalformedCaptionError, MalformedFileError):
        raise YatError(
            "it is damaged, or holds no SRT or WebVTT captions. Download it again, or name it .txt if it is plain text."
        ) from None
    cues = [cue for caption in captions for cue in _voices(caption.start_in_seconds, caption.raw_text) if cue.text]
    cues = _without_rolling(sorted(cues, key=lambda cue: cue.start))
    spoken = [cue._replace(text=sentence) for cue in _with_speakers(cues) for sentence in sentences(cue.text)]
    is_punctuated = sum(_ends(bit.text) for bit in spoken) > len(spoken) / 20
    parts = _parts(spoken, is_punctuated)
    document = assemble(
        [list(_turns(part, is_punctuated)) for part in parts],
        paged=False,
        labels=[timestamp(part[0].start) for part in parts],
    )
    if (unread := len(_TIMING.findall(text)) - len(captions)) > 0:
        document.warnings.append(f"{unread} of its captions could not be read. Check their times.")
    return document


def _as_webvtt(srt: str) -> str:
    """The library insists on SRT's cue numbers, blank lines and padded times, which hand-made files lack."""

    def timing(found: re.Match[str]) -> str:
        times = ([int(part or 0) for part in found.groups()[at : at + 3]] for at in (0, 4))
        return "\n" + " --> ".join("{:02}:{:02}:{:02}.000".format(*time) for time in times)

    return "WEBVTT\n\n" + _SRT_TIMING.sub(timing, "\n".join(line.rstrip() for line in srt.split("\n")))


def _voices(start: int, caption: str) -> list[_Spoken]:
    first, *rest = _VOICE.split(caption)
    named = zip(rest[::2], rest[1::2], strict=True)
    return [_Spoken(start, _plain(text), one_line(html.unescape(name))) for name, text in [("", first), *named]]


def _with_speakers(cues: list[_Spoken]) -> Iterator[_Spoken]:
    """Some files name a speaker only where their turn starts."""
    speaker = ""
    for cue in cues:
        yield cue._replace(speaker=(speaker := cue.speaker or speaker))


def _plain(caption: str) -> str:
    return one_line(_SPEAKER_MARK.sub("", _SOUND.sub("", html.unescape(_TAG.sub("", caption)))))


def _without_rolling(cues: list[_Spoken]) -> list[_Spoken]:
    """Automatic captions scroll: each starts with the end of the one before. Elsewhere a repeat was really said."""
    overlaps = [0, *(_overlap(before.text.split(), cue.text.split()) for before, cue in pairwise(cues))]
    if sum(overlap > 1 for overlap in overlaps) <= len(cues) / 3:
        return cues
    fresh = [cue._replace(text=" ".join(cue.text.split()[size:])) for cue, size in zip(cues, overlaps, strict=True)]
    return [cue for cue in fresh if cue.text]


def _overlap(before: list[str], after: list[str]) -> int:
    longest = min(len(before), len(after), _OVERLAP_WORDS)
    return next((size for size in range(longest, 0, -1) if before[-size:] == after[:size]), 0)


def _ends(text: str) -> bool:
    return ends_sentence(text) and not text.endswith((":", "..."))


def _parts(spoken: Sequence[_Spoken], is_punctuated: bool) -> list[list[_Spoken]]:
    parts: list[list[_Spoken]] = []
    size = 0
    for bit in spoken:
        elapsed = bit.start - parts[-1][0].start if parts else _LONGEST_PART_SECONDS
        is_due = elapsed >= _PART_SECONDS and (not parts or not is_punctuated or _ends(parts[-1][-1].text))
        if is_due or elapsed >= _LONGEST_PART_SECONDS or size > LONGEST_PART:
            parts.append([])
            size = 0
        parts[-1].append(bit)
        size += len(bit.text)
    return parts


def _turns(part: Sequence[_Spoken], is_punctuated: bool) -> Iterator[ParsedBlock]:
    """A speaker's name is a block of its own, so that it becomes no part of a question or a key."""
    for speaker, turn in groupby(part, key=lambda bit: bit.speaker):
        if speaker:
            yield ParsedBlock(text_block("note", f"{speaker}:"))
        yield from (ParsedBlock(text_block("prose", text)) for text in _paragraphs(list(turn), is_punctuated))


def _paragraphs(part: Sequence[_Spoken], is_punctuated: bool) -> Iterator[str]:
    text = ""
    for bit in part:
        text = f"{text} {bit.text}".lstrip()
        is_full = len(text) >= _PARAGRAPH_CHARS and _ends(text) if is_punctuated else len(text) >= _UNPUNCTUATED_CHARS
        if is_full or bit is part[-1]:
            yield _UNSPACED_GAP.sub("", text) if is_punctuated else text
            text = ""
