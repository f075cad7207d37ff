"""Scores how near two texts are in topic, with a small embedding model. A negation scores high, so it is no verdict."""

import os
from collections.abc import Callable
from pathlib import Path

from yat.errors import YatError
from yat.extract.extras import install_command, is_installed

MODEL = "Xenova/all-MiniLM-L6-v2"
FOLDER_VARIABLE = "YAT_EMBEDDING_MODEL"
_FILES = ("tokenizer.json", "onnx/model.onnx")

Signal = Callable[[str, str], float]


def open_topic_signal(problems: list[str] | None = None, *, download: bool = True) -> Signal | None:
    """The cosine of two texts, each cut at 128 tokens. None if the model cannot be had; why then joins `problems`."""
    try:
        return _load(download=download)
    except YatError as error:
        if problems is not None:
            problems.append(f"There is no on-topic signal: {error}")
        return None


def _load(*, download: bool) -> Signal:
    if not is_installed("embeddings"):
        raise YatError(f"the embeddings extra is not installed. Run `{install_command('embeddings')}`.")
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    try:
        vocabulary, weights = (_find(name, download=download) for name in _FILES)
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the texts are short, and cases are graded side by side
        session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # the hub's client, the tokenizer and the runtime share no error type
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise YatError(
            f"{MODEL} could not be loaded ({cause}). Its first use needs the network, "
            f"or {FOLDER_VARIABLE} may name a folder that holds {' and '.join(_FILES)}."
        ) from error

    def embed(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text.encode(errors="replace").decode()).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean))

    return lambda one, other: float(embed(one) @ embed(other))


def _find(name: str, *, download: bool) -> str:
    """A cached file is used with no call to the hub."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if folder := os.environ.get(FOLDER_VARIABLE, "").strip():
        return str(Path(folder).expanduser() / name)
    cached = try_to_load_from_cache(MODEL, name)
    return cached if isinstance(cached, str) else hf_hub_download(MODEL, name, local_files_only=not download)
