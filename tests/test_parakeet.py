"""The default recogniser: against transformers, and on what it hears."""

import json
import math
import subprocess
import sys

import numpy as np
import pytest
from commands import EXAMPLES, sgec
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from recordings import ANSWER, RATE, SPANISH, SPEECH, noise

from sgec_cli.asr.audio import read_audio
from sgec_cli.asr.parakeet.engine import REVISIONS, ParakeetRecogniser, load_networks
from sgec_cli.asr.parakeet.features import log_mel
from sgec_cli.asr.parakeet.gaps import match_speech
from sgec_cli.asr.parakeet.graph import quantise
from sgec_cli.asr.parakeet.language import is_other_language
from sgec_cli.asr.parakeet.torch_networks import TorchNetworks
from sgec_cli.asr.search.path import Span, Step
from sgec_cli.asr.settings import DEFAULT_RECOGNISER
from sgec_cli.errors import RecordError
from sgec_cli.records.normalise import speech_normalise
from sgec_cli.settings import Settings

HOME = read_audio(EXAMPLES / "class/student-1/home.mp3")
HOME_SAID = "i live in a small town near the sea"


@pytest.fixture(scope="module")
def networks():
    return load_networks(Settings(threads=2))


@pytest.fixture(scope="module")
def recogniser(networks):
    return ParakeetRecogniser(Settings(threads=2), networks)


def text(words):
    return speech_normalise(" ".join(word["word"] for word in words))


def relative_error(rows, exact):
    return np.linalg.norm(rows - exact) / np.linalg.norm(exact - exact.mean(axis=0))


@pytest.mark.parametrize("bins", [80, 128])
def test_features_are_those_of_transformers(bins):
    from transformers import ParakeetFeatureExtractor

    expected = ParakeetFeatureExtractor(feature_size=bins)(SPEECH, sampling_rate=RATE)
    rows = np.asarray(expected["input_features"][0])[
        : np.sum(expected["attention_mask"][0].tolist())
    ]
    np.testing.assert_allclose(log_mel(SPEECH, bins), rows, atol=5e-3)


@given(arrays(np.float32, (3, 8), elements=st.floats(-50, 50, width=32)))
def test_int8_weights_cannot_saturate_a_processor_without_vnni(weight):
    integers, scale = quantise(weight)
    assert 255 * np.abs(integers[::2].astype(int) + integers[1::2]).max() < 2**15
    assert np.all(np.abs(integers * scale - weight.T) <= 0.501 * scale)


def test_int8_and_torch_agree(networks, recogniser):
    exact = TorchNetworks(DEFAULT_RECOGNISER, REVISIONS[DEFAULT_RECOGNISER], "cpu")
    features = log_mel(HOME, 128)
    assert relative_error(networks.encode(features), exact.encode(features)) < 0.1
    [ours], [theirs] = (
        r.recognise([HOME]) for r in (recogniser, ParakeetRecogniser(Settings(), exact))
    )
    assert text(ours.words) == text(theirs.words) == HOME_SAID
    for one, other in zip(ours.words, theirs.words, strict=True):
        assert one["start"] == pytest.approx(other["start"], abs=0.17)
        assert one["confidence"] == pytest.approx(other["confidence"], abs=0.15)


@pytest.fixture(scope="module")
def small_ctc(tmp_path_factory):
    """Random weights in the published CTC model's layout: biases, a scaled input, bfloat16."""
    import torch
    from tokenizers import Tokenizer, models
    from transformers import ParakeetCTCConfig, ParakeetForCTC

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
    model = ParakeetForCTC(ParakeetCTCConfig(vocab_size=5, pad_token_id=4, encoder_config=sizes))
    for name, tensor in model.state_dict().items():
        if tensor.is_floating_point():
            spread = 0.3 if tensor.ndim == 1 or "bias" in name else tensor[0].numel() ** -0.5
            tensor.normal_(0, spread)
            if name.endswith("running_var") or (tensor.ndim == 1 and name.endswith("weight")):
                tensor.abs_().add_(0.7)
    folder = tmp_path_factory.mktemp("small-ctc")
    model.to(torch.bfloat16).save_pretrained(folder)
    pieces = {piece: token for token, piece in enumerate(["▁a", "▁b", "c", "d", "<pad>"])}
    Tokenizer(models.WordLevel(pieces, "<pad>")).save(str(folder / "tokenizer.json"))
    return folder


