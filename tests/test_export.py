import csv
import io
import json
import re
import subprocess

import format_samples as samples
import pytest
from commands import jsonl, sgec
from format_samples import ANSWER, EDIT
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from sgec_cli.formats import ctm, edit_table, hoo, m2, plain, stm, subtitles
from sgec_cli.formats.files import File
from sgec_cli.records.text import apply_edits

FAILED = {"id": "lost", "error": {"code": "missing_audio", "stage": "transcribe", "message": "no"}}


def test_text_keeps_one_line_per_record():
    records = [ANSWER, FAILED, {"id": "two lines", "text": "x", "corrected": "A.\nB."}]
    result = sgec("export", "text", stdin=records, status=1)
    assert result.stdout == "she has a cat it sleeps\n\nA. B.\n"
    assert "'lost'" in result.stderr
    record = {"id": 7, "ref": {"corrected": ["a", "b"]}}
    options = ("--field", "ref.corrected.1", "--ids")
    assert sgec("export", "text", *options, stdin=[record]).stdout == "7 b\n"


def test_m2_survives_a_round_trip():
    records = sgec("import", "m2", stdin=samples.M2).records
    written = sgec("export", "m2", stdin=records).stdout
    assert sgec("import", "m2", stdin=written).records == records


def test_m2_edits_are_found_where_there_are_none():
    record = {
        "text": "He don't like cat.",
        "corrected": ["He doesn't like cats.", "He don't like cat."],
    }
    assert sgec("export", "m2", "--tokenise", stdin=[record]).stdout == (
        "S He do n't like cat .\n"
        "A 1 2|||R:VERB:SVA|||does|||REQUIRED|||-NONE-|||0\n"
        "A 4 5|||R:NOUN:NUM|||cats|||REQUIRED|||-NONE-|||0\n"
        "A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1\n\n"
    )


def test_sclite_accepts_our_ctm_and_stm(tmp_path):
    outputs = [ANSWER | {"id": "b one"}, ANSWER | {"id": "a"}]
    references = [
        {"id": "b one", "duration": 3, "transcript": "um she has cat it sleeps"},
        {"id": "a", "duration": 3, "transcript": "she have cat it sleeps a lot"},
    ]
    sgec("export", "ctm", "-o", tmp_path / "h.ctm", stdin=outputs)
    sgec("export", "stm", "-o", tmp_path / "r.stm", stdin=references)
    command = ["sctk", "sclite", "-r", "r.stm", "stm", "-h", "h.ctm", "ctm", "-o", "rsum", "stdout"]
    report = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    [total] = [line for line in report.splitlines() if "| Sum" in line]
    # Sentences and words; then correct, substituted, deleted and inserted words.
    assert re.findall(r"\d+", total)[:6] == ["2", "13", "10", "1", "2", "1"]


def test_praatio_reads_our_textgrid(tmp_path):
    sgec("export", "textgrid", "-o", tmp_path / "a.TextGrid", stdin=[ANSWER])
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), includeEmptyIntervals=False)
    tiers = {tier.name: [tuple(entry) for entry in tier.entries] for tier in grid.tiers}
    assert tiers["words"] == [(w["start"], w["end"], w["word"]) for w in ANSWER["words"]]
    assert tiers["corrected"] == [(0, 2.5, ANSWER["corrected"])]
    assert tiers["disfluencies"] == [(1, 1.25, "filler")]
    assert tiers["edits"] == [
        (1.5, 1.75, "have -> has (R:VERB:SVA)"),
        (1.75, 1.751, "_ -> a (M:DET)"),
    ]


def test_overlapping_speech_gets_its_own_tiers(tmp_path):
    said = [("A", 0, 2, 'say "hi"'), ("B", 1, 3, "café"), ("A", 1.5, 4, "more")]
    records = [dict(zip(("speaker", "start", "end", "transcript"), s, strict=True)) for s in said]
    sgec("export", "textgrid", "-o", tmp_path / "a.TextGrid", stdin=records)
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), includeEmptyIntervals=False)
    assert {tier.name: [entry.label for entry in tier.entries] for tier in grid.tiers} == {
        "A - transcript": ['say "hi"'],
        "A - transcript 2": ["more"],
        "B - transcript": ["café"],
    }


