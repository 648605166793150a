"""CTC models that read the raw waveform: wav2vec2, HuBERT, WavLM and their kin."""

import json
import logging
import math
import tempfile
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from sgec_cli.asr.ctc_decode import ctc_words
from sgec_cli.asr.engine import SAMPLE_RATE, Recognition, Samples
from sgec_cli.asr.engines import converted
from sgec_cli.asr.search.fusion import load_fusion
from sgec_cli.asr.search.vocabulary import Vocabulary
from sgec_cli.errors import SgecError
from sgec_cli.settings import Settings

_NETWORK = "network.onnx"
_DESCRIPTION = "description.json"


class Wav2Vec2Recogniser:
    max_seconds = 20.0

    def __init__(self, settings: Settings) -> None:
        self._name = settings.transcribe.model
        self._fusion = load_fusion(settings.transcribe)
        folder = converted(self._name, "wav2vec2", f"{__name__}:convert")
        self._description = json.loads((folder / _DESCRIPTION).read_bytes())
        on_cpu = settings.device == "cpu"
        self._network = onnx_network(folder) if on_cpu else torch_network(self._name, "cuda")
        self._pool = ThreadPoolExecutor(settings.cores if on_cpu else 1)
        self._vocabulary = Vocabulary(self._description["vocabulary"], self._description["blank"])

    def describe(self) -> dict[str, Any]:
        fusion = self._fusion.describe() if self._fusion else {}
        return {"engine": "wav2vec2", "model": self._name, **fusion}

    def recognise(self, chunks: list[Samples]) -> list[Recognition]:
        # One chunk a call: padding changes these models' results, and so do shared int8 scales.
        return list(self._pool.map(self._recognise, chunks))

    def _recognise(self, chunk: Samples) -> Recognition:
        if self._description["normalise"]:
            chunk = (chunk - chunk.mean()) / np.sqrt(chunk.var() + 1e-7)
        logits = self._network(chunk[None])[0]
        words = ctc_words(logits, self._vocabulary, self._description["seconds_per_frame"])
        return Recognition(self._fusion.redecode(words) if self._fusion else words)


def onnx_network(folder: Path) -> Callable[[Samples], Samples]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / _NETWORK, options, ["CPUExecutionProvider"])
    return lambda samples: session.run(None, {"samples": samples})[0]


def torch_network(name: str, device: str) -> Callable[[Samples], Samples]:
    import torch
    from transformers import AutoModelForCTC

    from sgec_cli.models.hub import fetch
    from sgec_cli.models.networks import torch_device

    device = torch_device(device)
    model = AutoModelForCTC.from_pretrained(fetch(name), dtype=torch.float32).to(device).eval()

    def logits(samples: Samples) -> Any:
        with torch.inference_mode():
            return model(torch.from_numpy(samples).to(device)).logits.cpu().numpy()

    return logits


def convert(entry: Path, name: str) -> None:
    """Fill a cache entry: the network in ONNX with int8 matrix products, and its vocabulary."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoFeatureExtractor, AutoModelForCTC, AutoTokenizer

    from sgec_cli.models.hub import fetch

    source = fetch(name)
    model = AutoModelForCTC.from_pretrained(
        source, dtype=torch.float32, attn_implementation="eager"
    )
    tokenizer = AutoTokenizer.from_pretrained(source)
    extractor = AutoFeatureExtractor.from_pretrained(source)
    if extractor.sampling_rate != SAMPLE_RATE:
        raise SgecError(f"{name} expects {extractor.sampling_rate} Hz; sgec serves 16 kHz models")
    with tempfile.TemporaryDirectory(dir=entry) as work, warnings.catch_warnings(action="ignore"):
        exact = Path(work) / _NETWORK
        # The tracing exporter, because the newer one needs another library.
        torch.onnx.export(
            model.eval(),
            (torch.zeros(1, SAMPLE_RATE),),
            str(exact),
            input_names=["samples"],
            output_names=["logits"],
            dynamic_axes={"samples": {1: "time"}, "logits": {1: "frames"}},
            dynamo=False,
        )
        logging.disable(logging.WARNING)  # advice about a pre-processing step that we don't need
        quantize_dynamic(exact, entry / _NETWORK, ["MatMul"], per_channel=True, reduce_range=True)
    spelling = dict.fromkeys(tokenizer.all_special_tokens, "")
    spelling[tokenizer.word_delimiter_token] = "▁"
    tokens = tokenizer.convert_ids_to_tokens(list(range(model.config.vocab_size)))
    description = {
        "vocabulary": [spelling.get(token, token.lower()) for token in tokens],
        "blank": model.config.pad_token_id,
        "seconds_per_frame": math.prod(model.config.conv_stride) / SAMPLE_RATE,
        "normalise": extractor.do_normalize,
    }
    (entry / _DESCRIPTION).write_text(json.dumps(description))
