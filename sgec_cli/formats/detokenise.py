"""Tokenised text (Penn Treebank or spaCy) back to text as people type it."""

import re

_CLITIC = re.compile(r"(?<=\w) (?=(?:n['’]t|['’](?:s|m|d|ll|ve|re))(?![\w'’]))", re.IGNORECASE)
# spaCy also splits these when they were typed with no apostrophe, or as one word.
_BARE_CLITIC = re.compile(
    r"""\b(?: (do|does|did|ca|wo|is|are|was|were|has|have|had|could|would|should|ai)\ (nt)
      | (i)\ (m|ve) | (you|they)\ (re|ve|ll) | (what|that|there|he|she|who)\ (s)
      | (gon|wan)\ (na) | (got)\ (ta) )(?![\w'’-])""",
    re.IGNORECASE | re.VERBOSE,
)
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_CLOSING = re.compile(r"[.,;:!?%)\]}”’…]+")
_OPENING = {"(", "[", "{", "“", "‘", "$", "£", "€", "#"}


def join_contractions(text: str) -> str:
    """`do n't` to `don't`. Text that was never tokenised stays as it is."""
    return _BARE_CLITIC.sub(lambda match: match[0].replace(" ", ""), _CLITIC.sub("", text))


def detokenise(text: str) -> str:
    tokens = [_TREEBANK.get(token, token) for token in join_contractions(text).split()]
    parts: list[str] = []
    open_quotes: set[str] = set()
    glued = True
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        closes, opens = bool(_CLOSING.fullmatch(token)), token in _OPENING
        if token in ('"', "'"):
            closes = token in open_quotes or not after or (token == "'" and before.endswith("s"))
            opens = not closes
            (open_quotes.add if opens else open_quotes.discard)(token)
        elif token in ("-", "/"):
            closes = opens = before[-1:].isalnum() and after[:1].isalnum()
        parts.append(token if glued or closes else f" {token}")
        glued = opens
    return "".join(parts)
