"""Reads audio and video: faster-whisper transcribes them on this computer, and the result is read as captions."""

import html
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from yat.errors import YatError
from yat.extract.document import Document
from yat.extract.documents.captions import read_captions
from yat.extract.extras import install_command, is_installed

if TYPE_CHECKING:
    from faster_whisper import WhisperModel

MAX_HOURS = 12  # the sound is held in memory
_DEFAULT_MODEL = "small"  # the smaller ones mishear technical terms, and the larger ones are slow without a GPU
# A playlist that was given a recording's name would have FFmpeg fetch what it lists.
_CONTAINERS = "aac,aiff,asf,avi,flac,matroska,mov,mp3,mpeg,mpegts,ogg,wav"


def read_recording(path: Path, on_progress: Callable[[int, int], None], cache: Path | None) -> Document:
    """Progress counts seconds of the recording."""
    if cache and cache.is_file():
        return read_captions(cache.read_text(encoding="utf-8"))
    if not is_installed("speech"):
        raise YatError(
            f"it is a recording, and speech to text is not installed. Run `{install_command('speech')}`, "
            "or add its captions (.srt or .vtt)."
        )
    _check_sound(path)
    cues = list(_cues(path, on_progress))
    if not cues:
        raise YatError("no speech was heard in it. Check that it plays with sound.")
    transcript = "\n\n".join(["WEBVTT", *cues]) + "\n"
    if cache:
        cache.parent.mkdir(parents=True, exist_ok=True)
        partial = cache.with_name(f"{cache.name}.{os.getpid()}.partial")
        partial.write_text(transcript, encoding="utf-8")
        partial.replace(cache)
    return read_captions(transcript)


def _check_sound(path: Path) -> None:
    import av

    try:
        with av.open(
            str(path.absolute()), options={"format_whitelist": _CONTAINERS}, metadata_errors="ignore"
        ) as media:
            has_sound, seconds = bool(media.streams.audio), (media.duration or 0) / av.time_base
    except av.FFmpegError:
        raise YatError("it is damaged, or is no audio or video file. Download or export it again.") from None
    if not has_sound:
        raise YatError("it has no sound track. Add a copy with sound, or its captions (.srt or .vtt).")
    if seconds > MAX_HOURS * 3600:
        raise YatError(f"it is over the limit of {MAX_HOURS} hours. Split it.")


def _load_model() -> "WhisperModel":
    # Its voice detector runs on onnxruntime, and it downloads through the hub's client. Both report use by default.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    from faster_whisper import WhisperModel

    name = os.environ.get("YAT_WHISPER_MODEL") or _DEFAULT_MODEL
    try:
        return WhisperModel(os.path.expanduser(name), device="cpu", compute_type="int8")  # noqa: PTH111
    except Exception as error:  # the hub's client, CTranslate2 and the tokenizer share no error type
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise YatError(
            f"the speech model {name!r} could not be loaded ({cause}). Its first use needs the network. "
            "YAT_WHISPER_MODEL may name another faster-whisper model, or a folder that holds one."
        ) from error


def _cues(path: Path, on_progress: Callable[[int, int], None]) -> Iterator[str]:
    # Whisper invents words in silence, and repeats a mistake that it is shown as context.
    segments, info = _load_model().transcribe(str(path.absolute()), vad_filter=True, condition_on_previous_text=False)
    total = max(1, round(info.duration))
    on_progress(0, total)
    for segment in segments:
        on_progress(min(total, round(segment.end)), total)
        if text := " ".join(segment.text.split()):
            yield f"{_cue_time(segment.start)} --> {_cue_time(segment.end)}\n{html.escape(text, quote=False)}"
    on_progress(total, total)


def _cue_time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
