"""The model's three networks, and running them with ONNX Runtime."""

import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Protocol

import msgspec
import onnxruntime

from sgec_cli.asr.parakeet.description import Description
from sgec_cli.asr.search.vocabulary import Indices, Rows

# About 12 s. The memory of a longer chunk is given back, since the text stages need it next.
_LONG_CHUNK_FEATURES = 1200 * 128


class Networks(Protocol):
    description: Description
    precision: str

    def encode(self, features: Rows) -> Rows:
        """A row per 80 ms: the joint network's input (TDT), or logits (CTC)."""

    def predict(self, tokens: Indices, states: Rows) -> Rows:
        """The states after one more token each. A state begins with the joint network's input."""

    def join(self, sums: Rows) -> Rows:
        """Logits of tokens, then of durations, from an encoded frame plus a prediction."""


class OnnxNetworks:
    precision = "int8"

    def __init__(self, folder: Path, threads: int) -> None:
        text = (folder / "description.json").read_bytes()
        self.description = msgspec.json.decode(text, type=Description)
        self._encoder = open_session(folder / "encoder.onnx", threads)
        self._has_pool = threads > 1
        self._on_own_thread = threading.Lock()
        if self.description.durations:
            self._predictor = open_session(folder / "predictor.onnx", 1)
            self._joint = open_session(folder / "joint.onnx", 1)

    def encode(self, features: Rows) -> Rows:
        """Calls from several threads keep one core each, and idle cores help those that remain.

        The session has a thread for every core but one. One caller computes on its own thread and
        the others on the session's: more threads than cores would spin, waiting for each other.
        """
        inputs = {"features": features}
        options = onnxruntime.RunOptions()
        if features.size > _LONG_CHUNK_FEATURES:
            options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        if self._on_own_thread.acquire(blocking=not self._has_pool):
            try:
                return self._encoder.run(None, inputs, options)[0][0]
            finally:
                self._on_own_thread.release()
        answer: Future[tuple[Any, str]] = Future()
        self._encoder.run_async(None, inputs, _deliver, answer, options)
        outputs, failure = answer.result()
        if failure:
            raise RuntimeError(failure)
        return outputs[0][0]

    def predict(self, tokens: Indices, states: Rows) -> Rows:
        return self._predictor.run(None, {"tokens": tokens, "states": states})[0]

    def join(self, sums: Rows) -> Rows:
        return self._joint.run(None, {"sums": sums})[0]


def _deliver(outputs: Any, answer: Future[tuple[Any, str]], failure: str) -> None:
    answer.set_result((outputs, failure))


def open_session(path: Path, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Plans are kept per input length, so they would pile up and seldom be used again.
    options.enable_mem_pattern = False
    # A spinning thread takes its core from the other stages.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Weights never move, so keeping them out of the arena only makes loading quicker.
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
