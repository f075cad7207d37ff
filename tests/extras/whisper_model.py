"""Downloads the smallest Whisper model, and saves it in a folder for faster-whisper: `python whisper_model.py FOLDER`.

CTranslate2's own converter would need torch, which is several times the size of all that is being tested.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "openai/whisper-tiny"


def fetched(name):
    return Path(hf_hub_download(MODEL, name))


def convert(folder):
    shape, decoding = (json.loads(fetched(f"{name}.json").read_bytes()) for name in ("config", "generation_config"))
    weights = {name.removeprefix("model."): value for name, value in load_file(fetched("model.safetensors")).items()}
    spec = WhisperSpec(
        *(shape[f"{side}_{what}"] for side in ("encoder", "decoder") for what in ("layers", "attention_heads"))
    )

    def linear(target, *names):
        target.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        no_bias = np.zeros(shape["d_model"], target.weight.dtype)
        target.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])

    def norm(target, name):
        target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(target, name, *projections):
        norm(target.layer_norm, f"{name}_layer_norm")
        for layer, fused in zip(target.linear, projections, strict=True):
            linear(layer, *(f"{name}.{part}_proj" for part in fused.split()))

    for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(half.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(half.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v", "out")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v", "out")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    tokenizer = json.loads(fetched("tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    times = [f"<|{step / 50:.2f}|>" for step in range(shape["vocab_size"] - len(ids))]
    spec.register_vocabulary(sorted(ids, key=ids.get) + times)
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(decoding["lang_to_id"].values())
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.validate()
    spec.optimize()
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))
    shutil.copy(fetched("tokenizer.json"), folder)


if __name__ == "__main__":
    convert(Path(sys.argv[1]))
