"""The classifier steps, which share one parse of each sentence."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from sgec_cli.gec.engine import Passage, Proposal
from sgec_cli.gec.nus import articles, commas, prepositions
from sgec_cli.gec.nus.changes import lm_filter, word_edit
from sgec_cli.gec.nus.folder import ModelFolder
from sgec_cli.gec.nus.indefinite import sound_is_certain
from sgec_cli.gec.nus.language_model import LanguageModel
from sgec_cli.gec.nus.parsing import parse_all
from sgec_cli.gec.nus.protected import protected_spans, touches
from sgec_cli.gec.nus.sites import Sentence, Site
from sgec_cli.gec.settings import CorrectSettings
from sgec_cli.records.record import Edit

TASKS = {"articles": articles.TASK, "prepositions": prepositions.TASK, "commas": commas.TASK}


class Threshold(NamedTuple):
    step: str
    error_rate: float


# By setting. The classifiers know only correct text, so their odds become a confidence through a
# rough, assumed share of such places at which a writer makes that very mistake.
THRESHOLDS = {
    "missing_article_margin": Threshold("articles", 0.08),
    "article_margin": Threshold("articles", 0.02),
    "preposition_margin": Threshold("prepositions", 0.005),
    "comma_margin": Threshold("commas", 0.15),
}
_SOUND_CONFIDENCE = 0.95
# A sentence has at most 60 words, so a longer one is data, which could take minutes to parse.
_MOST_CHARACTERS = 3000


class Candidate(NamedTuple):
    """An edit that is proposed if its margin is above the setting named `threshold`."""

    edit: Edit
    margin: float
    threshold: str


class ChoiceSteps:
    def __init__(
        self,
        folder: ModelFolder,
        lm: LanguageModel,
        judges: dict[str, LanguageModel],
        settings: CorrectSettings,
    ) -> None:
        """`judges` names the steps to run, in order, each with the model that filters it."""
        self._classifiers = {step: folder.classifier(step) for step in judges}
        self._lm = lm
        self._judges = judges
        self.margins: dict[str, float] = {
            name: getattr(settings, name) for name in THRESHOLDS if THRESHOLDS[name].step in judges
        }

    def describe(self) -> dict[str, Any]:
        return dict(self.margins)

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        return [
            Proposal(self.select(passage.text, candidates))
            for passage, candidates in zip(passages, self.candidates(passages), strict=True)
        ]

    def candidates(self, passages: list[Passage]) -> Iterator[list[Candidate]]:
        """Per passage, wherever a classifier disagrees with the writer, by however little."""
        texts = [p.text if len(p.text) <= _MOST_CHARACTERS else "" for p in passages]
        for passage, text, parse in zip(passages, texts, parse_all(texts), strict=True):
            sentence = Sentence(text, parse)
            protected = protected_spans(text)
            yield [
                candidate
                for step in self._classifiers
                if not (passage.speech and step == "commas")
                for candidate in self._disagreements(step, sentence, protected)
            ]

    def select(self, text: str, candidates: list[Candidate]) -> list[Edit]:
        proposed = [
            (edit, self._judges[THRESHOLDS[threshold].step])
            for edit, margin, threshold in candidates
            if margin > self.margins[threshold]
        ]
        return lm_filter(text, proposed) if proposed else []

    def _disagreements(
        self, step: str, sentence: Sentence, protected: list[tuple[int, int]]
    ) -> Iterator[Candidate]:
        text = sentence.text
        # An article belongs to what follows it, which no model has seen if that is a formula.
        reach = 2 if step == "articles" else 0
        sites = [
            site
            for site in sorted(TASKS[step].find_sites(sentence))
            if not touches(protected, site.start, site.end + reach)
        ]
        if not sites:
            return
        likelihoods = [self._lm.alternatives(text, s.start, s.end, s.options) for s in sites]
        scores = self._classifiers[step].scores([site.features for site in sites], likelihoods)
        for site, row in zip(sites, scores.tolist(), strict=True):
            best = row.index(max(row))
            if best != site.observed:
                yield from _candidate(step, text, site, best, row)
            if step == "articles" and _has_wrong_sound(text, site):
                edit = _edit(step, text, site, site.observed, _SOUND_CONFIDENCE)
                yield from [Candidate(edit, math.inf, "article_margin")] if edit else []


def _candidate(
    step: str, text: str, site: Site, best: int, scores: list[float]
) -> Iterator[Candidate]:
    threshold = f"{step[:-1]}_margin"
    if step == "articles" and site.start == site.end:
        threshold = "missing_article_margin"
    # Bayes' rule: every other class could be what the writer meant, too.
    odds = [math.exp(score - scores[best]) for score in scores]
    rate = THRESHOLDS[threshold].error_rate
    confidence = rate / (rate * sum(odds) + (1 - rate) * odds[site.observed])
    if edit := _edit(step, text, site, best, confidence):
        margin = scores[best] - scores[site.observed]
        edit["evidence"] = {"margin": round(margin, 3)}
        yield Candidate(edit, margin, threshold)


def _edit(step: str, text: str, site: Site, choice: int, confidence: float) -> Edit | None:
    task, option = TASKS[step], site.options[choice]
    change = task.write(text, site, option)
    if change is None:
        return None
    operation = "M" if site.start == site.end else "R" if option else "U"
    edit = word_edit(text, change)
    edit["type"] = f"{operation}:{task.error_type}"
    edit["confidence"] = round(confidence, 4)
    return edit


def _has_wrong_sound(text: str, site: Site) -> bool:
    written = text[site.start : site.end].lower()
    return written != site.options[site.observed] and sound_is_certain(text[site.end + 1 :])
