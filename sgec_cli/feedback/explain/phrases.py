"""Rules for prepositions."""

from sgec_cli.feedback.explain.change import Change, Diagnosis
from sgec_cli.feedback.explain.english import DAYS, MONTHS, MOTION, PERIODS, PREPOSITIONS, word_set
from sgec_cli.feedback.explain.kinds import Kind

_PARTNERS = {
    "about": word_set("worry worried"),
    "at": word_set("good bad look looks looked looking"),
    "for": word_set("famous responsible wait waits waited waiting"),
    "from": word_set("different graduate graduated"),
    "in": word_set("interested participate participated"),
    "of": word_set("afraid proud consist consists"),
    "on": word_set("depend depends depended depending rely focus"),
    "to": word_set("belong belongs belonged listen listens listened listening married similar"),
}
_TIMES = {
    "days": ("on", DAYS | {day + "s" for day in DAYS}),
    "months": ("in", MONTHS),
    "seasons": ("in", word_set("spring summer autumn winter")),
}
_NO_PREPOSITION_AFTER = word_set(
    "discuss discussed discussing enter entered visit visited visiting contact marry reach reached"
)
_NO_TO_BEFORE = word_set("home there here abroad downtown upstairs downstairs overseas")
_PERIODS = PERIODS | word_set("day morning afternoon evening")


def preposition(c: Change) -> Diagnosis | None:
    if c.type not in ("PREP", "PART", "VERB:FORM", "") or not {c.old, c.new} <= PREPOSITIONS | {""}:
        return None
    why = _needed(c) if c.new else _unneeded(c)
    return Diagnosis(Kind.PREPOSITION, why) if why else None


def _needed(c: Change) -> str | None:
    choice = c.instead if c.old else c.wanted
    if c.previous in _PARTNERS.get(c.new, ()):
        return f"After {c.quote(c.previous)}, use {choice}: {c.quote(c.previous, c.new)}."
    for name, (wanted, times) in _TIMES.items():
        if c.new == wanted and c.next in times:
            return f"With {name}, use {choice}: {c.quote(c.new, c.next)}."
    if c.type != "PREP":
        return None
    if c.new == "to" and c.previous in MOTION:
        return f"To say where someone goes, use {choice}: {c.quote(c.previous, c.new)}."
    if (c.old, c.new) == ("since", "for"):
        return f"Use {choice}: “for” says how long, and “since” says when something started."
    if c.old:
        return f"The preposition needed here is {choice}."
    return f"A preposition is missing: add {c.wanted} {c.place}."


def _unneeded(c: Change) -> str | None:
    if c.old == "to" and c.next in _NO_TO_BEFORE and c.previous in MOTION:
        return f"Leave out “to”: we say {c.quote(c.previous, c.next)}."
    if c.previous in _NO_PREPOSITION_AFTER:
        return f"Leave out {c.said}: {c.quote(c.previous)} takes no preposition here."
    if c.next in ("last", "next", "every", "this") and set(c.after[1:2]) & _PERIODS:
        return f"Leave out {c.said}: {c.quote(*c.after[:2])} needs no preposition here."
    return None


RULES = (preposition,)
