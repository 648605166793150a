"""The built wheel, used away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile

from commands import EXAMPLES, ROOT


def test_the_wheel_holds_all_that_the_cascade_needs(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", tmp_path, ROOT], check=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert python("-c", "import sgec_cli; print(sgec_cli.__file__)").startswith(str(site))
    record = json.loads(
        python("-m", "sgec_cli", "run", EXAMPLES / "answer.wav", "--html", "a.html")
    )
    assert "she has two dogs" in record["corrected"]
    assert "dogs" in (tmp_path / "a.html").read_text(encoding="utf-8")
    for model in ("correct", "disfluency", "nus"):
        files = (site / "sgec_cli/models/weights" / model).iterdir()
        assert 1e6 < sum(path.stat().st_size for path in files) <= 40e6
