"""Reading records as people really save them."""

import io
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgec_cli.errors import SgecError
from sgec_cli.records.jsonl import encode_record, read_records, read_strict
from sgec_cli.records.recordings import recording_records

A, B = {"id": "1", "text": "Zoë go"}, {"id": "2", "text": "東京 🙂\u2028x"}
LINE_A, LINE_B = (json.dumps(record, ensure_ascii=False) for record in (A, B))


def stream(data):
    return io.BytesIO(data.encode() if isinstance(data, str) else data)


def read(data, *arguments, **options):
    return list(read_records(stream(data), *arguments, **options))


def codes(records):
    return [record.get("error", {}).get("code") for record in records]


SAME = {
    "clean": f"{LINE_A}\n{LINE_B}\n",
    "no last line end": f"{LINE_A}\n{LINE_B}",
    "Notepad": f"\ufeff{LINE_A}\r\n{LINE_B}\r\n",
    "carriage returns": f"{LINE_A}\r{LINE_B}\r",
    "two files with marks": f"\ufeff{LINE_A}\n\ufeff{LINE_B}\n",
    "blank lines": f"\n \n  {LINE_A} \n\n{LINE_B}\n\n",
    "array": json.dumps([A, B]),
    "indented array": json.dumps([A, B], indent=2),
    "array, an object a line": f"[{LINE_A},\n{LINE_B}]\n",
    "jq": json.dumps(A, indent=2) + "\n" + json.dumps(B, indent=2),
    "numeric ids": json.dumps(A | {"id": 1}) + "\n" + json.dumps(B | {"id": 2.0}),
    "nulls": json.dumps(A | {"id": None, "fluent": None, "error": None}) + "\n" + LINE_B,
    "plain text": f"\ufeff{A['text']}\r\n{B['text']}",
}


@pytest.mark.parametrize("data", SAME.values(), ids=SAME)
def test_every_way_to_save_gives_the_same_records(data):
    assert read(data) == list(read_strict(stream(data))) == [A, B]


@pytest.mark.parametrize(
    "line",
    ["[laughs] she go", "{F uh } she go", "{laughs} she go", "[1] is a book", '"Hi," he say', "42"],
)
def test_typed_lines_that_start_like_json_are_text(line):
    first, second = read(f"{line}\n{LINE_B}")
    assert first == {"id": "1", "text": line}
    assert (second["text"], second["warnings"][0]["code"]) == (LINE_B, "json_as_text")


def test_a_heading_alone_is_text():
    assert [record["text"] for record in read("# My day\nI go.")] == ["# My day", "I go."]
    assert read("#1") == [{"id": "1", "text": "#1"}]


def test_the_format_can_be_named():
    assert read(LINE_A, "text") == [{"id": "1", "text": LINE_A}]
    assert codes(read(f"oops\n{LINE_B}", "jsonl")) == ["invalid_json", None]


def test_blank_lines_of_text_are_kept_so_that_parallel_files_line_up():
    assert [record["text"] for record in read("\n a\n\nb \n")] == ["", " a", "", "b "]


BROKEN = {
    "torn end": '{"id": "x", "text": "she',
    "torn start": 'd": "x", "text": "she go"}',
    "a brace": "{",
    "a comment": "// exported on Monday",
    "a fence": "```jsonl",
    "not JSON": "{not json}",
    "Python's repr": "{'text': 'she go'}",
    "not an object": "[1, 2]",
    "two on a line": LINE_A + LINE_A,
    "deep": '{"a":' + "[" * 101 + "]" * 101 + "}",
    "deeper than the stack": '{"a":' * 100_000,
    "a huge number": '{"a":' + "9" * 5000 + "}",
}


@pytest.mark.parametrize("line", BROKEN.values(), ids=BROKEN)
def test_a_broken_line_is_held_by_an_error_record_even_when_it_comes_first(line):
    records = read(f"{line}\n{LINE_B}\n{line}\n")
    assert codes(records) == ["invalid_json", None, "invalid_json"]
    assert records[1] == B
    assert (records[2]["id"], records[2]["line"]) == ("3", line)
    assert "line 3" in records[2]["error"]["message"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b'{"id": "x", "text": "caf\xe9"}', "invalid_encoding"),
        (rb'{"id": "x", "text": "half \ud83d"}', "invalid_encoding"),
        (b'{"id": "x", "audio": "a.wav", "end": NaN}', "invalid_field"),
        (b'{"id": "x", "audio": "a.wav", "start": 1e999}', "invalid_field"),
        (b'{"id": "x", "text": "' + b"a" * 32_000_000 + b'"}', "record_too_large"),
        (b'{"id": "x", "a": [' + b"{}," * 2_000_000 + b"{}]}", "record_too_large"),
    ],
    ids=["Latin-1", "surrogate", "NaN", "infinity", "long", "many objects"],
)
def test_a_bad_record_keeps_its_id_and_its_neighbour(line, code):
    bad, good = read(line + b"\n" + LINE_B.encode())
    assert (bad["id"], bad["error"]["code"], good) == ("x", code, B)
    assert read(encode_record(bad)) == [bad]


def test_nan_in_other_fields_is_null():
    assert read('{"text": "a", "speaker": NaN, "marks": [NaN, 1]}') == [
        {"id": "1", "text": "a", "speaker": None, "marks": [None, 1]}
    ]