def test_subtitles_are_cut_at_sentence_ends():
    assert sgec("export", "srt", "--field", "corrected", stdin=[ANSWER]).stdout == (
        "1\n00:00:01,250 --> 00:00:02,000\nshe has a cat\n\n"
        "2\n00:00:02,000 --> 00:00:02,500\nit sleeps\n\n"
    )


def test_a_long_answer_makes_readable_cues():
    words = [{"word": f"word{n}", "start": n / 2, "end": n / 2 + 0.4} for n in range(500)]
    record = {"transcript": " ".join(word["word"] for word in words), "words": words}
    cues = sgec("import", "vtt", "-", stdin=sgec("export", "vtt", stdin=[record]).stdout).records
    assert " ".join(cue["transcript"] for cue in cues) == record["transcript"]
    assert all(len(c["transcript"]) <= 84 and c["end"] - c["start"] <= 7 for c in cues)


def test_each_recording_gets_a_file_inside_the_folder(tmp_path):
    records = [ANSWER | {"id": name, "audio": f"/{name}/talk.wav"} for name in "ab"]
    records.append(ANSWER | {"id": "../up"})
    assert "--output-dir" in sgec("export", "srt", stdin=records, status=2).stderr
    sgec("export", "srt", "--output-dir", tmp_path / "out", stdin=records)
    written = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.srt")}
    assert written == {"out/talk.srt", "out/talk-2.srt", "out/%2Fup.srt"}
    again = sgec("export", "srt", "--output-dir", tmp_path / "out", stdin=records, status=2)
    assert "--overwrite" in again.stderr


def test_hoo_survives_a_round_trip(tmp_path):
    (tmp_path / "0001.txt").write_text(samples.HOO_TEXT)
    (tmp_path / "0001GE.xml").write_text(samples.HOO_XML)
    records = sgec("import", "hoo", tmp_path).records
    sgec("export", "hoo", "--output-dir", tmp_path / "again", stdin=records)
    assert sgec("import", "hoo", tmp_path / "again").records == records


def test_a_cell_never_becomes_a_formula():
    edit = {"start": 1, "end": 2, "original": "=1+1", "correction": "@x", "explanation": "a;=b"}
    record = {"id": "-1", "text": "+a =1+1", "edits": [edit], "rejected": [edit | {"reason": "r"}]}
    table = sgec("export", "csv", "--rejected", "--excel", stdin=[record]).stdout
    row, rejected = csv.DictReader(io.StringIO(table.removeprefix("\ufeff")))
    names = ("id", "before", "original", "correction", "start")
    assert [row[name] for name in names] == ["'-1", "'+a", "'=1+1", "'@x", "1"]
    assert rejected["reason"] == "r"
    assert table.startswith("\ufeff") and '"a;=b"' in table
    del record["text"]
    assert sgec("import", "edits", stdin=table).records == [record]


@pytest.mark.parametrize(
    ("command", "record", "message"),
    [
        ("text --field fluent", {"text": "a"}, "record '1': it has no fluent field"),
        ("text", {"corrected": ["a", "b"]}, "--field corrected.0"),
        ("m2", {"text": "a"}, "no corrected field"),
        ("m2", {"text": "a", "edits": [EDIT]}, "not within the source text"),
        ("csv", {"text": "a", "edits": "none"}, "$.edits"),
        ("ctm", ANSWER | {"transcript": "edited by a teacher"}, "no times for the words"),
        ("srt", {"audio": "missing.wav", "transcript": "a"}, "it has no times"),
        ("vtt", {"transcript": "a", "start": 2, "end": 1}, "not a stretch"),
    ],
)
def test_what_a_format_cannot_hold_is_named(command, record, message):
    result = sgec("export", *command.split(), stdin=[record], status=2)
    assert message in result.stderr
    assert result.stdout == ""


