"""Opening a tokenizer and an ONNX graph, in the way that suits a server."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray


def session(graph: Path, borrowed: Mapping[str, NDArray[Any]] | None = None) -> Any:
    """`borrowed` has the tensors that the graph names but does not hold."""
    # ONNX Runtime's official builds report to Microsoft unless this is set before they start.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Requests bring their own threads, and a pool that spins between them would take a core from the app.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    if borrowed:
        tensors = [onnxruntime.OrtValue.ortvalue_from_numpy(tensor) for tensor in borrowed.values()]
        options.add_external_initializers(list(borrowed), tensors)
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


def encoder(file: Path) -> Callable[..., Any]:
    """With no padding or truncation. Transformers, FastEmbed and LiteLLM need a `tokenizers` before 1.0."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(str(file))
    if hasattr(tokenizer, "compile"):
        return partial(tokenizer.compile().encode, padding=None, truncation=None)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return partial(tokenizer.encode)
