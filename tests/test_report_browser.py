"""The pages in real Chromium."""

import shutil

import pypdfium2
import pytest
from feedback_records import ANSWER, answer, spoken, typed
from playwright.sync_api import expect, sync_playwright
from recordings import noise, save

from sgec_cli.feedback.report.files import write_pages

# Where the sound is when it starts and stops, which polling could miss.
LISTEN = """
window.heard = [];
for (const name of ["seeking", "playing", "pause"])
  document.addEventListener(name, (event) => heard.push([name, event.target.currentTime]), true);
"""
PAST = "use the past tense"


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    assert path, "these tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """An offline tab, in which any error or outside request fails the test."""
    context = browser.new_context(offline=True)
    tab = context.new_page()
    tab.add_init_script(LISTEN)
    trouble = []
    tab.on("pageerror", trouble.append)
    tab.on("dialog", trouble.append)
    tab.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    tab.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
    yield tab
    context.close()
    assert trouble == []


@pytest.fixture
def show(page, tmp_path):
    def opened(*records):
        write_pages(records, tmp_path / "feedback.html")
        page.goto((tmp_path / "feedback.html").as_uri())

    return opened


def played(page):
    """Wait until the sound has played and stopped; give the positions of both."""
    for _ in range(600):
        heard = dict(page.evaluate("heard"))
        if {"playing", "pause"} <= heard.keys():
            page.evaluate("heard.length = 0")
            return heard["seeking"], heard["pause"]
        page.wait_for_timeout(50)
    raise AssertionError(f"the sound did not play and stop: {heard}")


def printed(page):
    sheets = pypdfium2.PdfDocument(page.pdf())
    return " ".join(" ".join(sheet.get_textpage().get_text_range() for sheet in sheets).split())


def test_clicking_a_correction_plays_its_moment(page, show):
    show(answer())
    page.locator(".sentence ins", has_text="dogs").click()
    # "dog" is said from 4.96 to 5.28, and comes with the word before it.
    start, stop = played(page)
    assert start == pytest.approx(4.64, abs=0.1)
    assert 5.28 <= stop < 7
    page.get_by_role("button", name=PAST).click()
    start, stop = played(page)
    assert start == pytest.approx(0.8, abs=0.1)
    assert 1.2 <= stop < 4


def test_times_count_from_a_stretchs_start_and_hold_in_a_long_one(page, show, tmp_path):
    audio = save(tmp_path / "long.wav", noise(400))
    times = [(30.5, 31), (380, 380.4)]
    show(answer(), spoken("b", "so / [goed>went]", times, audio=str(audio), start=30, end=390))
    page.get_by_role("button", name="irregular verb").click()
    assert played(page)[0] == pytest.approx(350, abs=0.1)
    first, second = page.locator("audio").evaluate_all(
        "all => all.map(a => [a.currentTime, a.duration])"
    )
    assert first[0] == 0
    assert second[1] == pytest.approx(360, abs=0.15)


def test_the_keyboard_is_enough(page, show):
    show(answer())

    def tab_to(control):
        for _ in range(30):
            page.keyboard.press("Tab")
            if control.evaluate("element => element === document.activeElement"):
                assert control.evaluate("e => getComputedStyle(e).outlineStyle") == "solid"
                return
        raise AssertionError(f"Tab never reached {control}")

    tab_to(page.get_by_role("button", name="With “she”"))
    page.keyboard.press("Enter")
    assert played(page)[0] == pytest.approx(4.0, abs=0.1)
    tab_to(page.get_by_role("checkbox", name="With “she”"))
    page.keyboard.press("Space")
    expect(page.locator("#total")).to_have_text("2 corrections")
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    assert "With “she”" not in download.value.path().read_text()


def test_an_unticked_correction_is_not_printed_or_saved(page, show, tmp_path):
    show(answer(), typed("2", "Then I [eat>ate] and [>quickly] left [the>] home."))
    assert PAST in printed(page) and "Mistakes that come back" in printed(page)
    for name in ("“went”", "quickly", "Leave out"):
        page.get_by_role("checkbox", name=name).uncheck()
    with page.expect_download() as download:
        page.locator("#unsaved .save").click()
    assert download.value.suggested_filename == "feedback.html"
    download.value.save_as(tmp_path / "saved.html")
    assert "went" not in (tmp_path / "saved.html").read_text().partition("<audio")[0]
    # What a browser's own "Save page" writes.
    (tmp_path / "by-browser.html").write_text(page.content())

    for copy in (None, "by-browser.html", "saved.html"):
        if copy:
            page.goto((tmp_path / copy).as_uri())
        paper = printed(page)
        assert "Yesterday I go to the park" in paper and "and left the home" in paper
        assert "3 corrections" in paper and "After “two”" in paper
        for gone in ("went", "quickly", "Leave out", "come back", "Keep", "teacher"):
            assert gone not in paper
    assert "went" not in page.locator("main").text_content()
    assert page.locator("del", has_text="go").count() == 0
    page.get_by_role("button", name="After “two”").click()
    assert played(page)[0] == pytest.approx(4.64, abs=0.1)


def test_ticking_again_brings_a_correction_back(page, show):
    show(answer(), typed("2", "Then I [eat>ate]."))
    before = page.locator("body").inner_text()
    page.get_by_role("checkbox", name=PAST).first.uncheck()
    assert page.locator("body").inner_text() != before
    page.get_by_role("checkbox", name=PAST).first.check()
    assert page.locator("body").inner_text() == before


def test_hesitations_and_doubts_look_different(page, show):
    show(answer())
    style = "e => [getComputedStyle(e).color, getComputedStyle(e).textDecorationStyle]"
    plain = page.locator(".sentence").first.evaluate(style)
    assert page.get_by_text("(with um)").evaluate(style)[0] != plain[0]
    assert page.get_by_text("friendly", exact=True).evaluate(style)[1] == "dotted"


def test_markup_in_words_and_names_stays_text(page, tmp_path):
    markup = "\"'></script></title><img/src=x/onerror=alert(1)><u>{{7*7}}"
    audio = shutil.copy(ANSWER, tmp_path / "<u onclick=alert(1)>.wav")
    edits = [
        {"start": n, "end": n + 1, "original": markup, "correction": f"{markup}s"} for n in (0, 1)
    ]
    edits[0]["explanation"] = markup
    warnings = [{"code": "x", "stage": "x", "message": markup}]
    records = [
        {"id": markup, "text": f"{markup} {markup} {markup}", "edits": edits, "warnings": warnings},
        answer(id=str(audio), audio=str(audio)),
        {"id": "3", "error": markup},
    ]
    written = write_pages([r | {"speaker": markup} for r in records], html_dir=tmp_path)

    def check():
        assert page.locator("img, u").count() == 0
        assert page.locator("script").count() <= 1
        assert markup in page.locator("main").inner_text()
        assert "<u onclick=alert(1)>.wav" in page.locator("main").inner_text()

    page.goto(written.overview.as_uri())
    check()
    page.get_by_role("link").click()
    expect(page).to_have_title(f"Feedback for {markup}")
    check()
    page.get_by_role("checkbox").first.uncheck()
    with page.expect_download() as download:
        page.locator("#teacher .save").click()
    download.value.save_as(tmp_path / "saved.html")
    page.goto((tmp_path / "saved.html").as_uri())
    check()


def test_the_page_may_load_nothing(browser, tmp_path):
    write_pages([answer()], tmp_path / "p.html")
    (tmp_path / "beside.js").write_text("document.title = 'loaded'")
    tab = browser.new_page(offline=True)
    tab.goto((tmp_path / "p.html").as_uri())
    outcome = tab.evaluate("""() => new Promise((done) => {
      document.onsecuritypolicyviolation = (event) => done(event.effectiveDirective);
      const script = Object.assign(document.createElement("script"), {src: "beside.js"});
      script.onload = () => done("loaded");
      document.body.append(script);
    })""")
    tab.close()
    assert outcome == "script-src-elem"


def test_nothing_sticks_out_on_a_phone(page, tmp_path):
    records = [answer(speaker="Ana" * 30), typed("x" * 90, f"[{'y' * 90}>z] [a>{'b' * 90}]")]
    written = write_pages(records, html_dir=tmp_path)
    page.set_viewport_size({"width": 320, "height": 600})
    for path in (written.overview, *written.student_pages):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 320
