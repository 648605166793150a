"""Every parser that we wrote, as a function of bytes with inputs to start from.

A target may refuse its input with `SgecError`. Any other exception is a bug.
"""

import io
import tempfile
from contextlib import suppress
from pathlib import Path

import format_samples as samples
from commands import jsonl

from sgec_cli.errors import SgecError
from sgec_cli.formats import (
    ctm,
    disfl_qa,
    edit_table,
    fields,
    hoo,
    kaldi,
    lhotse,
    m2,
    nemo,
    nict,
    plain,
    stm,
    subtitles,
    switchboard,
    table,
    textgrid,
    timing,
)
from sgec_cli.formats.corpus_stats import CorpusStats
from sgec_cli.formats.detokenise import detokenise
from sgec_cli.formats.files import File
from sgec_cli.formats.finishing import finish
from sgec_cli.records.jsonl import encode_record, read_records, read_strict
from sgec_cli.records.normalise import speech_normalise
from sgec_cli.records.sentences import typed_sentence_ends
from sgec_cli.settings import load_settings

NEXT_FILE = "\f"


def importer(read, *names):
    """The input holds a file for each name. What is imported must be valid records."""

    def target(data):
        parts = data.split(NEXT_FILE.encode()) + [b""] * len(names)
        records = list(read(*(File(name, part) for name, part in zip(names, parts, strict=False))))
        for speech_like in (False, True):
            lines = finish(records, speech_like=speech_like)
            try:
                for record in read_strict(io.BytesIO(b"".join(lines)), "jsonl", references=True):
                    fields.checked(record)
            except SgecError as failure:
                raise AssertionError(f"imported an invalid record: {failure}") from None

    return target


def records(data):
    for record in read_records(io.BytesIO(data)):
        assert isinstance(record["id"], str)
        encode_record(record)


def exports(data):
    given = [fields.checked(record) for record in read_strict(io.BytesIO(data), references=True)]
    for record in given:
        record.pop("audio", None)  # the fuzzer's paths are never opened
    writers = [
        lambda: plain.write(given, "corrected"),
        lambda: m2.write(r for r in given if fields.word_edits(r)),  # the rest would need spaCy
        lambda: edit_table.write(given, rejected=True),
        lambda: [hoo.write(record) for record in given],
        lambda: [textgrid.write(group) for _, group in timing.by_recording(given)],
        lambda: [CorpusStats().add(record) for record in given],
        lambda: finish(given, speech_like=True),
        lambda: ctm.write(given, "fluent"),
        lambda: stm.write(given),
        lambda: subtitles.write_srt(given, "transcript"),
        lambda: subtitles.write_vtt(given, "corrected"),
    ]
    for write in writers:
        with suppress(SgecError):
            write()


def text(data):
    typed = data.decode(errors="ignore")
    assert not any(map(str.isdecimal, speech_normalise(typed)))
    assert typed_sentence_ends(typed)[-1:] == ([len(typed.split())] if typed.split() else [])
    assert len(detokenise(typed).split()) <= len(typed.split())


def settings(data):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "settings.toml")).write_bytes(data)
        load_settings(path)


GOLD = [*m2.read(File("", samples.M2.encode()))]
HOO = [File("1.txt", samples.HOO_TEXT.encode()), File("1.xml", samples.HOO_XML.encode())]
FAILED = {"id": 1, "error": "no", "words": [], "start": 1, "end": 2, "duration": 1}

TARGETS = {
    "records": (records, [jsonl([samples.ANSWER]), '[{"id": 1},\n{"audio": "a"}]', "He go.\n"]),
    "exports": (exports, [jsonl(r) for r in ([samples.ANSWER, FAILED], GOLD, hoo.read(HOO))]),
    "text": (text, ['Dr. Lee paid $1,250.50 at 7:30 pm on the 3rd. I do n\'t ( 1/2 ) " 1990s "']),
    "settings": (settings, ['format_version = 1\n[correct]\nengine = "nus"\n']),
    "parallel": (importer(lambda a, b: plain.read_parallel(a, [b]), "a", "b"), ["a\n\n\fb\nc\n"]),
    "m2": (importer(m2.read, "f"), [samples.M2, "S a   b\nA 1 2|||U:SPACE||||||3|||-|||0"]),
    "csv": (importer(table.read, "f"), [samples.CSV, samples.CLIPS_CSV, "text;words\na;b"]),
    "edits": (importer(edit_table.read, "f"), [edit_table.write([samples.ANSWER, *GOLD])]),
    "kaldi": (
        importer(lambda *files: kaldi.read({file.name: file for file in files}), *samples.KALDI),
        [NEXT_FILE.join(samples.KALDI.values())],
    ),
    "nemo": (importer(nemo.read, "f"), [samples.NEMO]),
    "lhotse": (
        importer(lambda file: lhotse.read([file]), "f"),
        [jsonl([samples.RECORDING, samples.SUPERVISION]), jsonl([samples.CUT])],
    ),
    "ctm": (
        importer(lambda words, cuts: ctm.read([words], cuts if cuts.data else None), "c", "s"),
        [samples.CTM, samples.CTM + NEXT_FILE + samples.STM],
    ),
    "stm": (importer(stm.read, "f"), [samples.STM]),
    "srt": (importer(subtitles.read_srt, "f"), [samples.SRT]),
    "vtt": (importer(subtitles.read_vtt, "f"), [samples.VTT]),
    "hoo": (
        importer(lambda *files: hoo.read(files), "1.txt", "1.xml"),
        [samples.HOO_TEXT + NEXT_FILE + samples.HOO_XML],
    ),
    "nict-jle": (importer(lambda file: nict.read(file, True, True), "f"), [samples.NICT]),
    "switchboard": (importer(switchboard.read, "f"), [samples.SWITCHBOARD]),
    "disfl-qa": (importer(lambda file: disfl_qa.read(file, True), "f"), [samples.DISFL_QA]),
}
