"""`sgec report`: the terminal view, and which pages are written with what in them."""

import base64
import html
import os
import pty
import re
import shutil
import subprocess
from urllib.parse import unquote

import numpy as np
import pytest
from commands import EXAMPLES, SGEC, jsonl, sgec
from feedback_records import ANSWER, answer, spoken, typed
from hypothesis import given, settings
from hypothesis import strategies as st
from recordings import RATE, SPEECH, noise, save

from sgec_cli.asr.audio import read_audio
from sgec_cli.feedback.report.answer import read_answer
from sgec_cli.feedback.report.files import write_pages
from sgec_cli.feedback.report.sound import CODEC_DELAY
from sgec_cli.records.text import apply_edits


def text_of(page):
    body = re.sub(r"(?s)<(style|script)>.*?</\1>", "", page.read_text())
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


def sounds_of(page):
    sounds = []
    for data in re.findall(r'src="data:audio/mpeg;base64,([^"]*)"', page.read_text()):
        page.with_suffix(".mp3").write_bytes(base64.b64decode(data))
        sounds.append(read_audio(page.with_suffix(".mp3")))
    return sounds


def on_a_terminal(path, **env):
    reader, writer = pty.openpty()
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([SGEC, "report", path], stdout=writer, env=environment | env, check=True)
    os.close(writer)
    with open(reader, "rb", buffering=0) as screen:  # noqa: PTH123
        return screen.read(10_000).decode()


def test_the_terminal_view_reads_without_colour():
    rejected = [{"start": 5, "end": 6, "original": "park", "correction": "parks", "reason": "x"}]
    rejected += [
        {"start": 8, "end": 9, "original": "sister", "correction": "x", "reason": "misheard"}
    ]
    warning = {"code": "uncalibrated", "stage": "filter", "message": "not for learners"}
    assert sgec("report", stdin=[answer(rejected=rejected, warnings=[warning])]).stdout == (
        "answer.wav\n"
        "   0:00  yesterday i [go -> went] to the park (with um) with my sister(?)\n"
        "           - With “yesterday”, use the past tense: “went”, not “go”.\n"
        "   0:04  she [have -> has] two [dog -> dogs]\n"
        "           - With “she”, use “has”, not “have”.\n"
        "           - After “two”, use the plural: “dogs”.\n"
        "   0:05  they are very friendly(?)\n"
        "  153 words a minute, 1 pause, 1 filler, 1 restart\n"
        "\n"
        "3 corrections.\n"
        "(um) = hesitation, not a mistake\n"
        "word(?) = may have been misheard\n"
    )


def test_colour_and_wrapping_are_for_a_terminal(tmp_path):
    (tmp_path / "r.jsonl").write_text(jsonl([answer()]))
    assert "\x1b[32m" in on_a_terminal(tmp_path / "r.jsonl")
    plain = on_a_terminal(tmp_path / "r.jsonl", NO_COLOR="1", COLUMNS="40")
    assert "\x1b" not in plain
    assert 30 < max(map(len, plain.splitlines())) <= 40


def test_control_characters_are_shown_and_not_obeyed():
    odd = "\x1bc\x07\x9b\u202e"
    record = typed(f"a{odd}\n", f"x{odd} [y{odd}>z{odd}]", speaker=odd)
    record["edits"][0]["explanation"] = odd
    record["warnings"] = [{"code": "w", "stage": "s", "message": odd}]
    shown = sgec("report", stdin=[record, {"id": "2", "error": odd}], status=1).stdout
    assert shown.count(r"\x1bc\x07\x9b\u202e") == 8
    assert shown.replace("\n", "").isprintable()


