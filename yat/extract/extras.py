"""Says whether an optional extra, such as `ocr`, is installed, and gives the command that installs it."""

import shlex
import sys
from importlib.util import find_spec
from typing import Literal

Extra = Literal["ocr", "speech", "dask", "embeddings", "explanations"]
_MODULES: dict[Extra, tuple[str, ...]] = {
    "ocr": ("rapidocr",),
    "speech": ("faster_whisper",),
    "dask": ("prefect_dask",),
    "embeddings": ("huggingface_hub", "onnxruntime", "tokenizers"),
    "explanations": ("torch", "transformers"),
}


def is_installed(extra: Extra) -> bool:
    return all(map(find_spec, _MODULES[extra]))


def install_command(extra: Extra) -> str:
    """Names this interpreter, so that the extra lands beside the yat that is running."""
    return f'{shlex.quote(sys.executable)} -m pip install "yat[{extra}]"'
