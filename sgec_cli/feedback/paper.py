"""The confidence of Lu, Bannò and Gales (2022), section 4."""

import math

from sgec_cli.feedback.sites import Site


def combined(confidences: dict[str, float], weights: dict[str, float]) -> float | None:
    """Equation 18. The weights of the modules that are present are scaled to sum to 1."""
    present = {stage: w for stage, w in weights.items() if w and stage in confidences}
    total = sum(present.values())
    return math.prod(confidences[s] ** (w / total) for s, w in present.items()) if total else None


def module_confidences(sites: list[Site], by_sentence: bool) -> list[dict[str, float]]:
    """Per edit, each module's confidence over the edit or over its whole sentence."""
    if not by_sentence:
        return [site.edit_confidences() for site in sites]
    # An engine that writes no tokens has only its edits' confidences to speak for a sentence.
    lowest: dict[int, dict[str, float]] = {}
    for site in sites:
        known = lowest.setdefault(site.sentence["start"], {})
        for stage, value in site.edit_confidences().items():
            known[stage] = min(value, known.get(stage, 1.0))
    return [lowest[site.sentence["start"]] | site.sentence_confidences() for site in sites]