def file(text, name="f"):
    return File(name, text.encode())


# Words that mean something in one format or another.
WORD = st.text("aé猫'\"=+-@,;.<>&\\{0", min_size=1, max_size=5) | st.sampled_from(
    ["-->", "<i>a", "&amp;", "00:00:01,000", "NOTE", "1", "S", "a|"]
)
PHRASE = st.lists(WORD, max_size=3).map(" ".join)


@st.composite
def corrected_records(draw):
    words = draw(st.lists(WORD, max_size=8))
    edits = []
    cuts = sorted(draw(st.lists(st.integers(0, len(words)), max_size=6)))
    for start, end in zip(cuts[::2], cuts[1::2], strict=False):
        original, correction = " ".join(words[start:end]), draw(PHRASE)
        if original != correction and not (edits and edits[-1]["end"] == start):
            edit = {"start": start, "end": end, "original": original, "correction": correction}
            edits.append(edit | {"type": "R:OTHER"})
    text = " ".join(words)
    return {"id": "1", "text": text, "corrected": apply_edits(text, edits), "edits": edits}


@given(corrected_records())
def test_edits_survive_every_format_that_holds_them(record):
    [back] = m2.read(file(m2.write([record])))
    assert (back["text"], back["corrected"]) == (record["text"], record["corrected"])
    assert back["edits"] == [record["edits"]]
    [back] = hoo.read([file(record["text"], "1.txt"), file(hoo.write(record), "1.xml")])
    assert (back["text"], back["corrected"]) == (record["text"], record["corrected"])
    rows = edit_table.read(file(edit_table.write([record])))
    assert [edit for row in rows for edit in row["edits"]] == record["edits"]
    [back] = plain.read(file(plain.write([record], "corrected")), "corrected")
    assert back["corrected"] == record["corrected"]


# Speech formats drop <markers>, and lower a file that is all in capitals.
SPOKEN = WORD.filter(lambda word: not re.fullmatch("<.+>", word) and not word.isupper())
TIMES = st.lists(st.integers(0, 10**8), min_size=2, max_size=12, unique=True).map(sorted)


@given(TIMES, st.data())
def test_times_and_words_survive_every_format_that_holds_them(times, data):
    spans = [(a / 1000, b / 1000) for a, b in zip(times, times[1:], strict=False)]
    words = [{"word": data.draw(SPOKEN), "start": a, "end": b, "confidence": 0.5} for a, b in spans]
    whole = {"id": "f", "transcript": " ".join(word["word"] for word in words), "words": words}
    [back] = ctm.read([file(ctm.write([whole]))])
    assert whole.items() <= back.items()

    cues = [{"start": w["start"], "end": w["end"], "transcript": w["word"]} for w in words]
    named = [
        cue | {"id": f"cue-{n}", "recording": "f", "speaker": "A&B"} for n, cue in enumerate(cues)
    ]
    assert subtitles.read_vtt(file(subtitles.write_vtt(named, "transcript"))) == named
    for records in (
        subtitles.read_srt(file(subtitles.write_srt(named, "transcript"))),
        stm.read(file(stm.write(named))),
    ):
        assert [{name: record[name] for name in cues[0]} for record in records] == cues


def test_an_import_is_a_reference_that_its_own_corrections_meet(tmp_path):
    gold = sgec("import", "m2", stdin=samples.M2).records
    (tmp_path / "gold.jsonl").write_text(jsonl(gold))
    lines = sgec("export", "text", "--field", "corrected.0", stdin=gold).stdout
    outputs = sgec("import", "text", "--field", "corrected", stdin=lines).stdout
    options = ("--metric", "m2", "--ref", tmp_path / "gold.jsonl", "--json")
    assert json.loads(sgec("score", *options, stdin=outputs).stdout)["m2"]["precision"] == 100
