"""Convert a checkpoint of granite-4.0-350m or SmolLM2 to a Q8_0 GGUF file.

Usage: python convert.py CHECKPOINT_FOLDER OUTPUT.gguf
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy the checkpoint's bfloat16)
import numpy as np
from safetensors import safe_open

Q8_0 = gguf.GGMLQuantizationType.Q8_0

# For each model_type in a config.json: llama.cpp's architecture and pre-tokenizer.
# Granite's config calls it a hybrid, but every layer of this size is attention.
FAMILIES = {
    "llama": ("llama", "smollm"),
    "granitemoehybrid": ("granite", "dbrx"),
}


def add_shape(out, config):
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    out.add_quantization_version(gguf.GGML_QUANT_VERSION)
    out.add_vocab_size(config["vocab_size"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def add_multipliers(out, config):
    out.add_attention_scale(config["attention_multiplier"])
    out.add_embedding_scale(config["embedding_multiplier"])
    out.add_residual_scale(config["residual_multiplier"])
    out.add_logit_scale(config["logits_scaling"])


def add_tokenizer(out, config, tokenizer, pre_tokenizer):
    ids = dict(tokenizer["model"]["vocab"])
    kinds = {}
    for token in tokenizer["added_tokens"]:
        ids[token["content"]] = token["id"]
        # llama.cpp hides control tokens from the reply, and <tool_call> must reach its parser.
        kinds[token["content"]] = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
    tokens = sorted(ids, key=ids.get)
    merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]]

    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre(pre_tokenizer)
    out.add_token_list(tokens)
    out.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    out.add_token_merges(merges)
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)


def read_weights(checkpoint):
    """Yield each weight under a Llama checkpoint's name. Granite stacks the gate and up projections in one."""
    for name in sorted(checkpoint.keys()):
        weight = checkpoint.get_tensor(name).astype(np.float32)
        if "shared_mlp.input_linear" in name:
            gate, up = np.split(weight, 2)
            yield name.replace("shared_mlp.input_linear", "mlp.gate_proj"), gate
            yield name.replace("shared_mlp.input_linear", "mlp.up_proj"), up
        else:
            yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), weight


def interleave(weight, heads):
    """Reorder each head's rows: the checkpoint rotates row i with row i + half, llama.cpp rotates adjacent rows."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_tensors(out, config, checkpoint):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source, weight in read_weights(checkpoint):
        name = names.get_name(source, try_suffixes=[".weight"])
        if name.endswith("attn_q.weight"):
            weight = interleave(weight, config["num_attention_heads"])
        elif name.endswith("attn_k.weight"):
            weight = interleave(weight, config["num_key_value_heads"])
        if weight.ndim == 1:  # llama.cpp needs the norms in float32
            out.add_tensor(name, weight)
        else:
            out.add_tensor(name, gguf.quantize(weight, Q8_0), raw_dtype=Q8_0)


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    architecture, pre_tokenizer = FAMILIES[config["model_type"]]

    out = gguf.GGUFWriter(sys.argv[2], architecture)
    add_shape(out, config)
    if architecture == "granite":
        add_multipliers(out, config)
    add_tokenizer(out, config, tokenizer, pre_tokenizer)
    with safe_open(folder / "model.safetensors", "numpy") as checkpoint:
        add_tensors(out, config, checkpoint)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    main()
