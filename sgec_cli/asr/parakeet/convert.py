"""Turning a published Parakeet into int8 ONNX, straight from its safetensors."""

from pathlib import Path

import msgspec

from sgec_cli.asr.parakeet.checkpoint import Checkpoint
from sgec_cli.asr.parakeet.description import describe_folder, read_config
from sgec_cli.asr.parakeet.encoder_graph import write_encoder
from sgec_cli.asr.parakeet.graph import FLOAT, INT64, Graph
from sgec_cli.models.hub import fetch


def build(folder: Path, name: str, revision: str) -> None:
    source = fetch(name, revision or None)
    config = read_config(source)
    description = describe_folder(source)
    checkpoint = Checkpoint(source)
    head = "encoder_projector" if description.durations else "ctc_head"
    write_encoder(folder / "encoder.onnx", checkpoint, config["encoder_config"], head)
    if description.durations:
        _write_predictor(folder / "predictor.onnx", checkpoint, config["num_decoder_layers"])
        _write_joint(folder / "joint.onnx", checkpoint)
    (folder / "description.json").write_bytes(msgspec.json.encode(description))


def _write_predictor(path: Path, checkpoint: Checkpoint, layers: int) -> None:
    """One step of the LSTM. A state is its output, then each layer's hidden values and cells."""
    graph = Graph(path)
    tokens = graph.input("tokens", INT64, ["rows"])
    _, *before = graph.split(graph.input("states", FLOAT, ["rows", "size"]), 1 + 2 * layers)
    rows = graph.op("Gather", checkpoint["decoder.embedding.weight"], tokens)
    after = []
    for layer in range(layers):
        hidden, cells = before[2 * layer : 2 * layer + 2]
        terms = [
            graph.linear(
                source,
                checkpoint[f"decoder.lstm.weight_{kind}_l{layer}"],
                checkpoint[f"decoder.lstm.bias_{kind}_l{layer}"],
            )
            for kind, source in (("ih", rows), ("hh", hidden))
        ]
        admit, keep, news, show = graph.split(graph.op("Add", *terms), 4)
        kept = graph.op("Mul", graph.op("Sigmoid", keep), cells)
        admitted = graph.op("Mul", graph.op("Sigmoid", admit), graph.op("Tanh", news))
        cells = graph.op("Add", kept, admitted)
        rows = graph.op("Mul", graph.op("Sigmoid", show), graph.op("Tanh", cells))
        after += [rows, cells]
    output = graph.linear(rows, *checkpoint.affine("decoder.decoder_projector"))
    graph.save(graph.op("Concat", output, *after, axis=-1))


def _write_joint(path: Path, checkpoint: Checkpoint) -> None:
    graph = Graph(path)
    rows = graph.op("Relu", graph.input("sums", FLOAT, ["rows", "width"]))
    graph.save(graph.linear(rows, *checkpoint.affine("joint.head")))
