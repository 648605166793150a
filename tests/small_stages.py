"""Stages without models, and `sgec` with them in place of the real ones.

What a stage does is decided by the text: "fail" is a record's error, "crash" an exception,
"die" kills the process, "flaky" fails while FLAKY is set, and "wait" blocks while HOLD exists.
"""

import os
import signal
import time
from pathlib import Path

from sgec_cli.cascade import STAGES
from sgec_cli.errors import RecordError, SgecError
from sgec_cli.records.text import source_text


class Small:
    batch_size = 4

    def __init__(self, settings):
        self.model = getattr(getattr(settings, self.name), "model", None)
        if self.model == "missing":
            raise SgecError("there is no model named missing")

    def describe(self):
        return {"model": self.model}

    def process(self, records):
        for record in records:
            try:
                yield self.answer(record)
            except RecordError as failure:
                yield failure


class Transcribe(Small):
    name = "transcribe"

    def answer(self, record):
        return {"transcript": Path(record["audio"]).stem}


class Disfluency(Small):
    name = "disfluency"

    def answer(self, record):
        return {"fluent": source_text(record).replace("um ", "")}


class Correct(Small):
    name = "correct"

    def answer(self, record):
        text = source_text(record)
        if "LOG" in os.environ:
            with Path(os.environ["LOG"]).open("a") as log:
                log.write(f"{record['id']} {os.getpid()}\n")
        if text == "fail" or (text == "flaky" and "FLAKY" in os.environ):
            raise RecordError("refused", "as asked")
        if text == "crash":
            raise ZeroDivisionError("as asked")
        if text == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        while text == "wait" and Path(os.environ.get("HOLD", "")).is_file():
            time.sleep(0.01)
        return {"corrected": text.upper(), "edits": []}


class Filter(Small):
    name = "filter"

    def answer(self, record):
        return {"rejected": []}


if __name__ == "__main__":
    from sgec_cli.cli.main import main

    STAGES.update({name: f"small_stages:{name.title()}" for name in STAGES})
    main()
