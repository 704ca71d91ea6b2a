"""Turns a SmolLM2 checkpoint into a 4-bit GGUF file, with NumPy alone."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy to read bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

SOURCES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")
_Type = gguf.GGMLQuantizationType


def convert(sources: Mapping[str, Path], target: Path, on_tensor: Callable[[int, int], None]) -> None:
    """Writes the checkpoint to `target` as a 4-bit GGUF file, reporting progress after each tensor."""
    config, chat, tokenizer = (json.loads(sources[name].read_bytes()) for name in SOURCES[:3])
    partial = target.with_suffix(".part")
    writer = gguf.GGUFWriter(partial, "llama")
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, chat, tokenizer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(sources["model.safetensors"], "numpy") as checkpoint:
        keys = checkpoint.keys()
        for done, key in enumerate(keys, 1):
            weights = checkpoint.get_tensor(key).astype(np.float32)
            if count := heads.get(key.split(".")[-2]):
                weights = _interleave(weights, count)
            # The embedding doubles as the output layer, where 4 bits cost the most.
            kind = _Type.F32 if weights.ndim == 1 else _Type.Q8_0 if "embed" in key else _Type.Q4_0
            name = names.get_name(key, try_suffixes=(".weight",)) or key
            writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
            on_tensor(done, len(keys))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(target)


def _interleave(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Reorders an attention matrix's rows for llama.cpp.

    llama.cpp rotates neighbouring pairs for RoPE, where the checkpoint rotates halves.
    """
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, config: dict[str, Any], chat: dict[str, Any], tokenizer: dict[str, Any]
) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])
