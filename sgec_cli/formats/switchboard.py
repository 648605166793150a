"""Switchboard's disfluency markup (Meteer et al., 1995), in Treebank-3 files or SwDA's CSV.

`[ a + b ]` replaces a with b, `{F uh }` is a filler, and `/` ends a sentence. All three run across
the other caller's turns, so each caller's side is read as one stream.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from sgec_cli.formats.files import Fields, File
from sgec_cli.formats.repairs import repair_tag, spoken_fields
from sgec_cli.formats.table import rows
from sgec_cli.records.normalise import speech_normalise

_TURN = re.compile(r"(?:\S+\s+)?@*([AB])\.\d+(?: utt\d+)?:(.*)")
# Transcribers' comments and noises.
_NOT_SPEECH = re.compile(r"\*\[\[[^\[\]]*\]\]|\*[^\[\]{}/*]*$|<<?[^<>]*>>?")
_TOKEN = re.compile(r"\{[A-Z]?|[\[\]+}/]|[^\s\[\]{}+/]+")
# Filled pauses, editing terms ("I mean") and discourse markers ("you know", "well").
_FILLERS = ("{F", "{E", "{D")
_MAX_DEPTH = 50


@dataclass
class _Side:
    """Everything that one caller said."""

    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    ends: set[int] = field(default_factory=set)
    abandoned: list[range] = field(default_factory=list)
    braces: list[str] = field(default_factory=list)
    # Where each open bracket starts; None once its "+" has passed.
    brackets: list[int | None] = field(default_factory=list)

    def take(self, token: str, line: int, partial_words: bool) -> None:
        if token == "[":
            self.brackets.append(len(self.words))
        elif token == "+":
            if self.brackets and (start := self.brackets[-1]) is not None:
                self.abandoned.append(range(start, len(self.words)))
                self.brackets[-1] = None
        elif token == "]":
            del self.brackets[-1:]
        elif token.startswith("{"):
            self.braces.append(token)
        elif token == "}":
            del self.braces[-1:]
        elif token == "/":
            self.ends.add(len(self.words))
            self.braces.clear()
        elif partial_words or not re.search(r"\w-\W*$", token):
            tag = "F" if any(brace in _FILLERS for brace in self.braces) else "O"
            # "uh-huh" is one word, as in the NICT JLE Corpus.
            for word in speech_normalise(re.sub(r"(?i)-(?=h?uh\b|hum\b|oh\b)", "", token)).split():
                self.words.append(word)
                self.tags.append(tag)
                self.lines.append(line)
        del self.brackets[:-_MAX_DEPTH], self.braces[:-_MAX_DEPTH]

    def sentences(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each sentence, with the line that it starts on."""
        for span in self.abandoned:  # inner brackets come first, and keep their own tags
            own = [n for n in span if self.tags[n] == "O"]
            rest = range(span.stop, len(self.words))
            following = islice((self.words[n] for n in rest if self.tags[n] != "F"), len(own))
            tag = repair_tag([self.words[n] for n in own], list(following))
            for n in own:
                self.tags[n] = tag
        start = 0
        for end in sorted({*self.ends, len(self.words)} - {0}):
            yield self.lines[start], spoken_fields(self.words[start:end], self.tags[start:end])
            start = end


def read(file: File, partial_words: bool = True) -> Iterator[Fields]:
    """One record per sentence ("slash unit"), in the order in which they start."""
    conversations: dict[str, dict[str, _Side]] = {}
    splits = {}
    for line, conversation, caller, text, split in _turns(file):
        splits[conversation] = split or standard_split(conversation)
        side = conversations.setdefault(conversation, {}).setdefault(caller, _Side())
        for token in _TOKEN.findall(_NOT_SPEECH.sub(" ", text)):
            side.take(token, line, partial_words)
    for conversation, sides in conversations.items():
        sentences = [
            (line, caller, fields)
            for caller, side in sides.items()
            for line, fields in side.sentences()
        ]
        sentences.sort(key=lambda sentence: sentence[0])
        for number, (_, caller, fields) in enumerate(sentences, 1):
            yield {
                "id": f"sw{conversation}-{number:04}",
                "speaker": f"sw{conversation}{caller}",
                "split": splits[conversation],
                **fields,
            }


def standard_split(conversation: str) -> str | None:
    """Charniak and Johnson's (2001) division, by conversation number."""
    ranges = {"train": ("2000", "3999"), "test": ("4000", "4153"), "dev": ("4500", "4936")}
    return next((name for name, (a, b) in ranges.items() if a <= conversation <= b), None)


def _turns(file: File) -> Iterator[tuple[int, str, str, str, str | None]]:
    """Line number, conversation, caller, marked-up text and, if the file says, the split."""
    if file.suffix == ".csv":
        for line, row in rows(file, needed=("conversation_no", "caller", "text")):
            yield line, row["conversation_no"], row["caller"], row["text"], row.get("split")
        return
    conversation = (re.findall(r"\d{4}", file.stem) or [file.stem])[-1]
    caller = None
    for line, text in file.filled_lines():
        if turn := _TURN.match(text):
            caller, text = turn.groups()
        if caller:
            yield line, conversation, caller, text, None
    if not caller:
        raise file.fault("not Switchboard markup: no line starts a turn, as in 'A.1: Okay. /'")
