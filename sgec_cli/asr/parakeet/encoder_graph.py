"""The FastConformer encoder as an ONNX graph for one clip, which needs no masks."""

from pathlib import Path
from typing import Any

import numpy as np
from tqdm import trange

from sgec_cli.asr.parakeet.checkpoint import Checkpoint
from sgec_cli.asr.parakeet.description import MAX_FRAMES
from sgec_cli.asr.parakeet.graph import FLOAT, Array, Graph
from sgec_cli.asr.parakeet.networks import open_session


def write_encoder(path: Path, checkpoint: Checkpoint, config: dict[str, Any], head: str) -> None:
    """From [rows, mel bins] to [1, frames, outputs of the layer `head`].

    A few channels of each layer norm are some thirty times larger than the rest, whatever the
    audio, and would leave the rest few of a byte's levels. A draft of the graph is run on noise to
    find them. The final graph shrinks them and enlarges their weights to match (SmoothQuant).
    """

    def draw(shrink: dict[str, Array], task: str) -> tuple[Graph, str, dict[str, str]]:
        graph = Graph(path)
        rows = _subsample(graph, checkpoint, config)
        blocks = _Blocks(graph, checkpoint, config, rows, shrink)
        for layer in trange(config["num_hidden_layers"], desc=task, leave=False, disable=None):
            rows = blocks.add(rows, f"encoder.layers.{layer}")
        return graph, rows, blocks.norms

    draft, _, norms = draw({}, "measuring")
    draft.save(*norms.values())
    noise = np.random.default_rng(0).standard_normal((50, config["num_mel_bins"]), np.float32)
    outputs = open_session(path, threads=1).run(None, {"features": noise.repeat(12, axis=0)})
    shrink = {norm: _excess(rows[0]) for norm, rows in zip(norms, outputs, strict=True)}
    graph, rows, _ = draw(shrink, "converting")
    graph.save(graph.linear(rows, *checkpoint.affine(head)))


def _excess(rows: Array) -> Array:
    """What to divide each channel by. Powers of two come out alike on every processor."""
    sizes = np.sqrt(np.square(rows).mean(axis=0))
    return 2 ** np.floor(0.7 * np.log2(np.maximum(sizes / np.median(sizes), 1)) + 0.3)


