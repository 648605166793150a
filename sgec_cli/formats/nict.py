"""The NICT JLE Corpus: interviews with disfluency and error markup.

The markup looks like XML but is not: tags cross, and an outer error tag's `crr` (its correction)
covers the inner ones. So tags are tracked as they open and close, and no tree is built.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sgec_cli.errors import SgecError
from sgec_cli.formats.files import Fields, File

MIN_FLUENT_WORDS = 3
CONTEXT_WORDS = 40

_TURN_START = re.compile(r"<([AB])>")
_TURN_END = re.compile(r"</[AB]>")
_PIECE = re.compile(r"<(/?)([^\s<>]++)([^<>]*+)>|([^<]+)")
_CORRECTION = re.compile(r'crr="([^"]*)"')
# "T V" is one word. A run never starts at "I", which is nearly always the pronoun.
_SPELLED = re.compile(r"\b[A-HJ-Z](?: [A-Z]\b)+")
_TOKEN = re.compile(r"'(?:s|m|d|ll|ve|re)\b|[a-z0-9]+(?:'[a-z0-9]+)?|[.?!]")
_ENDINGS = (".", "?", "!")
_DISFLUENT = {"R": "R", "R?": "R", "SC": "S", "SC?": "S"}
# Japanese, hidden names and inaudible words leave a hole in the transcript.
_HOLES = {"JP", "H", "??"}
# A cut-off, an unintelligible passage, or an error tag that the turn leaves open.
_UNCORRECTED = {"CO", "o_uit", "torn"}


@dataclass
class Sentence:
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    ending: str = ""
    has_fluent_word: bool = False

    @property
    def fluent(self) -> list[str]:
        return [word for word, tag in zip(self.words, self.tags, strict=True) if tag == "O"]

    def say(self, token: str, tag: str) -> None:
        _append(self.words, token)
        if len(self.words) > len(self.tags):
            self.tags.append(tag)
            self.has_fluent_word |= tag == "O"


def read_corpus(
    files: Iterable[File], all_sentences: bool = False, context: bool = False
) -> Iterator[Fields]:
    """The whole corpus, which holds its error-tagged interviews a second time without the tags."""
    # The download also holds a manual, and a folder of interviews with native speakers.
    interviews = [f for f in files if b"<interview" in f.data and "/Native/" not in f.name]
    tagged = {file.stem.removeprefix("E_") for file in interviews if file.stem.startswith("E_")}
    if not interviews:
        raise SgecError("found no NICT JLE interview: no file has an <interview> tag")
    for file in interviews:
        if file.stem not in tagged:
            yield from read(file, all_sentences, context)


def read(file: File, all_sentences: bool = False, context: bool = False) -> Iterator[Fields]:
    """The learner's sentences of one interview."""
    # Three interviews hold a stray Shift JIS symbol, whose second byte looks like a letter.
    text = re.sub("\ufffd[a-z]?", " ", file.text(errors="replace"))
    speaker = re.search(r"<filename>[^\d<]*(\d+)", text)
    if not speaker:
        raise file.fault("not a NICT JLE interview: no <filename> with a number in it")
    level = re.search(r"<SST_level>\s*(\d)", text)
    error_tagged = "errortag_version" in text or "crr=" in text
    history: deque[str] = deque(maxlen=CONTEXT_WORDS)
    turn = number = extra = 0
    for who, said in turns(text):
        turn += who == "B"
        if who == "A" and not context:
            continue
        for sentence in _sentences(said):
            before, fluent = " ".join(history), sentence.fluent
            history.extend(word for word in fluent if not word.startswith("xxx"))
            if who == "A" or sentence.marks & _HOLES:
                continue
            sound = not sentence.marks & _UNCORRECTED
            if sound and len(fluent) >= MIN_FLUENT_WORDS:
                number, extra = number + 1, 0
            elif all_sentences:
                extra += 1
            else:
                continue
            record: Fields = {
                "id": f"jle-{speaker[1]}-{number:03}" + (f".{extra}" if extra else ""),
                "speaker": speaker[1],
                "level": int(level[1]) if level else None,
                "turn": turn,
                "transcript": " ".join(sentence.words),
                "tags": "".join(sentence.tags),
                "fluent": " ".join(fluent),
            }
            if error_tagged and sound:
                record["corrected"] = " ".join(sentence.corrected)
            if context:
                record["context"] = before
                record["question"] = sentence.ending == "?"
                record["complete"] = bool(sentence.ending) and "CO" not in sentence.marks
            yield record


def turns(text: str) -> Iterator[tuple[str, str]]:
    """Each turn's speaker (A interviews B) and markup."""
    parts = _TURN_START.split(text)
    for who, rest in zip(parts[1::2], parts[2::2], strict=True):
        yield who, _TURN_END.split(rest, maxsplit=1)[0]


def _sentences(turn: str) -> Iterator[Sentence]:
    """Split a turn at full stops. Fillers and false starts belong to the sentence after them."""
    inside: Counter[str] = Counter()
    disfluent = errors = 0
    outer_tag = "O"
    sentence = Sentence()
    for closing, name, attributes, text in _PIECE.findall(turn):
        is_error = name in ("at", "cap") or ("_" in name and name != "o_uit")
        if name and not closing:
            inside[name] += 1
            sentence.marks.add(name)
            if name in _DISFLUENT:
                outer_tag = outer_tag if disfluent else _DISFLUENT[name]
                disfluent += 1
            elif is_error:
                correction = _CORRECTION.search(attributes)
                if correction and not errors and not disfluent:
                    for token in _tokens(correction[1]):
                        if token not in _ENDINGS:
                            _append(sentence.corrected, token)
                errors += 1
        elif name and inside[name]:
            inside[name] -= 1
            disfluent -= name in _DISFLUENT
            errors -= is_error
        elif not inside["nvs"] and not inside["ctxt"]:
            tag = "F" if inside["F"] else outer_tag if disfluent else "O"
            for token in _tokens(text.replace("-", "") if tag == "F" else text):
                if token not in _ENDINGS:
                    sentence.say(token, tag)
                    if tag == "O" and not errors:
                        _append(sentence.corrected, token)
                elif sentence.has_fluent_word and not disfluent and not errors:
                    sentence.ending = token
                    yield sentence
                    sentence = Sentence(marks={m for m in _HOLES | _UNCORRECTED if inside[m]})
    if errors:
        sentence.marks.add("torn")
    if sentence.words:
        yield sentence


def _tokens(text: str) -> list[str]:
    text = re.sub(r"\bO K\b", "okay", text.replace("’", "'"))
    text = _SPELLED.sub(lambda letters: letters[0].replace(" ", ""), text)
    return _TOKEN.findall(text.lower())


def _append(words: list[str], token: str) -> None:
    """Add a token; the markup writes a tagged contraction apart from its word, as `I <x>'m</x>`."""
    if token.startswith("'") and words:
        words[-1] += token
    else:
        words.append(token.lstrip("'"))