def test_a_ctc_folder_is_converted_faithfully(small_ctc, tmp_path, monkeypatch):
    monkeypatch.setenv("SGEC_CACHE", str(tmp_path))
    [record] = sgec("transcribe", "--model", small_ctc, ANSWER).records
    assert record["stages"]["transcribe"]["engine"] == "parakeet"
    assert record["words"] and set(record["transcript"]) <= set("abcd ")
    converted = load_networks(Settings().changed({"transcribe": {"model": str(small_ctc)}}))
    exact = TorchNetworks(str(small_ctc), None, "cpu")
    for samples in (SPEECH, np.resize(SPEECH, 32 * RATE)):
        features = log_mel(samples, 80)
        assert relative_error(converted.encode(features), exact.encode(features)) < 0.08


def test_a_conversion_damaged_in_place_is_named(small_ctc, tmp_path):
    command, env = ("transcribe", "--model", small_ctc, ANSWER), {"SGEC_CACHE": tmp_path}
    sgec(*command, env=env)
    [graph] = tmp_path.glob("*/encoder.onnx")
    graph.write_bytes(b"x" * graph.stat().st_size)
    assert "sgec models fetch" in sgec(*command, env=env, status=2).stderr


def test_another_kind_of_parakeet_is_refused(small_ctc, tmp_path):
    config = json.loads((small_ctc / "config.json").read_text())
    (folder := tmp_path / "model").mkdir()
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "parakeet_rnnt"}))
    result = sgec("transcribe", "--model", folder, ANSWER, status=2, env={"SGEC_CACHE": tmp_path})
    assert "not laid out like" in result.stderr


def test_a_result_depends_on_neither_its_batch_nor_the_threads(recogniser):
    chunks = [HOME, SPEECH, SPEECH[:30_000], np.tile(SPEECH, 2)]
    alone = ParakeetRecogniser(Settings(threads=1))
    assert recogniser.recognise(chunks) == [alone.recognise([chunk])[0] for chunk in chunks]


def test_noise_and_scraps_give_no_words(recogniser):
    time = np.arange(2 * RATE) / RATE
    knocks = np.sin(2 * np.pi * 150 * time) * np.exp(-40 * (time % 0.4))
    beeps = np.sin(2 * np.pi * 880 * time) * (time % 0.5 < 0.2)
    sounds = [noise(2), knocks / 2 + noise(2, 0.001), beeps / 3 + noise(2, 0.001), noise(0.001)]
    results = recogniser.recognise([sound.astype(np.float32) for sound in sounds])
    assert [result.words for result in results] == [[]] * len(sounds)


def test_a_chunk_past_the_limit_is_refused(recogniser):
    with pytest.raises(RecordError, match="32 s"):
        recogniser.recognise([noise(33)])


def test_speech_that_got_no_words_is_heard_again(recogniser):
    samples = np.concatenate([HOME, SPEECH])
    [first] = recogniser.recognise([HOME])
    words = match_speech(samples, first.words, recogniser)
    assert text(words).startswith(f"{HOME_SAID} yesterday i go to the park")
    assert text(words).count("friendly") == 1
    added = words[len(first.words) :]
    assert all(first.words[-1]["end"] < word["start"] < len(samples) / RATE for word in added)
    insisted = match_speech(HOME, [], recogniser)
    assert text(insisted) == HOME_SAID
    assert all(word["confidence"] <= 0.3 for word in insisted)


