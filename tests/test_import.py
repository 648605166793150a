import gzip
import io
import json
import tarfile
import zipfile

import format_samples as samples
import pytest
from commands import jsonl, sgec


def save(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def imported(folder, command, files):
    save(folder, files)
    return sgec("import", *command.split(), cwd=folder).records


def column(records, *names):
    return [tuple(record.get(name) for name in names) for record in records]


def test_m2_in_both_dialects():
    first, second, third, fourth = sgec("import", "m2", stdin=samples.M2).records
    assert first["id"] == "1"
    assert first["tokens"] == ["She", "have", "two", "cat", "."]
    assert first["annotators"] == [0, 2]
    assert first["corrected"] == ["She has two cats .", "She had two cat ."]
    assert first["edits"][0][1]["alternatives"] == ["kittens"]
    assert second["corrected"] == ["I do n't like music .", "I do n't like the music ."]
    assert second["edits"][0][0]["optional"] and second["edits"][1] == []
    assert third["edits"] == [[]] and third["corrected"] == third["text"]
    assert fourth["corrected"] == "We went there ."


def test_m2_whose_offsets_count_a_space_token():
    m2 = (
        'S i m   a fan of " up "\n'
        "A 0 2|||R:OTHER|||I 'm|||2|||-NONE-|||0\n"
        "A 2 3|||U:SPACE||||||3|||-NONE-|||0\n"
        "A 7 8|||R:ORTH|||Up|||1|||-NONE-|||0\n"
    )
    assert sgec("import", "m2", "--detokenise", stdin=m2).records == [
        {"id": "1", "text": 'im a fan of "up"', "corrected": 'I\'m a fan of "Up"'}
    ]


def test_speech_like_strips_case_and_punctuation_and_keeps_tags_in_step():
    assert sgec("import", "m2", "--speech-like", stdin=samples.M2).records[1] == {
        "id": "2",
        "transcript": "i don't like the music",
        "corrected": ["i don't like music", "i don't like the music"],
    }
    record = {"text": "Um, I - I paid $25.", "tags": "FROOOO", "fluent": "I paid $25."}
    [spoken] = sgec("import", "jsonl", "--speech-like", stdin=[record]).records
    assert spoken["transcript"] == "um i i paid twenty five dollars"
    assert spoken["tags"] == "FROOOOO"


def test_parallel_text_keeps_empty_lines(tmp_path):
    files = {"s": "He go .\n\nA\n\n\n", "r0": "He goes .\n\n\n", "r1": "He went .\nOh\nA"}
    assert column(imported(tmp_path, "parallel s r0 r1", files), "id", "text", "corrected") == [
        ("1", "He go .", ["He goes .", "He went ."]),
        ("2", "", ["", "Oh"]),
        ("3", "A", ["", "A"]),
    ]
    outputs = imported(tmp_path, "text r0 --field corrected", {})
    assert column(outputs, "id", "corrected") == [("1", "He goes ."), ("2", ""), ("3", "")]


@pytest.mark.parametrize(
    ("options", "table"),
    [
        ([], 'id,text,corrected\n1,"Oh, he go",He goes\n'),
        ([], "ID; Text ;Correction\n1;Oh, he go;He goes\n;;\n"),
        ([], "Text\n\nid\tsource\ttarget\n\n1\tOh, he go\tHe goes\t\n"),
        ([], "sep=;\nsentence;ref0;ref1\nOh, he go;He goes;\n"),
        (["--header", "text,corrected"], "Oh, he go\tHe goes\n"),
        (["--column", "text=My answer"], "My Answer|corrected\nOh, he go|He goes\n"),
    ],
)
def test_tables_as_people_save_them(options, table):
    assert sgec("import", "csv", *options, stdin=table).records == [
        {"id": "1", "text": "Oh, he go", "corrected": "He goes"}
    ]


def test_table_of_recordings(tmp_path):
    table = (
        'path\tsentence\tstart\tend\tlevel\terror\na.mp3\t"Hi," he said\t1,5\t1:02.5\tB1\tnone\n'
    )
    assert imported(tmp_path, "tsv clips/t.tsv", {"clips/t.tsv": table}) == [
        {
            "id": "a.mp3#t=1.5,62.5",
            "audio": str(tmp_path / "clips/a.mp3"),
            "transcript": '"Hi," he said',
            "start": 1.5,
            "end": 62.5,
            "level": "B1",
            "original_error": "none",
        }
    ]


def test_kaldi_folder_in_capitals(tmp_path):
    files = {f"data/{name}": text for name, text in samples.KALDI.items()} | {"talk.wav": ""}
    files["data/text"] = "talk-1 SHE HAVE [noise] TWO CAT\ntalk-2\tHE DON’T GO\ntalk-3\n"
    save(tmp_path, files)
    records = sgec("import", "kaldi", tmp_path / "data").records
    assert column(records, "id", "speaker", "start", "end", "transcript") == [
        ("talk-1", "ana", 0.5, 2.25, "she have two cat"),
        ("talk-2", "bo", 2.25, 4, "he don't go"),
        ("talk-3", "ana", 4, None, ""),
    ]
    assert records[0]["audio"] == str(tmp_path / "talk.wav")


def test_a_command_in_wav_scp_is_never_run(tmp_path):
    save(tmp_path, {"wav.scp": "a a.wav\nb touch ran |\n"})
    result = sgec("import", "kaldi", ".", cwd=tmp_path, status=2)
    assert "wav.scp, line 2: b is a shell command" in result.stderr
    assert not (tmp_path / "ran").exists()


def test_nemo(tmp_path):
    records = imported(tmp_path, "nemo m.json", {"m.json": samples.NEMO})
    assert column(records, "id", "audio", "start", "end", "transcript") == [
        ("a.wav", str(tmp_path / "a.wav"), None, None, "he go"),
        ("b.wav#t=2,3.5", str(tmp_path / "b.wav"), 2, 3.5, ""),
    ]
    outputs = imported(tmp_path, "nemo m.json --text-key pred_text", {})
    assert column(outputs, "transcript") == [("he goes",), ("uh",)]


def test_lhotse_times_count_from_the_start_of_the_file(tmp_path):
    files = {
        "pair/supervisions.jsonl.gz": gzip.compress(jsonl([samples.SUPERVISION]).encode()),
        "pair/recordings.json": json.dumps([samples.RECORDING]),
        "pair/cuts.txt": jsonl([samples.CUT]),
    }
    [plain] = imported(tmp_path, "lhotse pair", files)
    assert column([plain], "id", "audio", "start", "end", "speaker", "transcript") == [
        ("talk-1", str(tmp_path / "pair/talk.wav"), 0.5, 2.25, "ana", "she have two cat")
    ]
    assert imported(tmp_path, "lhotse pair/cuts.txt", {}) == [plain | {"start": 10.5, "end": 12.25}]


def test_ctm_is_cut_into_the_segments_of_an_stm(tmp_path):
    files = {"h.ctm": samples.CTM, "r.stm": samples.STM, "audio/talk.flac": ""}
    [whole] = imported(tmp_path, "ctm h.ctm", files)
    assert (whole["id"], whole["transcript"]) == ("talk", "she has hello go")
    assert whole["words"][1] == {"word": "has", "start": 0.75, "end": 1, "confidence": 0.5}
    references = imported(tmp_path, "stm r.stm --audio audio", {})
    outputs = imported(tmp_path, "ctm h.ctm --stm r.stm", {})
    assert [r["transcript"] for r in references] == ["she uh have cats", "he don't go", "bye"]
    assert [r["transcript"] for r in outputs] == ["she has", "go", ""]
    assert column(outputs, "id") == column(references, "id")
    assert references[0]["audio"] == str(tmp_path / "audio/talk.flac")


def test_subtitles(tmp_path):
    fields = ("id", "start", "end", "speaker", "transcript")
    assert column(imported(tmp_path, "srt t.srt", {"t.srt": samples.SRT}), *fields) == [
        ("t-0001", 0.5, 2.25, None, "She have two cat."),
        ("t-0002", 3602.25, 3604, None, "He don't go."),
    ]
    assert column(imported(tmp_path, "vtt t.vtt", {"t.vtt": samples.VTT}), *fields) == [
        ("first", 0.5, 2.25, "Ana", "She have two cat & a dog."),
        ("t-0002", 3602.25, 3604, None, "He don't go."),
    ]


def test_hoo_offsets_become_code_points(tmp_path):
    files = {"Raw/0001.txt": samples.HOO_TEXT, "Gold/0001GE.xml": samples.HOO_XML}
    [record] = imported(tmp_path, "hoo .", files)
    assert record["id"] == "0001"
    assert record["corrected"] == "The naïve parser.\nIt works on English text; results vary."
    assert column(record["edits"], "char_start", "correction", "alternatives", "optional") == [
        (21, "works", ["worked"], None),
        (29, "", None, None),
        (47, "the ", None, True),
        (55, None, None, None),
    ]


def test_nict_jle_from_archives(tmp_path):
    untagged = samples.NICT.replace("E_file", "file")
    files = {"E_file09001.txt": samples.NICT, "file09001.txt": untagged, "readme.txt": "Hello"}
    with (
        tarfile.open(tmp_path / "jle.tar.xz", "w:xz") as tar,
        zipfile.ZipFile(tmp_path / "jle.zip", "w") as archive,
    ):
        for name, text in files.items():
            archive.writestr(name, text)
            entry = tarfile.TarInfo(f"./jle/{name}")
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    records = imported(tmp_path, "nict-jle jle.tar.xz", {})
    assert records == imported(tmp_path, "nict-jle jle.zip", {})
    assert records[0] == {
        "id": "jle-09001-001",
        "speaker": "09001",
        "level": 4,
        "turn": 1,
        "transcript": "uhhuh i i repair my ra radio tv",
        "tags": "FROOSSSO",
        "fluent": "i repair tv",
        "corrected": "i repaired a tv",
    }
    assert column(records[1:], "turn", "transcript", "corrected") == [
        (2, "it's idea of my uncle", "it was my uncles idea"),
        (2, "do you own one", "do you own one"),
    ]


def test_nict_jle_whole_turns(tmp_path):
    records = imported(tmp_path, "nict-jle f --all-sentences --context", {"f": samples.NICT})
    assert column(records, "id", "fluent", "question", "complete")[3:] == [
        ("jle-09001-003", "do you own one", True, True),
        ("jle-09001-003.1", "and then we", False, False),
        ("jle-09001-003.2", "", False, False),
    ]
    assert records[1]["context"] == "hello what did you do on friday okay"
    assert "corrected" not in records[4]


def test_switchboard_brackets_run_across_turns(tmp_path):
    records = imported(tmp_path, "switchboard sw4000.dff", {"sw4000.dff": samples.SWITCHBOARD})
    said = "uh i i grow to tomatoes and some red i mean some green beans"
    assert column(records, "speaker", "split", "transcript", "tags") == [
        ("sw4000A", "test", said, "FROOROOSSFFOOO"),
        ("sw4000B", "test", "uhhuh", "O"),
        ("sw4000A", "test", "and that's it", "OOO"),
    ]
    table = 'conversation_no,caller,text\n2001,A,"[ we-, + we ] ran /"\n4600,B,No. /\n'
    command = "switchboard s.csv --split train --drop-partial-words"
    assert column(imported(tmp_path, command, {"s.csv": table}), "transcript") == [("we ran",)]


def test_disfl_qa_has_tags_where_removing_words_is_enough(tmp_path):
    first, second = imported(
        tmp_path, "disfl-qa q.json --speech-like", {"q.json": samples.DISFL_QA}
    )
    assert first["transcript"] == "who built the tower uh no the bridge"
    assert (first["tags"], first["fluent"]) == ("OOSSFSOO", "who built the bridge")
    assert "tags" not in second


def test_choosing_speakers(tmp_path):
    files = {"t.csv": "speaker,text\n005,a\n006,b\n", "dev": "5\n"}
    assert column(imported(tmp_path, "csv t.csv --speakers dev", files), "text") == [("a",)]
    assert column(imported(tmp_path, "csv t.csv --exclude-speakers dev", {}), "text") == [("b",)]


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("m2 f", {"f": samples.M2}),
        ("csv f", {"f": samples.CSV}),
        ("kaldi .", samples.KALDI),
        ("nemo f", {"f": samples.NEMO}),
        ("ctm h --stm r", {"h": samples.CTM, "r": samples.STM}),
        ("srt f", {"f": samples.SRT}),
        ("vtt f", {"f": samples.VTT}),
        ("hoo .", {"0001.txt": samples.HOO_TEXT, "0001GE.xml": samples.HOO_XML}),
        ("switchboard f", {"f": samples.SWITCHBOARD}),
    ],
)
def test_files_saved_on_windows(tmp_path, command, files):
    saved = {
        name: "\ufeff" + (text if name.endswith(".txt") else text + "\n\n").replace("\n", "\r\n")
        for name, text in files.items()
    }
    assert imported(tmp_path, command, files) == imported(tmp_path, command, saved)


