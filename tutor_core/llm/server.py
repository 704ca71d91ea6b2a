"""The child process that serves a GGUF file on loopback, for as long as its parent lives."""

import json
import os
import sys

import xllamacpp


def main() -> None:
    """Reads its settings from standard input, then serves the model until that pipe closes."""
    # The key comes through the pipe, since other users can read a command line.
    order = json.loads(sys.stdin.readline())
    params = xllamacpp.CommonParams()
    params.model.path = order["path"]
    params.api_keys = [order["key"]]
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.ui = params.endpoint_slots = False
    params.verbosity = 1
    # Each role keeps its prompt cached in a slot of its own; the slots share one context.
    params.n_parallel = order["slots"]
    params.n_ctx = 4096
    params.kv_unified = True
    if order["8-bit context"]:  # It takes 370 MB less, and is read sooner.
        params.cache_type_k = params.cache_type_v = xllamacpp.ggml_type.GGML_TYPE_Q8_0
    params.chat_template = order["template"] or ""
    params.cache_idle_slots = False
    params.cache_ram_mib = 512
    # The weights are repacked for the processor, so a mapped file would keep them in memory twice.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    # A background call can give way to the actor only between batches.
    params.n_batch = params.n_ubatch = 64
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = order["threads"]
    server = xllamacpp.Server(params)
    print(f"\nlistening {server.listening_address}", flush=True)
    sys.stdin.read()  # Returns when the parent ends, however it ends.
    os._exit(0)


if __name__ == "__main__":
    main()
