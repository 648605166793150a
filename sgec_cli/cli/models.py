import click

from sgec_cli.cli.settings_options import settings_options
from sgec_cli.models import entries
from sgec_cli.models.cache import cache_root, is_whole
from sgec_cli.settings import Settings


@click.group("models")
def command() -> None:
    """Fetch, list, check and remove cached models.

    Models are downloaded and converted on first use, and kept in the folder that SGEC_CACHE names,
    else in your user cache. From then on sgec works offline.
    """


@command.command()
@click.argument(
    "stages", nargs=-1, type=click.Choice(["transcribe", "disfluency", "correct", "filter"])
)
@settings_options("transcribe", "disfluency", "correct")
def fetch(stages: tuple[str, ...], settings: Settings) -> None:
    """Prepare every model that `sgec run` needs with the same options, or those of some stages.

    Damaged ones are built again.
    """
    from sgec_cli.cascade import STAGES, load_stage
    from sgec_cli.models.spacy_model import english_folder

    damaged = [entry for entry in entries.entries() if not is_whole(entry, checksums=True)]
    entries.remove(damaged)
    for entry in damaged:
        click.echo(f"removed {entry.name}, which was damaged", err=True)
    for name in stages or STAGES:
        load_stage(name, settings)
        if name == "correct":
            english_folder()
        click.echo(f"{name}: ready", err=True)


@command.command("list")
def list_() -> None:
    """Print each cached model's name and size."""
    found = entries.entries()
    click.echo(f"{len(found)} in {cache_root()}", err=True)
    width = max((len(entry.name) for entry in found), default=0)
    for entry in found:
        state = "" if is_whole(entry) else "  damaged"
        click.echo(f"{entry.name:{width}}  {entries.size_in_bytes(entry) / 1e6:7.1f} MB{state}")


@command.command()
@click.argument("names", nargs=-1)
def check(names: tuple[str, ...]) -> None:
    """Compare every cached file with its checksum. The exit status is 1 if any differs."""
    chosen = entries.named(names) or entries.entries()
    if not chosen:
        click.echo(f"There are no models in {cache_root()}; run `sgec models fetch`.", err=True)
    damaged = False
    for entry in chosen:
        whole = is_whole(entry, checksums=True)
        damaged |= not whole
        click.echo(f"{entry.name}  {'ok' if whole else 'damaged'}")
    if damaged:
        click.echo("`sgec models fetch` builds damaged models again.", err=True)
        raise click.exceptions.Exit(1)


@command.command()
@click.argument("names", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Remove every model that sgec has cached.")
def remove(names: tuple[str, ...], everything: bool) -> None:
    """Delete cached models, named as `sgec models list` prints them.

    The original downloads are in Hugging Face's cache, which other programs share. They stay;
    `hf cache rm` deletes them.
    """
    if bool(names) == everything:
        raise click.UsageError("give either the names of models or --all")
    chosen = entries.named(names) or entries.entries()
    entries.remove(chosen + entries.unfinished())
    for entry in chosen:
        click.echo(f"removed {entry.name}", err=True)
