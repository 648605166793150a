"""One plain sentence that tells a learner why an edit is made."""

from sgec_cli.records.record import Edit


def explain(edit: Edit, words: list[str]) -> str:
    """`words` are those of the edit's sentence, and its span counts them."""
    if not edit["original"]:
        return f"Add “{edit['correction']}” here."
    if not edit["correction"]:
        return f"Leave out “{edit['original']}”."
    return f"Use “{edit['correction']}”, not “{edit['original']}”."
