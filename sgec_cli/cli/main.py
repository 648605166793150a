"""The `sgec` command. A command's module is imported only when it is used."""

import importlib
import os
import sys
from typing import Any

import click

from sgec_cli import __version__
from sgec_cli.errors import SgecError

# Each lives in sgec_cli/cli/<name>.py as `command`; `import` is a keyword, hence `import_.py`.
COMMANDS = {
    "run": "Recordings to feedback: the whole cascade in one process.",
    "transcribe": "Audio to verbatim words, with times and confidences.",
    "disfluency": "Remove fillers, repeats and false starts; find sentence ends.",
    "correct": "Propose typed corrections.",
    "filter": "Keep the corrections that a learner can trust.",
    "report": "Show feedback in the terminal or as a web page.",
    "score": "Compare any stage's output with references.",
    "tune": "Search thresholds and weights on a development set.",
    "train": "Train or adapt the text, language and confidence models.",
    "import": "Turn other tools' files into records.",
    "export": "Turn records into other tools' files.",
    "stats": "Count the sentences, words and disfluencies of a corpus.",
    "schema": "Print the JSON Schema of the record.",
    "models": "Fetch, list, check and remove cached models.",
}


class Failure(click.ClickException):
    exit_code = 2


class LazyGroup(click.Group):
    """A group whose commands are the `command` of the modules `<prefix><name>`."""

    def __init__(self, *args: Any, prefix: str, summaries: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.prefix = prefix
        self.summaries = summaries

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.summaries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.summaries:
            return None
        module = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        command: click.Command = importlib.import_module(self.prefix + module).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self.summaries.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise click.exceptions.Exit(0) from None
        except KeyboardInterrupt:
            raise click.exceptions.Exit(130) from None
        except (SgecError, OSError) as failure:
            raise Failure(str(failure)) from None


@click.group(
    "sgec",
    cls=LazyGroup,
    prefix="sgec_cli.cli.",
    summaries=COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="sgec")
def sgec() -> None:
    """Spoken grammatical error correction.

    \b
      sgec transcribe a.wav | sgec disfluency | sgec correct | sgec filter | sgec report
      sgec run answers/ --html feedback.html
      echo "She have two cat." | sgec correct
    """


def main() -> None:
    status = 0
    try:
        sgec.main(prog_name="sgec")
    except SystemExit as stop:
        status = int(stop.code or 0)
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError as failure:
        click.echo(f"Error: cannot write the output: {failure}", err=True)
        status = 2
    # Reader threads may still be blocked on input, and unloading models only wastes time.
    os._exit(status)
