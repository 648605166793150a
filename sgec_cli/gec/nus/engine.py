"""The NUS engine: the chosen steps, one after another."""

import functools
from typing import Any

from sgec_cli.gec.engine import Passage, Proposal
from sgec_cli.gec.nus.choices import TASKS, ChoiceSteps
from sgec_cli.gec.nus.folder import ModelFolder
from sgec_cli.gec.nus.language_model import LanguageModel
from sgec_cli.gec.nus.spelling import SpellingStep
from sgec_cli.gec.sequence import InSequence
from sgec_cli.settings import Settings

_LM_SETTINGS = {
    "spelling": "spelling_lm",
    "articles": "article_lm",
    "prepositions": "preposition_lm",
    "commas": "comma_lm",
}


class NusCorrector:
    def __init__(self, settings: Settings) -> None:
        self._settings = chosen = settings.correct
        self._steps = chosen.chosen_steps()
        self._model = chosen.steps_model or (chosen.model if chosen.engine == "nus" else None)
        self.spelling: SpellingStep | None = None
        self.choices: ChoiceSteps | None = None
        if not self._steps:
            return
        folder = ModelFolder(self._model)
        load = functools.cache(LanguageModel)
        own = str(folder.language_model)
        judges = {
            step: load(getattr(chosen, _LM_SETTINGS[step]) or chosen.filter_lm or own)
            for step in self._steps
        }
        if "spelling" in judges:
            self.spelling = SpellingStep(folder, load(own), judges["spelling"], chosen.word_list)
        if judges := {step: judge for step, judge in judges.items() if step in TASKS}:
            self.choices = ChoiceSteps(folder, load(own), judges, chosen)

    def describe(self) -> dict[str, Any]:
        files = ("word_list", "filter_lm", *_LM_SETTINGS.values())
        return {
            "engine": "nus",
            "model": self._model or "shipped",
            "steps": ",".join(self._steps) or "none",
            **{name: path for name in files if (path := getattr(self._settings, name))},
            **(self.choices.describe() if self.choices else {}),
        }

    def correct(self, passages: list[Passage]) -> list[Proposal]:
        if self.choices:
            return InSequence(self.choices, ahead=self.spelling).correct(passages)
        return self.spelling.correct(passages) if self.spelling else [Proposal() for _ in passages]
