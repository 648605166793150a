"""The correction engines by name."""

from pkgutil import resolve_name

from sgec_cli.gec.engine import Corrector
from sgec_cli.gec.sequence import InSequence
from sgec_cli.settings import Settings

ENGINES = {
    "neural": "sgec_cli.gec.neural:NeuralCorrector",
    "nus": "sgec_cli.gec.nus.engine:NusCorrector",
}


def load_corrector(settings: Settings) -> Corrector:
    """The chosen engine, behind any NUS steps that were asked for."""
    name = settings.correct.engine
    if name != "nus" and settings.correct.chosen_steps():
        return InSequence(_load("nus", settings), _load(name, settings))
    return _load(name, settings)


def _load(name: str, settings: Settings) -> Corrector:
    corrector: Corrector = resolve_name(ENGINES[name])(settings)
    return corrector
