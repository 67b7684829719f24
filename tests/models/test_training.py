"""The close reader's network in PyTorch, against the library's and against its own export."""

from importlib.util import find_spec

import pytest

from memory_manager.agent.understanding.close_reading import layout, reader
from memory_manager.search import model_files, onnx_models

pytestmark = [
    pytest.mark.models,
    pytest.mark.skipif(not find_spec("onnx"), reason="needs the training extra"),
]


def test_the_network_is_the_base_model_and_its_export_is_the_network(tmp_path, monkeypatch):
    import torch
    from safetensors.torch import load_file
    from transformers import AutoModel

    from training.export import export
    from training.network import Network

    tokenizer, weights = model_files.from_hub(source=layout.BASE)
    encode, base = onnx_models.encoder(tokenizer), load_file(weights)
    pair = ("I sold the car, and walk now.", "I drive a Škoda")
    ids = layout.laid_out(lambda word: encode(word, add_special_tokens=False).ids, *pair).ids
    assert ids == encode(*pair).ids

    network, embeddings = Network(base), base[layout.EMBEDDINGS][ids][None]
    library = AutoModel.from_pretrained(layout.BASE.repository, revision=layout.BASE.revision)
    with torch.no_grad():
        assert torch.allclose(
            network(embeddings)[1], network.words(library(torch.tensor([ids]))[0]), atol=1e-3
        )
        for trained in (one for one in network.parameters() if one.requires_grad):
            trained += 0.01 * torch.randn(trained.shape, generator=torch.manual_seed(0))
        whole, tokens = network(embeddings)

    monkeypatch.setattr(layout, "GRAPH", tmp_path / "network.onnx")
    export(network, layout.GRAPH)
    exported = reader._load(tokenizer, weights).session.run(None, {"embeddings": embeddings.numpy()})
    assert exported[0] == pytest.approx(whole.numpy(), abs=0.01)
    assert exported[1] == pytest.approx(tokens.numpy(), abs=0.01)
    assert layout.GRAPH.stat().st_size < 3_000_000
