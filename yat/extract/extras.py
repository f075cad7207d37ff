"""Says whether an optional extra, such as `ocr`, is installed, and gives the command that installs it."""

import sys
from importlib.util import find_spec
from typing import Literal

from yat.text.shell_words import shell_word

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
    return pip_install(f'"yat[{extra}]"')


def pip_install(requirement: str) -> str:
    """Names this interpreter, so that the package lands beside the yat that is running. uv installs no pip."""
    python = shell_word(sys.executable)
    if find_spec("pip"):
        return f"{python} -m pip install {requirement}"
    return f"uv pip install --python {python} {requirement}"