def test_every_sort_of_record_is_shown_for_what_it_is(tmp_path):
    heard = {k: v for k, v in answer().items() if k in ("transcript", "words")}
    foreign = [{"code": "other_language", "stage": "transcribe", "message": "not English"}]
    error = {"code": "empty_audio", "stage": "transcribe", "message": "/secret/e.wav is empty"}
    cases = [
        (heard, "This has not been checked for mistakes."),
        ({"audio": str(ANSWER)}, "There is no transcript or text to show."),
        ({"audio": "/secret/e.wav", "error": error}, "e.wav is empty."),
        ({"transcript": "hola", "edits": [], "warnings": foreign}, "does not seem to be English"),
        ({"text": "He go out.", "corrected": "He goes out."}, "With “he”, use “goes”"),
        (typed("", "We [is>are] in.") | {"text": "They are in."}, "changed after it was checked"),
        ({"text": "a", "edits": "none"}, "The field `edits` is wrong"),
        (answer(stages={"correct": {}}), "unfiltered"),
        (spoken("", "um~F er~F"), "(um er)"),
    ]
    lines = jsonl(record | {"id": "same"} for record, _ in cases) + '{"id": "torn\n'
    shown = sgec("report", stdin=lines, status=1).stdout
    sgec("report", "--html", tmp_path / "p.html", "--html-dir", tmp_path, stdin=lines, status=1)
    for view in (shown, text_of(tmp_path / "p.html")):
        assert [expected for _, expected in cases if expected not in view] == []
        assert "No mistakes" not in view and "secret" not in view and "hola" not in view
        assert "Line 10" in view
    assert "Line 10" in text_of(tmp_path / "index.html")


def test_a_lost_recording_costs_only_the_sound(tmp_path):
    record = answer(audio=str(tmp_path / "moved.wav"))
    done = sgec("report", "--html", tmp_path / "p.html", stdin=[record])
    assert "There is no file moved.wav" in done.stderr
    assert "After “two”, use the plural" in text_of(tmp_path / "p.html")
    assert str(tmp_path) not in (tmp_path / "p.html").read_text()


def test_no_input_is_an_error_and_no_page(tmp_path):
    assert "no records" in sgec("report", "--html", tmp_path / "p.html", status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_only_the_records_own_stretch_is_in_the_page(tmp_path):
    record = spoken("a", "she [have>has] two", audio=str(ANSWER), start=4.0, end=5.5)
    write_pages([record | {"context": "another person's question"}], tmp_path / "p.html")
    (sound,) = sounds_of(tmp_path / "p.html")
    own = SPEECH[4 * RATE : int(5.5 * RATE)]
    assert len(sound) - len(own) < 0.15 * RATE
    assert np.correlate(sound, own).argmax() == round(CODEC_DELAY * RATE)
    assert "question" not in (tmp_path / "p.html").read_text()


def test_two_quiet_minutes_are_audible_and_under_a_megabyte(tmp_path):
    audio = save(tmp_path / "quiet.wav", noise(120, level=0.005))
    text = " / ".join(["she [have>has] two um~F dogs and a cat at home"] * 30)
    write_pages([spoken("a", text, audio=str(audio))], tmp_path / "p.html")
    assert (tmp_path / "p.html").stat().st_size < 1_000_000
    assert sounds_of(tmp_path / "p.html")[0].std() > 0.05


def owners(records, folder):
    """Each student page's name, and which of the records' marker words it holds."""
    records = [spoken("", f"word{n}x [go>went]") | r for n, r in enumerate(records)]
    written = write_pages(records, html_dir=folder)
    links = re.findall(r'href="\./([^"]*)"', written.overview.read_text())
    assert [folder / unquote(link) for link in links] == written.student_pages
    return {
        page.stem: sorted({int(n) for n in re.findall(r"word(\d+)x", page.read_text())})
        for page in written.student_pages
    }


def test_a_student_is_a_speaker_else_a_subfolder_else_a_file(tmp_path):
    paths = ["ana/1.wav", "ana/may/2.wav", "ben/1.wav", "cy.wav", "cy.mp3", "ana.wav", "ben/2.wav"]
    records = [{"id": path, "audio": f"/class/{path}"} for path in paths]
    records[-1]["speaker"] = 7
    records += [{"id": "typed"}, {"id": "more", "speaker": "7"}]
    assert owners(records, tmp_path) == {
        "7": [6, 8],
        "ana": [0, 1],
        "ana-2": [5],
        "ben": [2],
        "cy": [4],
        "cy-2": [3],
        "typed": [7],
    }


def test_two_classes_are_not_taken_for_two_students(tmp_path):
    records = [
        {"audio": f"/school/{room}/{name}.wav", "audio_folder": f"/school/{room}"}
        for room, name in (("a", "ana"), ("a", "ben"), ("b", "ana"))
    ]
    assert owners(records, tmp_path) == {"ana": [0], "ana-2": [2], "ben": [1]}


def test_any_name_gets_a_page_of_its_own_inside_the_folder(tmp_path):
    names = ["../up", "a/b", "a b", "index", "Ana", "ana", "ana-2", "CON", "?", "é" * 300, "नेहा"]
    names += ["Zoë", "Zoe\u0308", ".", "a\x00b"]
    pages = owners([{"speaker": name} for name in names], tmp_path / "out")
    assert sorted(pages.values()) == [[n] for n in range(len(names))]
    assert len({name.casefold() for name in pages} | {"index"}) == len(names) + 1
    assert "नेहा" in pages and "CON" not in pages
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_only_pages_as_we_wrote_them_are_replaced(tmp_path):
    page = tmp_path / "p.html"
    sgec("report", "--html", page, stdin=[typed("1", "First.")])
    sgec("report", "--html", page, stdin=[typed("1", "Second.")])
    edited = page.read_text().replace("Second.", "Well done!")
    page.write_text(edited)
    refused = sgec("report", "--html", page, stdin=[typed("1", "Third.")], status=2)
    assert "--overwrite" in refused.stderr and page.read_text() == edited
    sgec("report", "--html", page, "--overwrite", stdin=[typed("1", "Third.")])
    assert "Third." in text_of(page)


def test_other_files_in_the_folder_are_left_alone(tmp_path):
    for name in ("index.html", "ana.html"):
        (tmp_path / name).write_text("mine")
    for _ in range(2):
        done = sgec("report", "--html-dir", tmp_path, stdin=[typed("1", "Hi.", speaker="ana")])
    assert "ana.html alone" in done.stderr and "index-2.html" in done.stderr
    assert {path.name: path.read_text() == "mine" for path in tmp_path.iterdir()} == {
        "index.html": True,
        "ana.html": True,
        "index-2.html": False,
        "ana-2.html": False,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--html", "."], "is a folder"),
        (["--html-dir", "r.jsonl"], "is a file"),
        (["--html", "r.jsonl", "--overwrite"], "also the input"),
    ],
)
def test_unusable_targets_are_refused(tmp_path, options, message):
    (tmp_path / "r.jsonl").write_text(jsonl([answer()]))
    assert message in sgec("report", "r.jsonl", *options, cwd=tmp_path, status=2).stderr


