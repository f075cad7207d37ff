"""Reads scanned pages with the `ocr` extra, and keeps what it has read, since a page takes seconds."""

import importlib
import json
import os
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from yat.errors import YatError
from yat.extract.extras import install_command, is_installed
from yat.extract.pdf.file import open_pdf
from yat.extract.pdf.ocr_lines import Box, split_at_gutters
from yat.extract.pdf.workers import count_cores, worker_pool

_PIXELS = 2000  # along the longer side of a page: about 170 dpi on A4
_FINDING_PIXELS = 1280  # finding the lines needs less, and takes most of the memory
_CORES_PER_WORKER = 4  # a worker holds its own models, so cores are filled with threads first
_MAX_WORKERS = 4
_SAVE_EVERY = 10  # pages


def read_scans(
    path: Path, indexes: list[int], on_progress: Callable[[int, int], None], cache_file: Path | None
) -> dict[int, list[Box]]:
    """By page index. Without the extra, it has only the pages that were read before."""
    read = _load(cache_file) if indexes else {}
    missing = [index for index in indexes if index not in read]
    if not missing or not is_installed("ocr"):
        return read
    cores = count_cores()
    workers = max(1, min(_MAX_WORKERS, len(missing), cores // _CORES_PER_WORKER))
    on_progress(len(indexes) - len(missing), len(indexes))
    try:
        with worker_pool(workers) as pool:
            pages = pool.map(_recognise, repeat(path), missing, repeat(cores // workers))
            for done, (index, boxes) in enumerate(zip(missing, pages, strict=True), start=1):
                read[index] = boxes
                on_progress(len(indexes) - len(missing) + done, len(indexes))
                if done % _SAVE_EVERY == 0:
                    _save(cache_file, read)
    except ImportError as error:
        raise YatError(f"OCR could not start ({error}). Install it again: {install_command('ocr')}") from None
    except BrokenProcessPool:
        raise YatError("OCR stopped, perhaps for lack of memory. Add it again to go on from there.") from None
    finally:
        _save(cache_file, read)
    return read


@cache
def _engine(threads: int) -> Any:
    """Its models come inside the package."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    importlib.import_module("onnxruntime").disable_telemetry_events()
    settings = {
        "Global.log_level": "critical",
        "Global.use_cls": False,  # it turns single lines upside down, and often the wrong ones
        "Global.max_side_len": _PIXELS + 1,
        "Det.limit_type": "max",
        "Det.limit_side_len": _FINDING_PIXELS,
        "Rec.rec_batch_num": 1,  # a batch is padded to its longest line
        "EngineConfig.onnxruntime.intra_op_num_threads": threads,
    }
    return importlib.import_module("rapidocr").RapidOCR(params=settings)


def _recognise(path: Path, index: int, threads: int) -> list[Box]:
    with closing(open_pdf(path)[index]) as page:
        scale, height = _PIXELS / max(1, *page.get_size()), page.get_height()
        picture = page.render(scale=scale).to_pil()
    found = _engine(threads)(picture, return_word_box=True)
    if not getattr(found, "txts", None):
        return []

    def in_points(text: str, corners: list[list[float]]) -> Box:
        return Box(text.strip(), [(round(x / scale, 2), round(height - y / scale, 2)) for x, y in corners])

    words = chain(found.word_results, repeat(()))
    return split_at_gutters(
        [
            (in_points(text, corners), [in_points(word, place) for word, _, place in its_words if place])
            for text, corners, its_words in zip(found.txts, found.boxes.tolist(), words, strict=False)
            if text.strip()
        ]
    )


def _load(cache_file: Path | None) -> dict[int, list[Box]]:
    if cache_file is None:
        return {}
    try:
        pages = json.loads(cache_file.read_text(encoding="utf-8"))["pages"]
        return {
            int(index): [Box(text, [(x, y) for x, y in corners]) for text, corners in boxes]
            for index, boxes in dict(pages).items()
        }
    except (FileNotFoundError, ValueError, KeyError, TypeError):  # a damaged file is read anew, like a missing one
        return {}


def _save(cache_file: Path | None, pages: dict[int, list[Box]]) -> None:
    if cache_file is not None and pages:
        cache_file.parent.mkdir(parents=True, exist_ok=True)
        staging = cache_file.with_name(f"{cache_file.name}.{os.getpid()}.tmp")
        staging.write_text(json.dumps({"pages": pages}), encoding="utf-8")
        staging.replace(cache_file)
