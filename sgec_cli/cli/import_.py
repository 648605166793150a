import sys, json
from pathlib import Path

import click


@click.group("import")
def command() -> None:
    """Turn other tools' files into records."""


@command.command("nict-jle")
@click.argument("paths", nargs=-1, type=Path)
@click.option("--all-sentences", is_flag=True)
@click.option("--context", is_flag=True)
@click.option("--speakers", type=Path)
@click.option("--exclude-speakers", type=Path)
def nict_jle(paths, all_sentences, context, speakers, exclude_speakers):
    from sgec_cli.formats import files, nict

    keep = speakers and speakers.read_text().split()
    drop = exclude_speakers.read_text().split() if exclude_speakers else []
    for file in files.read_files(paths, [".txt"]):
        for r in nict.read(file, all_sentences, context):
            if r["speaker"] not in drop and (not keep or r["speaker"] in keep):
                sys.stdout.write(json.dumps(r) + "\n")
