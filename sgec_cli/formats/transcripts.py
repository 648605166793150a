"""What the readers of speech toolkits' files share."""

import re
from collections.abc import Iterable
from pathlib import Path

from sgec_cli.errors import SgecError
from sgec_cli.formats.files import Fields, some
from sgec_cli.records.recordings import recording_records

# Noises and unknown words, such as [laughter] and <unk>: nobody said these letters.
_MARKER = re.compile(r"<[^<>\s]+>|\[[^\[\]\s]+\]|!SIL")


def is_marker(word: str) -> bool:
    return bool(_MARKER.fullmatch(word))


def tidy(records: Iterable[Fields]) -> list[Fields]:
    """Drop markers, straighten apostrophes, and lower a corpus that is all in capitals."""
    records = list(records)
    spoken = [record for record in records if "transcript" in record]
    for record in spoken:
        words = record["transcript"].replace("’", "'").split()
        record["transcript"] = " ".join(word for word in words if not is_marker(word))
    shouted = "".join(record["transcript"] for record in spoken).isupper()
    for record in spoken:
        if shouted:
            record["transcript"] = record["transcript"].lower()
        if "words" in record:
            for word, spelling in zip(record["words"], record["transcript"].split(), strict=True):
                word["word"] = spelling
    return records


def attach_audio(records: list[Fields], place: Path) -> list[Fields]:
    """Give records the `audio` that their `recording` names: a file, or one found in a folder."""
    names = list(dict.fromkeys(record["recording"] for record in records))
    found: dict[str, list[Path]] = {name: [] for name in names}
    if place.is_dir():
        for path in (Path(record["audio"]) for record in recording_records([str(place)])):
            for name in {path.stem, path.name} & found.keys():
                found[name].append(path)
    elif len(names) > 1:
        raise SgecError(f"--audio must be a folder: there are several recordings ({some(names)})")
    else:
        found = {name: [place] for name in names}
    if missing := [name for name in names if not found[name]]:
        raise SgecError(f"{place} holds no recording named {some(missing)}")
    if several := next((paths for paths in found.values() if len(paths) > 1), None):
        raise SgecError(f"--audio: these recordings have the same name: {some(map(str, several))}")
    return [r | {"audio": str(found[r["recording"]][0].absolute())} for r in records]
