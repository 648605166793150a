"""From plain text to a folder that `correct --engine nus --model` reads."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from tqdm import tqdm

from sgec_cli.errors import SgecError
from sgec_cli.gec.nus import folder
from sgec_cli.gec.nus.choices import TASKS
from sgec_cli.gec.nus.classifier import Classifier
from sgec_cli.gec.nus.language_model import LanguageModel
from sgec_cli.gec.nus.sites import Sentence, Site
from sgec_cli.gec.nus.speller import Speller
from sgec_cli.ngram.extra import import_extra
from sgec_cli.ngram.tokens import written_tokens
from sgec_cli.training.lm.kneser_ney import estimate
from sgec_cli.training.nus.corpus import is_held_out, parses, sample_sentences
from sgec_cli.training.nus.fitting import Examples, calibrate, fit
from sgec_cli.training.nus.spelling import fit_ranking, read_misspellings, word_list
from sgec_cli.training.plain_text import read_sentences

_LEAST_WORDS = 1000


@dataclass(frozen=True)
class Sources:
    text: list[Path]
    more_text: list[Path]  # counted for the language model and the word list, but not parsed
    misspellings: Path | None
    most_words: int
    parse_store: Path | None


def train(sources: Sources, output: Path) -> None:
    """Write the folder, whole or not at all."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise SgecError(f"{output} already exists; give --output a new or empty folder")
    import_extra("kenlm")
    import_extra("aspell")
    pairs = read_misspellings(sources.misspellings) if sources.misspellings else None
    sentences = sample_sentences(sources.text, sources.most_words)
    words = sum(sentence.count(" ") + 1 for sentence in sentences)
    if words < _LEAST_WORDS:
        raise SgecError(
            f"the text has {words} words in distinct sentences of 4 to 70 words; training needs "
            f"at least {_LEAST_WORDS:,}, and good results need about a million"
        )
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".sgec-nus-", dir=output.parent) as temporary:
        work = Path(temporary) / "model"
        work.mkdir()
        _say("counting n-grams")
        estimate(map(written_tokens, _all_sentences(sources)), work / folder.ARPA)
        lm = LanguageModel(work / folder.ARPA)
        _train_spelling(sources, pairs, lm, work)
        manifest = {
            "format_version": folder.FORMAT_VERSION,
            "text": [path.name for path in sources.text],
            "more_text": [path.name for path in sources.more_text],
            "parsed_words": words,
            "steps": _train_classifiers(sentences, sources.parse_store, lm, work),
        }
        (work / folder.MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
        work.replace(output)


def _all_sentences(sources: Sources) -> Iterator[str]:
    for path in [*sources.text, *sources.more_text]:
        yield from (sentence for sentence in read_sentences(path) if not is_held_out(sentence))


def _train_spelling(
    sources: Sources, pairs: list[tuple[str, str]] | None, lm: LanguageModel, work: Path
) -> None:
    _say("listing words")
    words = word_list(_all_sentences(sources))
    (work / folder.WORDS).write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
    # How people slip is the same in every field, so the shipped weights serve by default.
    if pairs is None:
        weights = folder.ModelFolder().spelling_weights()
    else:
        weights = fit_ranking(pairs, Speller(words), lm)
    (work / folder.SPELLING_WEIGHTS).write_text(json.dumps(weights, indent=0) + "\n")


def _train_classifiers(
    texts: list[str], store: Path | None, lm: LanguageModel, work: Path
) -> dict[str, dict[str, Any]]:
    examples = {step: Examples() for step in TASKS}
    held_out: dict[str, list[tuple[str, Site]]] = {step: [] for step in TASKS}
    parsed = zip(texts, parses(texts, store), strict=True)
    for text, parse in tqdm(parsed, "parsing", len(texts), unit=" sentences", disable=None):
        sentence = Sentence(text, parse)
        for step, task in TASKS.items():
            if is_held_out(text):
                held_out[step] += [(text, site) for site in task.find_sites(sentence)]
                continue
            for site in task.find_sites(sentence):
                examples[step].add(site.features, site.observed)
    reports = {}
    for step, task in TASKS.items():
        seen = examples.pop(step)
        if len(set(seen.labels)) < 2:
            _say(f"{step}: the text has too few, so the shipped classifier is used")
            folder.ModelFolder().classifier(step).save(work / f"{step}.npz")
            continue
        classifier, report = _checked(fit(seen, len(task.classes)), held_out[step], lm)
        classifier.save(work / f"{step}.npz")
        reports[step] = {"examples": len(seen.labels), **report}
        _say(f"{step}: " + ", ".join(f"{name} {value}" for name, value in reports[step].items()))
    return reports


def _checked(
    classifier: Classifier, held_out: list[tuple[str, Site]], lm: LanguageModel
) -> tuple[Classifier, dict[str, Any]]:
    """The calibrated classifier, and how often it agrees with the held-out text, in percent."""
    if not held_out:
        return classifier, {}
    features = [site.features for _, site in held_out]
    labels = np.array([site.observed for _, site in held_out])
    likelihoods = np.array([lm.alternatives(t, s.start, s.end, s.options) for t, s in held_out])
    calibrated = calibrate(classifier, features, likelihoods, labels)
    guesses = {
        "commonest_class": np.bincount(labels).argmax(),
        "classifier_alone": classifier.scores(features, likelihoods).argmax(1),
        "accuracy": calibrated.scores(features, likelihoods).argmax(1),
    }
    rates = {name: round(100 * float(np.mean(labels == g)), 1) for name, g in guesses.items()}
    return calibrated, {"held_out": len(labels), **rates}


def _say(message: str) -> None:
    print(message, file=sys.stderr)
