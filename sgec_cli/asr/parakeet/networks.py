"""The model's three networks, and running them with ONNX Runtime."""

from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sgec_cli.asr.parakeet.description import Description

Rows = NDArray[np.float32]


class Networks(Protocol):
    description: Description
    precision: str

    def encode(self, features: Rows) -> Rows:
        """A row per 80 ms: the joint network's input (TDT), or logits (CTC)."""

    def predict(self, tokens: NDArray[np.int64], states: Rows) -> Rows:
        """The states after one more token each. A state begins with the joint network's input."""

    def join(self, sums: Rows) -> Rows:
        """Logits of tokens, then of durations, from an encoded frame plus a prediction."""


class OnnxNetworks:
    precision = "int8"

    def __init__(self, folder: Path, threads: int) -> None:
        text = (folder / "description.json").read_bytes()
        self.description = msgspec.json.decode(text, type=Description)
        self._encoder = open_session(folder / "encoder.onnx", threads)
        if self.description.durations:
            self._predictor = open_session(folder / "predictor.onnx", 1)
            self._joint = open_session(folder / "joint.onnx", 1)

    def encode(self, features: Rows) -> Rows:
        return self._encoder.run(None, {"features": features})[0][0]

    def predict(self, tokens: NDArray[np.int64], states: Rows) -> Rows:
        return self._predictor.run(None, {"tokens": tokens, "states": states})[0]

    def join(self, sums: Rows) -> Rows:
        return self._joint.run(None, {"sums": sums})[0]


def open_session(path: Path, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Plans are kept per input length, so they would pile up and seldom be used again.
    options.enable_mem_pattern = False
    # A spinning thread takes its core from the other stages.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