COMMAND_SOURCE = {"id": "r", "sources": [{"type": "command", "channels": [0], "source": "ls"}]}


@pytest.mark.parametrize(
    ("command", "files", "message"),
    [
        ("parallel s r", {"s": "a\nb\nc\n", "r": "a\nb\n"}, "s has 3, r has 2"),
        ("text f", {"f": "ok\ncafé".encode("latin-1")}, "f, line 2: not UTF-8"),
        ("text f.gz", {"f.gz": gzip.compress(b"hello")[:-5]}, "cannot decompress"),
        ("m2 f", {"f": ""}, "nothing to import"),
        ("m2 f", {"f": "S a\nA 1 3|||X|||b|||REQUIRED|||-NONE-|||0"}, "line 2: the span 1 3"),
        ("m2 f", {"f": "S a\nA 0 1|||X|||b"}, "line 2: an edit must read"),
        ("csv f", {"f": "id,text\n1,a\n1,b\n"}, "ids are repeated: 1"),
        ("csv f", {"f": "id,text\n1,oh, no\n"}, "line 2: 3 cells under 2 headings"),
        ("csv f", {"f": 'id,text\n1,"oh\n2,no\n'}, "line 2: a quotation mark"),
        ("csv f", {"f": "name,answer\nAna,hi\n"}, "--column"),
        ("csv f", {"f": "audio,start\na.wav,soon\n"}, "line 2: 'soon' is not a time"),
        ("csv f", {"f": 'audio,start\na.wav,"1,250"\n'}, "line 2: '1,250' may be"),
        ("csv f --exclude-speakers s", {"f": samples.CSV, "s": "Cy"}, "none of the speakers"),
        ("csv f -o f --overwrite", {"f": samples.CSV}, "f is also the input"),
        ("csv f -o g", {"f": samples.CSV, "g": "mine"}, "--overwrite"),
        ("kaldi .", samples.KALDI | {"text": "talk-1 a\n"}, "text: lacks these ids of segments"),
        ("kaldi .", {"text": "a x\na y\n"}, "line 2: the id a is already on line 1"),
        (
            "nemo f",
            {"f": '{"text": "a"}'},
            "line 1: Object missing required field `audio_filepath`",
        ),
        ("lhotse f", {"f": jsonl([COMMAND_SOURCE])}, "is a command, which sgec never runs"),
        ("ctm f", {"f": "a A 0 1 new york\n"}, "line 1: the confidence 'york'"),
        ("ctm f --stm r", {"f": "b A 0 1 hi", "r": samples.STM}, "recording and channel b A"),
        ("stm f", {"f": "a A s 2 1 hi\n"}, "line 1: 2.0 to 1.0 seconds"),
        ("srt f", {"f": samples.SRT.replace("01:00:04,000", "later")}, "not an SRT cue"),
        ("vtt f", {"f": samples.VTT.replace("01:00:04.000", "later")}, "cannot be read"),
        ("hoo .", {"1.txt": "An " + samples.HOO_TEXT, "1.xml": samples.HOO_XML}, "edit 0001-0001"),
        ("hoo .", {"1.txt": "", "2.txt": "", "1.xml": "<edits/>"}, "given for the texts 2"),
        ("nict-jle f.zip", {"f.zip": "no archive"}, "cannot read the archive"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, command, files, message):
    save(tmp_path, files)
    result = sgec("import", *command.split(), cwd=tmp_path, status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_stats(tmp_path):
    spoken = [
        {"speaker": "a", "level": 4, "transcript": "um i i go", "tags": "FROO", "fluent": "i go"}
        | {"corrected": "i went"},
        {"speaker": "b", "level": 10, "transcript": "it is a cat", "fluent": "it is a cat"}
        | {"corrected": ["it is a cat", "it's a cat"]},
    ]
    save(tmp_path, {"s.gz": gzip.compress(jsonl(spoken).encode()), "w": "One two.\n\nThree\n"})
    rows = json.loads(sgec("stats", "s.gz", "w", "--json", cwd=tmp_path).stdout)
    names = ("spoken", "speakers", "sentences", "words", "disfluent_percent", "corrected_percent")
    assert column(rows.values(), *names) == [(True, 2, 2, 8, 25, 50), (False, None, 2, 3, 0, None)]
    save(tmp_path, {"g.m2": samples.M2})
    rows = json.loads(sgec("stats", "g.m2", "--json", cwd=tmp_path).stdout)
    assert column(rows.values(), "sentences", "words", "corrected_percent") == [(4, 22, 75)]
    table = sgec("stats", "--by", "level", stdin=spoken).stdout.splitlines()
    assert table[2].split() == [
        "input",
        "level=4",
        "yes",
        "no",
        "1",
        "1",
        "1",
        "4",
        "50.0",
        "100.0",
    ]