def _subsample(graph: Graph, checkpoint: Checkpoint, config: dict[str, Any]) -> str:
    def convolve(image: str, layer: int, **attributes: Any) -> str:
        name = f"encoder.subsampling.layers.{layer}"
        weight = checkpoint[f"{name}.weight"]
        pads = [weight.shape[-1] // 2] * 4
        return graph.op("Conv", image, weight, checkpoint[f"{name}.bias"], pads=pads, **attributes)

    channels = config["subsampling_conv_channels"]
    features = graph.input("features", FLOAT, ["rows", config["num_mel_bins"]])
    image = graph.op("Relu", convolve(graph.op("Unsqueeze", features, [0, 1]), 0, strides=[2, 2]))
    for layer in (2, 5):
        image = convolve(image, layer, strides=[2, 2], group=channels)
        image = graph.op("Relu", convolve(image, layer + 1))
    weight, bias = checkpoint.affine("encoder.subsampling.linear")
    # Channels last is the order that the convolutions leave behind; the weight adapts to it.
    weight = weight.reshape(len(weight), channels, -1).swapaxes(1, 2).reshape(weight.shape)
    rows = graph.op("Transpose", image, perm=[0, 2, 3, 1])
    rows = graph.op("Reshape", rows, [1, -1, weight[0].size])
    scale = config["hidden_size"] ** 0.5 if config["scale_input"] else 1.0
    return graph.linear(rows, weight * scale, bias * scale)


class _Blocks:
    """Conformer blocks on [1, frames, width]."""

    def __init__(
        self,
        graph: Graph,
        checkpoint: Checkpoint,
        config: dict[str, Any],
        rows: str,
        shrink: dict[str, Array],
    ) -> None:
        self._graph, self._checkpoint, self._shrink = graph, checkpoint, shrink
        self.norms: dict[str, str] = {}
        self._width, self._heads = config["hidden_size"], config["num_attention_heads"]
        distances = np.arange(MAX_FRAMES - 1, -MAX_FRAMES - 1, -1)
        angles = distances[:, None] / 10_000 ** (np.arange(0, self._width, 2) / self._width)
        waves = np.stack([np.sin(angles), np.cos(angles)], axis=-1)
        self._sinusoids = waves.reshape(-1, self._width).astype(np.float32)

        op = graph.op
        self._frames = frames = op("Shape", rows, start=1, end=2)
        self._window = op("Sub", [MAX_FRAMES], frames), op("Add", [MAX_FRAMES], frames)
        self._skew = op("Sub", frames, [1]), [-1]
        self._skewed_shape = op("Concat", [1, self._heads], frames, [-1], axis=0)

    def add(self, rows: str, name: str) -> str:
        op = self._graph.op
        rows = op("Add", rows, self._feed_forward(rows, name, "feed_forward1"))
        rows = op("Add", rows, self._attend(rows, name))
        rows = op("Add", rows, self._convolve(rows, name))
        rows = op("Add", rows, self._feed_forward(rows, name, "feed_forward2"))
        return self._normalise(rows, f"{name}.norm_out")

    def _normalise(self, rows: str, name: str, shrink: Any = 1) -> str:
        gain, shift = self._checkpoint.affine(name)
        return self._graph.op("LayerNormalization", rows, gain[:, 0] / shrink, shift / shrink)

    def _normalised_linear(self, rows: str, norm: str, weight: Array, bias: Array) -> str:
        shrink = self._shrink.get(norm, np.float32(1))
        self.norms[norm] = rows = self._normalise(rows, norm, shrink)
        return self._graph.linear(rows, weight * shrink, bias)

    def _feed_forward(self, rows: str, name: str, part: str) -> str:
        first = self._checkpoint.affine(f"{name}.{part}.linear1")
        rows = self._normalised_linear(rows, f"{name}.norm_{part}", *first)
        weight, bias = self._checkpoint.affine(f"{name}.{part}.linear2")
        return self._graph.swish_linear(rows, weight / 2, bias / 2)

    def _attend(self, rows: str, name: str) -> str:
        graph, checkpoint, module = self._graph, self._checkpoint, f"{name}.self_attn"
        weights, biases = zip(
            *(checkpoint.affine(f"{module}.{p}_proj") for p in "qkv"), strict=True
        )
        content_bias, position_bias = checkpoint[f"{module}.bias_u"], checkpoint[f"{module}.bias_v"]
        bias = np.concatenate([biases[0] + content_bias.ravel(), *biases[1:]])
        rows = self._normalised_linear(rows, f"{name}.norm_self_att", np.concatenate(weights), bias)
        queries, keys, values = graph.split(rows, 3)
        by_head = graph.op("Reshape", queries, [-1, *content_bias.shape])
        by_head = graph.op("Add", by_head, position_bias - content_bias)
        scores = self._position_scores(graph.op("Transpose", by_head, perm=[1, 0, 2]), module)
        rows = graph.op(
            "MultiHeadAttention", queries, keys, values, "", "", scores, num_heads=self._heads
        )
        return graph.linear(rows, *checkpoint.affine(f"{module}.o_proj"))

    def _position_scores(self, queries: str, module: str) -> str:
        """[1, heads, frames, frames], from a table of projected distances that is made here."""
        op = self._graph.op
        table = self._sinusoids @ self._checkpoint[f"{module}.relative_k_proj.weight"].T
        table = table.reshape(len(table), self._heads, -1).swapaxes(0, 1)
        near = op("Slice", table / table.shape[-1] ** 0.5, *self._window, [1])
        by_distance = op("Reshape", op("FusedMatMul", queries, near, transB=1), [self._heads, -1])
        # Reading the same numbers as rows that are one shorter shifts each row by one more place.
        skewed = op("Reshape", op("Slice", by_distance, *self._skew, [1]), self._skewed_shape)
        return op("Slice", skewed, [0], self._frames, [3])

    def _convolve(self, rows: str, name: str) -> str:
        graph, checkpoint, module = self._graph, self._checkpoint, f"{name}.conv"
        first = checkpoint.affine(f"{module}.pointwise_conv1")
        values, gates = graph.split(self._normalised_linear(rows, f"{name}.norm_conv", *first), 2)
        rows = graph.op("Mul", values, graph.op("Sigmoid", gates))

        # The batch norm is folded into the depthwise convolution.
        taps, bias = checkpoint.affine(f"{module}.depthwise_conv")
        gain, shift = checkpoint.affine(f"{module}.norm")
        gain = gain / np.sqrt(checkpoint[f"{module}.norm.running_var"][:, None] + 1e-5)
        bias = (bias - checkpoint[f"{module}.norm.running_mean"]) * gain[:, 0] + shift
        # As an image one row high it gets the runtime's fast kernel, which absorbs the transposes.
        image = graph.op("Reshape", rows, [1, 1, -1, self._width])
        image = graph.op("Transpose", image, perm=[0, 3, 1, 2])
        pads = [0, taps.shape[1] // 2] * 2
        kernel = (taps * gain)[:, None, None, :]
        image = graph.op("Conv", image, kernel, bias, group=self._width, pads=pads)
        image = graph.op("Transpose", image, perm=[0, 2, 3, 1])
        rows = graph.op("Reshape", image, [1, -1, self._width])
        return graph.swish_linear(rows, *checkpoint.affine(f"{module}.pointwise_conv2"))
