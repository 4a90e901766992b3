"""Convert a SmolLM2 checkpoint to a Q8_0 GGUF file.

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


def add_tokenizer(out, config, tokenizer):
    vocab = tokenizer["model"]["vocab"]
    tokens = sorted(vocab, key=vocab.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    out.add_token_merges(tokenizer["model"]["merges"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)


def interleave(weight, heads):
    """Reorder each head's rows: the checkpoint rotates row i with row i + half, llama.cpp rotates adjacent rows."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_tensors(out, config, checkpoint):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for source in sorted(checkpoint.keys()):
        name = names.get_name(source, try_suffixes=[".weight"])
        weight = checkpoint.get_tensor(source).astype(np.float32)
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
    out = gguf.GGUFWriter(sys.argv[2], "llama")
    add_shape(out, config)
    add_tokenizer(out, config, json.loads((folder / "tokenizer.json").read_bytes()))
    with safe_open(folder / "model.safetensors", "numpy") as checkpoint:
        add_tensors(out, config, checkpoint)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    main()
