"""How `import`, `export` and `stats` scale, and how well the NICT JLE importer rebuilds the data.

python benchmarks/formats.py scale
python benchmarks/formats.py nict-jle DATA/nict-jle
"""

import gzip
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import click

SGEC = str(Path(sys.executable).with_name("sgec"))
WORDS = ["um", "she", "have", "two", "cat", "in", "her", "small", "old", "house"]


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--records", default=2000, show_default=True, help="The smaller of two sizes.")
def scale(records: int) -> None:
    """CPU time of each command on one input and on another ten times its size."""
    small, large = _times(records), _times(records * 10)
    print(f"{'command':<18}{records:>9,}{records * 10:>9,}{'ratio':>7}")
    for name, seconds in small.items():
        print(f"{name:<18}{seconds:>8.2f}s{large[name]:>8.2f}s{large[name] / seconds:>7.1f}")


def _times(count: int) -> dict[str, float]:
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "records.jsonl")
        source.write_text("".join(json.dumps(_record(n)) + "\n" for n in range(count)))
        times["stats"] = _cpu_seconds(["stats", source], Path(folder, "out"))
        for name in ("text", "m2", "csv", "ctm", "stm", "srt", "vtt", "textgrid"):
            written = Path(folder, f"talk.{name}")
            times[f"export {name}"] = _cpu_seconds(["export", name, source], written)
            if name != "textgrid":
                command = ["import", "edits" if name == "csv" else name, written]
                times[f"import {command[1]}"] = _cpu_seconds(command, Path(folder, "out"))
    return times


def _record(number: int) -> dict[str, object]:
    start = number * 5
    words = [
        {"word": word, "start": start + n / 2, "end": start + n / 2 + 0.4, "confidence": 0.9}
        for n, word in enumerate(WORDS)
    ]
    return {
        "id": f"talk-{number}",
        "recording": "talk",
        "start": start,
        "end": start + 5,
        "transcript": " ".join(WORDS),
        "words": words,
        "tags": "F" + "O" * (len(WORDS) - 1),
        "fluent": " ".join(WORDS[1:]),
        "corrected": " ".join(WORDS[1:]).replace("have", "has"),
        "edits": [{"start": 1, "end": 2, "original": "have", "correction": "has"}],
    }


def _cpu_seconds(arguments: list[str | Path], output: Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with output.open("wb") as stream:
        subprocess.run([SGEC, *arguments], stdout=stream, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


@main.command("nict-jle")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def nict_jle(folder: Path) -> None:
    """Compare an import of FOLDER/original.tar.xz with the JSON Lines files beside it."""
    output = subprocess.check_output([SGEC, "import", "nict-jle", folder / "original.tar.xz"])
    imported = {record["id"]: record for record in map(json.loads, output.splitlines())}
    print(f"imported: {len(imported):,} records")
    for path in sorted(folder.glob("*.jsonl*")):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        wanted = [json.loads(line) for line in data.splitlines()]
        same = sum(imported.get(record["id"]) == record for record in wanted)
        print(f"{path.name}: {same:,} of {len(wanted):,} records are identical")


if __name__ == "__main__":
    main()
