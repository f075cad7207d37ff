"""Runs the `explanations` extra's model on this machine: how likely one text follows from, or contradicts, another."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from yat.extract.extras import is_installed
from yat.model.request import ModelError

MODEL = "cross-encoder/nli-deberta-v3-base"
NAME = MODEL.rpartition("/")[2]
FOLDER_VARIABLE = "YAT_EXPLANATION_MODEL"
_WEIGHTS = "model.safetensors"
_MOST_TOKENS = 256
_loading = threading.Lock()


def is_at_hand() -> bool:
    """Whether it can be loaded with no download."""
    if not is_installed("explanations"):
        return False
    from huggingface_hub import try_to_load_from_cache

    return bool(_folder()) or isinstance(try_to_load_from_cache(MODEL, _WEIGHTS), str)


def load() -> tuple[Any, Any]:
    """Its tokenizer and its network. The first call on a machine downloads them."""
    with _loading:
        return _loaded()


def log_chances(pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
    """For each pair, the logarithms of the chances that the second text follows from the first, and contradicts it."""
    tokenizer, network = load()
    import torch

    texts = [[text.encode(errors="replace").decode() for text in side] for side in zip(*pairs, strict=True)]
    with torch.inference_mode():
        inputs = tokenizer(*texts, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
        rows = network(**inputs).logits.log_softmax(-1).tolist()
    place = network.config.label2id
    return [(row[place["entailment"]], row[place["contradiction"]]) for row in rows]


def _folder() -> str:
    return os.path.expanduser(os.environ.get(FOLDER_VARIABLE, "").strip())  # noqa: PTH111


@cache
def _loaded() -> tuple[Any, Any]:
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_PROGRESS_BARS="1")
    try:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        where, is_local = _folder() or MODEL, is_at_hand()
        tokenizer = transformers.AutoTokenizer.from_pretrained(where, local_files_only=is_local)
        network = transformers.AutoModelForSequenceClassification.from_pretrained(
            where, local_files_only=is_local, use_safetensors=True
        )
    except Exception as error:  # the hub's client, the tokenizer and torch share no error type
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(
            f"{MODEL} could not be loaded ({cause}). Its first use needs the network, "
            f"or {FOLDER_VARIABLE} may name a folder that holds its files."
        ) from error
    return tokenizer, network.eval()