def test_a_three_hour_record_is_well_within_the_limits():
    alternatives = [{"word": "something", "probability": 0.1234}] * 4
    word = {"word": "something", "start": 10799.123, "end": 10799.456, "confidence": 0.9876}
    words = [word | {"alternatives": alternatives}] * (3 * 60 * 200)
    record = {"id": "x", "transcript": "something " * len(words), "words": words}
    assert read(encode_record(record)) == [record]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("she go".encode("utf-16"), "not UTF-8"),
        (LINE_A.encode("utf-16-le"), "not UTF-8"),
        (b"RIFF\x24\x08\x00\x00WAVEfmt ", "sgec transcribe"),
        (f"[\n{LINE_A},\n{{oops}}]", "line 3"),
    ],
)
def test_unusable_input_is_refused(data, message):
    with pytest.raises(SgecError, match=message):
        read(data)


def test_default_ids_and_paths(tmp_path):
    lines = [
        {"audio": "a.wav"},
        {"audio": "a.wav", "start": 1.5, "end": 3.0},
        {"audio": "/b.wav", "end": 2},
        {"audio": "https://example.org/a.wav"},
        {"id": [1]},
    ]
    records = read("\n".join(map(json.dumps, lines)), "auto", tmp_path)
    assert [(record["id"], record.get("audio")) for record in records] == [
        ("a.wav", str(tmp_path / "a.wav")),
        ("a.wav#t=1.5,3", str(tmp_path / "a.wav")),
        ("/b.wav#t=0,2", "/b.wav"),
        ("https://example.org/a.wav", "https://example.org/a.wav"),
        ("5", None),
    ]
    assert codes(records)[-1] == "invalid_field"


def test_a_manifest_may_list_paths(tmp_path):
    assert read("a b.wav\r\n\r\n", "auto", tmp_path, manifest=True) == [
        {"id": "a b.wav", "audio": str(tmp_path / "a b.wav")}
    ]


def test_folders_are_walked_in_order(tmp_path, monkeypatch):
    names = ["b.MP3", "a/z.wav", "a/z.mp4", "a/._z.wav", ".git/x.wav", "notes.txt", "../far/c.ogg"]
    for name in names:
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).touch()
    (tmp_path / "class/link").symlink_to(tmp_path / "far")
    (tmp_path / "class/a/loop").symlink_to(tmp_path / "class")
    monkeypatch.chdir(tmp_path)
    records = recording_records(["class/", "./missing.txt"])
    ids = ["class/a/z.mp4", "class/a/z.wav", "class/b.MP3", "class/link/c.ogg", "./missing.txt"]
    assert [r.pop("audio_folder", None) for r in records] == [str(tmp_path / "class")] * 4 + [None]
    assert records == [{"id": name, "audio": str(tmp_path / name)} for name in ids]
    (tmp_path / "empty").mkdir()
    with pytest.raises(SgecError, match="no audio or video file in the folder empty"):
        recording_records(["empty"])


def test_a_file_name_that_is_not_utf8_is_an_error_of_its_own():
    [record] = recording_records([os.fsdecode(b"caf\xe9.wav")])
    assert record["error"]["code"] == "invalid_encoding"
    assert json.loads(encode_record(record))["id"] == "caf\ufffd.wav"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (f"{LINE_A}\n{{oops", "line 2: it is not valid JSON"),
        (f'{LINE_A}\n\n{{"id": 1}}', "'1' is repeated, on lines 1 and 3"),
        ('{"id": "x", "text": 5}', r"line 1 \(id 'x'\): the field `text` is wrong"),
        ('{"corrected": ["a", "b"]}', "`corrected`"),
        ("\n", "holds no records"),
    ],
)
def test_the_strict_reader_names_the_file_and_the_place(tmp_path, data, message):
    (tmp_path / "in.jsonl").write_text(data, encoding="utf-8")
    with pytest.raises(SgecError, match=rf"in\.jsonl.*{message}"):
        list(read_strict(tmp_path / "in.jsonl"))


def test_the_strict_reader_takes_references_and_failed_records():
    records = [{"id": "1", "corrected": ["a", "b"]}, *read('{"id": "2", "text": NaN}')]
    data = b"".join(map(encode_record, records))
    assert list(read_strict(stream(data), references=True)) == records


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner | st.text()) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(st.lists(st.fixed_dictionaries({"id": st.text(min_size=1), "text": st.text(), "x": VALUES})))
def test_writing_and_reading_changes_nothing(records):
    assert read(b"".join(map(encode_record, records))) == records


PIECES = [b"{", b"}", b"[", b"]", b'"', b'"id"', b'"audio"', b":", b",", b"NaN", b"\\ud800", b"1"]


@given(st.lists(st.sampled_from([*PIECES, b"\xff", b"\0", b" ", b"\n"])).map(b"".join))
def test_whatever_follows_a_record_gives_one_record_a_line(junk):
    records = read(LINE_A.encode() + b"\n" + junk + b"\n" + LINE_B.encode())
    assert len(records) == 2 + sum(1 for line in junk.split(b"\n") if line.strip())
    assert (records[0], records[-1]) == (A, B)
    assert read(b"".join(map(encode_record, records))) == records
