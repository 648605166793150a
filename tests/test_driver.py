"""The driver's promises, on stages without models."""

import copy
import itertools
import threading
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_stages import Correct, Disfluency, Filter

from sgec_cli.cascade import chain
from sgec_cli.errors import SgecError
from sgec_cli.records.batching import ready_batches
from sgec_cli.records.driver import drive, problem, run_batch
from sgec_cli.settings import Settings

STAGES = [stage(Settings()) for stage in (Disfluency, Correct, Filter)]
DISFLUENCY, CORRECT, FILTER = STAGES
TEXTS = st.lists(st.sampled_from(["a", "um b", "", "fail", "crash", 7]), max_size=30)
CODES = {"fail": "refused", "crash": "internal_error", 7: "invalid_field"}


class AllAtOnce(Correct):
    """Like a real model, it answers nobody if one record of the batch makes it raise."""

    def process(self, records):
        return [self.answer(record) for record in records]


def numbered(texts):
    return [{"id": str(n), "text": text, "mine": [n]} for n, text in enumerate(texts)]


@given(TEXTS, st.integers(1, 12), st.sampled_from([Correct, AllAtOnce]))
def test_order_isolation_and_any_batch_size(texts, size, correct):
    stages = [DISFLUENCY, correct(Settings()), FILTER]
    records = numbered(texts)
    results = list(chain(stages, records, size))
    assert records == numbered(texts)
    assert results == [next(chain(STAGES, [record])) for record in records]
    assert [(r["id"], r["mine"]) for r in results] == [(r["id"], r["mine"]) for r in records]
    assert [r.get("error", {}).get("code") for r in results] == list(map(CODES.get, texts))


@given(TEXTS, st.integers(0, 2))
def test_running_stages_again_changes_nothing(texts, first):
    results = list(chain(STAGES, numbered(texts)))
    assert list(chain(STAGES[first:], copy.deepcopy(results))) == results


@given(st.lists(st.integers(1, 9), max_size=5), st.integers(1, 12))
def test_no_record_waits_for_input_that_has_not_arrived(bursts, size):
    answered = threading.Semaphore(0)

    def conversation():
        for burst in bursts:
            yield from numbered(["a"] * burst)
            for _ in range(burst):
                assert answered.acquire(timeout=60), "a record was held back"

    results = [answered.release() for _ in chain(STAGES, conversation(), size)]
    assert len(results) == sum(bursts)


def test_an_endless_input_is_read_one_batch_ahead():
    counter = itertools.count()
    batches = ready_batches(counter, 5)
    taken = len(next(batches))
    time.sleep(0.2)
    assert next(counter) <= taken + 5


def test_large_records_make_small_batches():
    records = [{"text": "a" * 1_000_000}] * 9
    assert max(map(len, ready_batches(records, 100))) <= 2


def test_records_before_a_failure_of_the_input_are_answered():
    def records():
        yield from numbered("abc")
        raise SgecError("unreadable")

    results = drive(CORRECT, records())
    assert [next(results)["corrected"] for _ in "abc"] == list("ABC")
    with pytest.raises(SgecError, match="unreadable"):
        next(results)


def test_a_stage_that_stops_early_fails_only_that_record():
    class Stopping(Correct):
        def process(self, records):
            return map(self.answer, itertools.takewhile(lambda r: r["text"] != "b", records))

    results = list(run_batch(Stopping(Settings()), numbered("abc")))
    assert [result.get("corrected") for result in results] == ["A", None, "C"]
    assert results[1]["error"]["code"] == "internal_error"


def test_stale_fields_go_even_when_the_stage_fails():
    earlier, later = problem("disfluency", "x", "stays"), problem("filter", "y", "goes")
    kept = {"id": "1", "fluent": "fail", "ref": {"corrected": "x"}}
    stale = {"corrected": ["x"], "edits": [[]], "rejected": [], "warnings": [earlier, later]}
    ran = {"disfluency": {}, "correct": {"old": 1}, "filter": {}}
    assert list(run_batch(CORRECT, [kept | stale | {"stages": ran}])) == [
        kept
        | {
            "error": problem("correct", "refused", "as asked"),
            "stages": {"disfluency": {}, "correct": {"model": None}},
            "warnings": [earlier],
        }
    ]


def test_earlier_errors_pass_through_and_later_ones_are_retried():
    earlier = {"id": "1", "text": "a", "error": problem("transcribe", "x", "")}
    later = earlier | {"error": problem("filter", "x", "")}
    passed, retried = run_batch(CORRECT, [earlier, later])
    assert passed == earlier
    assert (retried["corrected"], retried.get("error")) == ("A", None)


def test_a_second_filter_starts_from_all_the_edits():
    first, second = ({"start": n, "end": n, "original": "", "correction": "a"} for n in (0, 1))
    record = {"id": "1", "text": "b", "edits": [second], "rejected": [first | {"reason": "x"}]}
    assert next(run_batch(FILTER, [record]))["edits"] == [first, second]


def test_results_are_plain_data():
    class Numeric(Disfluency):
        def answer(self, record):
            return {"tag_confidence": (np.float32(0.5), np.float64(1))}

    [result] = run_batch(Numeric(Settings()), numbered(["a b"]))
    assert repr(result["tag_confidence"]) == "[0.5, 1.0]"
