import click

from sgec_cli.cli.main import LazyGroup

# Each lives in sgec_cli/cli/train_<name>.py.
TRAINERS = {
    "disfluency": "Train or adapt the disfluency tagger.",
    "correct": "Train, adapt or distil the neural corrector.",
    "errors": "Put synthetic learner errors into correct sentences.",
    "labels": "Let a corrector label uncorrected sentences, for self-training.",
    "references": "Make training records from recordings with manual transcripts.",
    "confidence": "Fit the confidence model that `filter` uses.",
    "nus": "Train the NUS engine from well-edited text.",
    "lm": "Estimate an n-gram language model.",
}


@click.group("train", cls=LazyGroup, prefix="sgec_cli.cli.train_", summaries=TRAINERS)
def command() -> None:
    """Train or adapt the text, language and confidence models."""
