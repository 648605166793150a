"""One plain sentence that tells a learner why an edit is made, and a name for the mistake.

ERRANT mistypes some edits, so a rule gives a cause only when the words themselves show it. What
no rule recognises gets a wording that says what to change and claims nothing more.
"""

from sgec_cli.feedback.explain import agreement, nouns, phrases, small_words, verbs, writing
from sgec_cli.feedback.explain.change import Change, Diagnosis, needs_capital
from sgec_cli.feedback.explain.kinds import Kind, by_type
from sgec_cli.records.record import Edit

__all__ = ["Diagnosis", "Kind", "diagnose", "explain", "needs_capital"]

# The first rule that answers is used.
_RULES = (
    *writing.RULES,
    *small_words.RULES,
    *verbs.RULES,
    *agreement.RULES,
    *nouns.RULES,
    *phrases.RULES,
)


def explain(edit: Edit, words: list[str]) -> str:
    """`words` are those of the edit's sentence, and its span counts them."""
    return diagnose(edit, words).why


def diagnose(edit: Edit, words: list[str]) -> Diagnosis:
    """The kind of mistake and its explanation."""
    change = Change(edit, words)
    kind, why = next(filter(None, (rule(change) for rule in _RULES)), None) or by_type(change)
    return Diagnosis(kind, why)
