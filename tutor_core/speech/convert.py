"""Turns a Whisper checkpoint into an 8-bit CTranslate2 model, with NumPy alone."""

import json
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from tutor_core.speech.extra import importing

SOURCES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
Read = Callable[[str], NDArray[np.float32]]


def convert(sources: Mapping[str, Path], target: Path) -> None:
    """Writes the checkpoint to the folder `target` as an 8-bit CTranslate2 model."""
    with importing():
        from ctranslate2.specs import WhisperSpec

    config, generation = (json.loads(sources[name].read_bytes()) for name in SOURCES[:2])
    spec = WhisperSpec(
        *(
            config[f"{side}_{size}"]
            for side in ("encoder", "decoder")
            for size in ("layers", "attention_heads")
        )
    )
    with safe_open(sources["model.safetensors"], "numpy") as checkpoint:
        _fill(spec, lambda name: checkpoint.get_tensor(f"model.{name}").astype(np.float32))
    spec.register_vocabulary(_vocabulary(sources["tokenizer.json"], config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8")
    partial = target.with_suffix(".part")
    partial.mkdir(exist_ok=True)
    spec.save(str(partial))
    shutil.copyfile(sources["tokenizer.json"], partial / "tokenizer.json")
    (partial / "preprocessor_config.json").write_text(json.dumps({"feature_size": config["num_mel_bins"]}))
    partial.replace(target)


def _fill(spec: Any, read: Read) -> None:
    """Copies the checkpoint's weights into the CTranslate2 model."""

    def linear(layer: Any, *names: str) -> None:
        """Several projections are joined into one. A key's has no bias."""
        weights = [read(f"{name}.weight") for name in names]
        layer.weight = np.concatenate(weights)
        layer.bias = np.concatenate(
            [
                np.zeros(len(weight), np.float32) if name.endswith("k_proj") else read(f"{name}.bias")
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = read(f"{name}.weight"), read(f"{name}.bias")

    def attention(layer: Any, name: str, *groups: str) -> None:
        for part, group in zip(layer.linear, (*groups, "out"), strict=True):
            linear(part, *(f"{name}.{one}_proj" for one in group.split()))
        norm(layer.layer_norm, f"{name}_layer_norm")

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = read(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = read("decoder.embed_tokens.weight")


def _vocabulary(path: Path, size: int) -> list[str]:
    """The tokens in order of id, with the timestamp tokens that older tokenizers leave off the end."""
    ids = Tokenizer.from_file(str(path)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(size - len(tokens))]
