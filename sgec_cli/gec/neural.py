"""The neural engine: a sequence-to-sequence model rewrites each sentence."""

import math
from collections import Counter
from itertools import chain
from typing import Any, NamedTuple

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein
from tokenizers import Tokenizer

from sgec_cli.gec.dependence import groups
from sgec_cli.gec.edits import annotator, extract_edits
from sgec_cli.gec.engine import Passage, Proposal
from sgec_cli.gec.generator import Generator, Int8Generator, Output
from sgec_cli.gec.masking import Masked, Masker
from sgec_cli.gec.prompting import encode_sources
from sgec_cli.models.text_models import converted, description
from sgec_cli.models.trained import Card
from sgec_cli.records.normalise import speech_normalise, spoken_forms
from sgec_cli.records.record import Edit
from sgec_cli.settings import Settings

# What well-known correctors were trained to see first, by a part of their hub name.
_KNOWN_PROMPTS = {
    "grammar_error_correcter": "gec: ",
    "gramformer": "gec: ",
    "coedit": "Fix grammatical errors in this sentence: ",
    "t5-base-grammar-correction": "grammar: ",
}


class _Word(NamedTuple):
    """A word of the output, with the log-probability of all its tokens and of the first."""

    text: str
    log_probability: float
    opening: float


class NeuralCorrector:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings.correct
        self._generator, self._tokenizer, card = _load(settings)
        self._tokenizer.encode_special_tokens = True  # a typed "</s>" is only text
        self._card = replace(card, prompt=_prompt(settings, card))
        self._masker = Masker(self._tokenizer)
        annotator()  # loaded now, while the recogniser is still at work, not at the first mistake

    def describe(self) -> dict[str, Any]:
        described = {"engine": "neural", **description(self._settings.model, self._card)}
        if self._card.prompt:
            described["prompt"] = self._card.prompt
        return described | {"propose_above": self._settings.propose_above}

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        masked = [self._masker.mask(passage.text) for passage in passages]
        sources = encode_sources(
            self._tokenizer,
            self._card,
            [" ".join(sentence.shown) for sentence in masked],
            [" ".join(self._masker.mask(passage.context).shown) for passage in passages],
        )
        outputs = self._generator.generate(sources)
        rewrites = [self._rewrite(*each) for each in zip(passages, masked, outputs, strict=True)]
        extracted = extract_edits(
            (passage.text, " ".join(word.text for word in words[:-1]) if words else passage.text)
            for passage, words in zip(passages, rewrites, strict=True)
        )
        proposals = []
        for edits, words, sentence, output in zip(
            extracted, rewrites, masked, outputs, strict=True
        ):
            _add_confidence(edits, words)
            lowest = math.exp(min(output.log_probabilities))
            proposals.append(Proposal(self._worth_proposing(edits, sentence), lowest))
        return proposals

    def _rewrite(self, passage: Passage, masked: Masked, output: Output) -> list[_Word]:
        """The corrected words and an empty one for the end mark; none if the model ran away."""
        *words, end = self._words(output)
        shown = " ".join(masked.shown)
        texts = [word.text for word in words]
        if passage.speech and texts != masked.shown and speech_normalise(shown) == shown:
            forms = spoken_forms(texts)  # other people's models add capitals and punctuation
            words = [w._replace(text=f) for w, fs in zip(words, forms, strict=True) for f in fs]
            texts = [word.text for word in words]
        if not output.finished or _ran_away(masked.shown, texts):
            return []
        restored = masked.restore(texts)
        return [*(w._replace(text=text) for w, text in zip(words, restored, strict=True)), end]

    def _words(self, output: Output) -> list[_Word]:
        groups: list[list[int]] = []
        for position, token in enumerate(output.ids[:-1]):
            if not groups or (self._tokenizer.id_to_token(token) or "").startswith(("▁", "Ġ")):
                groups.append([])
            groups[-1].append(position)
        scores = output.log_probabilities
        words = [
            _Word(text, sum(scores[p] for p in group), scores[group[0]])
            for group in groups
            for text in self._tokenizer.decode([output.ids[p] for p in group]).split()
        ]
        return [*words, _Word("", scores[-1], scores[-1])]

    def _worth_proposing(self, edits: list[Edit], masked: Masked) -> list[Edit]:
        """Later words were chosen to fit earlier ones, so dependent edits go together."""
        floor = self._settings.propose_above
        sound = [edit["confidence"] > floor and not _garbles(edit, masked) for edit in edits]
        kept = (group for group in groups(edits, masked.words) if all(sound[i] for i in group))
        return [edits[i] for i in sorted(chain.from_iterable(kept))]


def _add_confidence(edits: list[Edit], words: list[_Word]) -> None:
    """An edit's confidence is the chance that the model writes it and then goes on as it did."""
    shift = 0
    for edit in edits:
        first, length = edit["start"] + shift, len(edit["correction"].split())
        shift += length - (edit["end"] - edit["start"])
        written = sum(word.log_probability for word in words[first : first + length])
        edit["confidence"] = round(math.exp(written + words[first + length].opening), 4)


def _load(settings: Settings) -> tuple[Generator, Tokenizer, Card]:
    if settings.device == "cpu":
        folder, tokenizer, card = converted(settings.correct.model, "correct")
        return Int8Generator(folder, tokenizer, settings.cores), tokenizer, card
    from sgec_cli.gec.torch_generator import TorchGenerator
    from sgec_cli.models.networks import load_merged, torch_device

    device = torch_device(settings.device)
    network, wrapper, card = load_merged(settings.correct.model, "correct")
    return TorchGenerator(network.to(device)), wrapper.backend_tokenizer, card


def _prompt(settings: Settings, card: Card) -> str:
    if settings.correct.prompt is not None:
        return settings.correct.prompt
    name = "" if card.fingerprint else (settings.correct.model or "").lower()
    return next((prompt for part, prompt in _KNOWN_PROMPTS.items() if part in name), card.prompt)


def _ran_away(source: list[str], output: list[str]) -> bool:
    """Whether the output loops, stops short or says something else, and so corrects nothing."""
    if not output or abs(len(output) - len(source)) > 2 + len(source) // 3:
        return True
    letters = (" ".join(words).lower() for words in (source, output))
    if Levenshtein.distance(*letters) > 10 + len(" ".join(source)) // 2:
        return True
    before, after = (Counter(zip(w, w[1:], w[2:], strict=False)) for w in (source, output))
    loops = any(
        count > max(before[phrase], 2) for phrase, count in after.items() if phrase in before
    )
    return loops and len(output) > len(source)


def _garbles(edit: Edit, masked: Masked) -> bool:
    """Whether it loses a protected word, or brings in the stand-in for one."""
    new = edit["correction"].split()
    lost = (i for i in range(edit["start"], edit["end"]) if masked.words[i] not in new)
    stand_ins = {masked.shown[i] for i in masked.protected} - set(masked.words)
    return not masked.protected.isdisjoint(lost) or not stand_ins.isdisjoint(new)
