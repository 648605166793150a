"""Make docs/report.png: the page that `sgec run` writes for the examples, wide and on a phone.

Needs Chromium on the PATH.
"""

import io
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

DOCS = Path(__file__).parent
RECORDINGS = {
    "My weekend": DOCS.parent / "examples/answer.wav",
    "My hobbies": DOCS.parent / "examples/class/student-2/hobbies.mp3",
}
WIDTHS = (800, 390)
GAP = 24


def screenshots(page: Path) -> list[Image.Image]:
    pictures: list[Image.Image] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(device_scale_factor=1.5)
        tab.goto(page.as_uri())
        height = 600
        for width in WIDTHS:
            tab.set_viewport_size({"width": width, "height": height})
            if not pictures:
                height = round(tab.locator("footer").bounding_box()["y"]) - 8
                tab.set_viewport_size({"width": width, "height": height})
            tab.wait_for_timeout(1500)  # for the players' buttons to fade in
            pictures.append(Image.open(io.BytesIO(tab.screenshot())))
    return pictures


def main() -> None:
    manifest = "".join(
        json.dumps({"id": name, "audio": str(path.resolve())}) + "\n"
        for name, path in RECORDINGS.items()
    )
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "feedback.html")
        command = [sys.executable, "-m", "sgec_cli", "run", "--manifest", "-", "--html", page]
        subprocess.run(command, input=manifest.encode(), stdout=subprocess.DEVNULL, check=True)
        wide, phone = screenshots(page)
    picture = Image.new("RGB", (wide.width + GAP + phone.width, wide.height), "white")
    picture.paste(wide)
    picture.paste(phone, (wide.width + GAP, 0))
    picture.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1).save(
        DOCS / "report.png", optimize=True
    )


if __name__ == "__main__":
    main()
