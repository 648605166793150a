"""What a corrector is given for a sentence. Training and inference both build it here."""

from collections.abc import Sequence

from tokenizers import Tokenizer

from sgec_cli.models.trained import Card


def encode_sources(
    tokenizer: Tokenizer, card: Card, sentences: Sequence[str], contexts: Sequence[str]
) -> list[list[int]]:
    """The sentence, then the end of what was said before it, each with its end mark."""
    sources = [e.ids for e in tokenizer.encode_batch_fast([card.prompt + s for s in sentences])]
    if card.context_tokens:
        known = [i for i, context in enumerate(contexts) if context]
        encodings = tokenizer.encode_batch_fast([contexts[i] for i in known])
        for i, encoding in zip(known, encodings, strict=True):
            sources[i] += encoding.ids[-card.context_tokens :]
    return sources


def longest_output(source_tokens: int) -> int:
    """An output this long is running away: no correction grows a sentence so much."""
    return source_tokens * 3 // 2 + 8
