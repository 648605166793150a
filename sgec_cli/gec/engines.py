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
    """The chosen engine. Of any NUS steps added to it, spelling runs ahead and the rest after."""
    name, steps = settings.correct.engine, settings.correct.chosen_steps()
    if name == "nus" or not steps:
        return _load(name, settings)
    later = ",".join(step for step in steps if step != "spelling")
    # The steps load first, so that a missing extra is reported before any long wait.
    ahead = _load_steps("spelling", settings) if "spelling" in steps else None
    after = _load_steps(later, settings) if later else None
    return InSequence(_load(name, settings), ahead=ahead, after=after)


def _load_steps(steps: str, settings: Settings) -> Corrector:
    return _load("nus", settings.changed({"correct": {"steps": steps}}))


def _load(name: str, settings: Settings) -> Corrector:
    corrector: Corrector = resolve_name(ENGINES[name])(settings)
    return corrector