def test_a_guess_after_the_speech_has_ended_is_dropped(recogniser):
    [heard] = recogniser.recognise([HOME])
    samples, end = np.pad(HOME, (0, RATE // 4)), len(HOME) / RATE
    guess = {"word": "and", "start": end, "end": end + 0.08, "confidence": 0.15}
    assert match_speech(samples, [*heard.words, guess], recogniser) == heard.words
    mumbled = [*heard.words[:-2], heard.words[-2] | {"confidence": 0.15}]
    assert match_speech(samples, mumbled, recogniser) == mumbled


def test_another_language_is_noticed_and_written_in_english_letters(recogniser):
    spanish, english = recogniser.recognise([read_audio(SPANISH), SPEECH])
    assert spanish.other_language and not english.other_language
    assert spanish.words and all(word["word"].isascii() for word in spanish.words)


@pytest.mark.parametrize(
    ("any_script", "in_english_letters", "confidence", "other"),
    [
        ("no me gusta la sopa", None, 0.99, True),
        ("мы идём в школу", "mi idom v shkolu", 0.99, True),
        ("dun arkadaslarimla sinemaya gittik sonra eve donduk", None, 0.55, True),
        ("ай лайк ту свим", "i like to swim", 0.85, False),  # an accent, spelled in Cyrillic
        ("apples pears plums milk eggs bread butter cheese", None, 0.95, False),
        ("we ate tapas de la casa with my friend", None, 0.95, False),
        ("mi broda lik futbol", None, 0.5, False),
    ],
)
def test_what_counts_as_another_language(any_script, in_english_letters, confidence, other):
    steps = [Step(0, np.zeros(0), 0, 0, 1, np.array([confidence]))]
    spans = [Span(word, word, [0]) for word in any_script.split()]
    words = [{"word": word} for word in (in_english_letters or any_script).split()]
    assert is_other_language(steps, spans, words) == other


def test_texts_are_scored_by_their_sound_alone(recogniser):
    texts = [
        HOME_SAID,
        "I LIVE in a small town, near the sea!",
        HOME_SAID.replace(" a ", " "),
        "hello",
    ]
    said, styled, wrong, unrelated = recogniser.score_texts(HOME, texts)
    assert -1 < said == styled <= 0
    assert -math.inf < unrelated < wrong < said - 4


def test_rivals_have_the_odds_of_the_whole_texts(recogniser):
    samples = SPEECH + noise(len(SPEECH) / RATE, 0.06)
    [heard] = recogniser.recognise([samples])
    said = [speech_normalise(word["word"]) for word in heard.words]
    rivals = [
        (rival["probability"] / (1 - sum(r["probability"] for r in word["alternatives"])), text)
        for place, word in enumerate(heard.words)
        for rival in word["alternatives"][:1]
        for text in [" ".join([*said[:place], rival["word"], *said[place + 1 :]])]
    ][:6]
    assert len(rivals) == 6
    own, *scores = recogniser.score_texts(samples, [" ".join(said), *(t for _, t in rivals)])
    assert np.median(np.abs(np.log([odds for odds, _ in rivals]) - scores + own)) < 1.5


def test_a_language_model_steers_the_command(tmp_path):
    [plain] = sgec("transcribe", ANSWER).records
    words = [word["word"] for word in plain["words"]]
    place, rival = next(
        (place, rival["word"])
        for place, word in enumerate(plain["words"])
        for rival in word.get("alternatives", [])
        if rival["word"].isalpha() and rival["word"] not in words and words.count(word["word"]) == 1
    )
    words[place] = rival
    unigrams = [f"-2\t{word}\t0" for word in ["<s>", "</s>", *dict.fromkeys(words)]]
    (model := tmp_path / "favours-the-rival.arpa").write_text(
        f"\\data\\\nngram 1={len(unigrams) + 1}\nngram 2=1\n\n\\1-grams:\n-9\t<unk>\t0\n"
        + "\n".join(unigrams)
        + "\n\n\\2-grams:\n-2\t<s> </s>\n\n\\end\\\n"
    )
    [fused] = sgec("transcribe", ANSWER, "--lm", model, "--lm-scale", 2).records
    assert rival in fused["transcript"].split()
    assert fused["stages"]["transcribe"]["lm_scale"] == 2
    assert "--lm" in sgec("transcribe", ANSWER, "--lm-scale", 2, status=2).stderr


def test_cuda_without_a_gpu_is_explained():
    result = sgec(
        "transcribe", ANSWER, "--device", "cuda", status=2, env={"CUDA_VISIBLE_DEVICES": ""}
    )
    assert "GPU" in result.stderr


def test_even_a_second_try_imports_no_heavy_library():
    script = """
import sys, numpy
from sgec_cli.asr.parakeet.engine import ParakeetRecogniser, Settings
ParakeetRecogniser(Settings()).recognise([numpy.zeros(16000, "float32")])
assert "faster_whisper" in sys.modules
assert not {"torch", "transformers", "onnx"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
