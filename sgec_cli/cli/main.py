"""The `sgec` command. A command's module is imported only when it is used."""

import gc
import importlib
import os
import sys
from typing import Any

import click

from sgec_cli import __version__
from sgec_cli.errors import SgecError
from sgec_cli.records.pipes import mark_finished, mark_unfinished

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

# The stages of a pipe share the cores, so no idle thread may spin, and the libraries whose work is
# small get no thread pool. Read when numpy and the runtimes are imported.
QUIET_THREADS = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_WAIT_POLICY": "PASSIVE",
    "KMP_BLOCKTIME": "0",
    "TOKENIZERS_PARALLELISM": "false",
}
INTERRUPTED = 130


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
            raise click.exceptions.Exit(INTERRUPTED) from None
        except (SgecError, OSError) as failure:
            raise Failure(str(failure)) from None
        except MemoryError:
            raise Failure("there is not enough memory") from None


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
    marked = mark_unfinished()
    if sys.argv[1:2] != ["train"]:
        for name, value in QUIET_THREADS.items():
            os.environ.setdefault(name, value)
    # Imports and records make many objects and few cycles; looking for those wastes time.
    gc.set_threshold(100_000)
    status = _run()
    if marked and status <= 1:
        mark_finished()
    # Reader threads may still be blocked on input, and unloading models only wastes time.
    os._exit(status)


def _run() -> int:
    status = 0
    try:
        try:
            sgec.main(prog_name="sgec")
        except SystemExit as stop:
            status = int(stop.code or 0)
        if status != INTERRUPTED:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        pass
    except OSError as failure:
        if status != 2:
            click.echo(f"Error: cannot write to standard output: {failure.strerror}", err=True)
        return 2
    except Exception:
        # A bug. Python's own status for it would claim that all other records are complete.
        sys.excepthook(*sys.exc_info())
        return 2
    return status