PARTS = st.sampled_from(["a", "b", "um~F", "a~R", "c~?", "/", "[a>b]", "[a b>]", "[>c]", "[b>a c]"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(PARTS), st.sets(st.sampled_from(["tags", "sentences", "words"])))
def test_every_word_and_correction_is_shown_once_and_in_order(parts, missing):
    record = {k: v for k, v in spoken("a", " ".join(["d", *parts])).items() if k not in missing}
    pieces = [piece for line in read_answer(record).lines for piece in line.pieces]
    assert [t.text for p in pieces for t in p.tokens] == record["transcript"].split()
    corrected = " ".join(
        p.correction.correction
        if p.correction
        else " ".join(t.text for t in p.tokens if t.tag == "O")
        for p in pieces
    )
    assert corrected.split() == apply_edits(record["fluent"], record["edits"]).split()


def test_a_teachers_one_command(tmp_path):
    shutil.copytree(EXAMPLES / "class", tmp_path / "class")
    done = sgec("run", "class", "--html-dir", "pages", cwd=tmp_path)
    pages = {path.stem: path for path in (tmp_path / "pages").iterdir()}
    sgec("report", "--html-dir", "again", stdin=done.stdout, cwd=tmp_path)
    assert all(p.read_bytes() == (tmp_path / "again" / p.name).read_bytes() for p in pages.values())
    sounds = {name: len(sounds_of(page)) for name, page in pages.items()}
    assert sounds == {"index": 0, "student-1": 2, "student-2": 1}
    first, second = text_of(pages["student-1"]), text_of(pages["student-2"])
    assert "football" in first and "football" not in second and "student-1" not in second
    assert "After “many”, use the plural: “books”." in second and "book" not in first
