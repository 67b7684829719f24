"""Writes the network as an ONNX graph that holds only what the base model lacks."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from training.network import WIDTH, Borrowed, Network


def export(network: Network, path: Path) -> None:
    written = io.BytesIO()
    torch.onnx.export(
        network,
        (torch.zeros(1, 9, WIDTH),),
        written,
        input_names=["embeddings"],
        output_names=["whole", "tokens"],
        dynamic_axes={"embeddings": {1: "length"}, "tokens": {1: "length"}},
        do_constant_folding=False,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(written.getvalue())
    graph = model.graph
    names = {f"{at}.matrix": one.name for at, one in network.named_modules() if isinstance(one, Borrowed)}
    for node in graph.node:
        node.name = node.doc_string = ""
        node.input[:] = [names.get(name, name) for name in node.input]
    for tensor in graph.initializer:
        if tensor.name in names:
            onnx.external_data_helper.set_external_data(tensor, "model.safetensors")
            tensor.name = names[tensor.name]
            tensor.ClearField("raw_data")
        elif tensor.name.endswith((".up", ".down")):
            name, halved = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(halved, f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=tensor.FLOAT))
    path.write_bytes(model.SerializeToString())


def restore(network: Network, path: Path) -> None:
    """Give it the weights that were exported. An output that has been added since starts afresh."""
    held = {
        one.name.removesuffix(".half"): one
        for one in onnx.load(path, load_external_data=False).graph.initializer
    }
    with torch.no_grad():
        for name, trained in network.named_parameters():
            if trained.requires_grad:
                values = torch.tensor(numpy_helper.to_array(held[name]))
                trained[: len(values)] = values
