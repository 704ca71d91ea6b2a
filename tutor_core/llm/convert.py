"""Turns a SmolLM2 or SmolLM3 checkpoint into a 4-bit GGUF file, with NumPy alone."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy to read bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

_Type = gguf.GGMLQuantizationType
# SmolLM3's own template adds today's date, which empties the cache, and thinks if a scenario says "/think".
_NEVER_THINKING = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.role == 'assistant' %}<think>\n\n</think>\n{% endif %}{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n\n</think>\n{% endif %}"
)


class Family(NamedTuple):
    architecture: gguf.MODEL_ARCH
    pre_tokenizer: str
    shards: tuple[str, ...]
    template: str | None = None
    """The chat template to use in place of the checkpoint's."""
    ready: tuple[str, str] | None = None
    """The repository and the name of a 4-bit build that its publishers serve."""

    @property
    def files(self) -> tuple[str, ...]:
        return ("config.json", "tokenizer_config.json", "tokenizer.json", *self.shards)


_SMOLLM2 = Family(gguf.MODEL_ARCH.LLAMA, "smollm", ("model.safetensors",))
CONVERTIBLE = {
    **{f"HuggingFaceTB/SmolLM2-{size}-Instruct": _SMOLLM2 for size in ("135M", "360M")},
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": _SMOLLM2._replace(
        ready=("HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", "smollm2-1.7b-instruct-q4_k_m.gguf")
    ),
    "HuggingFaceTB/SmolLM3-3B": Family(
        gguf.MODEL_ARCH.SMOLLM3,
        "smaug-bpe",
        ("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"),
        _NEVER_THINKING,
        ("ggml-org/SmolLM3-3B-GGUF", "SmolLM3-Q4_K_M.gguf"),
    ),
}


def convert(family: Family, folder: Path, target: Path, on_tensor: Callable[[int, int], None]) -> None:
    """Writes the checkpoint in `folder` to `target` as a 4-bit GGUF file, reporting after each tensor."""
    config, chat, tokenizer = (json.loads((folder / name).read_bytes()) for name in family.files[:3])
    partial = target.with_suffix(".part")
    writer = gguf.GGUFWriter(partial, gguf.MODEL_ARCH_NAMES[family.architecture])
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, tokenizer)
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_chat_template(family.template or chat["chat_template"])
    names = gguf.get_tensor_name_map(family.architecture, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for key, weights in _tensors([folder / shard for shard in family.shards], on_tensor):
        if count := heads.get(key.split(".")[-2]):
            weights = _interleave(weights, count)
        # The embedding doubles as the output layer, where 4 bits cost the most.
        kind = _Type.F32 if weights.ndim == 1 else _Type.Q8_0 if "embed" in key else _Type.Q4_0
        name = names.get_name(key, try_suffixes=(".weight",)) or key
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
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


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    vocabulary = tokenizer["model"]["vocab"] | special
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _tensors(
    shards: Sequence[Path], on_tensor: Callable[[int, int], None]
) -> Iterator[tuple[str, NDArray[np.float32]]]:
    places = []
    for shard in shards:
        with safe_open(shard, "numpy") as checkpoint:
            keys = checkpoint.keys()
        places += [(shard, key) for key in keys]
    for done, (shard, key) in enumerate(places, 1):
        with safe_open(shard, "numpy") as checkpoint:  # Kept open, the whole file would stay in memory.
            yield key, checkpoint.get_tensor(key).astype(np.float32)
        on_tensor(done, len(places))
