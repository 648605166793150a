"""The parts of a text that are not prose: URLs, citations, numbers, formulas and code."""

import re

# Every repeat is bounded or starts a word, so that the time grows with the text's length.
_PROTECTED = re.compile(
    r"""
      \$[^\s$\d][^$]{0,300}\$ | \$\d[^$]{0,300}[^\s$]\$(?!\d)          # TeX formulas, not prices
    | \\\(.{1,300}?\\\) | \\\[.{1,300}?\\\]
    | \\[A-Za-z]+(?:\[[^\]]{0,100}\])?(?:\{[^}]{0,300}\})*             # TeX commands
    | `[^`']{1,300}` | </?[a-z][^<>]{0,300}>                           # code and markup
    | \([^()]{0,200}[A-Z][^()]{0,200}\b(?:19|20)\d\d[a-z]?\b[^()]{0,50}\)  # (Ng, 2011)
    | \[[^\[\]]{0,100}\d[^\[\]]{0,100}\]                               # [1, 2]
    | \b[A-Z][\w'-]{1,30}\ (?:(?:and|&)\ [A-Z][\w'-]{1,30}\ |et\.?\ al\.?,?\ )?
      \((?:19|20)\d\d[^()]{0,50}\)                                     # Ng and Tran (2011)
    | (?:\b[A-Z][\w'-]{1,30}\ )?\bet\.?\ al\b\.?
    | (?<!\S)(?:\S{1,40}(?:\ [-+*/^=<>≤≥≈≠×−∈→]\ \S{1,40}){0,20}\ [+*^=<>≤≥≈≠×−∈→]\ \S{1,40}
      (?:\ [-+*/^=<>≤≥≈≠×−∈→]\ \S{1,40}){0,20})                        # a + b = c
    | (?<!\S)(?=\S*?(?:[\d@_=^+*<>|~\\/#{}α-ωΑ-Ω]|\w\.\w|\w\(\w))\S+   # any other odd word
    """,
    re.VERBOSE,
)


def protected_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _PROTECTED.finditer(text)]


def touches(spans: list[tuple[int, int]], start: int, end: int) -> bool:
    """Whether a change to these characters, or an insertion here, falls inside any span."""
    return any(start < span_end and span_start < end for span_start, span_end in spans)
