"""A path as timed words with confidences and rivals."""

from sgec_cli.asr.search.path import Step, Walker, word_spans
from sgec_cli.asr.search.rivals import find_rivals
from sgec_cli.asr.search.vocabulary import Vocabulary
from sgec_cli.records.record import Word


def path_words(
    walker: Walker, vocabulary: Vocabulary, steps: list[Step], frame_seconds: float
) -> list[Word]:
    spans = word_spans(steps, vocabulary)
    rivals = find_rivals(walker, vocabulary, steps, spans, frame_seconds)
    words: list[Word] = []
    for span, alternatives in zip(spans, rivals, strict=True):
        # A token that is only a space lies between words, and says nothing of this one's letters.
        own = [steps[i] for i in span.steps if vocabulary.letters[steps[i].token].strip()]
        end = min(own[-1].frame + max(own[-1].skip, 1), walker.frames)
        words.append(
            {
                "word": span.text,
                "start": own[0].frame * frame_seconds,
                "end": end * frame_seconds,
                "confidence": min(1.0, *(step.probability for step in own)),
                "alternatives": alternatives,
            }
        )
    return words
