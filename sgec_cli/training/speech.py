"""Synthetic speech from Piper's open voices, for examples and for training data."""

import json
import re
from pathlib import Path

import av
import numpy as np

from sgec_cli.asr.engine import SAMPLE_RATE, Samples
from sgec_cli.errors import SgecError
from sgec_cli.models.hub import fetch

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
# Left to itself Piper reads "uh" as "al", and spells out other fillers.
_FILLER_PHONEMES = {"uh": "ˈʌː", "um": "ˈəm", "er": "ˈɜː", "erm": "ˈɜːm", "ah": "ˈɑː", "mm": "mː"}
_FILLER = re.compile(rf"(?<![\w'-])({'|'.join(_FILLER_PHONEMES)})(?![\w'-])([,.]?)", re.IGNORECASE)
_SENTENCE_PAUSE_SECONDS = 0.45
_EDGE_SECONDS = 0.2


class Synthesiser:
    """One voice. The same seed and the same texts, in the same order, give the same speech."""

    def __init__(self, voice: str = VOICES[0], threads: int = 1, seed: int = 0) -> None:
        import onnxruntime

        try:
            import piper
        except ImportError:
            raise SgecError("making speech needs Piper: pip install 'sgec[speech]'") from None
        folder = fetch("rhasspy/piper-voices", patterns=[f"*/{voice}.onnx*"])
        model = next(folder.rglob(f"{voice}.onnx"), None)
        if model is None:
            raise SgecError(f"there is no Piper voice {voice!r}; try {', '.join(VOICES)}")
        onnxruntime.set_seed(seed)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        config = piper.PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        self._voice = piper.PiperVoice(onnxruntime.InferenceSession(model, options), config)
        self._random = np.random.default_rng(seed)

    def speak(
        self, text: str, speed: float = 1.0, pitch: float = 1.0, snr: float | None = None
    ) -> Samples:
        """Speak `text`, pausing at its commas and full stops.

        `speed` and `pitch` are factors; `pitch` moves the formants too, like another speaker.
        `snr` adds pink noise that many decibels below the speech.
        """
        from piper import SynthesisConfig

        text = _FILLER.sub(lambda m: f"[[{_FILLER_PHONEMES[m[1].lower()]}{m[2]}]]", text)
        config = SynthesisConfig(length_scale=pitch / speed, volume=0.7)
        parts = [_silence(_EDGE_SECONDS)]
        for sentence in self._voice.synthesize(text, config):
            if len(parts) > 1:
                parts.append(_silence(_SENTENCE_PAUSE_SECONDS))
            rate = round(sentence.sample_rate * pitch / 50) * 50
            parts.append(_resampled(sentence.audio_float_array, rate))
        samples = np.concatenate([*parts, _silence(_EDGE_SECONDS)])
        return samples if snr is None else self._with_noise(samples, snr)

    def _with_noise(self, samples: Samples, snr: float) -> Samples:
        spectrum = np.fft.rfft(self._random.standard_normal(len(samples)))
        hertz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
        noise = np.fft.irfft(spectrum / np.sqrt(np.maximum(hertz, 100)), len(samples))
        noise *= samples.std() / noise.std() / 10 ** (snr / 20)
        return np.clip(samples + noise, -1, 1).astype(np.float32)


def write_audio(path: Path, samples: Samples) -> None:
    """Save 16 kHz mono samples in the format that the name ends with: .wav, .flac, .mp3, .opus."""
    with av.open(f"file:{path}", "w", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream(container.default_audio_codec, SAMPLE_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        container.mux(stream.encode(_frame(samples, SAMPLE_RATE)))
        container.mux(stream.encode(None))


def _resampled(samples: Samples, rate: int) -> Samples:
    resampler = av.AudioResampler(rate=SAMPLE_RATE)
    frames = [*resampler.resample(_frame(samples, rate)), *resampler.resample(None)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def _frame(samples: Samples, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(
        np.ascontiguousarray(samples[None], np.float32), "flt", "mono"
    )
    frame.sample_rate = rate
    return frame


def _silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)
