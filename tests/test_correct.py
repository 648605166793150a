import pytest
from commands import sgec

from sgec_cli.gec.engine import Passage
from sgec_cli.gec.neural import NeuralCorrector, _ran_away
from sgec_cli.gec.torch_generator import TorchGenerator
from sgec_cli.models.networks import load_merged
from sgec_cli.settings import Settings

TYPED = {
    "She have two cat.": "She has two cats.",
    "she have two cat": "she has two cats",
    "SHE HAVE TWO CAT.": "SHE HAS TWO CATS.",
    "He don’t like it.": "He doesn’t like it.",
    "Zoë have two friend in 東京.": "Zoë has two friends in 東京.",
    "My sister like 🍕 very much.": "My sister likes 🍕 very much.",
    "He have a page at https://example.org/a_b?c=1 now.": (
        "He has a page at https://example.org/a_b?c=1 now."
    ),
    "  She have a cat.\r\n\r\n\tIt  like me.\n": "  She has a cat.\r\n\r\n\tIt  likes me.\n",
    "Hi Tom,\n\nI am agree.\n\nBest regards,\nAnna": "Hi Tom,\n\nI agree.\n\nBest regards,\nAnna",
    "I recieved your letter yesterday.": "I received your letter yesterday.",
}
LEFT_ALONE = [
    "I'm gonna call you tomorrow.",
    "Want to go for a walk?",
    "The tag </s> closes it, and <pad> does not.",
    "lucky lucky lucky lucky lucky",
    "東京",
    "...",
    "",
]
SPOKEN = {
    "i recieved their letter": "i recieved their letter",
    "i think its a good idea": "i think its a good idea",
    "where you live": "where do you live",
    "this one is more cheaper": "this one is cheaper",
}
LONG = " ".join(["my brother have a dog and he like it very much"] * 100)
INPUT = [
    *({"text": text} for text in [*TYPED, *LEFT_ALONE]),
    *({"transcript": text} for text in [*SPOKEN, LONG]),
]


@pytest.fixture(scope="module")
def output():
    return sgec("correct", stdin=INPUT)


@pytest.fixture(scope="module")
def corrected(output):
    return {record.get("text", record.get("transcript")): record for record in output.records}


@pytest.mark.parametrize("text", [*TYPED, *LEFT_ALONE, *SPOKEN])
def test_corrections(corrected, text):
    assert corrected[text]["corrected"] == (TYPED | SPOKEN).get(text, text)


def test_long_input_is_corrected_to_its_end(corrected):
    record = corrected[LONG]
    assert record["corrected"].count("very much") == 100
    assert record["edits"][-1]["start"] > len(LONG.split()) - 12


def test_edits_point_into_the_source(corrected):
    for text, record in corrected.items():
        for edit in record["edits"]:
            assert text[edit["char_start"] : edit["char_end"]] == edit["original"]
            assert text.split()[edit["start"] : edit["end"]] == edit["original"].split()
            assert 0 < edit["confidence"] <= 1
            assert edit["explanation"]


def test_batch_size_and_threads_change_nothing(output):
    assert sgec("correct", "--batch-size", 1, "--threads", 1, stdin=INPUT).stdout == output.stdout


def test_context_decides_the_tense_and_another_language_gets_no_edits():
    said = {"transcript": "then we go to a restaurant and eat pasta"}
    warning = {"code": "other_language", "stage": "transcribe", "message": ""}
    past, habit, foreign = sgec(
        "correct",
        stdin=[
            said | {"context": "last sunday i met my friend and we saw a movie"},
            said | {"context": "every sunday i meet my friend and we usually see a movie"},
            {"transcript": "she have two cat", "warnings": [warning]},
        ],
    ).records
    assert past["corrected"] == "then we went to a restaurant and ate pasta"
    assert habit["edits"] == foreign["edits"] == []


def test_another_model_by_hub_name_adds_no_capitals_to_speech():
    arguments = ["--model", "google/flan-t5-small", "--prompt", "Fix the grammar: "]
    [record] = sgec("correct", *arguments, stdin=[{"transcript": "we went to london"}]).records
    assert record["stages"]["correct"]["model"] == "google/flan-t5-small"
    assert record["corrected"] == "we went to london"


@pytest.mark.parametrize(
    ("output", "ran_away"),
    [
        ("i went to the park with my dog", False),
        ("i go to the park to the park to the park", True),
        ("i go", True),
        ("ich gehe mit meinem hund in den park hinein", True),
        ("", True),
    ],
)
def test_runaway_output(output, ran_away):
    assert _ran_away(["i", "go", "to", "the", "park", "with", "dog"], output.split()) is ran_away


def test_torch_agrees_with_int8():
    passages = [Passage(text, speech=False) for text in list(TYPED)[:5]]
    engine = NeuralCorrector(Settings())
    int8 = engine.correct(passages)
    engine._generator = TorchGenerator(load_merged(None, "correct")[0])  # as with --device cuda
    for ours, exact in zip(int8, engine.correct(passages), strict=True):
        assert [e["correction"] for e in ours.edits] == [e["correction"] for e in exact.edits] != []
        assert ours.lowest_probability == pytest.approx(exact.lowest_probability, abs=0.15)
