"""HOO 2011 and 2012: raw text files, and XML files of edits whose offsets count UTF-8 bytes."""

import codecs
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import cast
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from sgec_cli.errors import SgecError
from sgec_cli.formats.fields import fault, source_of, tokens_of
from sgec_cli.formats.files import Fields, File, some
from sgec_cli.records.reference import GoldEdit, Reference, accepted, gold_edits
from sgec_cli.records.text import word_spans

_PIECE = re.compile(r"\w+(?:['’]\w+)*|\W")


def read(files: Iterable[File]) -> Iterator[Fields]:
    """One record per text. An XML file belongs to the text that its name starts with."""
    texts: dict[str, File] = {}
    sheets: dict[str, File] = {}
    files = list(files)
    for file in files:
        if file.suffix != ".xml" and texts.setdefault(file.stem, file) is not file:
            raise file.fault(f"has the same name as {texts[file.stem].name}")
    for file in (file for file in files if file.suffix == ".xml"):
        prefixes = (file.stem[:length] for length in range(len(file.stem), 0, -1))
        name = next((prefix for prefix in prefixes if prefix in texts), None)
        if name is None:
            raise file.fault("its text file was not given (0001GE.xml needs 0001.txt)")
        if sheets.setdefault(name, file) is not file:
            raise file.fault(f"{sheets[name].name} already holds the edits of {name}")
    if sheets and (missing := [name for name in texts if name not in sheets]):
        raise SgecError(f"no XML file of edits was given for the texts {some(missing)}")
    for name, file in texts.items():
        record: Fields = {"id": name, "text": file.text()}
        if sheets:
            edits = read_edits(file, sheets[name])
            record |= {"corrected": _apply(record["text"], edits), "edits": edits}
        yield record


def read_edits(text: File, sheet: File) -> list[GoldEdit]:
    """Gold or system edits, with offsets in code points of `text.text()`."""
    try:
        root = ElementTree.fromstring(sheet.data.strip())
    except (ElementTree.ParseError, LookupError, ValueError) as failure:
        raise sheet.fault(f"not well-formed XML: {failure}") from None
    if root.tag != "edits":
        raise sheet.fault(f"not a HOO file: it starts with <{root.tag}>, not <edits>")
    content = text.text()
    # Windows editors add a byte-order mark and carriage returns, before or after the annotation.
    skipped = len(codecs.BOM_UTF8) if text.data.startswith(codecs.BOM_UTF8) else 0
    layouts = [(0, 1), (skipped, 2 if b"\r\n" in text.data else 1)]
    failures = []
    for first_byte, line_end in dict.fromkeys(layouts):
        sizes = (line_end if letter == "\n" else len(letter.encode()) for letter in content)
        points = {byte: n for n, byte in enumerate(accumulate(sizes, initial=first_byte))}
        try:
            return [_edit(element, content, points) for element in root.iter("edit")]
        except ValueError as failure:
            failures.append(f"{failure} of {text.name}")
    raise sheet.fault(failures[0])


def _edit(element: Element, text: str, points: dict[int, int]) -> GoldEdit:
    span = f"edit {element.get('index')} (bytes {element.get('start')} to {element.get('end')})"
    try:
        start, end = (points[int(element.attrib[name])] for name in ("start", "end"))
    except (KeyError, ValueError):
        raise ValueError(f"{span} does not start and end at characters") from None
    original = element.find("original")
    # The official files leave some leading spaces out of <original>.
    if start > end or (original is not None and _text(original).split() != text[start:end].split()):
        raise ValueError(f"{span} does not match the text")
    edit: GoldEdit = {"char_start": start, "char_end": end, "original": text[start:end]}
    choices = list(element.iter("correction"))
    written = [_text(choice) for choice in choices if choice.text or len(choice)]
    if written:
        edit["correction"] = written[0]
    if written[1:]:
        edit["alternatives"] = written[1:]
    if len(written) < len(choices):
        edit["optional"] = True
    if kind := element.get("type"):
        edit["type"] = kind
    return edit


def _text(element: Element) -> str:
    return "" if element.find("empty") is not None else element.text or ""


def _apply(text: str, edits: list[GoldEdit]) -> str:
    """The text with the first correction of each edit that is not optional."""
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit["char_start"], edit["char_end"])):
        if edit["char_start"] >= done and "correction" in edit and not edit.get("optional"):
            parts += [text[done : edit["char_start"]], edit["correction"]]
            done = edit["char_end"]
    return "".join(parts) + text[done:]


def write(record: Fields) -> str:
    """The XML for one record's edits; of several annotators, the first."""
    if "edits" not in record and not record.get("error"):
        raise fault(record, "it has no edits field; run `sgec correct` first")
    text = source_of(record)
    edits = gold_edits(cast(Reference, {"edits": []} | record))[0]
    if tokens_of(record) != text.split() and any("start" in edit for edit in edits):
        raise fault(record, "its edits count tokens that are not the words of its text")
    offsets = list(accumulate((len(letter.encode()) for letter in text), initial=0))
    root = Element("edits")
    for number, edit in enumerate(character_edits(text, edits), 1):
        start, end = edit["char_start"], edit["char_end"]
        element = SubElement(root, "edit", index=f"{record['id']}-{number:04}")
        element.attrib |= {"start": str(offsets[start]), "end": str(offsets[end])}
        if "type" in edit:
            element.set("type", edit["type"])
        _add_text(element, "original", text[start:end])
        if accepted(edit) or edit.get("optional"):
            choices = SubElement(element, "corrections")
            if edit.get("optional"):
                SubElement(choices, "correction")
            for choice in accepted(edit):
                _add_text(choices, "correction", choice)
    ElementTree.indent(root)
    return '<?xml version="1.0" ?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def _add_text(parent: Element, tag: str, text: str) -> None:
    element = SubElement(parent, tag)
    element.text = text
    if not text:
        SubElement(element, "empty")


def character_edits(text: str, edits: Iterable[GoldEdit]) -> Iterator[GoldEdit]:
    """Edits as HOO marks them: the space goes in or out with a word, and punctuation stands apart.

    An edit with no word span is already in that form.
    """
    spans = word_spans(text)
    done = 0
    for edit in edits:
        if "start" not in edit:
            yield edit
            continue
        first, last, choices = edit["start"], edit["end"], accepted(edit)
        text_end = spans[-1][1] if spans else 0
        start = spans[first][0] if first < len(spans) else text_end
        end = spans[last - 1][1] if last > first else start
        if first == last:
            before, after = ("", " ") if first < len(spans) else (" " if spans else "", "")
            choices = [before + choice + after for choice in choices]
        elif choices == [""] and last < len(spans):
            end = spans[last][0]
        elif choices == [""] and first:
            start = max(spans[first - 1][1], done)
        elif len(choices) == 1:
            start, end, choices[0] = _narrowed(text, start, end, choices[0])
        done = end
        result: GoldEdit = {**edit, "char_start": start, "char_end": end}
        result["original"] = text[start:end]
        if choices:
            result["correction"], result["alternatives"] = choices[0], choices[1:]
        yield result


def _narrowed(text: str, start: int, end: int, correction: str) -> tuple[int, int, str]:
    """Leave out what stays the same at both ends, so `cat.` to `cats.` is `cat` to `cats`."""
    old, new = deque(_PIECE.findall(text[start:end])), deque(_PIECE.findall(correction))
    while old and new and old[0] == new[0]:
        start += len(old.popleft())
        new.popleft()
    while old and new and old[-1] == new[-1]:
        end -= len(old.pop())
        new.pop()
    return start, end, "".join(new)
